"""Dispatch between the formula interface and the matrix interface of a fitting function."""

from collections.abc import Mapping
from typing import Any

from rparity._core.conditions import format_names
from rparity.errors import InputError


def resolve_formula_call(
    x: object,
    second_argument: Mapping[str, object],
    data: object,
    formula: str | None = None,
    **formula_only: object,
) -> tuple[str | None, Any]:
    """Return the formula and its data, or (None, None) for a call of the matrix interface.

    As in R, a formula may be the first argument `x`, and its data the second, which
    `second_argument` holds by name. `formula_only` are the arguments that need a formula.
    """
    if formula is None and isinstance(x, str):
        formula, x = x, None
    if formula is None:
        arguments = {"data": data, **formula_only}
        if names := [name for name, value in arguments.items() if value is not None]:
            raise InputError(f"the arguments {format_names(names)} need a formula")
        return None, None
    arguments = {"x": x, **second_argument, "data": data}
    data_arguments = {name: value for name, value in arguments.items() if value is not None}
    if len(data_arguments) > 1:
        raise InputError(
            "a formula takes one set of data and names the response itself; "
            f"got {format_names(data_arguments)}"
        )
    return formula, next(iter(data_arguments.values()), None)
