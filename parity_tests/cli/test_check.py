"""`rparity check` and `rparity doctor`."""

import io
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from rparity.catalogue import Suite, find_suites
from rparity.catalogue.cases.stats import model_matrix as cases
from rparity.cli import app

SOME = "check 'model_matrix/~ A'"


@pytest.fixture
def recording(tmp_path, monkeypatch):
    """Replace the suite's recording with a temporary copy."""
    (suite,) = find_suites(["stats.model_matrix/"])
    path = Path(shutil.copy(suite.recording_path, tmp_path))
    monkeypatch.setattr(Suite, "recording_path", path)
    return path


def test_patterns_and_reports(rparity, without_r):
    result = rparity(f"{SOME} --junit out/report.xml --html report.html")
    assert result.exit_code == 0
    assert all(name.startswith("stats.model_matrix/~ a") for name in result.statuses)
    assert {(row["function"], row["status"]) for row in result.rows} == {("model.matrix", "agrees")}
    count = str(len(result.rows))
    assert ["stats.model_matrix", count, count, "16.0", "matches"] in map(
        str.split, result.output.splitlines()
    )
    assert ElementTree.parse("out/report.xml").find("testsuite").get("tests") == count
    assert "Python agrees with R" in Path("report.html").read_text(encoding="utf-8")


def test_a_pattern_that_matches_nothing(rparity):
    result = rparity(f"{SOME} typo/")
    assert result.exit_code == 2
    assert "no case matches 'typo/'" in result.output
    assert list(result.statuses.values()) == ["error"]


def test_a_faulty_port_exits_with_1_and_is_explained(rparity, monkeypatch):
    sound = cases.model_matrix
    monkeypatch.setattr(cases, "model_matrix", lambda *given: -sound(*given))
    result = rparity(SOME)
    assert result.exit_code == 1
    assert "Every sign is flipped" in result.output


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        ('"seed": 1', '"seed": 2', "the seed changed"),
        ("{", "", "corrupt"),
        ('t": 1', 't": 9', "Upgrade"),
    ],
)
def test_an_invalid_recording_exits_with_2(
    rparity, recording, without_r, old, new, expected_message
):
    recording.write_text(recording.read_text().replace(old, new))
    result = rparity(SOME)
    assert result.exit_code == 2
    assert expected_message in result.output


def test_live_mode_fails_without_r(rparity, without_r):
    result = rparity(f"{SOME} --r-mode live")
    assert result.exit_code == 2
    assert "Install R" in result.output


@pytest.mark.live
def test_record_mode_writes_a_missing_recording(rparity, recording):
    recording.unlink()
    assert [
        rparity(f"{SOME} --r-mode {mode}").exit_code for mode in ("replay", "record", "replay")
    ] == [2, 0, 0]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_on_a_terminal_only(monkeypatch, is_terminal):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setenv("TERM", "xterm")
    app(["check", "model_matrix/~ a"], standalone_mode=False)
    assert ("Checking" in screen.getvalue()) == is_terminal


def test_doctor_without_r_and_with_a_corrupt_recording(rparity, without_r):
    Path("r_recordings").mkdir()
    result = rparity("doctor", {"r_recordings/a.json": "{"})
    assert result.exit_code == 2
    assert "R was not found" in result.output
    assert "a.json is a corrupt recording" in result.output


@pytest.mark.live
def test_doctor_with_r(rparity):
    result = rparity("doctor")
    assert result.exit_code == 0
    assert all(part in result.output for part in ("transport: ", "library: ", "  MASS "))
