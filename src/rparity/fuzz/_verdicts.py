"""Running one example in R and in Python, and classifying the outcome."""

import dataclasses
import functools
import re
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal, get_args

from rparity._core.known_differences import collect_known_difference_notices
from rparity._core.r_values import NULL
from rparity.catalogue import Case, Suite, check_case
from rparity.errors import LimitError, RCrashError, RParityError, RTimeoutError, UnsupportedError
from rparity.fuzz._cases import as_case
from rparity.fuzz._examples import Example, Target
from rparity.fuzz._perturbation import perturb_inputs
from rparity.harness import Answer, Request, RWorker
from rparity.harness.comparison import DEFAULT_DIGITS, Traversal, is_within
from rparity.harness.reports import Outcome

Kind = Literal["agree", "both stop", "unstable", "refused", "R fails", "differ"]
KINDS: tuple[Kind, ...] = get_args(Kind)

# Timeout for one R request. A request takes milliseconds after its packages are loaded.
_TIMEOUT_SECONDS = 5.0
_MAX_PENDING_REQUESTS = 4
_HANGS, _CRASHES = "R hangs", "R crashes"
_ERROR, _WARNINGS, _STREAM = "<error>", "<warnings>", "<stream>"


@dataclass(frozen=True)
class Verdict:
    """The outcome of an example. Verdicts with the same apparent cause have the same `reason`."""

    kind: Kind
    reason: str = ""
    outcome: Outcome | None = None
    r_error: str = ""


@dataclass(frozen=True)
class _FuzzRequest:
    target: Target
    example: Example
    suite: Suite
    case: Case
    request: Request

    @classmethod
    def from_example(cls, target: Target, example: Example) -> _FuzzRequest:
        suite, case = as_case(target, example)
        request = dataclasses.replace(suite.build_request(case), timeout=_TIMEOUT_SECONDS)
        return cls(target, example, suite, case, request)


class DifferentialRunner:
    """Runs examples in one R worker and in the ports."""

    def __init__(self, worker: RWorker) -> None:
        self.worker = worker
        self.made_with: dict[str, str] = {}
        self._loaded: set[str] = set()
        self._lock = threading.Lock()

    def iterate_verdicts(
        self, target: Target, examples: Iterable[Example]
    ) -> Iterator[tuple[Example, Verdict]]:
        """Yield each example with its verdict. R requests are pipelined with the Python checks."""
        pending: deque[tuple[_FuzzRequest, Future[Answer]]] = deque()
        with ThreadPoolExecutor(1) as lookahead:
            for example in examples:
                request = _FuzzRequest.from_example(target, example)
                pending.append((request, lookahead.submit(self._query_r, request)))
                if len(pending) > _MAX_PENDING_REQUESTS:
                    request, answer = pending.popleft()
                    yield request.example, self._decide_verdict(request, answer.result())
            for request, answer in pending:
                yield request.example, self._decide_verdict(request, answer.result())

    def get_verdict(self, target: Target, example: Example, sought: str | None = None) -> Verdict:
        """Run `example` and return its verdict.

        If `sought` is set, skip the stability test for a difference with any other reason.
        """
        request = _FuzzRequest.from_example(target, example)
        return self._decide_verdict(request, self._query_r(request), sought)

    def _decide_verdict(
        self, request: _FuzzRequest, answer: Answer, sought: str | None = None
    ) -> Verdict:
        with collect_known_difference_notices() as notices:
            outcome, raised = _compare_example(request, answer)
        verdict = functools.partial(Verdict, outcome=outcome, r_error=answer.error or "")
        if raised is not None and not isinstance(raised, RParityError):
            return verdict("differ", _normalize_message(f"{type(raised).__name__}: {raised}"))
        if answer.error in (_HANGS, _CRASHES):
            return verdict("R fails", f"{answer.error}; Python {'stops' if raised else 'answers'}")
        if outcome.status == "agrees":
            return verdict("both stop" if answer.error else "agree")
        if refusal := _classify_refusal(request, outcome, raised) or next(
            (n.reason for n in notices), ""
        ):
            return verdict("R fails" if answer.error else "refused", refusal)
        reason = _get_reason(outcome)
        if sought in (None, reason) and self._is_reference_unstable(
            request, answer, _get_digits_by_path(outcome)
        ):
            return verdict("unstable", reason)
        return verdict("differ", reason)

    def _query_r(self, request: _FuzzRequest) -> Answer:
        """Return R's answer, with a timeout or a crash reported as an error."""
        with self._lock:
            for package in {*request.example.packages, *request.target.packages} - self._loaded:
                self.made_with |= self.worker.ask(Request(code="", packages=(package,))).made_with
                self._loaded.add(package)
            try:
                return self.worker.ask(request.request)
            except (RTimeoutError, RCrashError) as error:
                self._loaded.clear()
                hangs = isinstance(error, RTimeoutError)
                return Answer(value=NULL, error=_HANGS if hangs else _CRASHES)

    def _is_reference_unstable(
        self, condition: _FuzzRequest, answer: Answer, gaps: dict[str, float]
    ) -> bool:
        """Return whether numerical instability in R explains every difference in `gaps`.

        It does if 1-ulp perturbations change R's result at each path by as much as Python differs,
        to within one digit, or change whether R raises an error.
        """
        for request in perturb_inputs(condition.request, condition.target.smooth):
            moved = self._query_r(dataclasses.replace(condition, request=request))
            if bool(moved.error) != bool(answer.error):
                return True
            if not answer.error:
                own = _get_stable_digits(moved, answer)
                gaps = {
                    path: kept
                    for path, kept in gaps.items()
                    if not _is_explained_by_instability(own, path, kept)
                }
            if not gaps:
                return True
        return False


def _compare_example(request: _FuzzRequest, answer: Answer) -> tuple[Outcome, Exception | None]:
    """Return the outcome of the catalogue's comparison, and the Python exception or None."""
    suite, case = request.suite, request.case
    raised: list[Exception] = []

    def run_and_capture() -> Any:
        try:
            return case.python(**case.inputs)
        except Exception as error:
            raised.append(error)
            raise

    watching = dataclasses.replace(case, python=run_and_capture, expected_error=answer.error or "")
    try:
        outcome = check_case(suite, watching, answer)
    except Exception as error:  # raised by a lazily evaluated result field
        raised.append(error)
        detail = f"Python raised {type(error).__name__} on reading the result: {error}"
        outcome = Outcome(name=case.name, status="differs", details=(detail,))
    return outcome, raised[0] if raised else None


def _classify_refusal(request: _FuzzRequest, outcome: Outcome, raised: Exception | None) -> str:
    if isinstance(raised, UnsupportedError | LimitError):
        return _normalize_message(f"{type(raised).__name__}: {raised}")
    account = "\n".join([request.case.r, *outcome.lines()])
    known_differences = request.target.known_differences.items()
    return next(
        (name for name, sign in known_differences if re.search(sign, account, re.DOTALL)), ""
    )


def _get_digits_by_path(outcome: Outcome) -> dict[str, float]:
    """Return the number of matching significant digits at each path where Python differs."""
    if outcome.comparison is None:
        return {_ERROR: 0.0}
    digits = outcome.comparison.digits_by_path
    digits_by_path = {
        d.path: min(digits.get(d.path, 0), DEFAULT_DIGITS) for d in outcome.comparison.differences
    }
    return digits_by_path | {
        _WARNINGS if " warns: " in text else _STREAM: 0.0 for text in outcome.details
    }


def _get_stable_digits(moved: Answer, answer: Answer) -> dict[str, float]:
    digits_by_path = Traversal(DEFAULT_DIGITS).compare(moved.value, answer.value).digits_by_path
    if set(moved.warnings) != set(answer.warnings):
        digits_by_path[_WARNINGS] = 0.0
    if moved.stream != answer.stream:
        digits_by_path[_STREAM] = 0.0
    return digits_by_path


def _is_explained_by_instability(own: Mapping[str, float], path: str, digits: float) -> bool:
    related = (kept for p, kept in own.items() if is_within(path, p) or is_within(p, path))
    return any(kept < digits + 1 for kept in related)


def _get_reason(outcome: Outcome) -> str:
    if outcome.comparison is not None and outcome.comparison.differences:
        return _normalize_message(outcome.comparison.differences[0].path or "the value")
    return _normalize_message(outcome.details[0])


def _normalize_message(text: str) -> str:
    return re.sub(r"(?<!\w)'[^']*'|-?\d[\d.]*(e[-+]\d+)?", "#", text.partition("\n")[0])[:90]
