"""The R driver process.

Requests and replies pass through files, and lines on its pipes signal readiness.
"""

import contextlib
import os
import queue
import shutil
import subprocess
import tempfile
import threading
import time
import weakref
from collections import deque
from pathlib import Path
from typing import IO

from rparity.errors import RCrashError, RTimeoutError, RUnavailableError
from rparity.harness.process import _watchdog
from rparity.harness.process._transports import build_command

__tracebackhide__ = True

_START_SECONDS = 120
_MAX_LINE_LENGTH = 2000


class RProcess:
    """An R driver subprocess.

    `project` is R's initial working directory, from which its library paths are resolved.
    """

    def __init__(self, transport: str, project: Path) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="rparity-"))
        self.children: list[subprocess.Popen[bytes]] = []
        self.owner_pid = os.getpid()
        self.stop = weakref.finalize(
            self, _terminate_processes, self.children, self.folder, self.owner_pid
        )
        self.output: deque[bytes] = deque(maxlen=15)
        self.replies: queue.SimpleQueue[bool] = queue.SimpleQueue()
        try:
            self._start_process(transport, project)
        except BaseException:
            self.stop()
            raise

    def _start_process(self, transport: str, project: Path) -> None:
        command, environment = build_command(transport, self.folder, project)
        transport_advice = " Or set RPARITY_TRANSPORT=rscript to do without rpy2." * (
            transport == "rpy2"
        )
        advice = f"`rparity doctor` shows which R is used.{transport_advice}"
        try:
            self.child = subprocess.Popen(
                command,
                env=environment,
                cwd=project,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as cause:
            raise RUnavailableError(f"R could not be started ({cause}). {advice}") from None
        self.children.append(self.child)
        self.children.append(_watchdog.start_watchdog(self.folder, self.child.pid))
        reader_arguments = (self.child.stdout, self.folder.name.encode(), self.output, self.replies)
        threading.Thread(target=_read_output, args=reader_arguments, daemon=True).start()
        if not self._await_reply(_START_SECONDS):
            raise RUnavailableError(f"R did not start. {advice}{self._format_last_output()}")

    def exchange(self, request: bytes, timeout: float) -> bytes:
        (self.folder / "request").write_bytes(request)
        self.output.clear()
        assert self.child.stdin is not None
        with contextlib.suppress(OSError):  # the reader thread reports that R has exited
            os.write(self.child.stdin.fileno(), b"\n")
        if not self._await_reply(timeout):
            _watchdog.kill_tree(self.child.pid)
            status = self.child.wait()
            cause = "quit" if status == 0 else "quit or crashed"
            raise RCrashError(
                f"R {cause} before it answered (exit status {status}). Remove any call to quit(), "
                f"or run the code in R itself to find the crash.{self._format_last_output()}"
            )
        return (self.folder / "reply").read_bytes()

    def _await_reply(self, timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        while (remaining_seconds := deadline - time.monotonic()) > 0:
            with contextlib.suppress(queue.Empty):
                return self.replies.get(timeout=min(remaining_seconds, 0.5))
            # A child process of R can keep the pipe open.
            if self.child.poll() is not None:
                return False
        raise RTimeoutError(
            f"R did not answer within {timeout:g} s. Look for an endless loop or a prompt for "
            "input, or raise the timeout."
        )

    def _format_last_output(self) -> str:
        message = b"".join(list(self.output)).decode(errors="replace").strip()
        return f" Its last output:\n{message}" if message else ""


def _read_output(
    stream: IO[bytes], marker: bytes, output: deque[bytes], replies: queue.SimpleQueue[bool]
) -> None:
    with stream:
        while line := stream.readline(_MAX_LINE_LENGTH):
            if line.strip() == marker:
                replies.put(True)
            else:
                output.append(line)
    replies.put(False)


def _terminate_processes(
    children: list[subprocess.Popen[bytes]], folder: Path, owner_pid: int
) -> None:
    if os.getpid() != owner_pid:  # a forked child inherits this finalizer
        return
    for child in children:
        _watchdog.kill_tree(child.pid)
    for child in children:
        child.wait()
        if child.stdin is not None:
            child.stdin.close()
    shutil.rmtree(folder, ignore_errors=True)
