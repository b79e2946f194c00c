"""The mapping from an R call to a Python call: argument matching and code generation."""

from collections.abc import Iterable, Mapping, Sequence
from inspect import Parameter

from rparity._registry.ports import to_python_name


def find_partial_match(r_name: str, parameter_names: Iterable[str]) -> str | None:
    """Return the one parameter whose name starts with the Python spelling of `r_name`."""
    prefix = to_python_name(r_name)
    matches = [name for name in parameter_names if name.startswith(prefix)]
    return matches[0] if len(matches) == 1 else None


def get_positional_names(parameters: Mapping[str, Parameter]) -> list[str]:
    """Return the names of the parameters that an unnamed argument can bind to."""
    return [name for name, p in parameters.items() if p.kind is p.POSITIONAL_OR_KEYWORD]


def match_unnamed_arguments(
    names: Sequence[str | None], parameters: Mapping[str, Parameter]
) -> list[str | None]:
    """Replace each empty name with the next parameter that no named argument binds, as R does.

    An entry is None if no such parameter is left.
    """
    unbound = (name for name in get_positional_names(parameters) if name not in names)
    return [name or next(unbound, None) for name in names]


def format_python_call(callee: str, args: Iterable[str], kwargs: Mapping[str, str]) -> str:
    """Return the source code of a call, given the source code of its arguments."""
    codes = [*args, *(f"{key}={code}" for key, code in kwargs.items() if key.isidentifier())]
    if items := [f"{key!r}: {code}" for key, code in kwargs.items() if not key.isidentifier()]:
        codes.append(f"**{{{', '.join(items)}}}")
    return f"{callee}({', '.join(codes)})"
