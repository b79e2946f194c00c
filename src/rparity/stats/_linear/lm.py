"""Linear models by least squares."""

from typing import Any, Literal

import numpy as np

from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.inputs import as_number, as_numbers
from rparity._core.numerics.least_squares import LeastSquares, NotFiniteError
from rparity._core.results import defer_field
from rparity._formula import ModelFrame, build_design_matrix
from rparity._models.model_call import ModelCall
from rparity._registry.ports import register_port
from rparity.errors import UnsupportedError
from rparity.stats._linear.base import make_shared_fields, reject_singular, require_rows
from rparity.stats._linear.labels import compute_effects, label_rows, require_finite_data
from rparity.stats._linear.model import Lm
from rparity.stats._linear.multiple_response import Mlm
from rparity.typing import Contrasts, FrameLike, NaAction, RowValues, Variables


@register_port("stats::lm")
def lm(
    formula: str,
    data: FrameLike | None = None,
    subset: RowValues | None = None,
    weights: RowValues | None = None,
    na_action: NaAction = "na.omit",
    method: Literal["qr"] = "qr",
    model: bool = True,
    x: bool = False,
    y: bool = False,
    qr: bool = True,
    singular_ok: bool = True,
    contrasts: Contrasts | None = None,
    offset: RowValues | None = None,
    tol: float = 1e-7,
    *,
    env: Variables | None = None,
) -> Lm:
    """Fit a linear model by minimising sum(w (y - offset - X b)^2).

    Parameters
    ----------
    formula : str
        The model in R's formula syntax, such as "y ~ a * log(x)".
    data : FrameLike, optional
        The variables of the formula.
    subset : RowValues, optional
        The rows to use: a boolean mask, positions from 0, a column name or an R expression.
    weights : RowValues, optional
        Case weights: one value per row, a column name or an R expression.
    na_action : NaAction, default "na.omit"
        How to treat rows with missing values: drop them ("na.omit"), drop them but pad per-row
        results ("na.exclude"), raise ("na.fail") or keep them ("na.pass").
    method : {"qr"}, default "qr"
        The fitting method.
    model : bool, default True
        Accepted as in R, where it only saves memory.
    x : bool, default False
        Whether to keep the design matrix as the field `x`.
    y : bool, default False
        Whether to keep the response as the field `y`.
    qr : bool, default True
        Accepted as in R, where it only saves memory.
    singular_ok : bool, default True
        Whether to allow aliased coefficients, which are NaN.
    contrasts : Contrasts, optional
        The coding of each named factor: a name such as "contr.sum", or a matrix.
    offset : RowValues, optional
        A term of the linear predictor whose coefficient is fixed at 1: one value per row, a column
        name or an R expression.
    tol : float, default 1e-07
        A column is aliased if earlier columns explain it to within this fraction of its norm.
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.

    Returns
    -------
    Lm
        The fitted model; an `Mlm` for a matrix response such as `cbind(y, z)`.

    Raises
    ------
    InputError
        If an argument is invalid.
    FitError
        If a coefficient is aliased and `singular_ok` is false.

    Notes
    -----
    Port of R's `stats::lm`.

    References
    ----------
    Chambers and Hastie (1992). Statistical Models in S. Wadsworth & Brooks/Cole.

    Examples
    --------
    >>> fit = lm("y ~ x", {"x": [1, 2, 3, 4], "y": [1, 3, 2, 6]})
    >>> fit.coefficients.round(2).to_dict()
    {'(Intercept)': -0.5, 'x': 1.4}
    >>> round(fit.summary().r_squared, 2)
    0.7
    """
    call = ModelCall.capture(lm, locals())
    fit: Lm = fit_linear_model(call, Lm, Mlm)
    return fit


def fit_linear_model(call: ModelCall, single: type[Lm], multiple: type[Lm]) -> Any:
    """Fit `call`; return an instance of `single`, or of `multiple` for a matrix response."""
    argument = call.arguments
    if argument.get("method", "qr") != "qr":
        raise UnsupportedError(f"method = {argument['method']!r} is not supported, only 'qr'")
    frame = call.build_frame()
    require_rows(frame)
    y, responses = _read_numeric_response(frame)
    design = build_design_matrix(frame, argument["contrasts"])
    tol = as_number(argument.get("tol", 1e-7), "tol")
    problem = LeastSquares.from_weights(design.values, y, frame.weights, frame.offset, tol)
    try:
        solution = problem.refine_solution(problem.solve())
    except NotFiniteError:
        require_finite_data(frame, design, y)
        raise
    if not argument.get("singular_ok", True):
        reject_singular(design, solution)
    residuals = problem.compute_residuals(solution)
    count = len(frame) if frame.weights is None else int(np.count_nonzero(frame.weights))
    return (single if y.ndim == 1 else multiple)(
        residuals=defer_field(label_rows, frame, residuals, responses),
        effects=defer_field(compute_effects, problem, design, responses),
        rank=solution.rank,
        weights=defer_field(label_rows, frame, frame.weights),
        df_residual=count - solution.rank,
        assign=design.assign.copy() if design.columns else None,
        y=defer_field(label_rows, frame, y if argument.get("y") else None, responses),
        _problem=problem,
        _first_solution=solution,
        _residuals=residuals,
        _prior_weights=frame.weights,
        **make_shared_fields(call, frame, design, solution.estimates, y - residuals, responses),
    )


def _read_numeric_response(frame: ModelFrame) -> tuple[Array, tuple[str, ...] | None]:
    """Return the numeric response and its column names, which are None for a single column."""
    response = frame.response
    if not isinstance(response, Matrix):
        return as_numbers(response, frame.terms.variable_names[0]), None
    if response.values.shape[1] == 1:
        return response.values[:, 0], None
    return response.values, response.columns
