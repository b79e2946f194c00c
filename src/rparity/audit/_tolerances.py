"""Tolerances for quantities whose digits in R are not stable under a 1-ulp perturbation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rparity.harness import Difference, Rule, RValue, absolute, digits, up_to_sign
from rparity.harness.comparison import DEFAULT_DIGITS, ActiveRules, Cells, RuleSet, Traversal

# Maps a result path to its tolerance: a float is an absolute tolerance; "sign" means that only the
# sign of each axis is unstable; "length" means that only the sum of squares is stable, as for a
# vector in an arbitrary basis.
type Allowances = Mapping[str, str | float]

# The absolute tolerance is `_MARGIN` times the largest deviation among R's perturbed runs, provided
# that this deviation is below `_MAX_ROUNDING_ERROR`.
_MARGIN, _MAX_ROUNDING_ERROR = 10, 1e-6


def select_tolerances(value: RValue, trials: Sequence[RValue], paths: Sequence[str]) -> Allowances:
    """Return, for each of `paths`, the first tolerance that all `trials` satisfy, if any."""
    plain, signless = (
        Traversal(DEFAULT_DIGITS),
        Traversal(DEFAULT_DIGITS, rules=RuleSet(up_to_sign())),
    )
    gaps = [gap for check in trials for gap in plain.compare(check, value).differences]
    unsigned = [signless.compare(check, value).digits_by_path for check in trials]
    lengths = [_have_equal_norms(check, value) for check in trials]
    result: dict[str, str | float] = {}
    for path in paths:
        cells = [cell for gap in gaps if gap.path == path for cell in gap.cells]
        if not cells or not all(isinstance(v, float) for c in cells for v in (c.python, c.r)):
            continue
        if (spread := max(abs(cell.python - cell.r) for cell in cells)) < _MAX_ROUNDING_ERROR:
            result[path] = _MARGIN * spread
        elif min(kept.get(path, 0) for kept in unsigned) >= DEFAULT_DIGITS:
            result[path] = "sign"
        elif min(cell.digits for cell in cells) < 1 and all(path in same for same in lengths):
            result[path] = "length"
    return result


def make_rules(allowed: Allowances) -> dict[str, list[Rule]]:
    """Return the comparison rules for the tolerances in `allowed`, by path.

    A "length" tolerance has no rule, because `find_norm_differences` checks it.
    """
    requested = digits(DEFAULT_DIGITS)
    return {
        path: [requested, up_to_sign() if how == "sign" else absolute(float(how))]
        for path, how in allowed.items()
        if how != "length"
    }


def find_norm_differences(actual: Any, expected: RValue, allowed: Allowances) -> list[Difference]:
    paths = [path for path, how in allowed.items() if how == "length"]
    same = _have_equal_norms(actual, expected) if paths else set()
    return [Difference(path, "its sum of squares is not R's") for path in paths if path not in same]


def describe_tolerances(allowed: Allowances) -> list[str]:
    kept = {"sign": "all but the signs", "length": "only its sum of squares, which was compared"}
    return [
        f"{path or 'value'}: when its data move by an ulp, R keeps "
        + (kept[how] if isinstance(how, str) else f"it only to within {how:.0e}")
        for path, how in allowed.items()
    ]


@dataclass
class _Lengths(Traversal):
    same: set[str] = field(default_factory=set)

    def compare_arrays(self, actual: Cells, expected: Cells, path: str, rules: ActiveRules) -> None:
        if actual.kind == expected.kind == "number":
            python_value, r_value = (np.nansum(side.values**2) for side in (actual, expected))
            if abs(python_value - r_value) <= r_value * 10.0**-DEFAULT_DIGITS:
                self.same.add(path)


def _have_equal_norms(actual: Any, expected: RValue) -> set[str]:
    walk = _Lengths(DEFAULT_DIGITS)
    walk.compare(actual, expected)
    return walk.same
