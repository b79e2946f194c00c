"""The `rparity audit` command, which checks the calls in an R script against the ports."""

from pathlib import Path
from typing import Annotated

import typer

from rparity import audit as auditing
from rparity.cli._compare import split_setting
from rparity.cli._reporting import AllowUnchecked, HtmlFile, JsonFile, JunitFile, run_and_report
from rparity.harness.reports import Report


def audit(
    script: Annotated[Path, typer.Argument(help="The R script. It needs no edit.")],
    emit: Annotated[
        Path | None, typer.Option(help="Write a pytest file with the calls into this directory.")
    ] = None,
    per_line: Annotated[
        int, typer.Option(min=1, help="How many calls of a loop are replayed.")
    ] = auditing.PER_LINE,
    every: Annotated[bool, typer.Option("--all", help="Replay every call of a loop.")] = False,
    everyday: Annotated[
        bool, typer.Option("--everyday", help="Also watch sample, table, read.csv and the like.")
    ] = False,
    arg: Annotated[list[str] | None, typer.Option(help="An argument for the script.")] = None,
    env: Annotated[list[str] | None, typer.Option(help="NAME=VALUE for the script.")] = None,
    timeout: Annotated[float, typer.Option(help="Seconds that the script may take.")] = 3600,
    allow_unchecked: AllowUnchecked = False,
    json_file: JsonFile = None,
    html_file: HtmlFile = None,
    junit_file: JunitFile = None,
) -> None:
    """Run an R script, and check which of its calls give the same numbers in Python.

    The script runs in the working directory, with your permissions.
    """

    def build_report() -> Report:
        return auditing.audit(
            script,
            per_line=None if every else per_line,
            everyday=everyday,
            emit=emit,
            args=arg or (),
            env=dict(split_setting(setting, "--env NAME=VALUE") for setting in env or []),
            timeout=timeout,
            allow_unchecked=allow_unchecked,
        )

    run_and_report(
        f"rparity audit {script}", "live", build_report, json_file, html_file, junit_file
    )
