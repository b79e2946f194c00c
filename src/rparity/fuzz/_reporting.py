"""Conversion of a campaign's counts to report rows."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from rparity.fuzz._campaign import CampaignCounts, Finding
from rparity.fuzz._cases import format_python_lines, format_r_lines, write_case
from rparity.harness.reports import Outcome, Status

_MAX_NUMBERS = 20


def build_outcomes(
    counts: CampaignCounts, made_with: Mapping[str, str], folder: Path
) -> Iterator[Outcome]:
    """Yield a summary outcome for the port, then one outcome per "differ" finding.

    Write the case files of each such finding to `folder`.
    """
    differing = [finding for finding in counts.findings if finding.verdict.kind == "differ"]
    apart = [finding for finding in counts.findings if finding.verdict.kind != "differ"]
    function = counts.target.r_function.partition("::")[2]
    status: Status = (
        "agrees" if counts.counts["agree"] + counts.counts["both stop"] else "unsupported"
    )
    yield Outcome(
        name=counts.target.name,
        function=function,
        status="differs" if differing else status,
        digits=counts.digits,
        calls=counts.counts.total(),
        details=(
            str(counts),
            *(f"{f.verdict.kind}: {f.verdict.reason} {_format_example_numbers(f)}" for f in apart),
        ),
        made_with=dict(made_with),
    )
    for finding in differing:
        name = f"{counts.target.name.replace('.', '_')}_{counts.seed}_{finding.numbers[0]}"
        files = write_case(counts.target, finding.example, folder / name, finding.verdict.r_error)
        yield Outcome(
            name=f"{counts.target.name}: {finding.verdict.reason}",
            function=function,
            status="differs",
            calls=len(finding.numbers),
            details=(
                *(finding.verdict.outcome.lines() if finding.verdict.outcome else ()),
                *(f"R> {line}" for line in format_r_lines(finding.example)),
                *(f">>> {line}" for line in format_python_lines(finding.example)),
                f"Written to {' and '.join(map(str, files))} {_format_example_numbers(finding)}",
            ),
        )


def _format_example_numbers(finding: Finding) -> str:
    numbers = ", ".join(map(str, finding.numbers[:_MAX_NUMBERS]))
    more = ", ..." * (len(finding.numbers) > _MAX_NUMBERS)
    return f"({len(finding.numbers)}: no. {numbers}{more})"
