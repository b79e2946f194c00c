"""The statistical test that confirms an explanation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from rparity._core.data.arrays import Array
from rparity.harness.comparison import MAX_DIGITS, Axis, Tolerance, count_shared_digits, is_whole

# The maximum digits for an approximate match. Iterative fits agree to about this many digits, and a
# cause must still be detectable in them.
_CLOSE = 6
# The required number of matching digits, summed over the distinct mismatched values.
_EVIDENCE = 8
_GAIN = 3


@dataclass(frozen=True)
class Context:
    """The R `code` and the `sizes` of its data: "rows", "complete" (rows), "columns", "groups"."""

    sizes: Mapping[str, Sequence[int]] = field(default_factory=dict)
    code: str = ""


def close_digits(tolerance: Tolerance) -> float:
    return min(tolerance.digits or _CLOSE, _CLOSE)


@dataclass(frozen=True)
class HypothesisCheck:
    """A check of candidate causes for the difference between two float arrays of equal shape."""

    actual: Array
    expected: Array
    axes: tuple[Axis, ...]
    tolerance: Tolerance
    context: Context

    @cached_property
    def mismatch_mask(self) -> Array:
        return ~self.tolerance.accepts(self.actual, self.expected)

    @cached_property
    def whole(self) -> bool:
        return is_whole(self.actual) and is_whole(self.expected)

    @cached_property
    def witnesses(self) -> int:
        """Return the number of distinct finite values of `expected` at the mismatched elements.

        Elements that already agree are not evidence for a cause.
        """
        values = self.expected[self.mismatch_mask]
        return len(np.unique(values[np.isfinite(values)]))

    @cached_property
    def _before(self) -> float:
        return self.count_digits(self.actual)

    def count_digits(self, repaired: Array) -> float:
        return float(count_shared_digits(repaired, self.expected).min(initial=MAX_DIGITS))

    def is_confirmed(self, repaired: Array, fitted: int = 0) -> bool:
        """Return whether `repaired` matches `expected` too closely to be a coincidence.

        `fitted` is the number of free parameters that were estimated to compute `repaired`.
        """
        if self.witnesses <= fitted:
            return False
        evidence_digits = _EVIDENCE / (self.witnesses - fitted)
        required_digits = max(close_digits(self.tolerance), evidence_digits, self._before + _GAIN)
        return self.count_digits(repaired) >= required_digits

    def get_names(self, axis: int, places: Array) -> list[str]:
        labels = self.axes[axis].labels
        return [labels[index] if labels else str(index) for index in places.tolist()]
