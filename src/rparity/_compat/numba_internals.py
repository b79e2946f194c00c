"""numba's private interfaces."""

from collections.abc import Callable
from typing import Any


def set_cache_stamp(dispatcher: Any, stamp: str) -> None:
    """Make `stamp` decide whether cached code is current, instead of the source file's mtime."""
    if (cache := getattr(dispatcher, "_cache", None)) is not None:  # None under NUMBA_DISABLE_JIT
        cache._cache_file._source_stamp = stamp
        # numba checks the version before it unpickles the signatures, which raises if a stale
        # one names a class that has since been moved or renamed.
        cache._cache_file._version = (cache._cache_file._version, stamp)


# Compiler options: no reference counting, and no wrappers for callers outside compiled code.
ENTRY_POINT_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True}
INTERNAL_FUNCTION_OPTIONS = {**ENTRY_POINT_OPTIONS, "no_cpython_wrapper": True}


class DispatcherProxy:
    """A global that numba types as the dispatcher `compiled` when it compiles a caller."""

    compiled: Any

    @property
    def _numba_type_(self) -> Any:
        return self.compiled._numba_type_

    def mark_inline(self, function: Callable[..., Any]) -> None:
        """Set the attributes by which numba's inlining pass recognises `function`."""
        vars(self).update(py_func=function, targetoptions={"inline": "always"})
