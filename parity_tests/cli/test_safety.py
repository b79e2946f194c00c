"""Tests of the exit status for unchecked results, of saved tables, and of overwrite protection."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from rparity.cli import app

COMMAND = Path(sys.executable).with_name("rparity")


@pytest.mark.parametrize(
    ("r_table", "python_table", "exit_code"),
    [
        ("id\n123456789012345678\n", "id\n123456789099999999\n", 1),
        ("id,x\n123456789012345678,1\nNA,2\n", "id,x\n123456789012345678,1\n,2\n", 0),
        ('"zip","n"\n"02134",1\n', "zip,n\n2134,1\n", 1),
        ('"version","n"\n"1.10",1\n', "version,n\n1.1,1\n", 1),
        ('"group","n"\n"1",1\n', "group,n\n1,1\n", 0),
        ("a,b\n1,2\n3,4\n", "a,b\n1,2\n,\n3,4\n", 1),
        ("a,b\n1,2\nNA,NA\n3,4\n", "a,b\n1,2\n,\n3,4\n", 0),
        ('"full name"\n"Ann Lee"\n', "full name\nAnn Lee\n", 0),
        ('"t"\n2020-03-01\n', "t\n2020-03-01 00:00:00\n", 0),
        ('"t"\n2020-03-01 12:00:00\n', "t\n2020-03-01 12:00:15\n", 1),
    ],
)
def test_saved_tables(rparity, r_table, python_table, exit_code):
    assert (
        rparity("compare r.csv p.csv", {"r.csv": r_table, "p.csv": python_table}).exit_code
        == exit_code
    )


@pytest.mark.live
def test_dates_agree_between_formats(rparity, live_r):
    code = """d <- data.frame(day = as.Date("2020-03-01") + 0:1,
        time = as.POSIXct("2020-03-01 12:00", tz = "Asia/Tokyo"))
    saveRDS(d, file.path(directory, "r.rds"))
    write.csv(d, file.path(directory, "r.csv"), row.names = FALSE)"""
    live_r(code, directory=str(Path.cwd()))
    pd.read_csv("r.csv", parse_dates=["day", "time"]).to_excel("p.xlsx", index=False)
    assert [
        rparity(f"compare {pair}").exit_code
        for pair in ("r.rds r.csv", "r.rds p.xlsx", "r.csv p.xlsx")
    ] == [0] * 3


@pytest.mark.live
@pytest.mark.parametrize(
    "call",
    [
        "t.test(cars$speed)",
        "sapply(cars, t.test)",
        "vegan::metaMDS(cars, trace = 0)",
        "do.call('wilcox.test', list(1:5))",
    ],
)
def test_audit_does_not_pass_an_unported_function(rparity, call):
    result = rparity("audit a.R", {"a.R": f"lm(dist ~ speed, cars)\n{call}"})
    assert result.exit_code == 2
    assert "Could not check everything (1 of 2 checked)" in result.output
    result = rparity("audit a.R --allow-unchecked")
    assert result.exit_code == 0
    assert "Python agrees with R (1 of 2 checked)" in result.output


@pytest.mark.live
def test_audit_reports_no_false_difference(rparity):
    script = """set.seed(1); d <- mtcars; d$name <- factor(c(1:10, rep(11:21, 2)))
    lm(mpg ~ wt + hp + name, d)
    summary(e1071::svm(factor(am) ~ wt + hp, d, kernel = "linear"))
    randomForest::randomForest(d[2:5], setNames(d$mpg, rev(rownames(d))), ntree = 5)
    y <- setNames(d$mpg, rownames(d)); cor(y, sample(y))
    d$day <- as.Date("2020-01-01") + 1:32; lm(mpg ~ day, d, subset = day < "2020-01-20")"""
    result = rparity("audit a.R", {"a.R": script})
    assert result.exit_code == 0, result.output


@pytest.mark.live
def test_a_deliberate_difference_is_reported_with_both_values(rparity):
    files = {
        "a.R": "v <- vcov(nnet::multinom(am ~ I(wt + 500), mtcars)); write.csv(mtcars, 'd.csv')",
        "a.py": "from rparity import base, nnet\n"
        "v = nnet.multinom('am ~ I(wt + 500)', base.read_csv('d.csv')).vcov()",
    }
    for line in ("audit a.R", "compare a.R a.py --r-mode live"):
        result = rparity(line, files)
        assert result.rows[-1]["status"] == "known-difference"
        assert all(text in result.output for text in ("pseudo-inverse", "Python has", "R has"))


@pytest.mark.live
def test_compare_does_not_pass_a_variable_that_it_cannot_read(rparity):
    files = {
        "a.R": "x <- 1.5; e <- new.env(); l <- list(a = 1, e = e)",
        "a.py": "x = 1.5; e = {'k': 1}; l = {'a': 1}",
    }
    result = rparity("compare a.R a.py --r-mode live", files)
    assert (result.exit_code, result.statuses["e"], result.statuses["l.e"]) == (
        2,
        "unsupported",
        "unsupported",
    )


@pytest.mark.parametrize("option", ["--json", "--html", "--junit"])
def test_a_report_replaces_only_an_earlier_report(tmp_path, monkeypatch, option):
    monkeypatch.chdir(tmp_path)
    for name in ("a.csv", "data.csv"):
        Path(name).write_text("x\n1\n")
    exit_codes = [
        CliRunner().invoke(app, ["compare", "a.csv", "a.csv", option, name]).exit_code
        for name in ("out", "out", "data.csv")
    ]
    assert exit_codes == [0, 0, 2]
    assert Path("data.csv").read_text() == "x\n1\n"


def test_a_console_that_cannot_encode_a_character(tmp_path):
    (tmp_path / "a.csv").write_text("x\n漢\n", encoding="utf-8")
    (tmp_path / "b.csv").write_text("x\ny\n")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(
        [COMMAND, "compare", "a.csv", "b.csv"], cwd=tmp_path, env=environment, capture_output=True
    )
    assert result.returncode == 1
    assert b"\\u6f22" in result.stdout


@pytest.mark.live
@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_audit_leaves_no_files(tmp_path, signal_number):
    (temporary := tmp_path / "tmp").mkdir()
    (tmp_path / "a.R").write_text("lm(dist ~ speed, cars); Sys.sleep(100)")
    with subprocess.Popen(
        [COMMAND, "audit", "a.R"], cwd=tmp_path, env=os.environ | {"TMPDIR": str(temporary)}
    ) as process:
        wait_until(lambda: any(temporary.glob("*/*.call")))
        process.send_signal(signal_number)
    wait_until(lambda: not any(temporary.iterdir()))


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
