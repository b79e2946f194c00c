"""The R worker, a subprocess so that `quit()`, a crash or a timeout is reported as an error."""

import os
import threading
from pathlib import Path
from typing import Self

from rparity._core.r_values import (
    MAX_DEPTH,
    NULL,
    RValue,
    make_character,
    make_integer,
    make_list,
    serialize,
    to_r,
    unserialize,
)
from rparity._core.random.generator import compute_stream_fingerprint
from rparity.errors import RPackageError
from rparity.harness.process._r_process import RProcess
from rparity.harness.process._transports import get_default_transport
from rparity.harness.protocol import Answer, Request, find_project_directory

__tracebackhide__ = True


class RWorker:
    """A worker that starts R on the first request, reuses it, and restarts it after a failure."""

    def __init__(self, transport: str | None = None) -> None:
        self.transport = transport or get_default_transport()
        self._process: RProcess | None = None
        self._project: Path | None = None
        self._lock = threading.Lock()

    def ask(self, request: Request) -> Answer:
        """Send `request` to R and return its `Answer`.

        An error in the R code is stored in `Answer.error`; a crash or a timeout raises an
        exception.
        """
        if self._process is not None and self._process.owner_pid != os.getpid():
            # This is a forked child, which needs an R process and a lock of its own.
            self._process, self._lock = None, threading.Lock()
        message = serialize(_build_message(request))
        if request.script is None:
            return _parse_answer(self._exchange_message(message, request), request)
        with RWorker(self.transport) as worker:
            return _parse_answer(worker._exchange_message(message, request), request)

    def _exchange_message(self, message: bytes, request: Request) -> RValue:
        with self._lock:
            if request.folder or self._process is None:
                project = find_project_directory(request.folder or Path.cwd())
                if project != self._project:
                    self.close()
                self._project = project
                self._process = self._process or RProcess(self.transport, project)
            try:
                reply = unserialize(self._process.exchange(message, request.timeout))
            except BaseException:
                self.close()
                raise
            if reply.get_element("needs_restart") is not None:
                self.close()
            return reply

    def close(self) -> None:
        if self._process is not None:
            self._process.stop()
            self._process = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _build_message(request: Request) -> RValue:
    parts = {
        "code": make_character([request.code]),
        "setup": make_character([request.setup]),
        "packages": make_character(request.packages),
        "inputs": make_list(request.r_inputs),
        "seed": NULL if request.seed is None else make_integer(request.seed),
        "folder": make_character([str(request.folder or Path.cwd())]),
        "detailed": make_integer(request.detailed),
        "nudge": make_integer(request.nudge),
        "depth": make_integer(MAX_DEPTH),
    }
    if script := request.script:
        parts["script"] = make_list(
            {
                "path": make_character([str(script.path)]),
                "keep": NULL if script.keep is None else make_character(script.keep),
                "args": make_character(script.args),
                "env": to_r(dict(script.env)),
            }
        )
    return make_list(parts)


def _to_dict(value: RValue) -> dict[str, RValue]:
    return dict(zip(value.names or [], value.values, strict=True))


def _parse_answer(reply: RValue, request: Request) -> Answer:
    parts = _to_dict(reply)
    if "missing_package" in parts:
        name = parts["missing_package"].values[0]
        raise RPackageError(
            f'R lacks the package {name}. In R, run install.packages("{name}"); '
            "`rparity doctor` shows which R and libraries are used."
        )
    error = parts["error"].values[0] if "error" in parts else None
    if "line" in parts:
        error = f"{error} (line {parts['line'].values[0]})"
    value, defined = parts.get("value", NULL), parts.get("defined", NULL).values
    if request.script and error is None:
        value = make_list(
            {n: v for n, v in _to_dict(value).items() if request.script.includes_variable(n)}
        )
    read_paths = [Path(path) for path in parts.get("read", NULL).values]
    tracker = request.make_file_tracker()
    listings = [
        tracker.record_listing(
            Path(directory.values[0]), wildcard.values[0], pattern.values[0], paths.values
        )
        for directory, wildcard, pattern, paths in (
            listing.values for listing in parts.get("listings", NULL).values
        )
    ]
    sizes = _to_dict(parts.get("sizes", NULL))
    return Answer(
        value=value,
        warnings=tuple(parts["warnings"].values),
        error=error,
        stream=compute_stream_fingerprint(parts["random_seed"].values)
        if "random_seed" in parts
        else None,
        made_with=dict(zip(parts["versions"].names or [], parts["versions"].values, strict=True)),
        sizes={name: counts.values.tolist() for name, counts in sizes.items() if len(counts)},
        read=tracker.hash_files(read_paths),
        listed=tuple(filter(None, listings)),
        source_tables=tuple(parts.get("tables", NULL).values),
        left_out=tuple(name for name in defined if value.get_element(name) is None),
        unseeded="unseeded" in parts,
        nudged_tables="nudged" in parts,
    )
