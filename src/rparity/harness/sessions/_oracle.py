"""The source of R's answers: a recording or live R, according to the mode."""

import dataclasses
from collections.abc import Callable
from enum import StrEnum
from typing import Self

from rparity.errors import RecordingError
from rparity.harness.comparison import DEFAULT_DIGITS, Traversal
from rparity.harness.process import RWorker
from rparity.harness.protocol import Answer, Request
from rparity.harness.recordings import RecordingFile, redact_input_data
from rparity.harness.sessions._precision_limit import measure_floor

__tracebackhide__ = True


class Mode(StrEnum):
    REPLAY = "replay"
    RECORD = "record"
    LIVE = "live"


Screen = Callable[[Answer], Answer]


def _keep_answer(answer: Answer) -> Answer:
    return answer


class Oracle:
    """A provider of R's answers, from recordings or from an R process according to `mode`.

    In live mode, `drift` maps a recording name to a description of how R's current answer differs
    from it.
    """

    def __init__(self, mode: Mode | str, worker: RWorker | None = None) -> None:
        self.mode = Mode(mode)
        self.worker = worker or RWorker()
        self.drift: dict[str, str] = {}

    def get_answer(
        self, name: str, request: Request, recordings: RecordingFile, screen: Screen = _keep_answer
    ) -> Answer:
        """Return the answer to `request`, from `recordings` or from R according to `mode`.

        `screen` may filter R's answer, or reject it by raising an exception. The caller must save
        `recordings`.
        """
        stale = recordings.describe_staleness(name, request)
        if self.mode != Mode.LIVE and not stale:
            return recordings.read_answer(name)
        if self.mode == Mode.REPLAY:
            raise RecordingError(f"{name} {stale}. With R installed, run `{recordings.remedy}`.")
        answer = self.ask(request, screen)
        self.drift.pop(name, None)
        if self.mode == Mode.RECORD:
            answer = redact_input_data(answer, request)
            recordings.put(name, request, answer)
        elif drift := stale or _describe_drift(answer, recordings.read_answer(name)):
            self.drift[name] = drift
        return answer

    def ask(self, request: Request, screen: Screen = _keep_answer) -> Answer:
        """Return the answer of live R, regardless of the mode."""

        def run_moved(request: Request) -> Answer:
            perturbed_answer = self.worker.ask(request)
            return perturbed_answer if perturbed_answer.error else screen(perturbed_answer)

        answer = screen(self.worker.ask(request))
        if not request.measure_floor or answer.error:
            return answer
        return dataclasses.replace(answer, floor=measure_floor(request, answer, run_moved))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.worker.close()


def _describe_drift(now: Answer, recorded: Answer) -> str | None:
    changes = [
        f"R's {attribute} changed"
        for attribute in ("error", "warnings", "stream")
        if getattr(now, attribute) != getattr(recorded, attribute)
    ]
    traversal = Traversal(DEFAULT_DIGITS, recorded.floor)
    for difference in traversal.compare(now.value, recorded.value).differences:
        # Ignore differences at paths with a precision floor of 0, where no digit is stable.
        if traversal.get_floor(difference.path) != 0:
            message = (
                str(difference).replace("Python", "R now").replace("R has", "the recording has")
            )
            changes.append(
                message.replace("missing in R now", "gone").replace("missing in R", "new")
            )
    if not changes:
        return None
    old, new = recorded.made_with, now.made_with
    versions = [f"{n} was {old[n]}, is {new[n]}" for n in old if new.get(n, old[n]) != old[n]]
    return "; ".join(changes[:3] + versions)
