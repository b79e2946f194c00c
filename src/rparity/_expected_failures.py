"""The channel through which `assert_parity` reports known differences to the pytest plugin."""

import contextlib
from collections.abc import Iterator

_collectors: list[list[str]] = []


@contextlib.contextmanager
def collect_known_differences() -> Iterator[list[str]]:
    """Yield a list that receives the known differences reported within the block."""
    _collectors.append([])
    try:
        yield _collectors[-1]
    finally:
        _collectors.pop()


def report_known_difference(message: str) -> None:
    if _collectors:
        _collectors[-1].append(message)
