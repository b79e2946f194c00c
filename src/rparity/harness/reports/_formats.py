"""Serialisation of a report as JSON, JUnit or HTML."""

import dataclasses
import json
import math
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

lazy import jinja2

from rparity.harness.comparison import (
    DEFAULT_DIGITS,
    MAX_DIGITS,
    Comparison,
    format_cell_value,
    format_digits,
)
from rparity.harness.reports._model import Outcome, Report
from rparity.harness.reports._text import escape_unprintable

_JUNIT_TAGS = {
    "differs": "failure",
    "error": "error",
    "unsupported": "skipped",
    "known-difference": "skipped",
}
_MAX_BARS = 150
_REPORT_SIGNATURE = re.compile(
    rb'\A\{\s+"title": "rparity |<testsuite name="rparity |<title>[^<]*rparity '
)


def is_report_file(path: Path) -> bool:
    """Return whether `path` contains an rparity report in JSON, JUnit or HTML format."""
    with path.open("rb") as file:
        return _REPORT_SIGNATURE.search(file.read(1024)) is not None


def to_json(report: Report) -> str:
    document = {
        "title": report.title,
        "verdict": report.verdict,
        "exit_status": report.exit_status,
        "counts": report.counts,
        "checked": report.checked_count,
        "unchecked": list(report.unchecked),
        "mode": report.mode,
        "created": report.created.isoformat(timespec="seconds"),
        "python": report.python_versions,
        "r": report.r_versions,
        "notes": list(report.notes),
        "results": list(map(_build_entry, report.outcomes)),
    }
    return json.dumps(_replace_non_finite(document), indent=1, allow_nan=False) + "\n"


def _build_entry(outcome: Outcome) -> dict[str, Any]:
    entry = {name: value for name, value in vars(outcome).items() if name != "comparison"}
    comparison = outcome.comparison if outcome.comparison is not None else Comparison()
    fields = dataclasses.asdict(
        comparison, dict_factory=lambda items: {k: v for k, v in items if k != "python_numbers"}
    )
    return entry | fields | {"details": outcome.lines()}


def _replace_non_finite(node: Any) -> Any:
    """Replace NaN and infinite floats in `node` with strings, which JSON can represent."""
    if isinstance(node, dict):
        return {key: _replace_non_finite(item) for key, item in node.items()}
    if isinstance(node, list | tuple):
        return list(map(_replace_non_finite, node))
    return str(node) if isinstance(node, float) and not math.isfinite(node) else node


def to_junit(report: Report) -> str:
    counts = report.counts
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        name=report.title,
        tests=str(len(report.outcomes) + len(report.unchecked)),
        failures=str(counts["differs"]),
        errors=str(counts["error"]),
        skipped=str(report.unchecked_count + counts["known-difference"]),
        timestamp=report.created.isoformat(timespec="seconds"),
    )
    unchecked = [Outcome(name=name, status="unsupported") for name in report.unchecked]
    for outcome in [*report.outcomes, *unchecked]:
        class_name = outcome.group or outcome.function or "rparity"
        case = ElementTree.SubElement(suite, "testcase", classname=class_name, name=outcome.name)
        if tag := _JUNIT_TAGS.get(outcome.status):
            lines = outcome.lines() or [outcome.status]
            ElementTree.SubElement(case, tag, message=lines[0]).text = "\n".join(lines)
    ElementTree.indent(root)
    text = escape_unprintable(ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'


def to_html(report: Report) -> str:
    """Return a self-contained HTML page without scripts."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "digits": format_digits,
        "shown": format_cell_value,
        "percent": lambda digits: f"{100 * digits / MAX_DIGITS:.1f}%",
    }
    return escape_unprintable(
        environment.get_template("report.html").render(report=report, bars=_build_bars(report))
    )


@dataclasses.dataclass(frozen=True)
class _Bar:
    name: str
    digits: float
    agrees: bool
    asked: str
    mark: float | None = None
    floor: float | None = None


def _build_bars(report: Report) -> list[_Bar]:
    """Return the chart bars of `report`: one per group if it has groups, else one per quantity.

    Without groups and with more than `_MAX_BARS` quantities, return one bar per outcome.
    """
    quantities = [
        (outcome, quantity)
        for outcome in report.outcomes
        if outcome.comparison is not None
        for quantity in outcome.comparison.quantities
    ]
    if not report.groups and len(quantities) <= _MAX_BARS:
        return [
            _Bar(
                q.path if q.path.startswith(o.name) else f"{o.name} {q.path}".strip(),
                q.digits,
                q.agrees,
                str(q.asked or "-"),
                q.asked.digits if q.asked else None,
                q.floor,
            )
            for o, q in quantities
        ]
    outcome_groups = [(g.name, g.outcomes) for g in report.groups] or [
        (o.name, [o]) for o in report.outcomes
    ]
    return [bar for name, outcomes in outcome_groups if (bar := _build_worst_bar(name, outcomes))]


def _build_worst_bar(name: str, outcomes: list[Outcome]) -> _Bar | None:
    digits = [outcome.digits for outcome in outcomes if outcome.digits is not None]
    if not digits:
        return None
    quantities = [q for o in outcomes if o.comparison is not None for q in o.comparison.quantities]
    requested = [q.asked.digits for q in quantities if q.asked and q.asked.digits is not None]
    threshold = min([*requested, DEFAULT_DIGITS]) if requested else None
    range_prefix = (
        f"{threshold:g} to " if threshold is not None and threshold < DEFAULT_DIGITS else ""
    )
    return _Bar(
        name,
        min(digits),
        all(outcome.status not in ("differs", "error") for outcome in outcomes),
        "exact" if threshold is None else f"{range_prefix}{DEFAULT_DIGITS} digits",
        threshold,
        min((q.floor for q in quantities if q.floor is not None), default=None),
    )
