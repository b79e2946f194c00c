"""Compilation of loops that allocate nothing, such as tree growth and single draws.

Callers pass scratch arrays, so numba can omit reference counting, which dominates on small nodes
and causes contention between threads.
"""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np
lazy import numba

from rparity._compat.numba_internals import ENTRY_POINT_OPTIONS, INTERNAL_FUNCTION_OPTIONS
from rparity._core.jit.kernels import Kernel, Subroutine

P = ParamSpec("P")
R = TypeVar("R")

# Counters typed as int64. A literal would make numba compile each callee a second time.
ZERO = cast(int, np.int64(0))
ONE = cast(int, np.int64(1))


class _Step(Subroutine[P, R]):
    """A subroutine that is cached only as part of its callers."""

    @functools.cached_property
    def compiled(self) -> Any:
        return numba.njit(error_model="numpy", **INTERNAL_FUNCTION_OPTIONS, **self._options)(
            self.function
        )


def compile_entry_point[**P, R](function: Callable[P, R]) -> Kernel[P, R]:
    """Compile a non-allocating function that Python calls."""
    return Kernel(function, **ENTRY_POINT_OPTIONS)


def compile_internal[**P, R](function: Callable[P, R]) -> Subroutine[P, R]:
    """Compile a non-allocating function that only compiled code calls."""
    return _Step(function)


def compile_force_inline[**P, R](function: Callable[P, R]) -> Subroutine[P, R]:
    """Compile a function that LLVM must inline, because the call overhead is significant."""
    return _Step(function, forceinline=True)


def compile_inline[**P, R](function: Callable[P, R]) -> Subroutine[P, R]:
    """Inline a function in numba's IR, which avoids optimising its callees a second time."""
    part = Subroutine(function, inline="always")
    part.mark_inline(function)
    return part
