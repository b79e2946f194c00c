"""Audit the help-page examples of every ported function, from the installed R packages.

`scripts/run python -m parity_tests.audit.help_pages [PACKAGE...]` prints the coverage table.
"""

import contextlib
import sys
import tempfile
from collections import Counter
from pathlib import Path

from rparity._registry.discovery import load_all_ports
from rparity.audit import audit
from rparity.harness import Request, RWorker

# These packages hold the base functions, so their pages are audited with `everyday=True`.
R_ITSELF = ("base", "stats", "utils")
EXTRACT = """
if (!nzchar(system.file(package = package))) character() else {
  pages <- Filter(function(page) {
    aliases <- unlist(page[vapply(page, attr, "", "Rd_tag") == "\\\\alias"])
    any(aliases %in% functions)
  }, tools::Rd_db(package))
  files <- file.path(folder, sub("Rd$", "R", basename(names(pages))))
  for (i in seq_along(pages)) tools::Rd2ex(pages[[i]], files[i], commentDonttest = FALSE)
  files[file.exists(files)]
}"""
# An example may fail because a package is missing. Calls before the failure are still audited.
RUN = """
library({package})
for (page in list.files("pages", full.names = TRUE)) {{
  set.seed(1)
  try(source(page, print.eval = FALSE))
  rm(list = ls())
}}
"""


def list_packages():
    return sorted({port.package for port in load_all_ports().values()}, key=str.lower)


def audit_examples(package, per_line=5):
    """Return the audit report for the help-page examples of `package`, or None if it has none or is
    not installed.
    """
    functions = [port.name for port in load_all_ports().values() if port.package == package]
    with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
        Path("pages").mkdir()
        inputs = {"package": package, "functions": functions, "folder": f"{directory}/pages"}
        with RWorker() as worker:
            answer = worker.ask(Request(code=EXTRACT, inputs=inputs))
        assert answer.error is None, answer.error
        if not len(answer.value):
            return None
        Path("examples.R").write_text(RUN.format(package=package))
        return audit("examples.R", per_line=per_line, everyday=package in R_ITSELF)


def main(selected):
    table, total = [], Counter()
    for package in selected or list_packages():
        if (report := audit_examples(package)) is None or not report.outcomes:
            continue
        for row in report.outcomes:
            if row.status != "agrees":
                print(f"{row.status}: {row.name}", *row.lines()[:4], sep="\n    ", file=sys.stderr)
        table.append((package, report.counts))
        total += report.counts
    print("| Help pages of | Calls | Agree | Unsupported | Differ |\n|---|--:|--:|--:|--:|")
    for name, counts in [*table, ("All", total)]:
        cells = (counts.total(), counts["agrees"], counts["unsupported"], counts["differs"])
        print(f"| {name} | {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main(sys.argv[1:])
