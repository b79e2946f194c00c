"""Rewrites the generated tables in docs/, from the ports' declarations and the catalogue."""

import inspect
import re
from collections import defaultdict
from pathlib import Path

from rparity._core.results import Result
from rparity._registry.discovery import find_export_package, load_all_ports
from rparity.catalogue import check_suite, find_suites
from rparity.harness import Oracle

DOCS = Path(__file__).parent.parent / "docs"


def format_table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in lines
    )


def format_code(names):
    return ", ".join(f"`{name}`" for name in names)


def functions():
    r_names = defaultdict(list)
    for r_name, port in sorted(load_all_ports().items()):
        r_names[port.function].append(r_name)
    rows = []
    for function, names in r_names.items():
        owner, _, name = function.__qualname__.rpartition(".")
        arguments = [name for name in inspect.signature(function).parameters if name != "self"]
        python = ".".join(
            filter(None, [find_export_package(function), owner.replace("LinearModel", "Lm"), name])
        )
        rows.append([format_code(names), format_code([python]), ", ".join(arguments)])
    return format_table(["R", "Python", "Arguments"], rows)


def fields():
    load_all_ports()
    rows = [
        [
            format_code([r_class]),
            ", ".join(
                name if name == r.name else f"{name} (`{r.name}`)"
                for name, r in result.r_fields.items()
            ),
            format_code(dict.fromkeys(result.omits)),
        ]
        for r_class, result in sorted(Result.by_r_class.items())
    ]
    return format_table(["R's class", "Fields, with R's name where it differs", "Left out"], rows)


def departures():
    cases = defaultdict(list)
    for suite in find_suites():
        for case in suite.cases:
            if case.known_difference:
                cases[
                    suite.name, case.known_difference.reason, bool(case.known_difference.refuses)
                ].append(case)
    rows = [
        [
            format_code([name]),
            reason.rstrip("."),
            "Refuses" if refuses else "Gives the right answer",
        ]
        for name, reason, refuses in cases
    ]
    return format_table(["Port", "What R does", "The port"], rows)


def parity():
    rows = []
    with Oracle("replay") as oracle:
        for suite in find_suites():
            outcomes = list(check_suite(suite, oracle))
            digits = [outcome.digits for outcome in outcomes if outcome.digits is not None]
            agreeing = sum(outcome.status == "agrees" for outcome in outcomes)
            floors = sum(case.measure_floor for case in suite.cases)
            fewest = f"{min(digits):.0f}" if digits else ""
            rows.append(
                [format_code([suite.name]), *map(str, (len(outcomes), agreeing, floors)), fewest]
            )
    totals = [str(sum(int(row[column]) for row in rows)) for column in (1, 2, 3)]
    header = ["Port", "Cases", "Agree", "With a measured floor", "Fewest digits"]
    return format_table(header, [*rows, ["All", *totals, ""]])


def rewrite_page(page, makers):
    """Return the page with the text between <!-- name --> and <!-- end --> regenerated."""
    text = (DOCS / page).read_text(encoding="utf-8")
    for make in makers:
        marked = re.compile(f"(?<=<!-- {make.__name__} -->\n).*?(?=<!-- end -->)", re.DOTALL)
        start, end = marked.search(text).span()
        text = f"{text[:start]}{make()}\n{text[end:]}"
    return text


if __name__ == "__main__":
    for page, makers in {
        "functions.md": [functions, fields],
        "parity.md": [departures, parity],
    }.items():
        (DOCS / page).write_text(rewrite_page(page, makers), encoding="utf-8")
