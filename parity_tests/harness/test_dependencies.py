"""Tests of recording invalidation, excluded content and supported format versions."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rparity.errors import RecordingError
from rparity.harness import Oracle, RecordingFile, RSession, assert_parity, compare, load_case
from rparity.stats import glm, lm

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format-1"
PATIENTS = pd.DataFrame(
    {
        "name": [f"Secret{number}" for number in range(12)],
        "income": np.arange(12) ** 2 * 1000.25 + 73519.125,
        "age": np.arange(12) * 3.5 + 20.0625,
        "sick": [0, 1, 0, 0, 1, 1, 0, 1, 0, 1, 1, 0],
    }
)


@pytest.fixture
def start_session(tmp_path):
    (directory := tmp_path / "analysis").mkdir()
    with Oracle("record") as recorder:
        yield lambda mode: RSession(
            recorder if mode == "record" else Oracle(mode),
            RecordingFile(tmp_path / "a.json", "record"),
            [directory],
        )


@pytest.mark.live
@pytest.mark.parametrize("marker", ["study.Rproj", "no marker"])
@pytest.mark.parametrize("mtime_offset", [0, 86400])
def test_a_file_outside_the_directory_is_tracked(start_session, tmp_path, marker, mtime_offset):
    (tmp_path / marker).touch()
    (path := tmp_path / "d.txt").write_text("1\n")
    os.utime(path, (time.time() + mtime_offset,) * 2)
    start_session("record").run("scan('../d.txt')")
    path.write_text("2\n")
    with pytest.raises(RecordingError, match=r"the file '\.\./d.txt' changed"):
        start_session("replay").run("scan('../d.txt')")
    assert start_session("record").run("scan('../d.txt')").value == 2


@pytest.mark.live
@pytest.mark.parametrize(
    "listing",
    [
        "list.files('data', 'csv$')",
        "dir('.', 'csv$', recursive = TRUE)",
        "Sys.glob('data/*.csv')",
        "which(file.exists('data/b.csv'))",
    ],
)
def test_a_listed_directory_is_tracked(start_session, tmp_path, listing):
    (data := tmp_path / "analysis" / "data").mkdir()
    (data / "a.csv").touch()
    code = f"n <- length({listing}); writeLines('', 'data/output.csv'); n"
    count = start_session("record").run(code).value
    (data / "notes.txt").touch()
    (data / "output.csv").unlink()
    assert start_session("replay").run(code).value == count
    (data / "b.csv").touch()
    with pytest.raises(RecordingError, match="list of files"):
        start_session("replay").run(code)


@pytest.mark.live
def test_an_edited_value_fails_replay_and_is_recorded_again(start_session, tmp_path):
    start_session("record").run("3 / 2")
    (tmp_path / "a.json").write_text((tmp_path / "a.json").read_text().replace("[1.5]", "[1.25]"))
    with pytest.raises(RecordingError, match="checksum"):
        start_session("replay").run("3 / 2")
    assert start_session("record").run("3 / 2").value == 1.5


@pytest.mark.live
@pytest.mark.parametrize(
    "change",
    [
        "registerS3method('mean', 'leak', function(x, ...) 0)",
        ".S3method('mean', 'leak', function(x, ...) 0)",
        "unlockBinding('mean', baseenv()); assign('mean', function(x) 0, baseenv())",
    ],
)
def test_a_registered_method_does_not_affect_the_next_call(start_session, change):
    session = start_session("record")
    session.run(f"{change}; 1")
    assert session.run("mean(structure(c(1, 2), class = 'leak'))").value == 1.5


def assert_holds_no_input(path):
    text = path.read_text()
    assert [
        str(cell) for cell in PATIENTS.iloc[:, :3].to_numpy().ravel() if str(cell) in text
    ] == []


@pytest.mark.live
def test_a_script_records_its_input_columns_as_digests(start_session, tmp_path):
    PATIENTS.to_csv(tmp_path / "analysis" / "d.csv", index=False)
    (tmp_path / "analysis" / "a.R").write_text(
        "d <- read.csv('d.csv'); old <- d[d$age > 40, ]; ages <- d$age; m <- as.matrix(d[2:3])\n"
        "fit <- do.call(glm, list(sick ~ age, binomial, d)); average <- mean(d$age)"
    )
    start_session("record").script("a.R")
    assert_holds_no_input(tmp_path / "a.json")
    expected = start_session("replay").script("a.R")
    actual = {
        "d": PATIENTS,
        "old": PATIENTS[PATIENTS["age"] > 40],
        "ages": np.nextafter(PATIENTS["age"], 0),
        "m": PATIENTS[["income", "age"]].to_numpy(),
        "fit": glm("sick ~ age", "binomial", PATIENTS),
        "average": PATIENTS["age"].mean(),
    }
    assert_parity(actual, expected)
    for column, value in {
        "name": "Other",
        "income": PATIENTS["income"][3] * (1 + 2e-8),
        "sick": 1,
    }.items():
        changed = PATIENTS.copy()
        changed.loc[3, column] = value
        assert [d.path for d in compare(actual | {"d": changed}, expected).differences] == [
            f"d.{column}"
        ]
    assert start_session("record").script("a.R", keep=["d"])["d"].value["name"].iloc[0] == "Secret0"


@pytest.mark.live
def test_a_recorded_model_holds_no_data(start_session, tmp_path):
    expected = start_session("record").run("lm(income ~ age, d)", {"d": PATIENTS})
    assert_holds_no_input(tmp_path / "a.json")
    assert_parity(lm("income ~ age", PATIENTS), expected)
    assert expected.value["rank"] == 2
    assert start_session("record").run("d$age", {"d": PATIENTS})[0] == 20.0625


def test_recordings_of_format_1_replay(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    paths = list(tmp_path.rglob("*.json"))
    assert {json.loads(path.read_text())["format"] for path in paths} == {1}
    environment = os.environ | {"RPARITY_RSCRIPT": "no-such-program"}
    for command in ("pytest -q", "rparity compare analysis.R analysis.py"):
        program, *arguments = command.split()
        result = subprocess.run(
            [Path(sys.executable).with_name(program), *arguments],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stdout + result.stderr
    inputs, expected = load_case(tmp_path / "saved.case.json")
    assert_parity(np.std(inputs["x"], ddof=1), expected)
