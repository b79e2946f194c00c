"""Command reports in terminal, JSON, JUnit and single-page HTML formats."""

from rparity.harness.reports._formats import is_report_file, to_html, to_json, to_junit
from rparity.harness.reports._model import Outcome, Report, Status, get_python_versions
from rparity.harness.reports._terminal import print_report
from rparity.harness.reports._text import escape_unprintable

__all__ = [
    "Outcome",
    "Report",
    "Status",
    "escape_unprintable",
    "get_python_versions",
    "is_report_file",
    "print_report",
    "to_html",
    "to_json",
    "to_junit",
]
