"""Diagnosis of multiplicative differences: signs, divisors and logarithm bases."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity.harness.comparison import Explanation, find_best_signs, is_whole
from rparity.harness.diagnosis._hypothesis_check import Context, HypothesisCheck

_DIVISOR_REMEDY = {
    "n-1": "R's var, sd, cov, scale and prcomp divide by n-1; NumPy needs `ddof=1`, and "
    "scikit-learn's StandardScaler divides by n.",
    "n-g": "R pools the variance within groups over n-g, as MASS's lda does. Rescale Python's "
    "values by this factor, or use the same divisor.",
    "n-p": "R estimates a residual variance over n-p, where maximum likelihood uses n. Rescale "
    "Python's values by this factor, or use the same divisor.",
}
_BASES = {"e": math.e, "2": 2, "10": 10}
_MAX_GUESSED_N = 10_000


def explain_signs_and_factor(check: HypothesisCheck) -> list[Explanation]:
    """Return the explanations for flipped signs, a scale factor, or both."""
    candidates = [(check.actual, list[Explanation]())]
    for axis in (None, 0, 1) if check.expected.ndim == 2 else (None,):
        signs = find_best_signs(check.actual, check.expected, axis)
        if (signs < 0).any():
            candidates.append((check.actual * signs, [_explain_flipped(check, signs, axis)]))
    for actual, flips in candidates[1:]:
        if check.is_confirmed(actual):
            return flips
    if check.whole and check.witnesses < 3:
        return []
    for explainer in (
        _explain_constant_factor,
        _explain_divisor_per_value,
        _explain_factor_per_column,
    ):
        for actual, flips in candidates:
            # The factor must explain the difference that remains after the signs are corrected.
            if result := explainer(
                HypothesisCheck(actual, check.expected, check.axes, check.tolerance, check.context)
            ):
                return [*flips, result]
    return []


def _explain_flipped(check: HypothesisCheck, signs: Array, along: int | None) -> Explanation:
    if along is None:
        return Explanation(
            "signs",
            "Every sign is flipped.",
            "For an axis or eigenvector the sign is arbitrary: use the rule up_to_sign(). In a "
            "binomial model the other outcome is being modelled, as statsmodels does with a "
            "boolean or text response: code the response as 0 and 1.",
        )
    description, rule = ("column", "up_to_sign()") if along == 0 else ("row", 'up_to_sign("rows")')
    names = check.get_names(1 - along, np.flatnonzero(signs < 0))
    return Explanation(
        "signs",
        f"The sign is flipped in {description}{'s' * (len(names) > 1)} {format_names(names)}.",
        f"The sign of an axis or eigenvector is arbitrary: use the rule {rule}.",
    )


def _compute_ratios(check: HypothesisCheck, axis: int | None) -> Array:
    """Return `actual / expected` where `|expected|` is largest along `axis`, for precision."""
    magnitudes = np.where(np.isfinite(check.expected), np.abs(check.expected), 0)
    index = np.argmax(magnitudes, axis, keepdims=True)
    ratios = check.actual / check.expected
    result: Array = ratios.flat[index] if axis is None else np.take_along_axis(ratios, index, axis)
    return result


def _explain_constant_factor(check: HypothesisCheck) -> Explanation | None:
    ratio = float(_compute_ratios(check, None).item())
    if not 0 < ratio < math.inf:
        return None
    known_factors = [*_iterate_divisors(check.context), *_iterate_log_bases()]
    factor, explanation = min(known_factors, key=lambda candidate: abs(candidate[0] / ratio - 1))
    if check.is_confirmed(check.actual / factor):
        return explanation
    if inferred := _explain_divisor_per_value(check):
        return inferred
    percent = next((f for f in (100, 0.01) if check.is_confirmed(check.actual / f)), None)
    if not percent and not check.is_confirmed(check.actual / ratio, fitted=1):
        return None
    return Explanation(
        "factor",
        f"Python's values are R's times a constant factor, {percent or ratio:.8g}.",
        "One side gives percentages." if percent else "Look for a divisor, a unit or a scaling.",
    )


def _iterate_divisors(context: Context) -> Iterator[tuple[float, Explanation]]:
    sizes = context.sizes
    for n in (*sizes.get("rows", ()), *sizes.get("complete", ())):
        divisors = [("n", 0, ""), ("n-1", 1, "")]
        divisors += [("n-g", g, f", g = {g} groups") for g in sizes.get("groups", ())]
        maximum = max(sizes.get("columns", ()), default=1)
        divisors += [("n-p", p, f", p = {p} parameters") for p in range(2, min(maximum, 30) + 2)]
        for (first, a, _), (second, b, value) in itertools.product(divisors[:2], divisors[1:]):
            if a < b < n:
                yield from _iterate_divisor_forms(
                    first, second, (n - b) / (n - a), f"n = {n}{value}"
                )


def _iterate_divisor_forms(
    larger: str, smaller: str, ratio: float, values: str
) -> Iterator[tuple[float, Explanation]]:
    numerator, denominator = (name if name == "n" else f"({name})" for name in (smaller, larger))
    for factor, form in (
        (ratio, f"{numerator}/{denominator}"),
        (1 / ratio, f"{denominator}/{numerator}"),
        (ratio**0.5, f"sqrt({numerator}/{denominator})"),
        (ratio**-0.5, f"sqrt({denominator}/{numerator})"),
    ):
        finding = (
            f"Python's values are R's times the factor {form}, with {values}: one side's divisor "
            f"is {larger}, and the other's is {smaller}."
        )
        yield factor, Explanation("divisor", finding, _DIVISOR_REMEDY[smaller])


def _explain_divisor_per_value(check: HypothesisCheck) -> Explanation | None:
    """Test for a divisor of n instead of n - 1, where n is not an input size or varies by group."""
    ratios = (check.actual / check.expected)[check.mismatch_mask]
    # Adjacent values such as 39.4 and 39.5 have such a ratio by coincidence.
    if not ratios.size or check.whole or (check.witnesses < 2 and is_whole(check.expected * 1000)):
        return None
    for form, power in enumerate((1, -1, 2, -2)):
        n = np.rint(1 / (1 - ratios**power))
        if not np.all((n >= 2) & (n <= _MAX_GUESSED_N)) or n.max() < 3:
            continue
        corrected = check.actual.copy()
        corrected[check.mismatch_mask] /= ((n - 1) / n) ** (1 / power)
        errors = np.abs(corrected / check.expected - 1)[check.mismatch_mask]
        # The ratios for consecutive n differ by about 1/n^2, so the error must be much smaller.
        if np.all(errors < 1e-7 / n**2) and check.mismatch_mask[np.abs(check.expected) > 0].all():
            counts = ", ".join(f"{count:.0f}" for count in np.unique(n)[:8])
            return list(_iterate_divisor_forms("n", "n-1", 1, f"n = {counts}"))[form][1]
    return None


def _iterate_log_bases() -> Iterator[tuple[float, Explanation]]:
    for python_value, r_value in itertools.permutations(_BASES, 2):
        yield (
            math.log(_BASES[r_value], _BASES[python_value]),
            Explanation(
                "log-base",
                f"The log base differs: as if Python used base {python_value}, and R base "
                f"{r_value}.",
                "Use the same base on both sides. `log` is the natural one in R and in NumPy.",
            ),
        )


def _explain_factor_per_column(check: HypothesisCheck) -> Explanation | None:
    if check.expected.ndim != 2 or len(check.expected) < 3:
        return None
    ratios = np.where(check.mismatch_mask.any(axis=0), _compute_ratios(check, 0), 1)
    scaled = np.flatnonzero(ratios != 1)
    if np.any(ratios <= 0) or not check.is_confirmed(check.actual / ratios, fitted=2 * len(scaled)):
        return None
    factors = ", ".join(f"{ratio:.6g}" for ratio in ratios.ravel()[scaled[:6]])
    return Explanation(
        "column-factors",
        f"The columns {format_names(check.get_names(1, scaled))} are R's times factors of "
        f"{factors}.",
        "The axes are the same but scaled differently: to unit length, to unit variance, or by "
        "their eigenvalues. Scale both sides alike.",
    )
