"""A thread pool for independent tasks. Kernels release the GIL, so tasks run in parallel."""

import contextlib
import functools
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
lazy import threadpoolctl

from rparity._core.printing.progress import track_progress
from rparity.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

BLOCK_CELLS = 110_000
_MIN_BLAS_THREAD_CELLS = 15_000


def get_thread_count() -> int:
    """Return RPARITY_THREADS if it is set, else the number of CPUs available to this process."""
    selected = os.environ.get("RPARITY_THREADS")
    if not selected:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else _count_cores()
    if not selected.isdigit() or int(selected) < 1:
        raise InputError(f"RPARITY_THREADS must be a positive whole number, not {selected!r}")
    return int(selected)


def _count_cores() -> int:
    return os.cpu_count() or 1


_this_thread = threading.local()


def _join_pool() -> None:
    _this_thread.is_in_pool = True


@functools.cache
def _get_pool(threads: int, process: int) -> ThreadPoolExecutor:
    # Keyed by process, since a forked child inherits the pool without its threads.
    return ThreadPoolExecutor(threads, thread_name_prefix="rparity", initializer=_join_pool)


@functools.cache
def _get_blas_libraries(scipy_is_loaded: bool) -> Any:
    # NumPy and SciPy each load a BLAS, so the lookup is repeated after SciPy is imported.
    return threadpoolctl.ThreadpoolController().select(user_api="blas")


class _SerialBlas:
    """Limits BLAS to one thread. Its threads would compete with the pool and spin between calls."""

    def __init__(self) -> None:
        self._lock, self._holders = threading.Lock(), 0

    @contextlib.contextmanager
    def __call__(self) -> Iterator[None]:
        # The limit is process-wide, so only the last of several callers restores it.
        with self._lock:
            if not self._holders:
                self._limit = _get_blas_libraries("scipy.linalg" in sys.modules).limit(limits=1)
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.restore_original_limits()


serial_blas = _SerialBlas()


def map_threaded[T, R](
    work: Callable[[T], R], tasks: Iterable[T], label: str = "", use_threads: bool = True
) -> list[R]:
    """Apply `work` to each task and return the results in order.

    Interrupts and progress updates are handled between tasks. Derive task sizes from the input,
    not from the thread count, so that results are independent of the thread count. Pass
    `use_threads=False` if the total run time is below 1 ms.
    """
    task_list = list(tasks)
    # A pool thread that submitted further tasks would deadlock.
    if len(task_list) < 2 or not use_threads or hasattr(_this_thread, "is_in_pool"):
        return list(map(work, task_list))

    is_abandoned = threading.Event()

    @np.errstate(all="ignore")
    def run_task(segment: T) -> R:
        # Reduce the ufunc buffer size, because NumPy copies columns that are shorter than the
        # buffer. Exiting `np.errstate` restores the buffer size.
        np.setbufsize(256)
        _this_thread.is_abandoned = is_abandoned
        return work(segment)

    with serial_blas():
        if (threads := get_thread_count()) == 1:
            return [run_task(segment) for segment in track_progress(task_list, label)]
        futures = [
            _get_pool(threads, os.getpid()).submit(run_task, segment) for segment in task_list
        ]
        try:
            return [future.result() for future in track_progress(futures, label)]
        finally:
            is_abandoned.set()
            for future in futures:
                future.cancel()


def is_task_abandoned() -> bool:
    """Return whether this thread is running a task of an interrupted `map_threaded` call."""
    return hasattr(_this_thread, "is_in_pool") and bool(_this_thread.is_abandoned.is_set())


def split_range(total: int, size: int) -> list[tuple[int, int]]:
    """Split `range(total)` into (start, stop) pairs of at most `size` elements each."""
    size = max(1, size)
    return [(start, min(start + size, total)) for start in range(0, total, size)]


def map_blocks[R](work: Callable[[slice], R], rows: int, columns: int) -> list[R]:
    """Apply `map_threaded` to blocks of rows that fit in the CPU cache."""
    size = max(BLOCK_CELLS // max(columns, 1), 4 * columns)
    if rows * columns < _MIN_BLAS_THREAD_CELLS:
        return [work(slice(0, rows))]
    blocks = [slice(*span) for span in split_range(rows, size)]

    def process_batch(span: tuple[int, int]) -> list[R]:
        return list(map(work, blocks[slice(*span)]))

    # A single batch runs in the calling thread. Limit BLAS in that case too, because the batch is
    # too small to benefit from BLAS threads.
    with serial_blas():
        return [
            part
            for parts in map_threaded(process_batch, split_range(len(blocks), 4))
            for part in parts
        ]
