"""Notices for calls in which a port intentionally differs from an incorrect R result."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass
class KnownDifferenceNotice:
    """A known difference in one call. `result` is set when the port returns."""

    reason: str
    result: object = None


_collectors: list[list[KnownDifferenceNotice]] = []


@contextlib.contextmanager
def collect_known_difference_notices() -> Iterator[list[KnownDifferenceNotice]]:
    """Yield a list that receives the notices issued within the block."""
    _collectors.append([])
    try:
        yield _collectors[-1]
    finally:
        _collectors.pop()


def note_known_difference(reason: str) -> None:
    """Record for `audit` and `compare` that the current call intentionally differs from R."""
    for notices in _collectors:
        notices.append(KnownDifferenceNotice(reason))


def get_collected_notices() -> list[KnownDifferenceNotice]:
    return _collectors[-1] if _collectors else []
