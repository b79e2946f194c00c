"""Audits of independently written code: R's help-page examples and the three example analyses."""

from collections import Counter
from pathlib import Path

import pytest

from parity_tests.audit.help_pages import audit_examples, list_packages
from rparity.audit import audit

pytestmark = pytest.mark.live

EXAMPLES = Path(__file__).parents[2] / "scripts" / "examples"


def test_no_help_page_call_differs_and_nine_in_ten_agree():
    reports = filter(None, (audit_examples(package, per_line=1) for package in list_packages()))
    rows = [row for report in reports for row in report.outcomes]
    invalid = [(row.name, row.lines()) for row in rows if row.status in ("differs", "error")]
    assert not invalid
    assert all(row.lines() for row in rows if row.status == "unsupported")
    counts = Counter(row.status for row in rows)
    assert counts["agrees"] >= 0.9 * len(rows) > 400


def test_the_examples_agree_and_their_tests_pass_without_r(tmp_path, monkeypatch, run_without_r):
    monkeypatch.chdir(tmp_path)
    count = 0
    for name in ("centaurea", "copepod", "penguins"):
        report = audit(EXAMPLES / f"{name}.R", per_line=1, emit="tests", env={"REPEATS": "2"})
        others = [(row.function, row.status) for row in report.outcomes if row.status != "agrees"]
        assert others == [("tidy", "known-difference")] * (name == "penguins")
        assert len(report.outcomes) > 5
        count += len(report.outcomes)
    assert f"{count - 1} passed, 1 xfailed in" in run_without_r(tmp_path)
