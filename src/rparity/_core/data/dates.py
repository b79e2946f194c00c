"""Dates, date-times and durations as NumPy arrays.

A date (R's `Date`) is `datetime64[D]`, and counts days. A date-time (`POSIXct`) has a finer unit,
is in UTC, and counts seconds, as does a duration (`timedelta64`).
"""

import datetime

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity.errors import InputError

_DATE_UNITS = ("Y", "M", "W", "D")
# The `pandas.api.types.infer_dtype` results that `convert_time_objects` accepts.
TIME_OBJECT_TYPES = ("date", "datetime", "datetime64", "period", "time", "timedelta", "timedelta64")


def is_date(times: Array) -> bool:
    return times.dtype.kind == "M" and np.datetime_data(times.dtype)[0] in _DATE_UNITS


def to_seconds(times: Array) -> Array:
    """Return durations, or instants since 1970, in seconds; NaT becomes NaN."""
    durations = times if times.dtype.kind == "m" else times - np.datetime64(0, "s")
    # Whole seconds are separated first, since a count of nanoseconds exceeds 53 bits.
    whole = durations.astype("timedelta64[s]")
    second = np.timedelta64(1, "s")
    return np.asarray(whole / second + (durations - whole) / second)


def count_time_units(times: Array) -> Array:
    """Return R's `as.numeric`: days for dates, and otherwise seconds."""
    return to_seconds(times) / 86400 if is_date(times) else to_seconds(times)


def convert_time_objects(objects: Array, name: str) -> Array:
    """Convert an object array whose inferred type is in `TIME_OBJECT_TYPES`."""
    present = objects[~pd.isna(objects)]
    if isinstance(present[0], pd.Period):
        periods = pd.PeriodIndex(objects)
        is_whole_days = present[0].end_time - present[0].start_time > pd.Timedelta(hours=23.5)
        return np.asarray(
            periods.to_timestamp()
            .to_numpy()
            .astype("datetime64[D]" if is_whole_days else "datetime64[ns]")
        )
    if isinstance(present[0], datetime.time):
        return np.asarray(
            pd.to_timedelta([None if pd.isna(time) else f"{time:%H:%M:%S.%f}" for time in objects])
        )
    if isinstance(present[0], datetime.timedelta | np.timedelta64):
        return np.asarray(pd.to_timedelta(objects))
    try:
        instants = np.asarray(pd.to_datetime(objects, utc=True).tz_localize(None))
    except ValueError as cause:
        raise InputError(f"'{name}' holds date-times that cannot be combined: {cause}") from None
    are_dates = all(
        type(value) is datetime.date
        or (isinstance(value, np.datetime64) and is_date(np.asarray(value)))
        for value in present
    )
    return instants.astype("datetime64[D]") if are_dates else instants


def to_column(times: Array) -> Array:
    """Return `times` for a pandas column, which keeps dates only as `datetime.date` objects."""
    return times.astype("datetime64[D]").astype(object) if is_date(times) else times
