"""Tests of the pytest plugin, run in pytest subprocesses."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = """
import pytest
from rparity.harness import assert_parity

@pytest.mark.parametrize("word", ["a", "A", "a/b", "../x"])
def test_word(r, word):
    assert_parity(word, r.run("w", inputs={"w": word}))

class TestTwo:
    def test_calls(self, r):
        assert r.run("1") == 1
        assert r.run("2") == 2

def test_old(r):
    assert r.run("3") == 3
"""
SHRINKING = """
import numpy as np
from hypothesis import given, settings
from rparity.harness import assert_parity
from rparity.harness.strategies import measurements

@settings(deadline=None, database=None)
@given(measurements())
def test_sd(r_live, x):
    assert_parity(np.std(x), r_live.run("sd(x)", inputs={"x": x}))
"""


def run_pytest(folder, *arguments, with_r=False):
    hidden = {} if with_r else {"RPARITY_RSCRIPT": "no-such-program"}
    # Loading only the plugins under test makes each run start faster.
    environment = os.environ | hidden | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "rparity.pytest_plugin", *arguments]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True
    ).stdout


def test_an_unrelated_run_imports_no_large_library(tmp_path):
    test = "import sys\ndef test(): assert not {'pandas', 'numpy'} & set(sys.modules)"
    (tmp_path / "test_a.py").write_text(test)
    message = run_pytest(tmp_path)
    assert "1 passed" in message
    assert "rparity" not in message


def test_replay_without_r_names_what_is_missing_stale_and_unused(tmp_path):
    recorded = Path(__file__).parent / "r_recordings/test_gallery/test_numpy_std_against_sd.json"
    for name in ("test_a/test_stale", "test_a/test_gone", "test_a/test_deselected", "test_b/test"):
        (path := tmp_path / "r_recordings" / f"{name}.json").parent.mkdir(
            parents=True, exist_ok=True
        )
        shutil.copy(recorded, path)
    tests = [
        f"def test_{name}(r): r.run('sd(x)', {{'x': 1}})" for name in ("new", "stale", "deselected")
    ]
    (tmp_path / "test_a.py").write_text("\n".join([*tests, "def test_live(r_live): pass"]))
    message = run_pytest(tmp_path, "-k", "not deselected")
    assert "2 failed, 1 skipped" in message
    assert (
        "no recording. With R installed, run `pytest --r-mode record test_a.py::test_new`"
        in message
    )
    assert "the input 'x' changed" in message
    assert "_oracle.py" not in message
    assert re.findall(r"unused recording: r_recordings.(.*)\.json", message) == [
        "test_a/test_gone",
        "test_b/test",
    ]
    assert "needs R (--r-mode live): test_a.py::test_live" in message


@pytest.mark.live
def test_recording_and_replay_under_xdist(tmp_path):
    (tmp_path / "test_a.py").write_text(TESTS)
    parallel = ("-p", "xdist.plugin", "-n", "2")
    message = run_pytest(tmp_path, "--r-mode", "record", *parallel, with_r=True)
    assert "6 passed" in message
    assert message.count("recorded: ") == 6
    files = [path.name.lower() for path in (tmp_path / "r_recordings" / "test_a").iterdir()]
    assert len(set(files)) == 6
    shorter = TESTS.replace("test_old(r)", "old(r)").replace('assert r.run("2") == 2', "")
    (tmp_path / "test_a.py").write_text(shorter)
    message = run_pytest(tmp_path, *parallel)
    assert "5 passed" in message
    assert re.findall(r"unused recording: .*/(.*)", message) == [
        "TestTwo.test_calls.json (R call #2)",
        "test_old.json",
    ]


@pytest.mark.live
def test_a_shrunk_failure_is_saved_as_a_case(tmp_path):
    from rparity.harness import compare, load_case

    (tmp_path / "test_a.py").write_text(SHRINKING)
    message = run_pytest(tmp_path, "--r-mode", "record", with_r=True)
    inputs, expected = load_case(tmp_path / re.search(r"load_case\('(.*)'\)", message)[1])
    assert sorted(abs(inputs["x"])) == [0, 0, 0.01]
    assert compare(inputs["x"].std(), expected).explanations[0].kind == "divisor"


def test_a_known_difference_is_an_expected_failure(tmp_path):
    (tmp_path / "test_a.py").write_text(
        "from rparity.harness import assert_parity, known_difference\n"
        "def test(): assert_parity(2.5, 2.0, rules=known_difference('R rounds'))"
    )
    output = run_pytest(tmp_path, "-rx", "-vv")
    assert "1 xfailed" in output
    assert "R rounds (Python has 2.5, R has 2.0" in output
