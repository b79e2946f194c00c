"""The options and the reporting that the checking commands share."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from rparity.errors import RParityError
from rparity.harness import Mode
from rparity.harness.reports import (
    Outcome,
    Report,
    escape_unprintable,
    is_report_file,
    print_report,
    to_html,
    to_json,
    to_junit,
)

RMode = Annotated[
    Mode, typer.Option(help="Replay R's recordings, record what is missing or stale, or run R.")
]
AllowUnchecked = Annotated[
    bool, typer.Option("--allow-unchecked", help="Exit with 0 if all that could be checked agrees.")
]
JsonFile = Annotated[Path | None, typer.Option("--json", help="Write the report here as JSON.")]
HtmlFile = Annotated[Path | None, typer.Option("--html", help="Write it here as one HTML page.")]
JunitFile = Annotated[Path | None, typer.Option("--junit", help="Write it here as JUnit XML.")]


def run_and_report(
    title: str,
    mode: str,
    work: Callable[[], Report],
    json_file: Path | None,
    html_file: Path | None,
    junit_file: Path | None,
) -> NoReturn:
    """Run `work`, print its report, write the report files, and exit.

    If `work` raises RParityError or OSError, the error is written to the report files, so that they
    do not retain a stale report.
    """
    renderers = [(json_file, to_json), (html_file, to_html), (junit_file, to_junit)]
    outputs = [(path, render) for path, render in renderers if path is not None]
    if len({path.resolve() for path, _ in outputs}) < len(outputs):
        raise typer.BadParameter("--json, --html and --junit need different files")
    for path, _ in outputs:
        _check_replaceable(path)
    try:
        report = dataclasses.replace(work(), title=title, mode=mode)
    except (RParityError, OSError) as error:
        typer.echo(escape_unprintable(f"rparity: {error}"), err=True)
        report = Report(title, [Outcome(name=title, status="error", details=(str(error),))], mode)
    else:
        print_report(report)
    for path, render in outputs:
        _check_replaceable(path)  # a script run by `work` may have created `path`
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(render(report), encoding="utf-8")
    raise typer.Exit(report.exit_status)


def _check_replaceable(path: Path) -> None:
    if path.is_file() and path.stat().st_size and not is_report_file(path):
        raise typer.BadParameter(
            f"the report would overwrite {path}, which is not an earlier report. "
            "Choose another name, or delete the file."
        )
