"""The `rparity check` command, which compares the ports with R on the catalogue of cases."""

from typing import Annotated

import typer

from rparity._core.conditions import format_names
from rparity._core.printing.progress import track_progress
from rparity.catalogue import check_suite, find_suites
from rparity.cli._reporting import HtmlFile, JsonFile, JunitFile, RMode, run_and_report
from rparity.errors import HarnessError
from rparity.harness import Mode, Oracle
from rparity.harness.reports import Report


def check(
    patterns: Annotated[
        list[str] | None, typer.Argument(help="Parts of package.function/case, such as mrpp.")
    ] = None,
    r_mode: RMode = Mode.REPLAY,
    json_file: JsonFile = None,
    html_file: HtmlFile = None,
    junit_file: JunitFile = None,
) -> None:
    """Check the ports against R on the built-in catalogue of cases."""

    def build_report() -> Report:
        if unused := [pattern for pattern in patterns or [] if not find_suites([pattern])]:
            raise HarnessError(
                f"no case matches {format_names(unused)}. `rparity check` alone lists the "
                "functions."
            )
        with Oracle(r_mode) as oracle:
            suites = track_progress(find_suites(patterns or []), "Checking", delay=0)
            return Report(
                title, [outcome for suite in suites for outcome in check_suite(suite, oracle)]
            )

    title = " ".join(["rparity check", *(patterns or [])])
    run_and_report(title, r_mode, build_report, json_file, html_file, junit_file)
