"""Audits of typical scripts, of loops, and of scripts that fail."""

import contextlib
import math
import subprocess
from pathlib import Path

import pytest

from rparity.audit import audit
from rparity.audit._spool import run_instrumented
from rparity.harness.process._transports import find_rscript

pytestmark = pytest.mark.live

SCRIPT = Path(__file__).with_name("as_written.R")
LINES = {
    line.rpartition(" # ")[2]: number
    for number, line in enumerate(SCRIPT.read_text().splitlines(), 1)
    if " # " in line
}
LACKING = {
    "lacking term": "splines::ns",
    "lacking model": f"needs lm() of line {LINES['lacking term']}",
    "lacking option": "model.frame",
    "lacking argument": "'infl'",
    "own function": "'log'",
}
DATA = "set.seed(1); d <- data.frame(x = rnorm(30), y = rnorm(30))\n"


def test_a_typical_script(tmp_path, run_without_r):
    with contextlib.chdir(tmp_path):
        Path("helper.R").write_text("# A sourced file\nfit_one <- function(d) lm(y ~ x, d)\n")
        subprocess.run([find_rscript(), SCRIPT], check=True, capture_output=True)
        alone = Path("results.txt").read_text()
        Path("results.txt").unlink()
        report = audit(SCRIPT, emit="tests")
        assert Path("results.txt").read_text() == alone

    own = [row for row in report.outcomes if row.name.startswith(SCRIPT.name)]
    rows = {tag: [row for row in own if row.line == line] for tag, line in LINES.items()}
    assert {row.line for row in own} == set(LINES.values())
    assert {tag: len(result) for tag, result in rows.items() if len(result) > 1} == {
        "nested": 2,
        "draws after its argument": 2,
    }
    for tag, results in rows.items():
        for row in results:
            assert row.status == ("unsupported" if tag in LACKING else "agrees"), row
            assert LACKING.get(tag, "") in "".join(row.lines())
    (sourced,) = (row for row in report.outcomes if row not in own)
    assert (sourced.line, sourced.calls, sourced.replayed, sourced.status) == (2, 20, 5, "agrees")
    assert rows["library"][0].python == 'lda("g ~ x + z", data=d)'
    assert rows["magrittr"][0].python == (
        'glm("won ~ x", family=binomial("probit"), data=data, subset="z > 0.1")'
    )
    assert rows["draws after its argument"][1].stream_matches
    for name in ("stats::loess", "stats::predict.loess", "stats::t.test"):
        assert name in "".join(report.notes)
    assert report.exit_status == 2

    skipped = len(LACKING) + 1  # the call that was aborted at its warning has no value to record
    assert f"{len(report.outcomes) - skipped} passed, {skipped} skipped" in run_without_r(tmp_path)


def test_an_error_ends_the_report_and_all_calls_can_be_replayed(audited):
    report = audited(DATA + "for (i in 1:7) lm(y ~ x, d[-i, ])\nstop('no more')", per_line=None)
    fitted, stopped = report.outcomes
    assert (fitted.status, fitted.calls, fitted.replayed) == ("agrees", 7, 7)
    assert (stopped.status, stopped.line, stopped.details) == ("error", 3, ("no more",))
    assert "covers only what ran" in report.notes[0]
    assert report.exit_status == 2


def test_a_script_gets_the_environment_of_rscript(audited):
    code = """
        \ufeffrm(list = ls())
        main <- function() {
          stopifnot(commandArgs(TRUE) == "it's", Sys.getenv("SIZE") == "9")
          stopifnot(ls(globalenv()) == "main")
          write.csv(data.frame(größe = sample(9)), "gone.csv")
          on.exit(unlink("gone.csv"))
          read.csv("gone.csv")
          quit(status = 0)
        }
        if (sys.nframe() == 0) main()
        stop("never reached")
    """
    report = audited(code, args=["it's"], env={"SIZE": "9"}, everyday=True)
    result = [(row.function, row.status) for row in report.outcomes]
    assert result == [("sample", "agrees"), ("read.csv", "agrees")]


def test_calls_before_a_timeout_are_reported(audited):
    report = audited(DATA + "cor(d)\nrepeat Sys.sleep(1)", timeout=8)
    assert [row.status for row in report.outcomes] == ["agrees", "error"]
    assert "within 8 s" in report.notes[0]


def test_an_unstable_r_result_is_compared_on_its_stable_part(audited, run_without_r):
    code = """
        set.seed(1)
        sites <- vegan::vegdist(matrix(runif(60), 12))
        vegan::betadisper(sites, rep("all", 12), type = "centroid")
    """
    row = audited(code, emit="tests").outcomes[-1]
    assert row.status == "agrees"
    assert any(line.startswith("Note: centroids: when its data move") for line in row.lines())
    assert "2 passed" in run_without_r(Path())


def test_a_syntax_error_is_named(audited):
    (row,) = audited("x <- (1 +\n)").outcomes
    assert row.status == "error"
    assert "script.R:2" in row.details[0]


def test_a_loop_of_10000_fits_takes_no_more_memory_than_one_of_2500(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script, directory = tmp_path / "loop.R", tmp_path / "spool"
    directory.mkdir()
    script.write_text("""
        heap <- NULL
        for (i in 1:10000) {
          fit <- prcomp(matrix(runif(600), 200))
          if (i == 77) best <- fit
          if (i %in% c(2500, 9507)) heap <- c(heap, sum(gc()[, 2]))
        }
        summary(best)
        cat(heap, file = "heap")
    """)
    spool = run_instrumented(script, directory, per_line=5)
    assert spool.stopped is None
    assert [site.calls for site in spool.sites] == [10_000, 1]
    # The spool holds five fits, the `summary` call, and the fit that `summary` depends on.
    assert len(spool) == 7
    assert sum(file.stat().st_size for file in directory.iterdir()) < 200_000
    # `early` and `late` are heap sizes measured halfway between two evictions of retained fits.
    # Retaining every fit would add over 70 MB.
    early, late = map(float, Path("heap").read_text().split())
    assert math.isclose(early, late, abs_tol=10)


def test_an_emitted_test_that_reads_a_file_moves_with_its_project(audited, tmp_path, run_without_r):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "sizes.csv").write_text("x,y\n1,2\n3,5\n")
    audited('setwd("data"); d <- read.csv("sizes.csv")', everyday=True, emit="tests")
    (moved := tmp_path / "moved").mkdir()
    for directory in ("data", "tests"):
        (tmp_path / directory).rename(moved / directory)

    assert "1 passed" in run_without_r(moved)
