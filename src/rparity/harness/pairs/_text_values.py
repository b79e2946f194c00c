"""Dates, date-times and durations in formats that store them as text."""

import dataclasses
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.harness.comparison import Cells, Record, to_node

_DATE_TIME = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[-+]\d\d:?\d\d)?)?")
# Matches the text formats of a pandas Timedelta, an R difftime and an ISO 8601 duration.
_DURATION = re.compile(
    r"(-?\d+ days?,? \+?)?\d+:\d\d:\d\d(\.\d+)?|-?[\d.]+ "
    r"(secs|mins|hours|days)|-?P\d+DT\d+H\d+M[\d.]+S"
)


def parse_times(texts: Sequence[str | None], other: Cells | None = None) -> Cells | None:
    """Parse a column of ISO 8601 dates or of durations; return None if it is anything else.

    A time without an offset is in the time zone of `other`, in which R and pandas write it.
    """
    first = next(filter(None, texts), "")
    pattern = next((p for p in (_DATE_TIME, _DURATION) if p.fullmatch(first)), None)
    if pattern is None or not all(pattern.fullmatch(text) for text in set(texts) if text):
        return None
    column = pd.Series(np.array(texts, object), dtype=object)
    try:
        if pattern is _DURATION:
            times = pd.to_timedelta(column.str.replace("secs", "s").str.replace("mins", "min"))
        else:
            times = pd.to_datetime(column, format="ISO8601", utc=True)
            if other is not None and other.time_zone and not pattern.findall(first)[0]:
                times = times.dt.tz_localize(None).dt.tz_localize(other.time_zone)
    except ValueError:
        return None
    cells = to_node(times)
    return cells if isinstance(cells, Cells) else None


def parse_times_like(value: Any, other: Any) -> Any:
    """Parse the date and duration strings in the JSON `value` where `other` is temporal."""
    node, other_node = to_node(value), to_node(other)
    if isinstance(node, Record):
        counterparts = {}
        if isinstance(other_node, Record):
            counterparts = dict(
                zip(
                    other_node.names.labels or range(len(other_node.items)),
                    other_node.items,
                    strict=True,
                )
            )
        keys = node.names.labels or range(len(node.items))
        return dataclasses.replace(
            node,
            items=[
                parse_times_like(item, counterparts.get(key))
                for key, item in zip(keys, node.items, strict=True)
            ],
        )
    if (
        isinstance(node, Cells)
        and node.kind == "text"
        and isinstance(other_node, Cells)
        and other_node.is_temporal
    ):
        times = parse_times(node.values.tolist(), other_node)
        return value if times is None else dataclasses.replace(times, axes=node.axes)
    return value
