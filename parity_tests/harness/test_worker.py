"""Tests of live R over both transports: exact values, state isolation and failure modes."""

import importlib.util
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rparity._core.r_values import read_r_file, serialize
from rparity._core.r_values._model import is_na_real
from rparity.errors import RCrashError, RTimeoutError, RUnavailableError
from rparity.harness import Request, RValue, RWorker, compare, to_python, to_r
from rparity.harness.recordings._codec import decode, encode

EDGE_CASE_VALUES = """
list(doubles = c(NA, NaN, Inf, -0, 5e-324, pi), integers = c(a = 1L, b = NA), flags = c(TRUE, NA),
     text = c("\u00e9\u4e2d", "NA", NA, ""), ranks = ordered(c("lo", NA), c("lo", "hi")),
     counted = 1:9,
     cube = array(1:8, c(2, 2, 2), list(NULL, c("a", "b"), NULL)), nested = list(NULL, list(1)),
     frame = data.frame(x = c(0.1, 0.2), day = as.Date("2020-01-01") + 0:1,
                        row.names = c("p", "q")))
"""
live = pytest.mark.live


@pytest.fixture(scope="module")
def workers():
    with RWorker("rscript") as rscript, RWorker("rpy2") as rpy2:
        yield {"rscript": rscript, "rpy2": rpy2}


def require_rpy2():
    if "RPARITY_RPY2_PYTHON" not in os.environ and not importlib.util.find_spec("rpy2"):
        pytest.skip("rpy2 is not installed")


@pytest.fixture(params=["rscript", "rpy2"])
def worker(request, workers):
    if request.param == "rpy2":
        require_rpy2()
    return workers[request.param]


def evaluate_in_r(worker, code, **options):
    answer = worker.ask(Request(code=code, **options))
    assert answer.error is None, answer.error
    return answer.value


@live
def test_both_transports_return_the_same_values(workers):
    require_rpy2()
    code = f"warning('w'); list({EDGE_CASE_VALUES}, lm(y ~ x, list(x = 1:5, y = rnorm(5))))"
    first, second = (worker.ask(Request(code=code, seed=1)) for worker in workers.values())
    assert serialize(first.value) == serialize(second.value)
    assert (first.stream, first.warnings) == (second.stream, ("w",))


@live
def test_r_finds_its_own_values_unchanged_by_a_recording(worker):
    value = decode(encode(evaluate_in_r(worker, EDGE_CASE_VALUES)))
    assert is_na_real(value.get_element("doubles").values).tolist() == [True] + [False] * 5
    same = evaluate_in_r(
        worker, f"identical(x, {EDGE_CASE_VALUES}, num.eq = FALSE)", inputs={"x": value}
    )
    assert to_python(same) is True


@live
def test_a_frame_returns_bit_for_bit(worker):
    bits = np.random.default_rng(1).integers(0, 2**64, (2000, 5), np.uint64).view(float)
    table = pd.DataFrame(np.where(np.isnan(bits), np.nan, bits), columns=list("abcde"))
    back = to_python(evaluate_in_r(worker, "d", inputs={"d": table}))
    assert back.to_numpy().tobytes() == table.to_numpy().tobytes()


@live
def test_saved_files_read_as_r_holds_them(workers, tmp_path):
    code = f"x <- ({EDGE_CASE_VALUES}); saveRDS(x, 'a.rds'); save(x, file = 'a.rda'); x"
    value = evaluate_in_r(workers["rscript"], code, folder=tmp_path)
    assert compare(read_r_file(tmp_path / "a.rds")[0], value, strict=True).digits == 16
    assert compare(read_r_file(tmp_path / "a.rda")[0].get_element("x"), value, strict=True).ok


@live
def test_names_and_values_stay_text(worker):
    text = '\'); stop("ran"); `\\ \n'
    back = evaluate_in_r(worker, "mget(ls())", inputs={text: pd.DataFrame({text: [text]})})
    assert to_python(back)[text].to_dict("list") == {text: [text]}


@live
def test_a_request_leaks_no_state(worker):
    state = "list(ls(), search(), options('digits'), Sys.getenv('LEFT'), getwd(), RNGkind())"
    before = evaluate_in_r(worker, state)
    mess = """x <- 1; library(tools); options(digits = 3); Sys.setenv(LEFT = 1); setwd(tempdir())
              RNGkind('Wichmann-Hill'); sink(tempfile()); plot(1); closeAllConnections()"""
    evaluate_in_r(worker, mess)
    assert serialize(evaluate_in_r(worker, state)) == serialize(before)


@live
def test_an_error_has_its_message_and_line(worker):
    assert worker.ask(Request(code="1\n\nstop('boom')")).error == "boom (line 3)"
    assert "unexpected" in worker.ask(Request(code="1 +* 2")).error
    deep = "x <- 1; for (i in 1:500) x <- list(x); x"
    assert "nests too deeply" in worker.ask(Request(code=deep)).error
    with pytest.raises(RUnavailableError, match=r'install.packages\("nosuchpackage"\)'):
        worker.ask(Request(code="nosuchpackage::f()"))


@live
@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("quit(status = 0)", RCrashError),
        ("tools::pskill(Sys.getpid(), tools::SIGKILL)", RCrashError),
        ("repeat {}", RTimeoutError),
    ],
)
def test_quit_crash_and_hang_are_failures_and_the_worker_recovers(worker, code, error):
    pid = to_python(evaluate_in_r(worker, "Sys.getpid()"))
    with pytest.raises(error):
        worker.ask(Request(code=code, timeout=0.3 if error is RTimeoutError else 60))
    assert has_ended(pid)
    assert to_python(evaluate_in_r(worker, "1 + 1")) == 2


def has_ended(pid):
    for _ in range(200):
        try:
            os.kill(pid, 0)
            if ") Z " in Path(f"/proc/{pid}/stat").read_text():
                return True
        except ProcessLookupError:
            return True
        except FileNotFoundError:
            pass
        time.sleep(0.05)
    return False


@live
def test_a_killed_parent_leaves_no_r_process(tmp_path):
    code = "writeLines(format(Sys.getpid()), 'draft'); file.rename('draft', 'pid'); repeat {}"
    program = f"from rparity.harness import *; RWorker().ask(Request(code={code!r}, timeout=60))"
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path) as parent:
        while parent.poll() is None and not (tmp_path / "pid").exists():
            time.sleep(0.05)
        parent.send_signal(signal.SIGKILL)
    assert has_ended(int((tmp_path / "pid").read_text()))


@live
@pytest.mark.parametrize("transport", ["rscript", "rpy2"])
def test_the_projects_libraries_are_found_but_not_its_options(transport, tmp_path):
    if transport == "rpy2":
        require_rpy2()
    for name in ("by_renviron", "by_profile", "tests"):
        (tmp_path / name).mkdir()
    (tmp_path / ".Renviron").write_text(f"R_LIBS_USER={tmp_path / 'by_renviron'}\n")
    (tmp_path / ".Rprofile").write_text(
        ".libPaths(c('by_profile', .libPaths())); options(digits=3)\n"
    )
    with RWorker(transport) as worker:
        code = "list(basename(.libPaths()[1:2]), getOption('digits'))"
        result = evaluate_in_r(worker, code, folder=tmp_path / "tests")
    assert compare([["by_profile", "by_renviron"], 7], result).ok


def test_without_r_the_message_names_the_fix(monkeypatch):
    monkeypatch.setenv("RPARITY_RSCRIPT", "no-such-program")
    with pytest.raises(RUnavailableError, match="Install R"):
        RWorker().ask(Request(code="1"))


def test_an_r_that_cannot_start_is_unavailable(monkeypatch, tmp_path):
    (broken := tmp_path / "Rscript").write_text("#!/bin/sh\necho no libR\nexit 1\n")
    broken.chmod(0o755)
    monkeypatch.setenv("RPARITY_RSCRIPT", str(broken))
    with pytest.raises(RUnavailableError, match="no libR"):
        RWorker("rscript").ask(Request(code="1"))


def test_pythons_missing_values_become_na():
    assert is_na_real(to_r([1.0, None, pd.NA]).values).tolist() == [False, True, True]
    assert to_python(RValue("character", ["a", None])).tolist() == ["a", None]


@live
def test_io_1_io_2_io_3_values_transfer_without_loss(worker):
    inputs = {"group": pd.Categorical([10, 2]), "big": np.array([2**40]), "x": [1.0, np.nan]}
    code = "list(sum = 0.1 + 0.2, gap = c(a = 1L, b = NA), levels(group), big, is.nan(x))"
    total, gap, levels, big, is_nan = map(
        to_python, evaluate_in_r(worker, code, inputs=inputs).values
    )
    assert total == 0.1 + 0.2
    assert gap.isna().to_dict() == {"a": False, "b": True}
    assert (levels.tolist(), big, is_nan.tolist()) == (["2", "10"], 2**40, [False, False])
