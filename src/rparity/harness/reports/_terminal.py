"""Rendering of a report in the terminal."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from rparity.harness.comparison import format_digits
from rparity.harness.reports._model import Outcome, Report
from rparity.harness.reports._text import escape_unprintable

_COLOURS = {"agrees": "green", "differs": "red", "error": "red"}
_STREAM = {True: "matches", False: "differs", None: "-"}


def print_report(report: Report) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 1000
    console.print(_tabulate_by_group(report) if report.groups else _tabulate_by_row(report))
    for outcome in report.outcomes:
        if lines := outcome.lines() if outcome.status != "agrees" or not outcome.group else []:
            heading = Text.assemble(
                "\n", _format_status(outcome), escape_unprintable(f": {outcome.name}")
            )
            console.print(heading, soft_wrap=True)
            text = "\n".join(lines).replace("\n", "\n    ")
            console.print(escape_unprintable(f"    {text}"), soft_wrap=True)
    drifts = [f"Drift from the recording: {o.name}: {o.drift}" for o in report.outcomes if o.drift]
    for note in ("", *drifts, *report.notes):
        console.print(escape_unprintable(note), soft_wrap=True)
    if report.exit_status == 2 and report.unchecked_count and not report.allow_unchecked:
        console.print("Pass --allow-unchecked to accept a partial check.")
    style = "bold green" if report.exit_status == 0 else "bold red"
    console.print(f"{report.verdict}: {report.tally}", style=style, soft_wrap=True)


def _format_status(outcome: Outcome) -> Text:
    return Text(outcome.status, _COLOURS.get(outcome.status, "yellow"))


def _create_table(*headers: str) -> Table:
    table = Table(*headers, box=None, pad_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    return table


def _tabulate_by_group(report: Report) -> Table:
    table = _create_table("function", "cases", "agree", "fewest digits", "random stream")
    for group in report.groups:
        counts = group.counts
        table.add_row(
            escape_unprintable(group.name),
            str(len(group.outcomes)),
            str(counts["agrees"]),
            format_digits(group.digits),
            _STREAM[group.stream_matches],
            style="red" if counts["differs"] or counts["error"] else None,
        )
    return table


def _tabulate_by_row(report: Report) -> Table:
    rows = [
        {
            "line": outcome.line,
            "name": outcome.name,
            "calls": outcome.calls,
            "status": _format_status(outcome),
            "digits": format_digits(outcome.digits),
            "in Python": outcome.python,
        }
        for outcome in report.outcomes
    ]
    column_names = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
    table = _create_table(*column_names)
    for row in rows:
        cells = (row[name] or "" for name in column_names)
        table.add_row(
            *(cell if isinstance(cell, Text) else escape_unprintable(str(cell)) for cell in cells)
        )
    return table
