"""`cut`."""

import itertools

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_count, as_factor, as_numbers, get_row_labels
from rparity._core.data.recoding import relabel
from rparity._registry.ports import register_port
from rparity.errors import InputError, LimitError
from rparity.typing import VectorLike

_MAX_INTERVALS = 1_000_000


@register_port("base::cut", "base::cut.default", role="everyday")
def cut(
    x: VectorLike,
    breaks: float | VectorLike,
    labels: bool | VectorLike | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> pd.Series:
    """Assign numbers to intervals.

    Parameters
    ----------
    x : VectorLike
        The numbers.
    breaks : float or VectorLike
        The cut points, or a number of equal intervals.
    labels : bool or VectorLike, optional
        The interval labels. False gives interval numbers, from 1.
    include_lowest : bool, default False
        Whether the outermost open end is closed.
    right : bool, default True
        Whether intervals are closed on the right.
    dig_lab : int, default 3
        The number of digits in the default labels.
    ordered_result : bool, default False
        Whether the factor is ordered.

    Returns
    -------
    Series
        A factor with R's labels.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `base::cut`.

    Examples
    --------
    >>> cut([1, 5, 9], [0, 5, 10]).tolist()
    ['(0,5]', '(0,5]', '(5,10]']
    """
    values, edges = as_numbers(x, "x"), as_numbers(breaks, "breaks")
    edges = _make_equal_intervals(values, edges[0]) if len(edges) == 1 else np.sort(edges)
    edges = edges[~np.isnan(edges)]
    count = len(edges) - 1
    if count < 1:
        raise InputError("invalid 'breaks' argument: an interval needs two ends")
    if (repeated := edges[1:] == edges[:-1]).any():
        raise InputError(f"'breaks' are not unique: {edges[np.argmax(repeated)]:g} is repeated")
    codes = np.searchsorted(edges, values, side="left" if right else "right") - 1
    codes[codes == count] = -1
    if include_lowest:
        codes[values == edges[0 if right else -1]] = 0 if right else count - 1
    if labels is False:
        numbers = np.where(codes < 0, np.nan, codes + 1) if (codes < 0).any() else codes + 1
        return pd.Series(numbers, index=get_row_labels(x))
    if labels is None:
        names = _format_interval_names(edges, right, include_lowest, as_count(dig_lab, "dig_lab"))
    else:
        names = as_factor(labels, "labels").to_labels().tolist()
        if len(names) != count:
            raise InputError(
                f"number of intervals and length of 'labels' differ: {count} and {len(names)}"
            )
    return relabel(Factor(codes, (), bool(ordered_result)), names).to_series(get_row_labels(x))


def _make_equal_intervals(values: Array, count: float) -> Array:
    """Return equal intervals.

    The outer breaks are extended by 0.1% of the range to include the extremes.
    """
    if not count >= 2:
        raise InputError(f"invalid number of intervals: {count:g}")
    if count > _MAX_INTERVALS:
        raise LimitError(f"cut makes at most {_MAX_INTERVALS:,} intervals")
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if not np.isfinite([low, high]).all():
        raise InputError("'x' must have a finite range to be cut into equal intervals")
    margin = (high - low or abs(low) or 1) / 1000
    ends = low - margin, high + margin
    edges = np.linspace(*(ends if low == high else (low, high)), int(count) + 1)
    edges[[0, -1]] = ends
    return edges


def _format_interval_names(
    edges: Array, right: bool, include_lowest: bool, digits: int
) -> list[str]:
    """Format with as many digits, up to 12, as are needed to distinguish adjacent breaks."""
    for precision in range(min(digits, 50), max(min(digits, 50), 12) + 1):
        texts = [f"{edge + 0.0:.{precision}g}".replace("inf", "Inf") for edge in edges.tolist()]
        if texts[-1] == "Inf":
            texts[-1] = " Inf" if texts[0] == "-Inf" else "Inf"
        ends = list(itertools.pairwise(texts))
        if all(low != high for low, high in ends):
            break
    else:
        return [f"Range_{number}" for number in range(1, len(edges))]
    names = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in ends]
    if include_lowest:
        closed = 0 if right else -1
        names[closed] = f"[{names[closed][1:-1]}]"
    return names
