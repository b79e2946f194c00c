"""Comparison of one port call with R's answer, shared by the audit and its generated tests."""

import contextlib
import io
from collections.abc import Callable, Mapping
from typing import Any

from rparity._core.random.generator import RRandom, compute_stream_fingerprint
from rparity._core.results import Result
from rparity.audit._tolerances import (
    Allowances,
    describe_tolerances,
    find_norm_differences,
    make_rules,
)
from rparity.errors import RParityError, UnsupportedError
from rparity.harness import Answer, RValue, compare
from rparity.harness.checks import PythonRun, find_warning_differences, run_python
from rparity.harness.reports import Outcome

__tracebackhide__ = True


def restore_rng(before: RValue, drew: bool) -> RRandom:
    """Return a generator restored from `before`, R's `.Random.seed`.

    An unsupported generator kind raises UnsupportedError only if `drew` is true.
    """
    try:
        return RRandom.from_random_seed(before.values)
    except UnsupportedError:
        if drew:
            raise
        return RRandom(0)


def compare_call(
    result: PythonRun,
    start: RRandom,
    answer: Answer,
    *,
    positions: bool = False,
    allowed: Allowances | None = None,
) -> Outcome:
    """Compare the value or error, warnings and final RNG state of `result` with `answer`.

    `answer.stream` is None if R drew no random numbers; the state must then still equal `start`.
    """
    if isinstance(result.error, UnsupportedError):
        return Outcome(name="", status="unsupported", details=(str(result.error),))
    if result.error is not None:
        if answer.error and isinstance(result.error, RParityError):
            return Outcome(name="", status="agrees", details=(f"both stop: {answer.error}",))
        return _make_difference(f"Python raised {type(result.error).__name__}: {result.error}")
    if answer.error:
        return _make_difference(f"only R stopped: {answer.error}")
    if answer.value.type == "null":
        reason = "R's function only prints or draws, so there is no value to compare"
        return Outcome(name="", status="unsupported", details=(reason,))
    value = _from_one(result.value) if positions else result.value
    allowed = allowed or {}
    try:
        comparison = compare(value, answer, strict=True, rules=make_rules(allowed))
    except UnsupportedError as error:  # raised by a lazily evaluated field
        return Outcome(name="", status="unsupported", details=(str(error),))
    except RParityError as error:
        return _make_difference(f"Python raised {type(error).__name__}: {error}")
    comparison.differences += find_norm_differences(value, answer.value, allowed)
    others = [note for note in comparison.notes if note.partition(":")[0] not in allowed]
    comparison.notes = [*others, *describe_tolerances(allowed)]
    counted = [q.digits for q in comparison.quantities if allowed.get(q.path, "sign") == "sign"]
    details = find_warning_differences(result.warnings, answer.warnings)
    stream_matches = result.stream == (
        answer.stream or compute_stream_fingerprint(start.to_random_seed())
    )
    if not stream_matches:
        details.append("the random stream ends at another draw than R's")
    return Outcome(
        name="",
        status="agrees" if comparison.ok and not details else "differs",
        digits=min(counted, default=None),
        comparison=comparison,
        details=tuple(details),
        stream_matches=stream_matches if answer.stream or not stream_matches else None,
    )


def compare_first_warning(result: PythonRun, answer: Answer) -> Outcome:
    """Compare a call that the script aborted at its first warning, as with `tryCatch`."""
    if isinstance(result.error, UnsupportedError) or not answer.warnings:
        reason = str(result.error or "the script left the call before it returned")
        return Outcome(name="", status="unsupported", details=(reason,))
    missing_names = [
        d for d in find_warning_differences(result.warnings, answer.warnings) if "only R" in d
    ]
    message = f"both warn, and the script leaves the call there: {answer.warnings[-1]}"
    return (
        _make_difference(*missing_names)
        if missing_names
        else Outcome(name="", status="agrees", details=(message,))
    )


def evaluate_deferred_fields(work: Callable[[], Any], start: RRandom) -> PythonRun:
    """Call `work` and evaluate its result's deferred fields, to capture their warnings too."""

    def read_whole() -> Any:
        with contextlib.redirect_stdout(io.StringIO()):
            value = work()
        if isinstance(value, Result):
            value.__getstate__()
        return value

    return run_python(read_whole, start)


def _make_difference(*details: str) -> Outcome:
    return Outcome(name="", status="differs", digits=0.0, details=details)


def _from_one(positions: Any) -> Any:
    if isinstance(positions, Mapping):
        return {name: _from_one(item) for name, item in positions.items()}
    return list(map(_from_one, positions)) if isinstance(positions, list) else positions + 1
