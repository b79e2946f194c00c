"""Running many examples of one port, and counting their verdicts."""

from collections import Counter
from dataclasses import dataclass, field

from rparity._core.printing.progress import track_progress
from rparity.fuzz._examples import Example, Target
from rparity.fuzz._shrinking import shrink_example
from rparity.fuzz._verdicts import KINDS, DifferentialRunner, Kind, Verdict


@dataclass
class Finding:
    """The examples that share a verdict kind and reason. `example` represents the group."""

    example: Example
    verdict: Verdict
    numbers: list[int] = field(default_factory=list)


@dataclass
class CampaignCounts:
    target: Target
    seed: int
    counts: Counter[Kind] = field(default_factory=Counter)
    findings: list[Finding] = field(default_factory=list)
    digits: float | None = None

    def __str__(self) -> str:
        counts = ", ".join(f"{self.counts[kind]} {kind}" for kind in KINDS)
        return f"{self.counts.total()} examples: {counts}"


def run_target(
    target: Target, runner: DifferentialRunner, examples: int, seed: int, most_shrunk: int = 10
) -> CampaignCounts:
    """Check the examples, and shrink the first of each kind of disagreement."""
    counts = CampaignCounts(target, seed)
    findings: dict[tuple[str, str], Finding] = {}
    drawn = (
        target.make_example(seed, n) for n in track_progress(range(1, examples + 1), target.name)
    )
    for number, (example, verdict) in enumerate(runner.iterate_verdicts(target, drawn), 1):
        counts.counts[verdict.kind] += 1
        if verdict.reason:
            key = verdict.kind, verdict.reason
            findings.setdefault(key, Finding(example, verdict)).numbers.append(number)
        elif verdict.outcome is not None and (digits := verdict.outcome.digits) is not None:
            counts.digits = min(digits, digits if counts.digits is None else counts.digits)
    counts.findings = sorted(findings.values(), key=lambda finding: -len(finding.numbers))
    for finding in [f for f in counts.findings if f.verdict.kind == "differ"][:most_shrunk]:
        _shrink_finding(finding, target, runner)
    return counts


def _shrink_finding(finding: Finding, target: Target, runner: DifferentialRunner) -> None:
    def still_fails(candidate: Example) -> bool:
        verdict = runner.get_verdict(target, candidate, sought=finding.verdict.reason)
        same = (verdict.kind, verdict.reason) == ("differ", finding.verdict.reason)
        if same:
            finding.verdict = verdict
        return same

    finding.example = shrink_example(finding.example, still_fails)
