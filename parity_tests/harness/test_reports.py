"""Reports are consistent across formats, and user text is escaped."""

import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from rparity.harness import compare, to_r
from rparity.harness.reports import Outcome, Report, print_report, to_html, to_json, to_junit

UNESCAPED_MARKUP = '<script>alert(1)</script>"]]>&[bold]\x1b[31m\x00\udc80'
WANT = pd.Series([1.5, 2.5, np.inf], index=pd.Index([UNESCAPED_MARKUP, "b", "c"], object))
REPORT = Report(
    UNESCAPED_MARKUP,
    [
        Outcome.from_comparison(
            UNESCAPED_MARKUP,
            compare(-WANT, to_r(WANT), floor={"": 5}),
            inputs={UNESCAPED_MARKUP: "c0ffee"},
        ),
        Outcome.from_comparison(
            "lm", compare(1, 1), function="lm", line=7, calls=3, python="lm(f, d)"
        ),
        Outcome(
            name="gam", status="unsupported", details=(UNESCAPED_MARKUP,), made_with={"R": "4.5.3"}
        ),
    ],
)


@pytest.mark.parametrize(
    ("statuses", "exit_status"),
    [
        ("agrees known-difference", 0),
        ("agrees unsupported", 2),
        ("agrees differs error", 1),
        ("agrees error", 2),
        ("unsupported", 2),
        ("", 2),
    ],
)
def test_exit_status(statuses, exit_status):
    outcomes = [Outcome(name="x", status=status) for status in statuses.split()]
    assert Report("", outcomes).exit_status == exit_status


def test_json():
    first, second, _ = json.loads(to_json(REPORT), parse_constant=pytest.fail)["results"]
    assert (first["name"], first["status"], first["digits"]) == (UNESCAPED_MARKUP, "differs", 0)
    assert first["explanations"][0]["kind"] == "signs"
    assert first["quantities"][0]["floor"] == 5
    assert (second["function"], second["line"], second["calls"]) == ("lm", 7, 3)


def test_junit():
    (suite,) = ElementTree.fromstring(to_junit(REPORT).encode())
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert [[child.tag for child in case] for case in suite] == [["failure"], [], ["skipped"]]
    assert suite[0].get("name").startswith(UNESCAPED_MARKUP[:30])


def test_the_page_is_self_contained_with_its_verdict_first():
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = lambda text: texts.append(text.strip())
    parser.feed(to_html(REPORT).encode().decode().partition("<body>")[2])
    assert not {"script", "link", "img", "src", "href"} & set(tags)
    assert next(filter(None, texts)) == "Python differs from R (2 of 3 checked)"
    for part in (
        UNESCAPED_MARKUP[:30],
        "c0ffee",
        "4.5.3",
        "Every sign",
        "Floor",
        "-2.5",
        "lm(f, d)",
    ):
        assert part in " ".join(texts)


def test_terminal_control_characters_are_escaped(capsys):
    print_report(REPORT)
    message = capsys.readouterr().out
    assert "[bold]\\x1b[31m" in message
    assert "\x1b" not in message
    assert "lm(f, d)" in message
