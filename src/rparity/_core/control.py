"""Settings that a port accepts either as arguments or through `control`."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rparity._core.conditions import format_names
from rparity._core.known_differences import note_known_difference
from rparity.errors import InputError


def resolve_control(
    make_control: Callable[..., dict[str, Any]], control: object, direct: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the complete settings, built from `control` or else from `direct`.

    `direct` maps every setting name to its argument value, or to None if it was not passed.
    """
    argument = {name: value for name, value in direct.items() if value is not None}
    if control is None:
        return make_control(**argument)
    if not isinstance(control, Mapping):
        raise InputError(f"'control' must be a dict, not {type(control).__name__}")
    if unknown := [name for name in control if name not in direct]:
        raise InputError(f"unknown named elements in 'control': {format_names(unknown)}")
    settings = make_control(**control)
    if conflicts := [
        name for name, value in argument.items() if not np.array_equal(value, settings[name])
    ]:
        note_known_difference("R ignores a setting that is given beside 'control'")
        raise InputError(
            f"{format_names(conflicts)} is given beside 'control', which R would use instead. "
            "Put every setting in 'control', or none."
        )
    return settings
