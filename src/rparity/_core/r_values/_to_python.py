"""Conversion of R values to Python values."""

import math
import zoneinfo
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, make_frame
from rparity._core.data.dates import to_column
from rparity._core.data.dist import Dist
from rparity._core.r_values._model import NA_INTEGER, NULL, RValue, make_character
from rparity.errors import RecordingError

DIGEST_PLACEHOLDER = "<input data, recorded as a digest>"
_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}


def to_python(value: RValue) -> Any:
    """Convert an R value to the types that the ports use.

    Parameters
    ----------
    value : RValue
        The R value.

    Returns
    -------
    object
        The Python value. A vector of length 1 without attributes is a scalar.

    Examples
    --------
    >>> from rparity.harness import to_r
    >>> result = to_python(to_r([1, 2]))
    """
    if value.type == "null":
        return None
    if value.type == "opaque":
        return value.values[0]
    if value.type == "digest":
        raise RecordingError(
            "this column is input data, which is recorded as a digest. To record its values, name "
            "its variable in `keep`, or return the column itself from the R code."
        )
    value = convert_posixlt(value)
    if is_frame(value):
        return _convert_frame(value)
    if value.type == "list":
        # Substitute a placeholder for digests, so that a model's other elements still convert.
        items = [
            DIGEST_PLACEHOLDER if value.classes and has_digest(e) else to_python(e)
            for e in value.values
        ]
        names = value.names
        keyed = names is not None and len(set(names)) == len(names)
        return dict(zip(names or [], items, strict=True)) if keyed else items
    cells = get_flat_values(value)
    if _is_dist(value):
        labels, method = value.attrs.get("Labels"), value.attrs.get("method")
        return Dist.from_condensed(
            cells,
            labels.to_strings() if labels else None,
            method.to_strings()[0] if method else None,
        )
    axes = get_axis_labels(value)
    if len(value.shape) > 1:
        cells = np.asarray(cells).reshape(value.shape, order="F")
        if cells.ndim > 2 or not any(axes):
            return cells
        rows, columns = get_axis_names(value)
        return make_frame(cells, *axes).rename_axis(index=rows, columns=columns)
    if axes[0] is not None or isinstance(cells, pd.Categorical):
        return pd.Series(_to_pandas_values(cells), index=axes[0])
    if len(cells) != 1:
        return cells
    return cells[0] if cells.dtype.kind in "Mm" else cells.tolist()[0]


def has_digest(value: RValue) -> bool:
    """Return whether `value` is a digest, or a data frame with a digest column."""
    return value.type == "digest" or (is_frame(value) and any(map(has_digest, value.values)))


def convert_posixlt(value: RValue) -> RValue:
    """Return a POSIXlt list as the equal POSIXct vector, and any other value unchanged."""
    names = ("year", "mon", "mday", "hour", "min", "sec")
    parts = (
        [value.get_element(name) or NULL for name in names]
        if "POSIXlt" in value.classes
        else [NULL]
    )
    if any(part.type not in ("integer", "double") or len(part) != len(parts[0]) for part in parts):
        return value
    year, month, day, hour, minute, second = (get_flat_values(part).astype(float) for part in parts)
    months = ((year - 70) * 12 + month).astype("datetime64[M]").astype("datetime64[us]")
    offsets = (((day - 1) * 24 + hour) * 60 + minute) * 60 + second
    times = pd.DatetimeIndex(months + np.rint(offsets * 1e6).astype("timedelta64[us]"))
    is_dst = np.resize((value.get_element("isdst") or NULL).values, len(times)) > 0
    zone = get_time_zone(value) or "UTC"
    times = times.where((times.year > 1) & (times.year < 9999))  # the range of zoneinfo
    utc = (
        pd.DatetimeIndex(times)
        .tz_localize(zone, ambiguous=is_dst, nonexistent="NaT")
        .tz_convert(None)
    )
    attrs = {"class": make_character(["POSIXct", "POSIXt"]), "tzone": make_character([zone])}
    return RValue(
        "double", (utc.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s"), attrs
    )


def get_time_zone(value: RValue) -> str | None:
    """Return the IANA time zone in the `tzone` attribute, or None if it is absent or invalid."""
    name = next(iter(value.attrs.get("tzone", NULL).to_strings()), "")
    try:
        return zoneinfo.ZoneInfo(name).key
    except zoneinfo.ZoneInfoNotFoundError, ValueError, OSError:
        return None


# R allows any class attribute on any value, so these predicates also check the type.
def is_frame(value: RValue) -> bool:
    if value.type != "list" or "data.frame" not in value.classes:
        return False
    count = get_row_names(value)[0]
    return (value.names is not None or not len(value)) and all(
        get_row_names(column)[0] == count
        if is_frame(column)
        else column.shape[0] == count and len(column.shape) <= (1 if column.type == "list" else 2)
        for column in map(convert_posixlt, value.values)
    )


def _is_factor(value: RValue) -> bool:
    if value.type != "integer" or "factor" not in value.classes or "levels" not in value.attrs:
        return False
    codes = value.values[value.values != NA_INTEGER]
    return bool(np.all((codes >= 1) & (codes <= len(value.attrs["levels"]))))


def _is_dist(value: RValue) -> bool:
    if "dist" not in value.classes or value.type not in ("double", "integer"):
        return False
    size = len(value.attrs.get("Labels", NULL)) or (1 + math.isqrt(1 + 8 * len(value))) // 2
    return size * (size - 1) // 2 == len(value)


def get_flat_values(value: RValue) -> Any:
    """Return an atomic vector's values as a 1-d array, or as a Categorical for a factor."""
    if value.type == "character":
        return np.array(value.values, dtype=object)
    if value.type == "double" and "integer64" in value.classes:
        # bit64 stores an int64 in the bits of each double, with the minimum for NA.
        integers = np.ascontiguousarray(value.values).view(np.int64)
        is_missing = integers == np.iinfo(np.int64).min
        return pd.arrays.IntegerArray(integers, is_missing) if is_missing.any() else integers
    if value.type == "double":
        # R's NA is a signalling NaN, on which NumPy's arithmetic would warn.
        return _convert_times(np.where(np.isnan(value.values), np.nan, value.values), value)
    missing = value.values == NA_INTEGER
    if _is_factor(value):
        # The level "NA" and the missing level are merged.
        indices, levels = pd.factorize(np.array(value.attrs["levels"].to_strings(), object))
        codes = np.append(indices, -1)[np.where(missing, 0, value.values) - 1]
        return pd.Categorical.from_codes(
            codes, pd.Index(list(levels)), ordered="ordered" in value.classes
        )
    if value.type == "logical":
        cells = value.values.astype(bool)
        return np.where(missing, np.array(None), cells) if missing.any() else cells
    cells = value.values.astype(np.int64)
    return _convert_times(np.where(missing, np.nan, cells) if missing.any() else cells, value)


def _convert_times(numbers: Array, value: RValue) -> Array:
    """Convert `numbers` to dates, date-times or durations according to the class of `value`.

    The resolution is one microsecond. Other classes and out-of-range values are returned unchanged.
    """
    classes = value.classes
    if "difftime" in classes:
        unit, kind = "".join(value.attrs.get("units", NULL).to_strings()), "timedelta64[us]"
    else:
        unit = "days" if "Date" in classes else "secs" if "POSIXct" in classes else ""
        kind = "datetime64[us]"
    if unit not in _SECONDS or np.any(np.abs(numbers) > 1e12 / _SECONDS[unit]):
        return numbers
    seconds = numbers * float(_SECONDS[unit])
    # Whole seconds are separated first, since a count of microseconds can exceed 53 bits.
    whole = np.floor(seconds)
    times = whole.astype(kind.replace("us", "s")) + np.rint((seconds - whole) * 1e6).astype(
        "timedelta64[us]"
    )
    are_dates = "Date" in classes and not np.any(numbers % 1 > 0)
    return np.asarray(times.astype("datetime64[D]") if are_dates else times)


def get_axis_labels(value: RValue) -> list[list[str] | None]:
    """Return the labels of each dimension, with None for an unlabelled dimension."""
    if "dimnames" in value.attrs:
        return [axis.to_strings() if len(axis) else None for axis in value.attrs["dimnames"].values]
    return [value.names] if len(value.shape) == 1 else [None] * len(value.shape)


def get_axis_names(value: RValue) -> list[str | None]:
    """Return the name of each dimension, such as the variable names of a contingency table."""
    names = value.attrs.get("dimnames", NULL).names
    return [name or None for name in names] if names else [None] * len(value.shape)


def get_row_names(table: RValue) -> tuple[int, list[str] | None]:
    """Return the row count of `table` and its row names, or None for automatic row names."""
    stored = table.attrs.get("row.names", NULL)
    if stored.type == "integer" and len(stored) == 2 and stored.values[0] == NA_INTEGER:
        return abs(int(stored.values[1])), None
    return len(stored), stored.to_strings()


def flatten_columns(table: RValue) -> list[tuple[str, RValue]]:
    """Return (name, column) pairs, expanding matrix and data frame columns as R prints them."""
    columns = []
    for name, column in zip(table.names or [], table.values, strict=False):
        if is_frame(column):
            columns += [(f"{name}.{inner}", cells) for inner, cells in flatten_columns(column)]
        elif len(column.shape) == 2:
            rows, count = column.shape
            suffixes = get_axis_labels(column)[1] or [str(index + 1) for index in range(count)]
            for position, suffix in enumerate(suffixes):
                cells = RValue(column.type, column.values[position * rows : (position + 1) * rows])
                columns.append(
                    (name if count == 1 else f"{name}.{suffix or f'V{position + 1}'}", cells)
                )
        else:
            columns.append((name, convert_posixlt(column)))
    return columns


def _convert_frame(table: RValue) -> pd.DataFrame:
    count, labels = get_row_names(table)
    columns = flatten_columns(table)
    cells = {index: _convert_column(column) for index, (_, column) in enumerate(columns)}
    result = pd.DataFrame(cells, index=pd.RangeIndex(count) if labels is None else labels)
    return result.set_axis([name for name, _ in columns], axis=1)


def _convert_column(column: RValue) -> Any:
    if column.type == "digest":
        return to_python(column)
    if column.type == "list":
        return list(map(to_python, column.values))
    return (
        list(column.values)
        if column.type in ("null", "opaque")
        else _to_pandas_values(get_flat_values(column))
    )


def _to_pandas_values(values: Any) -> Any:
    return to_column(values) if isinstance(values, np.ndarray) else values
