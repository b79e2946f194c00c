"""Port of `model.matrix`: the design matrix of a formula."""

import pandas as pd

from rparity._core.data import arrays
from rparity._formula import build_design_matrix, build_model_frame
from rparity._registry.ports import register_port
from rparity.typing import Contrasts, FrameLike, Variables


@register_port("stats::model.matrix")
def model_matrix(
    object: str,
    data: FrameLike | None = None,
    contrasts_arg: Contrasts | None = None,
    *,
    env: Variables | None = None,
) -> pd.DataFrame:
    """Build the design matrix of a formula, without the rows that hold a missing value.

    Parameters
    ----------
    object : str
        The formula.
    data : FrameLike, optional
        The variables of the formula.
    contrasts_arg : Contrasts, optional
        The coding of each named factor: a name such as "contr.sum", or a matrix.
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.

    Returns
    -------
    DataFrame
        The design matrix. Unused levels keep their columns, and `.attrs["assign"]` gives each
        column's term.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::model.matrix`.

    References
    ----------
    Chambers and Hastie (1992). Statistical Models in S. Wadsworth & Brooks/Cole.

    Examples
    --------
    >>> model_matrix("~ a * x", {"a": ["p", "q"], "x": [1, 2]}).columns.tolist()
    ['(Intercept)', 'aq', 'x', 'aq:x']
    """
    frame = build_model_frame(object, data, env=env)
    design = build_design_matrix(frame, contrasts_arg)
    matrix = arrays.make_frame(design.values, frame.rows, design.columns)
    matrix.attrs["assign"] = design.assign.tolist()
    return matrix
