"""Tests of `r.run` and `r.script`: recording, invalidation and rejected input."""

import numpy as np
import pandas as pd
import pytest

from rparity.errors import InputError, RCodeError, RecordingError
from rparity.harness import (
    Answer,
    Oracle,
    RecordingFile,
    Request,
    RSession,
    RWorker,
    assert_parity,
    load_case,
    save_case,
    to_r,
)

pytestmark = pytest.mark.live

SCRIPT = """source("helper.R")
d <- read.csv(file.path(commandArgs(TRUE)[1], "d.csv"))
total <- twice(sum(d$x))
plot(d$x); write.csv(d, "out.csv")
"""


@pytest.fixture(scope="module")
def worker():
    with RWorker() as worker:
        yield worker


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Create one project directory for all tests, so that they share one R process."""
    directory = tmp_path_factory.mktemp("project")
    (directory / "pyproject.toml").touch()
    return directory


@pytest.fixture
def folder(project, request):
    (directory := project / request.node.originalname).mkdir()
    return directory


@pytest.fixture
def session(worker, folder):
    def start_session_in_mode(mode):
        oracle = Oracle(mode, RWorker("must not start") if mode == "replay" else worker)
        return RSession(oracle, RecordingFile(folder / "a.json", "mend it"), [folder])

    return start_session_in_mode


def test_each_change_makes_a_recording_stale_and_is_named(session, folder):
    (folder / "f.txt").write_bytes(b"1\n")
    requested = {"code": "x + scan('f.txt')", "inputs": {"x": 0.1}, "seed": 1, "files": ["f.txt"]}
    with pytest.raises(RecordingError, match=r"no recording.*`mend it`"):
        session("replay").run(**requested)
    session("record").run(**requested)
    (folder / "f.txt").write_bytes(b"1\r\n")
    assert session("replay").run(**requested).value == 1.1
    changes = {"R code": {"code": "x"}, "input 'x'": {"inputs": {"x": np.nextafter(0.1, 1)}}}
    for message, change in (changes | {"seed": {"seed": 2}}).items():
        with pytest.raises(RecordingError, match=f"the {message} changed.*`mend it`"):
            session("replay").run(**requested | change)
    (folder / "f.txt").write_text("2\n")
    with pytest.raises(RecordingError, match=r"the file 'f.txt' changed"):
        session("replay").run(**requested)
    assert session("record").run(**requested).value == 2.1


def test_a_script_depends_on_the_files_that_it_read_wherever_they_move(session, folder, tmp_path):
    (folder / "a.R").write_text(SCRIPT)
    (folder / "helper.R").write_text("twice <- function(x) 2 * x\n")
    (data := tmp_path / "data").mkdir()
    (data / "d.csv").write_text("x\n1.5\n2\n")
    expected = session("record").script("a.R", args=[data])
    assert expected.keys() == ["d", "total"]
    assert sorted(expected.hashes) == ["$1/d.csv", "a.R", "helper.R"]
    assert str(tmp_path.parent) not in (folder / "a.json").read_text()
    assert not (folder / "Rplots.pdf").exists()
    (tmp_path / "elsewhere").mkdir()
    data = data.rename(tmp_path / "elsewhere" / "data")
    assert_parity(7, session("replay").script("a.R", args=[data])["total"])
    for changed in (data / "d.csv", folder / "helper.R", folder / "a.R"):
        changed.write_text(changed.read_text() + "3\n")
        with pytest.raises(RecordingError, match=changed.name):
            session("replay").script("a.R", args=[data])


def test_a_script_runs_in_a_new_r_process(session, folder):
    (folder / "a.R").write_text("pid <- Sys.getpid(); clean <- !isNamespaceLoaded('splines')")
    r = session("live")
    warm = r.run("loadNamespace('splines'); Sys.getpid()")
    expected = r.script("a.R")
    assert expected["clean"]
    assert expected["pid"] != warm
    with pytest.raises(RCodeError, match=r"no data named 'p'.*'clean', 'pid'"):
        r.script("a.R", keep=["p"])


def test_an_error_is_never_recorded(session, folder):
    with pytest.raises(RCodeError, match=r"boom \(line 2\)"):
        session("record").run("1\nstop('boom')")
    assert not (folder / "a.json").exists()


def test_draws_without_a_seed_are_refused(session):
    r = session("record")
    for code in ("runif(1)", "x <- runif(1); set.seed(1); x", "set.seed(NULL); runif(1)"):
        with pytest.raises(RCodeError, match="without a seed"):
            r.run(code)
    assert r.run("set.seed(1); runif(1)") == r.run("runif(1)", seed=1)
    assert r.run("RNGversion('3.5.0'); set.seed(1); sample(10, 1)") == 3
    assert r.run("1").stream is None


def test_a_package_that_draws_as_it_loads_needs_no_seed(session):
    hook = (
        "setHook(packageEvent('stats4', 'onLoad'), function(...) { runif(1); RNGkind(); runif(1) })"
    )
    assert session("live").run(f"{hook}; library(stats4); 1").stream is None


def test_live_mode_writes_nothing_and_reports_drift(session, folder):
    session("live").run("1.5")
    assert not (folder / "a.json").exists()
    session("record").run("1.5")
    recordings = RecordingFile(folder / "a.json", "")
    recordings.put("R call #1", Request(code="1.5"), Answer(value=to_r(1.25)))
    recordings.save()
    edited = (folder / "a.json").read_text()
    r = session("live")
    assert r.run("1.5") == 1.5
    assert "R now has 1.5, the recording has 1.25" in r.drift[0]
    assert (folder / "a.json").read_text() == edited


def test_a_floor_is_measured_on_tables_that_r_reads(session, folder):
    (folder / "d.csv").write_text("x\n1000000000.1\n1000000000.2\n1000000000.4\n")
    r = session("live")
    expected = r.run(
        "x <- read.csv('d.csv')$x; list(sd = sd(x), mean = mean(x))", measure_floor=True
    )
    assert expected.floor["sd"] < 8 < expected.floor["mean"]
    assert r.run("read.csv('d.csv')$x[1]") == 1000000000.1
    with pytest.raises(InputError, match="no numbers to move"):
        r.run("sd(1:3)", measure_floor=True)


def test_a_saved_case_returns_its_inputs(session, folder):
    inputs = {"one": [0.5], "g": pd.Categorical(["b"]), "d": pd.DataFrame({"x": [1.5]}), "n": 2}
    save_case(session("live").run("one * n + d$x", inputs), folder / "case.json")
    back, expected = load_case(folder / "case.json")
    assert list(map(type, back.values())) == list(map(type, inputs.values()))
    assert_parity(back, inputs)
    assert expected == 2.5
