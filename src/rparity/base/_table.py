"""`table`."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from rparity._core.conditions import match_arg, warn
from rparity._core.data.arrays import Array, make_axis
from rparity._core.data.inputs import require_same_length, to_pandas
from rparity._core.data.recoding import to_strings
from rparity._core.limits import check_memory
from rparity._registry.ports import register_port
from rparity.base._factor import flatten_to_factor
from rparity.errors import InputError
from rparity.typing import MatrixLike, VectorLike

_NOT_GIVEN: Any = ()


@register_port("base::table", role="everyday")
def table(
    *factors: MatrixLike,
    exclude: object = _NOT_GIVEN,
    use_na: Literal["no", "ifany", "always"] | None = None,
    dnn: Sequence[str] | None = None,
    deparse_level: int = 1,
    **named: VectorLike,
) -> pd.Series | pd.DataFrame:
    """Count each combination of levels.

    Parameters
    ----------
    *factors : MatrixLike
        The variables. One frame or dict stands for its columns.
    exclude : object, optional
        Levels to leave out.
    use_na : {"no", "ifany", "always"}, optional
        When to count missing values, under the label None.
    dnn : Sequence[str], optional
        The names of the dimensions.
    deparse_level : int, default 1
        With 0, the dimensions are not named after the Series.
    **named : VectorLike
        Further variables, by name.

    Returns
    -------
    Series or DataFrame
        A Series for one variable and a DataFrame for two. More give a Series with a MultiIndex, the
        first variable varying fastest.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `base::table`.

    Examples
    --------
    >>> table(["b", "a", "b"]).to_dict()
    {'a': 1, 'b': 2}
    """
    variables = _collect_variables(factors, named, deparse_level)
    names = [name for name, _ in variables] if dnn is None else to_strings(dnn, "dnn")
    if len(names) != len(variables):
        raise InputError(f"'dnn' has {len(names)} names for {len(variables)} variables")
    excluded = [] if exclude is None or exclude is _NOT_GIVEN else to_strings(exclude, "exclude")
    if use_na is None:
        use_na = "no" if exclude is _NOT_GIVEN or None in excluded else "ifany"
    use_na = match_arg(use_na, ("no", "ifany", "always"), "use_na")
    if use_na != "no" and None in excluded:
        warn("'exclude' containing NA and 'useNA' != \"no\"' are a bit contradicting")
    codes, levels = zip(*(_encode_variable(v, excluded, use_na) for _, v in variables), strict=True)
    require_same_length(**{f"argument {n + 1}": column for n, column in enumerate(codes)})
    counts = _count_cells(codes, [len(labels) for labels in levels])
    axes = [
        pd.Index(make_axis(labels), name=name or None, dtype=object if None in labels else None)
        for labels, name in zip(levels, names, strict=True)
    ]
    if len(axes) == 1:
        return pd.Series(counts, index=axes[0])
    if len(axes) == 2:
        return pd.DataFrame(counts, index=axes[0], columns=axes[1])
    cells = pd.MultiIndex.from_product(axes[::-1]).reorder_levels(range(len(axes))[::-1])
    return pd.Series(counts.ravel("F"), index=cells)


def _collect_variables(factors: tuple[Any, ...], named: dict[str, Any], level: int) -> list[Any]:
    argument = [to_pandas(variable) for variable in factors]
    if len(argument) == 1 and not named and isinstance(argument[0], pd.DataFrame | Mapping):
        variables = list(argument[0].items())
    else:
        own_names = [v.name if level and isinstance(v, pd.Series) else None for v in argument]
        variables = [*zip(own_names, argument, strict=True), *named.items()]
    if not variables:
        raise InputError("nothing to tabulate")
    return variables


def _encode_variable(variable: Any, excluded: list[Any], use_na: str) -> tuple[Array, list[Any]]:
    """Return each value's axis index (-1 if not counted) and the axis labels."""
    whole = flatten_to_factor(variable, "each argument of table")
    kept = whole.replace_levels(tuple(level for level in whole.levels if level not in excluded))
    if use_na == "no" or (use_na == "ifany" and (None in excluded or not whole.missing.any())):
        return kept.codes, list(kept.levels)
    counted = whole.missing & (None not in excluded)
    return np.where(counted, len(kept.levels), kept.codes), [*kept.levels, None]


def _count_cells(codes: tuple[Array, ...], shape: list[int]) -> Array:
    # Each axis gets an extra first index for uncounted values, which is then removed.
    padded = [size + 1 for size in shape]
    check_memory(2 * math.prod(padded), f"a table of {math.prod(shape):,} cells")
    cells = codes[0] + 1
    for more, size in zip(codes[1:], padded[1:], strict=True):
        cells = cells * size + (more + 1)
    counts = np.bincount(cells, minlength=math.prod(padded)).reshape(padded)
    return counts[(slice(1, None),) * len(shape)]
