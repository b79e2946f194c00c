"""Identification of the elements whose relative error is plausibly cancellation noise."""

import re

import numpy as np

from rparity._core.data.arrays import Array

# The magnitude ranges of the rounding residue of an exact zero, relative to the largest value of
# the field. The second range applies to squared residues, as in a sum of squares or an eigenvalue.
_RESIDUE_RANGES = ((1e-19, 1e-13), (1e-38, 1e-26))
_MAX_RESIDUE = 1e-8
# Rounding residues are uncorrelated. If all candidates agree within this relative error, they are
# treated as small nonzero values instead.
_MIN_RESIDUE_MISMATCH = 0.01
_MIN_SIGNED_FIELD_SIZE = 8
# The maximum error accepted as noise, as a multiple of the largest error among the elements that
# agree.
_ERROR_MARGIN = 10
_PROBABILITY_NAME = re.compile(
    r"(^|[^a-z])(p|pr|fdr|[pq][-._ ]?val\w*|padj|prob\w*|posteriors?|signif\w*)($|[^a-z])", re.I
)


def is_probability_name(name: str) -> bool:
    """Return whether `name` denotes probabilities, like `p.value`, `Pr(>|t|)` or `posterior`."""
    return _PROBABILITY_NAME.search(name) is not None


def find_noise_scales(actual: Array, expected: Array, is_failing: Array) -> Array:
    """Return the magnitude against which each element's error may be measured, or 0 for none."""
    is_finite = np.isfinite(actual) & np.isfinite(expected)
    if not is_finite.any():
        return np.zeros(expected.shape)
    actual, expected = np.where(is_finite, actual, 0), np.where(is_finite, expected, 0)
    magnitudes = np.abs(expected)
    max_magnitude = float(magnitudes.max())
    may_be_probability = _find_possible_probabilities(actual, expected)
    is_residue = _find_residues(actual, expected, max_magnitude, is_failing & is_finite)
    # Exclude possible probabilities, which need relative precision, unless `expected` is exactly 0.
    scales = np.where(is_residue & ~(may_be_probability & (expected != 0)), max_magnitude, 0.0)
    if is_finite.sum() >= _MIN_SIGNED_FIELD_SIZE and (expected < 0).any() and (expected > 0).any():
        # Differences such as residuals have a uniform absolute error, which is estimated from the
        # elements that agree. Near the zero crossing that error is large in relative terms.
        with np.errstate(over="ignore"):
            errors = np.abs(actual - expected)
        noise_level = _ERROR_MARGIN * errors.max(initial=0, where=~is_failing)
        is_far_below_noise = (np.minimum(actual, expected) > 0) & (
            np.minimum(actual, expected) < _RESIDUE_RANGES[0][0] * max_magnitude
        )
        is_noise = is_finite & (errors <= noise_level) & ~may_be_probability & ~is_far_below_noise
        median_magnitude = np.median(magnitudes[is_finite])
        scales = np.maximum(scales, np.where(is_noise, median_magnitude, 0.0))
    return scales


def _find_possible_probabilities(actual: Array, expected: Array) -> Array:
    """Return a mask of the fields or matrix columns whose values lie in [0, 1] in both arrays."""
    in_unit_interval = (np.minimum(actual, expected) >= 0) & (expected <= 1)
    # In a symmetric matrix all columns hold the same kind of quantity.
    is_by_column = expected.ndim == 2 and not (
        expected.shape[0] == expected.shape[1] and np.allclose(expected, expected.T)
    )
    return np.asarray(in_unit_interval.all(axis=0 if is_by_column else None))


def _find_residues(actual: Array, expected: Array, largest: float, is_candidate: Array) -> Array:
    """Return a mask of the elements that are zero in both arrays, up to rounding error.

    The rounding error is relative to `largest`.
    """
    is_residue = np.zeros(expected.shape, bool)
    for lower, upper in _RESIDUE_RANGES:
        limit = min(upper * largest, _MAX_RESIDUE)
        left, right = (
            (side == 0) | ((np.abs(side) <= limit) & (np.abs(side) >= lower * largest))
            for side in (actual, expected)
        )
        is_residue |= left & right & is_candidate
    errors = np.abs(actual[is_residue] - expected[is_residue])
    return is_residue & np.any(errors > _MIN_RESIDUE_MISMATCH * np.abs(expected[is_residue]))
