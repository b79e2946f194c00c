"""The decorator and record that map a Python function or method to its R equivalent."""

import functools
import inspect
import itertools
import keyword
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, ParamSpec, TypeVar

import numpy as np

from rparity._core.conditions import format_names
from rparity._core.data.pairing import check_row_order, check_zero_based
from rparity._core.known_differences import get_collected_notices
from rparity.errors import LimitError, UnsupportedError

P = ParamSpec("P")
R = TypeVar("R")

# `Role` controls how `audit` replays a call: "analysis" by default, "everyday" (base functions)
# only on request, "argument" only as part of another call, and "none" never.
type Role = Literal["analysis", "everyday", "argument", "none"]

# In every port, these arguments take 0-based indices, where R's are 1-based.
POSITION_ARGUMENTS = ("subset", "parm")
# Arguments that describe rows other than the training rows, mapped to the name of their row set.
_ROW_SETS = {
    "test": "test",
    "xtest": "test",
    "ytest": "test",
    "cases": "cases",
    "controls": "controls",
}
_SCALAR_TYPES = frozenset({str, int, float, bool})


@dataclass(frozen=True)
class Port:
    """The R function `package::name` and the Python callable that implements it.

    An S3 method is named in full (`predict.lda`), and its first argument is `self`.
    """

    package: str
    name: str
    function: Callable[..., Any]
    renamed: Mapping[str, str]
    returns_positions: bool | str
    role: Role

    @property
    def is_method(self) -> bool:
        return "." in self.function.__qualname__

    def find_parameter(self, r_argument: str) -> str | None:
        """Return the Python parameter name for `r_argument`, or None if it is unsupported."""
        name = self.renamed.get(r_argument, to_python_name(r_argument))
        parameters = inspect.signature(self.function).parameters
        takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
        return name if name in parameters or takes_any else None


# The registered ports, keyed by "package::name". A port is added when its module is imported.
PORTS: dict[str, Port] = {}


def to_python_name(r_name: str) -> str:
    """Convert `r_name` to snake_case, and append an underscore to a Python keyword.

    For example, `createFolds` maps to `create_folds`, `E.delta` to `e_delta` and `class` to
    `class_`.
    """
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", r_name).replace(".", "_").strip("_").lower()
    return name + "_" if keyword.iskeyword(name) else name


def register_port(
    *r_names: str,
    renamed: Mapping[str, str] | None = None,
    returns_positions: bool | str = False,
    role: Role = "analysis",
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Return a decorator that registers a function as the port of each "package::name".

    `renamed` maps R argument names to Python names that are not their snake_case form. The wrapper
    raises `UnsupportedError` for unknown keyword arguments and suppresses NumPy's floating-point
    warnings, so that NaN and infinities propagate as in R. `returns_positions` is true if the
    result holds 0-based indices where R's are 1-based; a string names the argument that enables
    such a result.
    """

    def decorate_port(function: Callable[P, R]) -> Callable[P, R]:
        code = function.__code__
        takes_any = bool(code.co_flags & inspect.CO_VARKEYWORDS)
        known = frozenset(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
        positional_names = code.co_varnames[: code.co_argcount]

        @functools.wraps(function)
        def call_checked(*args: P.args, **kwargs: P.kwargs) -> R:
            if not takes_any and not known.issuperset(kwargs):
                raise UnsupportedError(
                    f"{function.__name__}() does not support {format_names(kwargs.keys() - known)};"
                    f" it takes {format_names(sorted(known - {'self'}), max_count=40)}"
                )
            if len(args) + len(kwargs) > 1:
                names = itertools.chain(positional_names, itertools.repeat("..."))
                _check_pairing([*zip(names, args, strict=False), *kwargs.items()])
            notice_count = len(get_collected_notices())
            try:
                with np.errstate(all="ignore"):
                    result = function(*args, **kwargs)
            except MemoryError as cause:
                raise LimitError(
                    f"{function.__name__}() needs more memory than is free: {cause}"
                ) from None
            for notice in get_collected_notices()[notice_count:]:
                notice.result = result
            return result

        for r_name in r_names:
            package, name = r_name.split("::")
            PORTS[r_name] = Port(
                package, name, call_checked, renamed or {}, returns_positions, role
            )
        return call_checked

    return decorate_port


def _check_pairing(arguments: list[tuple[str, Any]]) -> None:
    groups: dict[str, list[tuple[str, Any]]] = {}
    for name, value in arguments:
        if value is None or type(value) in _SCALAR_TYPES:
            continue
        if name in POSITION_ARGUMENTS:
            check_zero_based(value, name)
        groups.setdefault(_ROW_SETS.get(name, ""), []).append((name, value))
    for group in groups.values():
        if len(group) > 1:
            check_row_order(group)
