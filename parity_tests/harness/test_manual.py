"""The code examples in the harness documentation run unmodified."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from rparity.harness import Oracle, RecordingFile, RSession, assert_parity

DOCS = Path(__file__).parents[2] / "docs"


def read_blocks(page):
    fences = r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```'
    return re.findall(fences, (DOCS / page).read_text(), re.MULTILINE | re.DOTALL)


def test_the_example_of_a_difference():
    result = doctest.testfile(str(DOCS / "checking-your-code.md"), module_relative=False)
    assert result.attempted
    assert not result.failed


def test_the_documented_recording_replays(tmp_path):
    ((_, _, text),) = read_blocks("recordings.md")
    (path := tmp_path / "a.json").write_text(text)
    expected = RSession(Oracle("replay"), RecordingFile(path, "")).run("c(a = sqrt(2), b = NA)")
    assert_parity({"a": 2**0.5, "b": None}, expected, digits=16)


@pytest.mark.live
def test_from_an_r_script_to_ci_without_r(tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for language, name, text in read_blocks("checking-your-code.md"):
        if name:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        elif language == "sh":
            hidden = {} if "--r-mode" in text else {"RPARITY_RSCRIPT": "no-such-program"}
            environment = os.environ | {"PATH": path} | hidden
            ran = subprocess.run(
                text, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True
            )
            assert ran.returncode == 0, text + ran.stdout + ran.stderr
    assert "Python agrees with R" in (tmp_path / "parity.html").read_text(encoding="utf-8")
    assert (tmp_path / ".github/workflows/parity.yml").read_text().endswith("- run: pytest\n")
