"""The report's rows, one per call site, and its notes."""

import dataclasses
import textwrap
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from rparity._formula.functions import FUNCTIONS
from rparity._registry.discovery import load_all_ports
from rparity.audit._instrumentation_config import get_generic_names
from rparity.audit._spool import Site, Spool
from rparity.harness.reports import Outcome

_STATUS_PRIORITY = ("differs", "error", "unsupported", "known-difference", "agrees")
_MAX_CODE_WIDTH = 70
# Packages, and functions of stats, that manipulate or plot data but compute no statistic.
_IGNORED_PACKAGES = """utils graphics grDevices grid methods tools parallel lattice ggplot2
    cowplot dplyr
    tidyr plyr reshape2 purrr tibble readr readxl stringr stringi forcats lubridate data.table
    knitr rlang jsonlite scales""".split()  # noqa: SIM905
_HELPERS = """setNames formula as.formula reformulate terms na.omit na.exclude na.fail
    complete.cases relevel reorder coef coefficients resid fitted.values deviance df.residual
    weights family getCall model.frame start end time window offset""".split()  # noqa: SIM905


@dataclass
class Row:
    """The aggregated outcomes of one call site.

    `worst` is the most severe outcome, and `number` is the ID of the spooled call that produced it.
    """

    site: Site
    worst: Outcome
    number: int
    python: str | None
    statuses: Counter[str] = field(default_factory=Counter)

    def add(self, outcome: Outcome, number: int, python: str | None) -> None:
        self.statuses[outcome.status] += 1
        if _get_sort_key(outcome) < _get_sort_key(self.worst):
            self.worst, self.number, self.python = outcome, number, python

    def build_outcome(self, script: Path, spool: Spool, hashes: dict[str, str]) -> Outcome:
        site, replayed = self.site, self.statuses.total()
        calls = max(site.calls, replayed)
        details = list(self.worst.details)
        if len(self.statuses) > 1:
            counts = ", ".join(f"{status} {count}" for status, count in self.statuses.items())
            details.append(f"of the {replayed} calls that were replayed: {counts}")
        return dataclasses.replace(
            self.worst,
            name=f"{format_location(site.file, site.line, script, always=True)} "
            f"{truncate_code(site.text)}",
            function=site.generic,
            line=site.line,
            calls=calls,
            replayed=replayed,
            python=self.python,
            details=tuple(details),
            made_with=spool.versions,
            inputs=hashes,
        )


def _get_sort_key(outcome: Outcome) -> tuple[int, float]:
    return _STATUS_PRIORITY.index(outcome.status), 17 if outcome.digits is None else outcome.digits


def truncate_code(code: str) -> str:
    text = " ".join(code.split())
    return text if len(text) <= _MAX_CODE_WIDTH else text[: _MAX_CODE_WIDTH - 3] + "..."


def format_location(file: str, line: int, script: Path, always: bool = False) -> str:
    return f"{Path(file).name}:{line}" if always or file != str(script) else f"line {line}"


def list_unported(spool: Spool, script: Path) -> list[str]:
    """List the unported methods that ran and the unported functions that `script` references.

    Each entry has the form "stats::loess (line 12)".
    """
    # A function of another package with the same name as a port is not that port.
    known = {*load_all_ports(), *(f"stats::{name}" for name in (*_HELPERS, *FUNCTIONS))}
    generics = (
        get_generic_names()
        | {port.name.partition(".")[0] for port in load_all_ports().values()}
        | {port.name for port in load_all_ports().values()}
    )
    result = [
        (f"{named['package']}::{named['name']}", named["file"], named["line"])
        for named in spool.named
        if f"{named['package']}::{named['name']}" not in known
        and named["package"] not in _IGNORED_PACKAGES
        and not (named["is_generic"] and named["name"] in generics)
    ]
    methods = (site for site in spool.sites if site.port is None and site.generic not in _HELPERS)
    result += [(f"{site.package}::{site.name}", site.file, site.line) for site in methods]
    first = {name: format_location(file, line, script) for name, file, line in reversed(result)}
    return [f"{name} ({where})" for name, where in sorted(first.items())]


def build_notes(spool: Spool, rows: list[Outcome], script: Path, per_line: int | None) -> list[str]:
    result = []
    if spool.stopped:
        where = f" at line {spool.stopped_line}" if spool.stopped_line else ""
        result.append(
            f"The script stopped with an error{where}, and this report covers only what ran "
            f"before: {textwrap.shorten(spool.stopped, 500)}"
        )
    if any((row.calls or 0) > (row.replayed or 0) for row in rows):
        result.append(f"The first {per_line} calls of each row were replayed; --all replays all.")
    if spool.rested:
        result.append(
            "Called so often that watching paused until the next top-level statement, so its "
            f"count is too low and a later row may be missing: {', '.join(spool.rested)}"
        )
    if names := list_unported(spool, script):
        result.append(f"Statistical functions that are not ported: {', '.join(names)}")
    if not rows and not spool.stopped:
        result.append("The script calls no ported modelling function.")
    return result
