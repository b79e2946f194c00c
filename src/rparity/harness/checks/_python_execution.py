"""Running the Python side of a check, and capturing its value, error, warnings and RNG state."""

import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rparity._core.known_differences import collect_known_difference_notices
from rparity._core.random.generator import RRandom, compute_stream_fingerprint, shared_stream
from rparity.errors import AdvisoryWarning

# Deprecation and advisory warnings are irrelevant to parity.
_NOTICES = (AdvisoryWarning, DeprecationWarning, FutureWarning, ResourceWarning)


@dataclass(frozen=True)
class PythonRun:
    value: Any
    error: Exception | None
    warnings: list[str]
    stream: str
    departures: tuple[str, ...] = ()


def run_python(work: Callable[[], Any], start: RRandom) -> PythonRun:
    """Run `work` with the shared generator set to `start`, and restore the generator afterwards."""
    shared_rng = shared_stream()
    saved_state = shared_rng.copy()
    value, error = None, None
    shared_rng.move_to(start)
    try:
        with (
            warnings.catch_warnings(record=True) as caught,
            collect_known_difference_notices() as notices,
        ):
            warnings.simplefilter("always")
            try:
                value = work()
            except Exception as raised:
                error = raised
        stream = compute_stream_fingerprint(shared_rng.to_random_seed())
    finally:
        shared_rng.move_to(saved_state)
    warning_messages = [str(w.message) for w in caught if not issubclass(w.category, _NOTICES)]
    return PythonRun(
        value,
        error,
        warning_messages,
        stream,
        tuple(dict.fromkeys(notice.reason for notice in notices)),
    )


def find_warning_differences(
    ours: Sequence[str], r_value: Sequence[str], paired: Mapping[str, str] | None = None
) -> list[str]:
    """Return a message for each warning that only R or only Python emitted.

    A Python warning matches an R warning if it contains the R text, or if `paired` maps a substring
    of the R warning to a substring of the Python warning.
    """

    def is_same_warning(r: str, python: str) -> bool:
        is_paired = any(left in r and right in python for left, right in (paired or {}).items())
        return is_paired or _normalise_wording(r) in _normalise_wording(python)

    pairs = [(r, python) for r in r_value for python in ours if is_same_warning(r, python)]
    only_r = set(r_value) - {r for r, _ in pairs}
    only_python = set(ours) - {python for _, python in pairs}
    return [
        *(f"only R warns: {text}" for text in sorted(only_r)),
        *(f"only Python warns: {text}" for text in sorted(only_python)),
    ]


def _normalise_wording(message: str) -> str:
    return " ".join(re.sub("['\"\u2018\u2019\u201c\u201d]", "", message).split())
