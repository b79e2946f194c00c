"""The data model of reports."""

import datetime
import importlib.metadata
import platform
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import rparity
from rparity.harness.comparison import Comparison

type Status = Literal["agrees", "differs", "known-difference", "unsupported", "error"]
_COUNTED = {
    "agrees": ("agrees", "agree"),
    "differs": ("differs", "differ"),
    "known-difference": ("known difference", "known differences"),
    "unsupported": ("unsupported", "unsupported"),
    "error": ("error", "errors"),
}
_LIBRARIES = ("numpy", "pandas", "scipy", "numba", "scikit-learn")


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """One row of a report: a test case, a variable or a function call.

    `function` is the R function name, if any. Outcomes with the same `group` are aggregated.
    `details` contains messages in addition to those of `comparison`. For a call in a script, `line`
    is its line number, `calls` its execution count, `replayed` the number of executions checked,
    and `python` the equivalent Python code.
    """

    name: str
    status: Status
    function: str | None = None
    digits: float | None = None
    group: str | None = None
    stream_matches: bool | None = None
    details: tuple[str, ...] = ()
    comparison: Comparison | None = None
    drift: str | None = None
    made_with: Mapping[str, str] = field(default_factory=dict)
    inputs: Mapping[str, str] = field(default_factory=dict)
    line: int | None = None
    calls: int | None = None
    replayed: int | None = None
    python: str | None = None

    @classmethod
    def from_comparison(cls, name: str, comparison: Comparison, **more: Any) -> Outcome:
        """Create an `Outcome` with the status and digits of `comparison`."""
        status: Status = "known-difference" if comparison.known else "agrees"
        return cls(
            name=name,
            status=status if comparison.ok else "differs",
            digits=comparison.digits if comparison.quantities else None,
            comparison=comparison,
            **more,
        )

    def lines(self) -> list[str]:
        return [*(self.comparison.lines() if self.comparison is not None else ()), *self.details]


@dataclass(frozen=True)
class Group:
    """An aggregate of rows. `stream_matches` is None if no row compared the RNG state."""

    name: str
    outcomes: list[Outcome]

    @property
    def counts(self) -> Counter[str]:
        return Counter(outcome.status for outcome in self.outcomes)

    @property
    def digits(self) -> float | None:
        return min((o.digits for o in self.outcomes if o.digits is not None), default=None)

    @property
    def stream_matches(self) -> bool | None:
        match_flags = [o.stream_matches for o in self.outcomes if o.stream_matches is not None]
        return all(match_flags) if match_flags else None


@dataclass(frozen=True)
class Report:
    """The outcomes of one command.

    `mode` is the source of R's answers, and `notes` apply to the whole run. `unchecked` lists the
    statistical operations without an outcome, such as unported functions. With `allow_unchecked`,
    neither these nor unsupported outcomes cause a nonzero exit status.
    """

    title: str
    outcomes: Sequence[Outcome]
    mode: str = "live"
    notes: Sequence[str] = ()
    unchecked: Sequence[str] = ()
    allow_unchecked: bool = False
    created: datetime.datetime = field(default_factory=lambda: datetime.datetime.now(datetime.UTC))

    @property
    def counts(self) -> Counter[str]:
        return Counter(outcome.status for outcome in self.outcomes)

    @property
    def checked_count(self) -> int:
        return sum(self.counts[status] for status in ("agrees", "known-difference", "differs"))

    @property
    def unchecked_count(self) -> int:
        return self.counts["unsupported"] + len(self.unchecked)

    @property
    def exit_status(self) -> int:
        """Return 0 if everything was checked and agrees, 1 if any outcome differs, else 2."""
        if self.counts["differs"]:
            return 1
        is_incomplete = self.unchecked_count and not self.allow_unchecked
        return 2 if self.counts["error"] or is_incomplete or not self.checked_count else 0

    @property
    def verdict(self) -> str:
        coverage = f"{self.checked_count} of {self.checked_count + self.unchecked_count} checked"
        if self.exit_status == 2 and (self.counts["error"] or not self.checked_count):
            return "Could not check"
        verdict = ("Python agrees with R", "Python differs from R", "Could not check everything")[
            self.exit_status
        ]
        return f"{verdict} ({coverage})" if self.unchecked_count else verdict

    @property
    def tally(self) -> str:
        parts = (f"{n} {_COUNTED[status][n > 1]}" for status, n in self.counts.items())
        unchecked_parts = [f"{len(self.unchecked)} not checked"] if self.unchecked else []
        return ", ".join([*parts, *unchecked_parts]) or "nothing compared"

    @property
    def groups(self) -> list[Group]:
        groups: dict[str, Group] = {}
        for outcome in self.outcomes:
            if outcome.group is not None:
                groups.setdefault(outcome.group, Group(outcome.group, [])).outcomes.append(outcome)
        return list(groups.values())

    @property
    def r_versions(self) -> dict[str, str]:
        return _merge_versions([outcome.made_with for outcome in self.outcomes])

    @property
    def inputs(self) -> dict[str, str]:
        return _merge_versions([outcome.inputs for outcome in self.outcomes])

    @property
    def python_versions(self) -> dict[str, str]:
        return get_python_versions()


def get_python_versions() -> dict[str, str]:
    result = {"Python": platform.python_version(), "platform": platform.platform()}
    libraries = {name: importlib.metadata.version(name) for name in _LIBRARIES}
    return {**result, "rparity": rparity.__version__, **libraries}


def _merge_versions(mappings: list[Mapping[str, str]]) -> dict[str, str]:
    values: dict[str, dict[str, None]] = {}
    for mapping in mappings:
        for name, value in mapping.items():
            values.setdefault(name, {})[value] = None
    return {name: ", ".join(result) for name, result in values.items()}
