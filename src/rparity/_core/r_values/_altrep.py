"""Expansion of base R's ALTREP classes, which serialize a state instead of their elements."""

import math

import numpy as np

from rparity._core.limits import check_memory
from rparity._core.printing.numbers import format_numbers
from rparity._core.r_values._model import NA_INTEGER, RValue, is_na_real, make_character
from rparity.errors import UnsupportedError


def expand_altrep(class_name: str, state: RValue) -> RValue:
    """Return the plain vector that `state` represents."""
    if class_name in ("compact_intseq", "compact_realseq"):
        length, start, step = map(float, state.values)
        check_memory(2 * length, f"a sequence of {length:,.0f} numbers")
        sequence = start + step * np.arange(int(length))
        is_integer = class_name == "compact_intseq"
        return (
            RValue("integer", sequence.astype(np.int32))
            if is_integer
            else RValue("double", sequence)
        )
    if class_name.startswith("wrap_"):
        return RValue(state.values[0].type, state.values[0].values)
    if class_name == "deferred_string":
        numbers, scipen = state.values
        return _convert_to_character(numbers, int(scipen.values[0]))
    raise UnsupportedError(
        f"a vector has the ALTREP class '{class_name}', which only its R package can expand. "
        "Save it again with version = 2."
    )


def _convert_to_character(numbers: RValue, scipen: int) -> RValue:
    if numbers.type == "integer":
        return make_character(None if n == NA_INTEGER else str(n) for n in numbers.values.tolist())
    return make_character(
        None
        if is_missing
        else "NaN"
        if math.isnan(n)
        else format_numbers([n], 15, scipen=scipen)[0]
        for n, is_missing in zip(numbers.values.tolist(), is_na_real(numbers.values), strict=True)
    )
