"""Indices that depend only on the species counts of two sites and their shared count.

Each takes the rows: shared species, species at one site, at the other, and species compared.
"""

import math

import numpy as np
from scipy.special import gammaln

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel

_LOG_2 = math.log(2)
# vegan stops Newton's method at this tolerance, and the port must match its result.
_NEWTON_STEPS = 20
_RELATIVE_TOLERANCE = 1e-5
_ABSOLUTE_TOLERANCE = 1e-12


def compute_mountford_indices(counts: Array) -> Array:
    """Return log(2) - t, where exp(at) + exp(bt) = 1 + exp((a + b - shared)t) (Mountford, 1962)."""
    out = np.empty(counts.shape[1])
    _fill_mountford.select_implementation(20 * out.size)(counts, out)
    return out


@compile_kernel
def _fill_mountford(counts: Array, out: Array) -> None:
    for pair in range(out.size):
        shared, a, b = counts[0, pair], counts[1, pair], counts[2, pair]
        if a == 0 or b == 0:
            out[pair] = np.nan
        elif shared == 0:
            out[pair] = _LOG_2
        elif shared == min(a, b):
            out[pair] = 0
        else:
            either = a + b - shared
            root = 2 * shared / (2 * a * b - (a + b) * shared)
            for _ in range(_NEWTON_STEPS):
                at_a, at_b = math.exp(root * a), math.exp(root * b)
                at_either = math.exp(root * either)
                before = root
                root -= (at_a + at_b - at_either - 1) / (a * at_a + b * at_b - either * at_either)
                change = abs(before - root)
                if change / before < _RELATIVE_TOLERANCE or change < _ABSOLUTE_TOLERANCE:
                    break
            out[pair] = _LOG_2 - root


def compute_raup_crick_indices(counts: Array) -> Array:
    """Return the hypergeometric probability of sharing at least that many species (Raup and Crick,
    1979).
    """
    out = np.empty(counts.shape[1])
    log_factorials = gammaln(np.arange(counts[3].max() + 1) + 1)
    _fill_raup_crick.select_implementation(20 * out.size)(counts, log_factorials, out)
    return out


@compile_kernel
def _fill_raup_crick(counts: Array, log_factorials: Array, out: Array) -> None:
    for pair in range(out.size):
        shared, species = counts[0, pair], counts[3, pair]
        a, b = min(counts[1, pair], counts[2, pair]), max(counts[1, pair], counts[2, pair])
        # Sum the smaller tail. Sharing few species equals sharing many with the other site's
        # absences.
        flipped = shared * species <= a * b
        if flipped:
            shared, b = a - shared + 1, species - b
        tail = 0.0
        if shared <= min(a, b):
            neither = species - a - b + shared
            margins = log_factorials[a] + log_factorials[species - a] - log_factorials[species]
            margins += log_factorials[b] + log_factorials[species - b]
            cells = log_factorials[shared] + log_factorials[neither]
            cells += log_factorials[a - shared] + log_factorials[b - shared]
            probability = math.exp(margins - cells)
            while tail + probability > tail:
                tail += probability
                neither += 1
                probability *= (a - shared) * (b - shared) / ((shared + 1) * neither)
                shared += 1
        # vegan subtracts the lower tail from 1, which rounds the smallest probabilities to the same
        # value.
        out[pair] = 1 - (tail if flipped else 1 - tail)
