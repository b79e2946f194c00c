"""The pytest plugin. Every pytest run loads it, so it defers all expensive imports."""

import hashlib
import os
import re
import shlex
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from rparity._expected_failures import collect_known_differences

if TYPE_CHECKING:
    from rparity.harness import Oracle, RSession

_RECORDINGS_DIRECTORY = "r_recordings"
_CASE_SUFFIX = ".case.json"
# The notes for the terminal summary, keyed by category. Under xdist, the controller merges the
# notes of all workers.
_NOTES = pytest.StashKey[dict[str, set[str]]]()
_PASSED = pytest.StashKey[bool]()
_KNOWN_DIFFERENCES = pytest.StashKey[list[str]]()
_HEADINGS = {
    "written": "recorded",
    "drift": "drift from the recording",
    "unused": "unused recording",
    "skipped": "not run, as it needs R (--r-mode live)",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("rparity").addoption(
        "--r-mode",
        choices=["replay", "record", "live"],
        default="replay",
        help="replay recordings without R (default), record missing and stale ones, or run live R",
    )


def pytest_configure(config: pytest.Config) -> None:
    kinds = (*_HEADINGS, "modules", "expected")
    config.stash[_NOTES] = {kind: set[str]() for kind in kinds}


def _get_recording_path(item: pytest.Item, suffix: str = ".json") -> Path:
    """Return r_recordings/<module>/<test>.json in the test's directory, with a portable name."""
    name = item.nodeid.partition("::")[2].replace("::", ".")
    # xdist's loadgroup mode appends "@group" to the id.
    name = name[: name.rindex(item.name) + len(item.name)] if item.name in name else name
    sanitized_name = re.sub(r"[^A-Za-z0-9_.\[\]=,+-]", "_", name)[:100]
    # Append a hash if the name was sanitised or contains uppercase letters, since file names are
    # case-insensitive on macOS and Windows.
    if sanitized_name != name or item.name != item.name.lower():
        sanitized_name += "-" + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    return item.path.parent / _RECORDINGS_DIRECTORY / item.path.stem / f"{sanitized_name}{suffix}"


def _get_search_directories(item: pytest.Item) -> list[Path]:
    return [item.path.parent, Path.cwd(), item.config.rootpath]


@pytest.fixture(scope="session")
def _r_oracle(pytestconfig: pytest.Config) -> Iterator[Oracle]:
    from rparity.harness import Oracle

    with Oracle(pytestconfig.getoption("--r-mode")) as oracle:
        yield oracle


@pytest.fixture
def r(request: pytest.FixtureRequest, _r_oracle: Oracle) -> Iterator[RSession]:
    """Provide an `RSession` for `r.run(code)` and `r.script(path)`.

    R's answers are recorded in `r_recordings` in the test's directory.
    """
    __tracebackhide__ = True
    from rparity.harness import Mode, RecordingFile, RSession

    item, notes = request.node, request.config.stash[_NOTES]
    path = _get_recording_path(item)
    test = str(request.config.cwd_relative_nodeid(item.nodeid))
    recordings = RecordingFile(path, f"pytest --r-mode record {shlex.quote(test)}")
    session = RSession(_r_oracle, recordings, _get_search_directories(item))
    notes["expected"].add(str(path))
    yield session
    notes["drift"].update(f"{test}: {drift}" for drift in session.drift)
    # Detect unused recordings only if the test passed; otherwise it may have skipped R calls.
    unused_names = (
        set(recordings.names) - set(session.used) if item.stash.get(_PASSED, False) else set()
    )
    if unused_names and session.used and _r_oracle.mode == Mode.RECORD:
        recordings.keep_only(session.used)
        session.wrote |= recordings.save()
    elif unused_names:
        notes["unused"].add(f"{_format_path(path)} ({', '.join(sorted(unused_names))})")
    if session.wrote:
        notes["written"].add(_format_path(path))


@pytest.fixture(scope="session")
def r_live(_r_oracle: Oracle) -> RSession:
    """Provide a persistent `RSession` that records nothing, for Hypothesis's `@given`.

    Tests that use this fixture are skipped in replay mode.
    """
    from rparity.harness import Mode, RSession

    if _r_oracle.mode == Mode.REPLAY:
        pytest.skip("needs R: run pytest --r-mode live")
    return RSession(_r_oracle)


def pytest_itemcollected(item: pytest.Item) -> None:
    notes = item.config.stash[_NOTES]
    notes["modules"].add(str(item.path))
    if "r" in getattr(item, "fixturenames", ()):
        notes["expected"].add(str(_get_recording_path(item)))


def _get_live_session(item: pytest.Item) -> RSession | None:
    session: RSession | None = getattr(item, "funcargs", {}).get("r_live")
    return session


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    if session := _get_live_session(item):
        session.directories, session.last = _get_search_directories(item), None
    with collect_known_differences() as item.stash[_KNOWN_DIFFERENCES]:
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    mode = item.config.getoption("--r-mode")
    if report.skipped and mode == "replay" and "r_live" in getattr(item, "fixturenames", ()):
        item.config.stash[_NOTES]["skipped"].add(item.nodeid)
    if report.when == "call":
        item.stash[_PASSED] = report.passed
        if report.passed and (messages := item.stash.get(_KNOWN_DIFFERENCES, None)):
            report.outcome = "skipped"
            report.wasxfail = "known difference from R: " + "; ".join(dict.fromkeys(messages))
        if report.failed and (session := _get_live_session(item)) and session.last is not None:
            report.sections.append(("rparity", _save_failing_case(item, session, mode == "record")))
    return report


def _save_failing_case(item: pytest.Item, session: RSession, may_write: bool) -> str:
    """Save `session.last` as a case if `may_write` is true, and return a message for the report.

    `session.last` is the minimal failing example, because Hypothesis runs that example last.
    """
    from rparity.harness import save_case

    if not may_write or session.last is None:
        return "Run again with --r-mode record to save the failing example as a recorded case."
    save_case(session.last, path := _get_recording_path(item, _CASE_SUFFIX))
    item.config.stash[_NOTES]["written"].add(_format_path(path))
    return f"To replay this example without R: inputs, want = load_case({_format_path(path)!r})"


def pytest_sessionfinish(session: pytest.Session) -> None:
    if hasattr(session.config, "workeroutput"):
        notes = session.config.stash[_NOTES]
        session.config.workeroutput["rparity"] = {kind: list(notes[kind]) for kind in notes}


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    for kind, result in getattr(node, "workeroutput", {}).get("rparity", {}).items():
        node.config.stash[_NOTES][kind].update(result)


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    notes = config.stash[_NOTES]
    notes["unused"].update(map(_format_path, _find_orphans(config)))
    lines = [f"{text}: {note}" for kind, text in _HEADINGS.items() for note in sorted(notes[kind])]
    if lines:
        terminalreporter.section("rparity")
        for line in lines:
            terminalreporter.line(line)


def _find_orphans(config: pytest.Config) -> Iterator[Path]:
    """Return the recordings of tests and modules that no longer exist.

    They are reported, not deleted.
    """
    if config.getoption("lf", False) or any("::" in argument for argument in config.args):
        return  # the selected modules may be only partially collected
    notes = config.stash[_NOTES]
    modules = set(map(Path, notes["modules"]))
    for directory in {module.parent for module in modules}:
        for path in (directory / _RECORDINGS_DIRECTORY).glob("*/*.json"):
            module = directory / f"{path.parent.name}.py"
            is_fully_collected = module in modules or not module.exists()
            is_case = path.name.endswith(_CASE_SUFFIX)
            if is_fully_collected and not is_case and str(path) not in notes["expected"]:
                yield path


def _format_path(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
