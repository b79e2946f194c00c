"""A watchdog that kills processes and removes a directory when its parent process exits.

It detects the exit, including termination by any signal, as EOF on stdin. This file also runs as a
script, so it imports only the standard library.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path


def kill_tree(pid: int) -> None:
    """Kill the process group leader `pid` and its descendant processes."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
        return
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def start_watchdog(directory: Path, *pids: int) -> subprocess.Popen[bytes]:
    """Start a process that kills `pids` and removes `directory` when this process ends."""
    return subprocess.Popen(
        [sys.executable, "-I", "-S", __file__, directory, *map(str, pids)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


@contextlib.contextmanager
def create_temporary_directory(prefix: str) -> Iterator[Path]:
    """Yield a temporary directory that is removed even if this process is killed."""
    with tempfile.TemporaryDirectory(prefix=prefix) as name, start_watchdog(Path(name)) as watchdog:
        try:
            yield Path(name)
        finally:
            watchdog.kill()


if __name__ == "__main__":
    sys.stdin.buffer.read()
    for argument in sys.argv[2:]:
        kill_tree(int(argument))
    # A process that is being killed can still create a file during the first attempts.
    for _ in range(3):
        shutil.rmtree(sys.argv[1], ignore_errors=True)
