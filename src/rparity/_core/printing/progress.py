"""A progress bar for long runs, shown on a terminal only."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

lazy from rich.console import Console
lazy from rich.progress import Progress

T = TypeVar("T")

_showing = False


def track_progress[T](items: Sequence[T], label: str, delay: float = 1.0) -> Iterator[T]:
    """Yield `items`, and show a progress bar after `delay` seconds unless `label` is empty."""
    global _showing
    if not label or sys.stderr is None or not sys.stderr.isatty():
        yield from items
        return
    started, done = time.monotonic(), 0
    while done < len(items) and (_showing or time.monotonic() - started < delay):
        yield items[done]
        done += 1
    if done == len(items):
        return

    _showing = True
    try:
        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=len(items), completed=done)
            for item in items[done:]:
                yield item
                bar.advance(task)
    finally:
        _showing = False
