"""Interruptible execution of third-party compiled code, so that Ctrl-C aborts the call."""

import functools
import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from typing import Any

lazy from joblib.externals.loky import ProcessPoolExecutor

from rparity._core.jit.threads import get_thread_count, is_task_abandoned

_POLL_SECONDS = 0.1
_IDLE_WORKER_SECONDS = 60


def run_in_thread[R](work: Callable[[], R]) -> R:
    """Run `work` in a thread.

    `work` must release the GIL. After an interrupt, the thread runs to completion in the
    background.
    """
    future: Future[R] = Future()

    def run_work() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run_work, daemon=True).start()
    return _wait_for_result(future)


def run_in_process[R](work: Callable[[], R]) -> R:
    """Run the picklable `work` in a reusable worker process, which an interrupt kills."""
    if multiprocessing.current_process().daemon:  # a daemon process cannot have children
        return work()
    executor = _get_executor(os.getpid())
    future: Future[R] = executor.submit(work)
    try:
        return _wait_for_result(future)
    finally:
        if not future.done():
            _get_executor.cache_clear()
            executor.shutdown(kill_workers=True)


@functools.cache
def _get_executor(owner_pid: int) -> Any:
    # Unlike `concurrent.futures` workers, loky workers do not import the user's main script.
    return ProcessPoolExecutor(get_thread_count(), timeout=_IDLE_WORKER_SECONDS)


def _wait_for_result[R](future: Future[R]) -> R:
    while not wait([future], timeout=_POLL_SECONDS).done:
        if is_task_abandoned():
            raise CancelledError
    return future.result()
