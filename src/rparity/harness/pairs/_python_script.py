"""Execution of a Python script in a subprocess, so that an exit, crash or timeout cannot pass."""

import contextlib
import dataclasses
import inspect
import os
import pickle
import subprocess
import sys
import traceback
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rparity._core.known_differences import KnownDifferenceNotice, collect_known_difference_notices
from rparity._core.random.generator import compute_stream_fingerprint, set_seed, shared_stream
from rparity._core.results import Result
from rparity.errors import HarnessError, RParityError
from rparity.harness.comparison import Record, to_node
from rparity.harness.pairs._operands import Options, Side
from rparity.harness.process import create_temporary_directory

_CHILD = f"from {__name__} import run_here; run_here()"


def run_python(script: Path, options: Options) -> Side:
    with create_temporary_directory("rparity-") as directory:
        reply_path = Path(directory, "reply")
        seed = "" if options.seed is None else str(options.seed)
        try:
            process = subprocess.run(
                [sys.executable, "-P", "-c", _CHILD, reply_path, seed, script, *options.args],
                # An interactive backend would block until its window is closed.
                env={**os.environ, "MPLBACKEND": "Agg", **options.env},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                timeout=options.timeout,
            )
        except subprocess.TimeoutExpired:
            raise HarnessError(
                f"{script} did not finish within {options.timeout:g} s. Look for an endless loop, "
                "or raise the timeout."
            ) from None
        if not reply_path.exists():
            message = process.stderr.decode(errors="replace").strip()[-1000:]
            raise HarnessError(
                f"{script} ended or crashed before its variables could be read (exit status "
                f"{process.returncode}). Run it with Python alone to see why. {message}".strip()
            )
        # Unpickling is safe: this process's own child wrote the file, and it is not persisted.
        result: Side | str = pickle.loads(reply_path.read_bytes())
    if isinstance(result, str):
        raise HarnessError(f"{script} {result}. Mend the script.")
    return result


def run_here() -> None:
    """Run the script in this subprocess as `python script` would, and write out its variables."""
    _, reply, seed, *sys.argv = sys.argv
    script = Path(sys.argv[0]).absolute()
    sys.path.insert(0, str(script.parent))
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = str(script)
    if seed:
        set_seed(int(seed))
    start = _get_rng_fingerprint()
    result: Side | str = ""
    try:
        with collect_known_difference_notices() as notices:
            exec(compile(script.read_bytes(), script, "exec"), vars(module))
    except SystemExit as ending:
        result = f"exited with {ending.code!r}" if ending.code else ""
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(script)]
        where = f" at line {frames[-1].lineno}" if frames else ""
        result = f"raised {type(error).__name__}{where}: {error}"
    if not result:
        result = _collect_variables(
            vars(module), None if _get_rng_fingerprint() == start else _get_rng_fingerprint()
        )
        result = dataclasses.replace(result, known_differences=_find_departed_numbers(notices))
    Path(reply).write_bytes(pickle.dumps(result))


def _find_departed_numbers(notices: list[KnownDifferenceNotice]) -> dict[str, set[float]]:
    numbers: dict[str, set[float]] = {}
    for notice in notices:
        with contextlib.suppress(RParityError):
            numbers.setdefault(notice.reason, set()).update(_iterate_numbers(notice.result))
    return numbers


def _iterate_numbers(value: Any) -> Iterator[float]:
    node = to_node(value)
    if isinstance(node, Record):
        for item in node.items:
            yield from _iterate_numbers(item)
    elif node is not None and not node.is_textual:
        yield from node.values.ravel().tolist()


def _get_rng_fingerprint() -> str:
    return compute_stream_fingerprint(shared_stream().to_random_seed())


def _collect_variables(namespace: dict[str, Any], stream: str | None) -> Side:
    variables, unusable = {}, {}
    for name, value in namespace.items():
        if (
            name.startswith("_")
            or inspect.ismodule(value)
            or inspect.isroutine(value)
            or inspect.isclass(value)
        ):
            continue
        try:
            variables[name] = _to_picklable(value)
        except Exception:  # reading an arbitrary object can raise any exception
            unusable[name] = type(value).__name__
    return Side(value=variables, workspace=True, unusable=unusable, stream=stream)


def _to_picklable(value: Any) -> Any:
    """Convert `value` to built-in or rparity types; the parent cannot import script classes."""
    if isinstance(value, Result):
        return pickle.loads(pickle.dumps(value))
    node = to_node(value)
    if isinstance(node, Record):
        return dataclasses.replace(node, items=list(map(_to_picklable, node.items)))
    return node
