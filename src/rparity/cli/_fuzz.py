"""The `rparity fuzz` command, which compares the ports with live R on generated inputs."""

from pathlib import Path
from typing import Annotated

import typer

from rparity._core.conditions import format_names
from rparity.cli._reporting import HtmlFile, JsonFile, JunitFile, run_and_report
from rparity.errors import HarnessError
from rparity.harness import Mode, RWorker
from rparity.harness.reports import Outcome, Report
lazy from rparity.fuzz import DifferentialRunner, build_outcomes, find_targets, run_target


def fuzz(
    patterns: Annotated[
        list[str] | None, typer.Argument(help="Parts of package.function, such as mrpp.")
    ] = None,
    examples: Annotated[int, typer.Option(min=1, help="Examples per port.")] = 100,
    seed: Annotated[int, typer.Option(help="Another seed gives other examples.")] = 1,
    shrink: Annotated[
        int, typer.Option(min=0, help="How many kinds of disagreement to shrink, per port.")
    ] = 10,
    cases: Annotated[
        Path, typer.Option(help="The directory for the R and Python files of each disagreement.")
    ] = Path("fuzz-cases"),
    json_file: JsonFile = None,
    html_file: HtmlFile = None,
    junit_file: JunitFile = None,
) -> None:
    """Search for inputs on which a port and R differ. Needs R."""

    def build_report() -> Report:
        if unused := [pattern for pattern in patterns or [] if not find_targets([pattern])]:
            names = [target.name for target in find_targets()]
            raise HarnessError(
                f"no port matches {format_names(unused)}, only {format_names(names, len(names))}"
            )
        outcomes: list[Outcome] = []
        with RWorker() as worker:
            runner = DifferentialRunner(worker)
            for target in find_targets(patterns or []):
                counts = run_target(target, runner, examples, seed, shrink)
                typer.echo(f"{target.name}: {counts}", err=True)
                outcomes += build_outcomes(counts, runner.made_with, cases)
        # Allow unchecked examples: a port may reject a generated input, or R's result may be
        # numerically unstable.
        return Report(title, outcomes, allow_unchecked=True)

    title = " ".join(["rparity fuzz", *(patterns or []), f"--examples {examples} --seed {seed}"])
    run_and_report(title, Mode.LIVE, build_report, json_file, html_file, junit_file)
