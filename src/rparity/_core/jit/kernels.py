"""Compiled kernels. numba is imported only when the first one runs."""

import functools
import hashlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any, ParamSpec, TypeVar

lazy import numba
lazy from numba.core import event

from rparity._compat.numba_internals import DispatcherProxy, set_cache_stamp

P = ParamSpec("P")
R = TypeVar("R")

# Approximate number of interpreted loop iterations that take as long as importing numba.
_INTERPRETER_BUDGET = 150_000
_interpreted_steps = 0


class Subroutine[**P, R](DispatcherProxy):
    """A function that is compiled when a kernel calls it, and interpreted when Python does."""

    def __init__(self, function: Callable[P, R], **options: Any) -> None:
        self.function = function
        self._options = options
        functools.update_wrapper(self, function)

    @functools.cached_property
    def compiled(self) -> Any:
        _announce_compilation()
        dispatcher = numba.njit(cache=True, nogil=True, error_model="numpy", **self._options)(
            self.function
        )
        # numba checks only the kernel's own source file, not those of its subroutines.
        set_cache_stamp(
            dispatcher, hashlib.sha256(repr(sorted(self._find_sources(set()))).encode()).hexdigest()
        )
        return dispatcher

    def _find_sources(self, visited: set[object]) -> set[str]:
        """Return the cache key inputs: source file hashes and constants, including callees'."""
        visited.add(self)
        code = self.function.__code__
        sources = {
            _hash_source_file(code.co_filename),
            _hash_source_file(inspect.getfile(type(self))),
        }
        names = _find_names(code)
        modules = [
            value
            for name in names
            if inspect.ismodule(value := self.function.__globals__.get(name))
        ]
        for namespace in (
            self.function.__globals__,
            *(vars(m) for m in modules if m.__name__.startswith("rparity.")),
        ):
            for name in names & namespace.keys():
                value = namespace[name]
                if isinstance(value, Subroutine):
                    sources |= set() if value in visited else value._find_sources(visited)
                elif not inspect.ismodule(value) and (
                    not callable(value) or hasattr(value, "_fields")
                ):
                    sources.add(f"{name}={getattr(value, '_fields', value)!r}")
        return sources

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.function(*args, **kwargs)


class Kernel(Subroutine[P, R]):
    """A compiled function, cached on disk, that releases the GIL."""

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        result: R = self.compiled(*args, **kwargs)
        return result

    def select_implementation(self, steps: float) -> Callable[P, R]:
        """Return the interpreted function or the compiled kernel for `steps` loop iterations.

        The kernel is selected if numba is already imported, or if the cumulative interpreted steps
        would exceed `_INTERPRETER_BUDGET`.
        """
        global _interpreted_steps
        if _interpreted_steps + steps > _INTERPRETER_BUDGET or "numba" in sys.modules:
            return self
        _interpreted_steps += int(steps)
        return self.function


def compile_kernel[**P, R](function: Callable[P, R]) -> Kernel[P, R]:
    """Compile with IEEE arithmetic in the order written: no fast-math, no fused multiply-add."""
    return Kernel(function)


def compile_reordering_kernel[**P, R](function: Callable[P, R]) -> Kernel[P, R]:
    """Compile with sums that may be reordered and fused.

    Do not use it where a rounding difference can change tie-breaking.
    """
    return Kernel(function, fastmath={"reassoc", "contract"})


def compile_subroutine[**P, R](function: Callable[P, R]) -> Subroutine[P, R]:
    """Mark a function that kernels call."""
    return Subroutine(function)


def compile_nan_free_subroutine[**P, R](function: Callable[P, R]) -> Subroutine[P, R]:
    """Compile assuming no NaN, which lets a minimum search vectorise."""
    return Subroutine(function, fastmath={"nnan", "nsz"})


@functools.cache
def _hash_source_file(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def _find_names(code: CodeType) -> set[str]:
    nested = (
        _find_names(constant) for constant in code.co_consts if isinstance(constant, CodeType)
    )
    return set(code.co_names).union(*nested)


@functools.cache
def _announce_compilation() -> None:
    """Register a listener that prints a notice on a terminal at the first compilation."""
    is_announced = False

    def on_start(_: Any, started: Any) -> None:
        nonlocal is_announced
        # The listener receives every compilation in the process, including code without a module.
        is_own_kernel = str(started.data["dispatcher"].py_func.__module__).startswith("rparity.")
        if is_own_kernel and not is_announced and sys.stderr is not None and sys.stderr.isatty():
            is_announced = True
            print("rparity: compiling; this happens once and is cached.", file=sys.stderr)

    methods = {"on_start": on_start, "on_end": lambda _, ended: None}
    event.register("numba:compile", type("Announcer", (event.Listener,), methods)())
