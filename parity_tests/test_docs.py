"""The manual's examples run, its links resolve, and its generated tables are current."""

import doctest
import re
import runpy
from pathlib import Path

import pytest

from rparity.harness import assert_parity

ROOT = Path(__file__).parents[1]
WITH_A_PAIR = ["README.md", "docs/moving-from-r.md"]


def read_block(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.search(f"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)[1]


@pytest.mark.parametrize("page", WITH_A_PAIR)
def test_the_python_example_gives_what_the_r_example_gives(r, page):
    names = {}
    exec(read_block(page, "python"), names)
    assert_parity(names["result"], r.run(read_block(page, "r")))


@pytest.mark.parametrize("page", WITH_A_PAIR)
def test_console_examples(page):
    result = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links(page):
    targets = re.findall(r"\]\((?!http)([^)#\s]+)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("page", "tables"), [("functions.md", ["functions", "fields"]), ("parity.md", ["departures"])]
)
def test_generated_tables_are_current(page, tables):
    script = runpy.run_path(str(ROOT / "scripts" / "make_reference.py"))
    fresh = script["rewrite_page"](page, [script[name] for name in tables])
    assert (ROOT / "docs" / page).read_text(encoding="utf-8") == fresh, "run make_reference.py"
