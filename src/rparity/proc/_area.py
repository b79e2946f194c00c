"""The area under an ROC curve, full or partial."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rparity._core.conditions import match_arg, warn
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_numbers
from rparity._core.printing.numbers import format_number
from rparity.errors import InputError


@dataclass(frozen=True)
class Area:
    """Area specification; `bounds` is (high, low), on the scale `unit` (1 or 100)."""

    unit: float
    bounds: tuple[float, float] | None
    focus: str
    corrected: bool
    allow_invalid: bool

    @classmethod
    def from_arguments(
        cls, percent: bool, bounds: Any, focus: str, correct: bool, allow: bool
    ) -> Area:
        unit, pair = 100.0 if percent else 1.0, None
        if bounds is not False and bounds is not None:
            ends = as_numbers(bounds, "partial_auc")
            if len(ends) != 2 or not ((ends >= 0) & (ends <= unit)).all():
                raise InputError(f"partial.auc must be False or two numbers from 0 to {unit:g}")
            pair = float(ends.max()), float(ends.min())
        focus = match_arg(focus, ("specificity", "sensitivity"), "partial_auc_focus")
        return cls(unit, pair, focus, bool(correct), bool(allow))

    def integrate(self, specificities: Array, sensitivities: Array) -> float:
        """Integrate by the trapezoidal rule. McClish's (1989) correction maps a random classifier
        to 0.5.
        """
        if not len(specificities):
            return np.nan
        if self.bounds is None:
            return float(np.trapezoid(sensitivities, specificities)) / self.unit
        x, y = specificities / self.unit, sensitivities / self.unit
        if self.focus == "sensitivity":
            x, y = y[::-1], x[::-1]
        high, low = (bound / self.unit for bound in self.bounds)
        inside = np.clip(x, low, high)
        slopes = np.nan_to_num(np.diff(y) / np.diff(x), posinf=0, neginf=0)
        heights = y[:-1] + slopes * ((inside[:-1] + inside[1:]) / 2 - x[:-1])
        area = float(heights @ np.diff(inside))
        if not self.corrected:
            return area * self.unit
        perfect, guessing = high - low, (high - low) * (1 - (high + low) / 2)
        if area < guessing and not self.allow_invalid:
            warn("Partial AUC correction not defined for ROC curves below the diagonal.")
            return np.nan
        return float(self.unit * (1 + np.divide(area - guessing, perfect - guessing)) / 2)

    def describe(self, area: float) -> str:
        sign = "%" if self.unit == 100 else ""
        name = "Area under the curve"
        if self.bounds is not None:
            span = "-".join(format_number(bound) + sign for bound in self.bounds)
            kind = "Corrected partial" if self.corrected else "Partial"
            name = f"{kind} area under the curve ({self.focus} {span})"
        return f"{name}: {format_number(area, 4)}{sign}"
