"""Execution of a case in Python, and comparison of its result with R's."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from rparity._core.r_values import make_character, serialize
from rparity._core.random.generator import RRandom
from rparity._core.results import Result
from rparity.catalogue._suites import Case, Suite
from rparity.errors import (
    HarnessError,
    RCodeError,
    RPackageError,
    RParityError,
    RUnavailableError,
)
from rparity.harness import Answer, Mode, Oracle, RecordingFile, Request, RValue, compare, to_r
from rparity.harness.checks import PythonRun, find_warning_differences
from rparity.harness.checks import run_python as run_python_call
from rparity.harness.reports import Outcome, Status

_FAILED = ("differs", "error")
_R_HAS_DRIFTED = "The port agrees with the recording: this R has drifted from the reference R."


def check_suite(suite: Suite, oracle: Oracle) -> Iterator[Outcome]:
    """Yield each case's outcome. Raises if R is missing or the recording file is unreadable."""
    remedy = f"rparity check --r-mode record {suite.name}/"
    recordings = RecordingFile(suite.recording_path, remedy)
    requested = []

    def get_outcome(source: Oracle, case: Case, request: Request) -> Outcome:
        def get_answer(case: Case, request: Request) -> Answer:
            requested.append(name := f"{suite.name}/{case.name}")
            return source.get_answer(name, request, recordings, _trim_answer)

        try:
            answer, right = get_answer(case, request), None
            if case.known_difference and case.known_difference.instead:
                name = f"{case.name} (right answer)"
                instead = dataclasses.replace(case, name=name, r=case.known_difference.instead)
                right = get_answer(instead, suite.build_request(instead))
            outcome = check_case(suite, case, answer, right)
            return dataclasses.replace(outcome, made_with=answer.made_with)
        except HarnessError as error:
            if isinstance(error, RUnavailableError) and not isinstance(error, RPackageError):
                raise
            return _make_outcome(suite, case, "error", [str(error)])

    for case in suite.cases:
        request = suite.build_request(case)
        outcome = get_outcome(oracle, case, request)
        drift, details = oracle.drift.get(outcome.name), outcome.details
        if drift and outcome.status in _FAILED:
            recorded = get_outcome(Oracle(Mode.REPLAY), case, request)
            details += () if recorded.status in _FAILED else (_R_HAS_DRIFTED,)
        yield dataclasses.replace(outcome, inputs=request.hashes, drift=drift, details=details)
    if oracle.mode == Mode.RECORD:
        if suite.complete:
            recordings.keep_only(requested)
        recordings.save()


def check_case(suite: Suite, case: Case, answer: Answer, right: Answer | None = None) -> Outcome:
    """Run `case` in Python, compare the result with R's `answer`, and return the outcome.

    For a known difference, `right` is the expected result instead of `answer`.
    """
    if answer.error and not (case.expected_error and case.expected_error in answer.error):
        raise RCodeError(f"R stopped: {answer.error}")
    if case.expected_error and not answer.error:
        raise RCodeError(f"R did not stop with {case.expected_error!r}")
    attempt = _run_case(case, suite.get_inputs(case))
    outcome = _compare_with_reference(suite, case, attempt, answer)
    if case.known_difference is None:
        return outcome
    if outcome.status == "agrees":
        return _make_outcome(suite, case, "differs", ["declared as a departure, yet equal to R"])
    if right is not None:
        outcome = _compare_with_reference(suite, case, attempt, right)
        if right.error or outcome.status != "agrees":
            return dataclasses.replace(outcome, status="differs")
    elif not (
        isinstance(attempt.error, RParityError)
        and case.known_difference.refuses
        and case.known_difference.refuses in str(attempt.error)
    ):
        return _make_outcome(
            suite, case, "differs", [f"did not refuse as declared: {attempt.error!r}"]
        )
    return _make_outcome(suite, case, "known-difference", [case.known_difference.reason])


def _make_outcome(
    suite: Suite, case: Case, status: Status, details: list[str], **more: Any
) -> Outcome:
    return Outcome(
        name=f"{suite.name}/{case.name}",
        function=suite.function,
        status=status,
        group=suite.name,
        details=tuple(details),
        **more,
    )


def _run_case(case: Case, inputs: dict[str, Any]) -> PythonRun:
    before = serialize(to_r(inputs))
    result = run_python_call(lambda: case.python(**inputs), RRandom(case.seed))
    if serialize(to_r(inputs)) != before:
        return dataclasses.replace(result, error=RuntimeError("the port changed its input"))
    return result


def _compare_with_reference(
    suite: Suite, case: Case, attempt: PythonRun, answer: Answer
) -> Outcome:
    if attempt.error is not None:
        if answer.error and isinstance(attempt.error, RParityError):
            return _make_outcome(suite, case, "agrees", [])
        raised = f"Python raised {type(attempt.error).__name__}: {attempt.error}"
        return _make_outcome(suite, case, "differs", [raised], digits=0.0)
    if answer.error:
        return _make_outcome(
            suite, case, "differs", [f"only R stopped: {answer.error}"], digits=0.0
        )
    comparison = compare(attempt.value, answer, strict=True)
    details = find_warning_differences(attempt.warnings, answer.warnings, case.warns)
    stream_matches = attempt.stream == answer.stream
    if not stream_matches:
        details.append("the random stream ends at another draw than R's")
    status: Status = "agrees" if comparison.ok and not details else "differs"
    return _make_outcome(
        suite,
        case,
        status,
        details,
        digits=comparison.digits,
        comparison=comparison,
        stream_matches=stream_matches,
    )


def _trim_answer(answer: Answer) -> Answer:
    return dataclasses.replace(answer, value=drop_omitted_fields(answer.value))


def drop_omitted_fields(value: RValue) -> RValue:
    """Remove calls, functions and the elements that the port's result class omits."""
    attrs = {name: part for name, part in value.attrs.items() if part.type != "opaque"}
    if value.type != "list":
        return RValue(value.type, value.values, attrs)
    elements = [drop_omitted_fields(element) for element in value.values]
    result_class = next(
        (Result.by_r_class[c] for c in value.classes if c in Result.by_r_class), None
    )
    if result_class is not None and value.names is not None and "data.frame" not in value.classes:
        kept = [
            (name, element)
            for name, element in zip(value.names, elements, strict=True)
            if name not in result_class.omits and element.type != "opaque"
        ]
        attrs["names"], elements = make_character(n for n, _ in kept), [e for _, e in kept]
    return RValue("list", elements, attrs)
