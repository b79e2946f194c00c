"""The number of digits that two numbers share, and the tolerance that is required of them."""

from dataclasses import dataclass

import numpy as np

from rparity._core.data.arrays import Array
from rparity.harness.comparison._rounding_noise import find_noise_scales

DEFAULT_DIGITS = 8
# The digits reported for identical doubles.
MAX_DIGITS = 16.0


def are_identical(actual: Array, expected: Array) -> Array:
    """Return an elementwise equality mask in which two NaN values are equal."""
    return np.asarray((actual == expected) | (np.isnan(actual) & np.isnan(expected)))


def count_relative_digits(actual: Array, expected: Array, scale: Array | None = None) -> Array:
    """Return -log10(|actual - expected| / |scale|) per element; `scale` defaults to `expected`."""
    with np.errstate(all="ignore"):
        # A subnormal number has the absolute precision of the smallest normal one.
        magnitudes = np.maximum(np.abs(expected if scale is None else scale), np.finfo(float).tiny)
        digits = -np.log10(np.abs(actual - expected) / magnitudes)
    return np.where(
        are_identical(actual, expected), MAX_DIGITS, np.minimum(np.fmax(digits, 0), MAX_DIGITS)
    )


def count_shared_digits(
    actual: Array,
    expected: Array,
    required_digits: float = DEFAULT_DIGITS,
    is_probability: Array | bool = False,
) -> Array:
    """Return the shared significant digits per element, allowing for cancellation noise.

    The error of a noise element is measured relative to the scale of its field. Only elements with
    fewer than `required_digits` digits and a false `is_probability` are tested for noise.
    """
    digits = count_relative_digits(actual, expected)
    is_failing = digits < required_digits
    if not is_failing.any():
        return digits
    scales = np.where(is_probability, 0, find_noise_scales(actual, expected, is_failing))
    scaled_digits = count_relative_digits(actual, expected, np.maximum(np.abs(expected), scales))
    return np.where(is_failing & (scaled_digits >= required_digits), scaled_digits, digits)


def format_digits(digits: float | None) -> str:
    """Format digits rounded down, so that 7.96 is not displayed as 8."""
    return "-" if digits is None else f"{int(digits * 10 + 1e-6) / 10:.1f}"


@dataclass(frozen=True)
class Tolerance:
    """An element agrees if it is identical, shares `digits`, or differs by at most `absolute`."""

    digits: float | None = None
    absolute: float = 0.0

    def accepts(self, actual: Array, expected: Array, shared_digits: Array | None = None) -> Array:
        """Return a mask of the elements that agree. Pass `shared_digits` if already computed."""
        if self.digits is None:
            agrees = are_identical(actual, expected)
        else:
            if shared_digits is None:
                shared_digits = count_shared_digits(actual, expected, self.digits)
            agrees = shared_digits >= self.digits
        if self.absolute:
            with np.errstate(all="ignore"):
                agrees |= np.abs(actual - expected) <= self.absolute
        return agrees

    def __str__(self) -> str:
        parts = [] if self.digits is None else [f"{self.digits:g} digits"]
        parts += [f"within {self.absolute:g}"] if self.absolute else []
        return " or ".join(parts) or "exact"


EXACT = Tolerance()
