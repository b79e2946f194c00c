"""Selection of order statistics without a full sort."""

import numpy as np

from rparity._core.data.arrays import Array

_MIN_BINNED = 10_000
_BINS = 2_000
_CACHED = 50_000


def select_order_statistics(values: Array, positions: Array) -> Array:
    """Return `np.sort(values).take(positions, mode="clip")`. `values` must not contain NaN."""
    if len(values) < _MIN_BINNED or positions.size > _BINS // 10:
        return np.sort(values).take(positions, mode="clip")
    positions = positions.clip(0, len(values) - 1)
    # Any monotonic binning gives the correct result. Taking the range from a subsample keeps the
    # bins narrow.
    sample = np.sort(values[:: len(values) // 200])
    low, scale = sample[2], _BINS / (sample[-3] - sample[2])
    if not 0 < scale < np.inf:
        return np.sort(values)[positions]
    parts = [values[start : start + _CACHED] for start in range(0, len(values), _CACHED)]
    bins = [((part - low) * scale + 1).clip(0, _BINS + 1).astype(np.int16) for part in parts]
    counts = np.sum([np.bincount(bin_indices, minlength=_BINS + 2) for bin_indices in bins], axis=0)
    target_bins = np.searchsorted(counts.cumsum(), positions, side="right")
    requested = np.bincount(target_bins.ravel(), minlength=_BINS + 2) > 0
    kept = [
        part[requested.take(bin_indices)] for part, bin_indices in zip(parts, bins, strict=True)
    ]
    skipped = np.where(requested, 0, counts).cumsum()
    result: Array = np.sort(np.concatenate(kept))[positions - skipped[target_bins]]
    return result
