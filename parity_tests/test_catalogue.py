"""Run every catalogue case of `rparity check` as a test."""

import pytest

from rparity.catalogue import check_suite, find_suites, list_suite_names
from rparity.harness import RecordingFile


@pytest.mark.parametrize("name", list_suite_names())
def test_every_case_agrees_with_r(name, oracle):
    (suite,) = [suite for suite in find_suites([f"{name}/"]) if suite.name == name]
    failures = [
        f"{outcome.status}: {outcome.name}: {outcome.lines()} {outcome.drift or ''}"
        for outcome in check_suite(suite, oracle)
        if outcome.status not in ("agrees", "known-difference") or outcome.drift
    ]
    assert not failures, "\n".join(failures)

    recorded = RecordingFile(suite.recording_path, "").names
    used = {f"{name}/{case.name}" for case in suite.cases}
    assert {entry.removesuffix(" (right answer)") for entry in recorded} == used
