"""Replaying spooled calls through the ports."""

import dataclasses
import functools
from dataclasses import dataclass
from typing import Any

from rparity._core.conditions import format_names
from rparity._core.random.generator import RRandom
from rparity.audit._precision_limit import measure_precision_limit
from rparity.audit._spool import CapturedCall, Spool
from rparity.audit._tolerances import Allowances
from rparity.audit._translation import Translation, translate
from rparity.audit._verdict import (
    compare_call,
    compare_first_warning,
    evaluate_deferred_fields,
    restore_rng,
)
from rparity.errors import HarnessError, UnsupportedError
from rparity.harness import Answer, RWorker
from rparity.harness.checks import PythonRun
from rparity.harness.reports import Outcome

_MAX_MODELS = 16
_SORTING = "R sorted text in the C locale; rparity.set_collation('C') makes the ports do so too"


@dataclass(frozen=True)
class ReplayResult:
    """The result of replaying one call.

    If R's precision limit was measured, `answer.floor` holds the stable digit counts and `allowed`
    holds the corresponding tolerances.
    """

    outcome: Outcome
    translation: Translation | None = None
    answer: Answer | None = None
    allowed: Allowances | None = None


class Replayer:
    """Replays calls, with an LRU cache of `_MAX_MODELS` results; evicted models are refitted."""

    def __init__(self, spool: Spool, worker: RWorker) -> None:
        self.spool, self.worker = spool, worker
        self._tried = functools.lru_cache(_MAX_MODELS)(self._try_call)

    def _try_call(self, number: int) -> tuple[Translation, RRandom, PythonRun]:
        captured = self.spool.read(number)
        translation = translate(captured, self.get_result)
        start = restore_rng(captured["before"], captured.get_flag("drew"))
        return translation, start, evaluate_deferred_fields(translation.run, start)

    def get_result(self, number: int) -> tuple[Translation, Any]:
        try:
            translation, _, result = self._tried(number)
        except UnsupportedError as error:
            cause: Exception = error
        else:
            if result.error is None:
                return translation, result.value
            cause = result.error
        site = self.spool.read(number).site
        raise UnsupportedError(f"it needs {site.generic}() of line {site.line}: {cause}")

    def _get_inherited_differences(self, translation: Translation) -> list[str]:
        """Return the known differences of the models that a call uses, which the call inherits."""
        factories = map(self._tried, translation.models.values())
        return [
            reason
            for factory, _, attempt in factories
            for reason in (*attempt.departures, *self._get_inherited_differences(factory))
        ]

    def replay(self, captured: CapturedCall, may_measure: bool = True) -> ReplayResult:
        try:
            translation, start, result = self._tried(captured.id)
        except UnsupportedError as error:
            return ReplayResult(Outcome(name="", status="unsupported", details=(str(error),)))
        answer = captured.read_answer()
        if not captured.get_flag("returned") and not answer.error:
            return ReplayResult(compare_first_warning(result, answer), translation)
        verdict = functools.partial(
            compare_call, result, start, positions=translation.returns_positions
        )
        outcome = verdict(answer)
        allowed: Allowances = {}
        known_differences = [*result.departures, *self._get_inherited_differences(translation)]
        if outcome.status == "differs" and known_differences:
            details = (*dict.fromkeys(known_differences), *outcome.details)
            outcome = dataclasses.replace(outcome, status="known-difference", details=details)
        if outcome.status == "differs" and may_measure and _differs_only_numerically(outcome):
            paths = _get_differing_paths(outcome)
            try:
                answer, allowed = measure_precision_limit(
                    self.spool, captured, answer, paths, self.worker
                )
            except HarnessError as error:
                outcome = _add_detail(outcome, f"R's own precision could not be measured: {error}")
            else:
                dropped = [p for p in paths if answer.floor.get(p) == 0 and p not in allowed]
                outcome = _mark_unstable_as_unchecked(verdict(answer, allowed=allowed), dropped)
        if outcome.status == "differs" and translation.unsupported_dependencies:
            reason = f"the port cannot be given {' or '.join(translation.unsupported_dependencies)}"
            outcome = Outcome(name="", status="unsupported", details=(reason,))
        if outcome.status == "differs" and captured.get_flag("sorts_as_c"):
            outcome = _add_detail(outcome, _SORTING)
        return ReplayResult(outcome, translation, answer, allowed)


def _add_detail(outcome: Outcome, detail: str) -> Outcome:
    return dataclasses.replace(outcome, details=(*outcome.details, detail))


def _differs_only_numerically(outcome: Outcome) -> bool:
    if outcome.comparison is None or outcome.details:
        return False
    return all(d.cells and isinstance(d.cells[0].r, float) for d in outcome.comparison.differences)


def _get_differing_paths(outcome: Outcome) -> list[str]:
    return [] if outcome.comparison is None else [d.path for d in outcome.comparison.differences]


def _mark_unstable_as_unchecked(outcome: Outcome, dropped: list[str]) -> Outcome:
    """Change an "agrees" `outcome` to "unsupported" if `dropped` lists any unstable path."""
    if outcome.status != "agrees" or not dropped:
        return outcome
    names = format_names([path or "the value" for path in dropped])
    reason = f"R keeps no digit of {names} when its data move by one ulp; the rest agrees"
    return Outcome(name="", status="unsupported", details=(reason,))
