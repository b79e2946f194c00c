"""`summary` of vectors, factors and frames."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, make_series
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import (
    Vector,
    as_count,
    as_frame,
    as_vector,
    is_logical,
    is_text,
    to_pandas,
)
from rparity._core.numerics.arithmetic import compute_r_mean, round_as_r
from rparity._core.numerics.quantiles import compute_quantiles
from rparity._core.printing.numbers import format_numbers
from rparity._core.printing.tables import lay_out_table
from rparity._core.results import Result, declare_python_field, declare_r_field, defer_field
from rparity._registry.ports import register_port
from rparity.errors import InputError, UnsupportedError
from rparity.typing import MatrixLike

_QUARTILES = np.linspace(0, 1, 5)
_NA_LABEL = "NA's"
_LABELS = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.", _NA_LABEL)


class FrameSummary(Result):
    """The result of `summary` for a frame; `summary[name]` is one column's summary.

    Attributes
    ----------
    table : DataFrame
        R's table of formatted text.
    columns : dict[str, Series]
        Each column's summary.
    """

    table: pd.DataFrame = declare_r_field(location="itself")
    columns: dict[str, pd.Series] = declare_python_field()

    def __getitem__(self, name: str) -> pd.Series:
        return self.columns[name]

    def __repr__(self) -> str:
        cells = [column.fillna("").tolist() for _, column in self.table.items()]
        return lay_out_table(list(self.table.index), list(self.table.columns), cells, right=False)


@register_port(
    "base::summary",
    "base::summary.default",
    "base::summary.factor",
    "base::summary.data.frame",
    "base::summary.matrix",
    role="everyday",
)
def summary(
    object: MatrixLike, maxsum: int | None = None, digits: int | None = None, quantile_type: int = 7
) -> Any:
    """Summarise a vector, matrix or frame. Models have a `summary` method instead.

    Parameters
    ----------
    object : MatrixLike
        The data.
    maxsum : int, optional
        The maximum number of levels that are listed for a factor.
    digits : int, optional
        The number of significant digits to print.
    quantile_type : int, default 7
        The `type` of `quantile`.

    Returns
    -------
    object
        The extremes, quartiles and mean of numbers, the level counts of a factor, or a
        `FrameSummary`.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `base::summary`.

    Examples
    --------
    >>> summary([1, 2, 4, 9]).to_dict()
    {'Min.': 1.0, '1st Qu.': 1.75, 'Median': 3.0, 'Mean': 4.0, '3rd Qu.': 5.25, 'Max.': 9.0}
    """
    data = to_pandas(object)
    if isinstance(data, Result):
        raise InputError(f"summary() is for data; a {type(data).__name__} has its own methods")
    if quantile_type not in range(1, 10):
        raise InputError(f"'quantile_type' must be an integer in 1..9, not {quantile_type!r}")
    digits = None if digits is None else as_count(digits, "digits", 1)
    tabular = getattr(data, "ndim", 1) == 2
    maximum = (7 if tabular else 100) if maxsum is None else as_count(maxsum, "maxsum", 2)
    if not tabular:
        return _summarise_vector(as_vector(data, "object"), maximum, digits, quantile_type)
    table = as_frame(data, "object")
    unnamed = isinstance(table.columns, pd.RangeIndex)
    names = [f"V{int(name) + 1}" if unnamed else str(name) for name in table.columns]
    parts = [
        _summarise_vector(as_vector(column, str(name)), maximum, 12, quantile_type)
        for name, column in table.items()
    ]
    return FrameSummary(
        table=defer_field(_format_table, names, parts, digits or 4),
        columns=dict(zip(names, parts, strict=True)),
    )


def _summarise_vector(vector: Vector, most: int, digits: int | None, kind: int) -> pd.Series:
    if isinstance(vector, Factor):
        return _count_levels(vector, most)
    if vector.dtype.kind in "Mm":
        raise UnsupportedError("summary() of dates and durations is not supported")
    if is_text(vector):
        return pd.Series({"Length": str(len(vector)), "Class": "character", "Mode": "character"})
    values = vector.astype(float, copy=False)
    missing = np.isnan(values)
    missing_count = np.count_nonzero(missing)
    if is_logical(vector):
        counts = {
            "FALSE": (values == 0).sum(),
            "TRUE": (values == 1).sum(),
            _NA_LABEL: missing_count,
        }
        return pd.Series({"Mode": "logical"} | {k: str(n) for k, n in counts.items() if n})
    values = values[~missing] if missing_count else values
    numbers = compute_quantiles(values, _QUARTILES, int(kind)).tolist()
    numbers.insert(3, compute_r_mean(values))
    if digits is not None:
        numbers = [float(f"{number:.{min(digits, 17) - 1}e}") for number in numbers]
    numbers += [missing_count] if missing_count else []
    return make_series(np.array(numbers), _LABELS[: len(numbers)])


def _count_levels(factor: Factor, most: int) -> pd.Series:
    counts = dict(zip(factor.levels, factor.count_levels().tolist(), strict=True))
    missing_count = np.count_nonzero(factor.missing)
    capacity = most - bool(missing_count)
    if len(counts) > capacity:
        ranked = sorted(counts.items(), key=lambda item: -item[1])
        counts = dict(ranked[: capacity - 1]) | {
            "(Other)": sum(n for _, n in ranked[capacity - 1 :])
        }
    counts |= {_NA_LABEL: missing_count} if missing_count else {}
    return make_series(np.array(list(counts.values()), np.int64), list(counts))


def _format_table(names: list[str], parts: list[pd.Series], digits: int) -> pd.DataFrame:
    height = max(map(len, parts), default=0)
    cells = np.full((height, len(parts)), None)
    headers = []
    for index, (name, part) in enumerate(zip(names, parts, strict=True)):
        width = max(map(len, part.index), default=0)
        pairs = zip(part.index, _format_column_summary(part, digits), strict=True)
        cells[: len(part), index] = [f"{label.ljust(width)}:{text}  " for label, text in pairs]
        headers.append(" " * math.floor(width - len(name) / 2) + name)
    return pd.DataFrame(cells, index=[""] * height, columns=headers)


def _format_column_summary(part: pd.Series, digits: int) -> list[str]:
    if part.dtype.kind != "f":
        texts = list(map(str, part.tolist()))
        justify = str.rjust if part.dtype.kind == "i" else str.ljust
        return [justify(text, max(map(len, texts))) for text in texts]
    values = part.to_numpy()
    texts = format_numbers(_zap_small_values(values, digits + 4)[:6], digits)
    if texts[3] == "NA":
        texts[3] = "NaN"
    width = max(map(len, texts))
    return [
        *(text.rjust(width) for text in texts),
        *(f"{missing_count:.0f}" for missing_count in values[6:]),
    ]


def _zap_small_values(values: Array, digits: int) -> Array:
    """Compute R's `zapsmall`."""
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    return round_as_r(values, max(digits - math.log10(largest), 0) if largest else digits)
