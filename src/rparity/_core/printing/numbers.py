"""Number formatting that matches R's."""

import datetime
import math
from collections.abc import Iterable
from typing import Any

import numpy as np


def as_character(value: Any) -> str:
    """Return R's `as.character` of the non-missing scalar `value`."""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | np.floating):
        return format_number(float(value), 15)
    if isinstance(value, datetime.datetime):
        return (
            value.strftime("%Y-%m-%d %H:%M:%S.%f").rstrip("0").rstrip(".").removesuffix(" 00:00:00")
        )
    return str(value)


def format_number(value: float, digits: int = 7) -> str:
    """Return R's `format(value, digits)`."""
    return format_numbers([value], digits)[0]


def format_numbers(
    values: Iterable[float], digits: int = 7, nsmall: int = 0, scipen: int = 0
) -> list[str]:
    """Return R's `format(values, digits, nsmall, trim = TRUE)`.

    All values use the same notation and number of decimals.

    Each value shows at least `digits` significant digits, less trailing zeros. Fixed notation
    is used unless scientific is narrower by more than `scipen` characters.
    """
    numbers = [float(value) + 0.0 for value in values]
    shapes = [_decompose_decimal(number, digits) for number in numbers if math.isfinite(number)]
    layout = ""
    if shapes:
        decimals = max(max(significant - power - 1, 0) for _, power, significant in shapes)
        left = max(negative + max(power + 1, 1) for negative, power, _ in shapes)
        mantissa = max(significant for _, _, significant in shapes) - 1
        fixed_width = left + (decimals + 1 if decimals else 0)
        scientific_width = (
            any(negative for negative, _, _ in shapes)
            + (mantissa + 2 if mantissa else 1)
            + (5 if any(abs(power) >= 100 for _, power, _ in shapes) else 4)
        )
        fixed = fixed_width <= scientific_width + scipen
        layout = f".{max(decimals, nsmall)}f" if fixed else f".{mantissa}e"
    return [format(n, layout) if math.isfinite(n) else _format_non_finite(n) for n in numbers]


def _decompose_decimal(number: float, digits: int) -> tuple[bool, int, int]:
    """Round to `digits` digits; return (is negative, decimal exponent, significant digit count)."""
    mantissa, _, power = f"{abs(number):.{max(digits, 1) - 1}e}".partition("e")
    return number < 0, int(power), max(len(mantissa.replace(".", "").rstrip("0")), 1)


def _format_non_finite(number: float) -> str:
    return "NA" if math.isnan(number) else "Inf" if number > 0 else "-Inf"
