"""Dates and date-times in a formula, with R's comparisons and arithmetic on them."""

import dataclasses
import datetime
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity._core.data.dates import count_time_units, is_date, to_seconds
from rparity._core.data.factors import Factor, factorize
from rparity._core.data.inputs import is_text
from rparity.errors import FormulaError, UnsupportedError

_SECONDS_PER_DAY = 86400
_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=", "%in%")
_CLASS_PRESERVING = (
    "+",
    "-",
    "(",
    "[",
    "[[",
    "I",
    "c",
    "rep",
    "rev",
    "sort",
    "unique",
    "min",
    "max",
    "mean",
    "median",
    "range",
    "pmin",
    "pmax",
)
_LABELLING = (
    "factor",
    "as.factor",
    "ordered",
    "as.ordered",
    "as.character",
    "addNA",
    "interaction",
    "paste",
    "paste0",
)
_ISO_TEXT = re.compile(r"\s*\d{4}[-/]\d\d?[-/]\d\d?([ T]\d\d?:\d\d(:\d\d(\.\d+)?)?)?\s*")


@dataclass(frozen=True, eq=False)
class Times:
    """A vector of dates or date-times.

    `numbers` holds days (Date) or seconds (POSIXct) since 1970. `zone` is None for a naive POSIXct.
    """

    numbers: Array
    r_class: Literal["Date", "POSIXct"]
    zone: datetime.tzinfo | str | None = None

    @classmethod
    def from_array(cls, times: Array, zone: datetime.tzinfo | None = None) -> Times:
        return cls(count_time_units(times), "Date" if is_date(times) else "POSIXct", zone)

    def to_index(self) -> pd.DatetimeIndex:
        """Return the wall-clock times."""
        seconds = self.numbers * (_SECONDS_PER_DAY if self.r_class == "Date" else 1)
        index = pd.DatetimeIndex(np.rint(seconds * 1e6).astype("datetime64[us]"))
        return (
            index
            if self.zone is None
            else index.tz_localize("UTC").tz_convert(self.zone).tz_localize(None)
        )


def strip_time_class(value: Any) -> Any:
    """Return the numbers of a `Times`, and any other value unchanged."""
    return value.numbers if isinstance(value, Times) else value


def apply_to_times(name: str, arguments: list[Any], call: Callable[[list[Any]], Any]) -> Any:
    """Evaluate the function `name` on `arguments`, of which one or more are `Times`."""
    times = [argument for argument in arguments if isinstance(argument, Times)]
    first = times[0]
    if name == "as.Date" or name == "as.POSIXct":
        return call(arguments)
    if name == "cut":
        raise UnsupportedError("cut() of dates is not supported: compute that column first")
    if name in _LABELLING:
        return call([factorize(a.to_index()) if isinstance(a, Times) else a for a in arguments])
    if name in (*_COMPARISONS, *_CLASS_PRESERVING) and any(
        t.r_class != first.r_class for t in times
    ):
        raise FormulaError(
            "a date is combined with a date-time; convert one with as.Date() or as.POSIXct()"
        )
    if name in _COMPARISONS:
        arguments = [
            _parse_like(first, a) if isinstance(a, Factor) or is_text(a) else a for a in arguments
        ]
    result = call(list(map(strip_time_class, arguments)))
    if name == "-" and len(times) == 2:
        return result if first.r_class == "Date" else result / _choose_difftime_unit(result)
    return dataclasses.replace(first, numbers=result) if name in _CLASS_PRESERVING else result


def _choose_difftime_unit(seconds: Array) -> int:
    """Return the length in seconds of the `difftime` unit that R selects for `seconds`.

    This is the largest unit that does not exceed the smallest absolute difference.
    """
    smallest = np.fmin.reduce(np.abs(seconds), initial=np.inf)
    return next((unit for unit in (_SECONDS_PER_DAY, 3600, 60) if unit <= smallest < np.inf), 1)


def _parse_text(text: Array | Factor) -> pd.DatetimeIndex:
    labels = text.to_labels() if isinstance(text, Factor) else text
    for label in pd.unique(labels):
        if label is not None and not _ISO_TEXT.fullmatch(label):
            raise FormulaError(
                f"{label!r}: character string is not in a standard unambiguous format"
            )
    return pd.DatetimeIndex(pd.to_datetime(labels, format="mixed"))


def _parse_like(times: Times, text: Array | Factor) -> Times:
    if times.r_class == "Date":
        return as_date(text)
    parsed = _parse_text(text)
    if times.zone is None:
        return Times(to_seconds(parsed.to_numpy()), "POSIXct")
    # R reads the text in the local time zone, whatever the zone of the other operand.
    seconds = [np.nan if pd.isna(time) else time.to_pydatetime().timestamp() for time in parsed]
    return Times(np.array(seconds), "POSIXct", times.zone)


def as_date(x: Any) -> Times:
    """Convert ISO 8601 strings, date-times or day counts to dates, as R's `as.Date` does."""
    if isinstance(x, Times | Factor) or is_text(x):
        index = x.to_index() if isinstance(x, Times) else _parse_text(x)
        return Times.from_array(index.to_numpy().astype("datetime64[D]"))
    return Times(np.asarray(x, float), "Date")


def as_posixct(x: Any, tz: Array | None = None) -> Times:
    """Convert ISO 8601 strings, dates or seconds to date-times, as R's `as.POSIXct` does."""
    zone = None if tz is None else str(tz.item())
    if isinstance(x, Times):
        return x if x.r_class == "POSIXct" else Times(x.numbers * _SECONDS_PER_DAY, "POSIXct", zone)
    if not (isinstance(x, Factor) or is_text(x)):
        return Times(np.asarray(x, float), "POSIXct", zone)
    parsed = _parse_text(x)
    instants = parsed if zone is None else parsed.tz_localize(zone).tz_convert(None)
    return Times(to_seconds(instants.to_numpy()), "POSIXct", zone)


TIME_FUNCTIONS: dict[str, Callable[..., Any]] = {"as.Date": as_date, "as.POSIXct": as_posixct}
