"""Equivalents of R's `warning` and `match.arg`."""

import sys
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import FrameType

from rparity.errors import InputError, RParityWarning

_PACKAGE = str(Path(__file__).parent.parent / "_")[:-1]


def warn(message: str, category: type[RParityWarning] = RParityWarning) -> None:
    """Emit a warning that is attributed to the first stack frame outside this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def match_arg(value: object, choices: Sequence[str], name: str) -> str:
    """Return the element of `choices` that equals `value` or has it as a unique prefix."""
    if isinstance(value, str) and value:
        if value in choices:
            return value
        matches = [choice for choice in choices if choice.startswith(value)]
        if len(matches) == 1:
            return matches[0]
    raise InputError(
        f"'{name}' should be one of {format_names(choices, max_count=30)}, not {value!r}"
    )


def format_names(names: Iterable[object], max_count: int = 6) -> str:
    """Return `names` quoted and comma-separated, truncated after `max_count` items."""
    quoted = [f"'{name}'" for name in names]
    suffix = f" and {len(quoted) - max_count} more" if len(quoted) > max_count else ""
    return ", ".join(quoted[:max_count]) + suffix
