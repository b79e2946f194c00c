"""Injected causes are identified, and random differences are not.

Real mismatches are in test_gallery.py.
"""

import numpy as np
import pandas as pd
import pytest

from rparity.harness import Answer, compare, to_r

RANDOM = np.random.default_rng(7)
X = RANDOM.normal(size=(12, 3))
V = X[:, 0]
P = RANDOM.random(6)
FRAME = pd.DataFrame(X, columns=list("abc"))
MIXED = FRAME.assign(g=list("uvw") * 4)
CLASSES = np.tile([1, 2, 3], 4)
GAPS = np.where(np.arange(12) % 5 == 0, np.nan, V)
COEF = pd.Series([1.25, 0.7, -2.1, 0.3], ["(Intercept)", "fb", "fc", "x"])
SIZES = {"rows": [12], "complete": [9], "groups": [3], "columns": [3]}


def compare_and_explain(actual, expected):
    comparison = compare(actual, Answer(value=to_r(expected), sizes=SIZES))
    assert not comparison.ok
    return comparison


@pytest.mark.parametrize(
    ("actual", "expected", "kinds", "said"),
    [
        (-V, V, "signs", "up_to_sign()"),
        (X * [1, -1, 1], X, "signs", "column '1'"),
        (FRAME * [-1, -1, 1], FRAME, "signs", "columns 'a', 'b'"),
        (X.T * [[1], [-1], [1]], X.T, "signs", 'up_to_sign("rows")'),
        (V * 3.7, V, "factor", "3.7"),
        (P[0] * 100, P[0], "factor", "percentages"),
        (P[0] * 11 / 12, P[0], "divisor", "(n-1)/n, with n = 12"),
        (P * np.sqrt(8 / 9), P, "divisor", "sqrt((n-1)/n), with n = 9"),
        (P * 12 / 9, P, "divisor", "n/(n-g), with n = 12, g = 3"),
        (P[0] * np.sqrt(56 / 57), P[0], "divisor", "n = 57"),
        (P[:2] * np.sqrt([4 / 5, 6 / 7]), P[:2], "divisor", "n = 5, 7"),
        (X * [1, -1, 1] * np.sqrt(12 / 9), X, "signs divisor", "sqrt(n/(n-g))"),
        (X * [2.5, 1, 0.3], X, "column-factors", "2.5, 0.3"),
        (X.T, X, "transpose", "actual.T"),
        (X[:3].T, X[:3], "transpose", "actual.T"),
        (FRAME.T, FRAME, "transpose", "actual.T"),
        ((X * [1, -1, 1]).T, X, "transpose signs", "column '1'"),
        (V[::-1], V, "order", "any_order()"),
        (X[::-1], X, "order", "rows"),
        (X[:, [1, 0, 2]], X, "order", "columns"),
        (MIXED.iloc[::-1].reset_index(drop=True), MIXED, "order", "rows"),
        (list("cab"), list("abc"), "order", "[1, 2, 0]"),
        (CLASSES % 3 + 1, CLASSES, "labels", "2 is R's 1"),
        (CLASSES - 1, pd.Categorical(list("uvw") * 4), "labels", "0 is R's u"),
        (CLASSES - 1, CLASSES, "zero-based", "Add 1"),
        (1 - P, P, "complement", "1 - p"),
        (np.log2(P), np.log(P), "log-base", "base 2, and R base e"),
        (np.log(P[0]), np.log10(P[0]), "log-base", "base e, and R base 10"),
        (V + 2.5, V, "offset", "2.5"),
        (GAPS, V[~np.isnan(GAPS)], "dropped-rows", "R dropped 3 rows"),
        (V[~np.isnan(GAPS)], GAPS, "dropped-rows", "Python dropped 3 rows"),
        (V, V[~np.isnan(GAPS)], "dropped-rows", "R dropped 3 rows"),
        (MIXED.assign(a=GAPS), MIXED.assign(a=GAPS).dropna(), "dropped-rows", "dropna"),
        (np.nan_to_num(GAPS), GAPS, "zero-for-missing", "fillna"),
        (V, GAPS, "skipped-missing", "na.rm"),
        (V.astype(np.float32), V, "single-precision", "float32"),
        (V.astype(np.float32).cumsum(), V.cumsum(), "single-precision", "float32"),
        (V.round(3), V, "rounded", "Python's values are the other's, rounded to 3 decimal"),
        (
            P * 10.0 ** np.arange(6),
            [float(f"{p:.4g}") for p in P * 10.0 ** np.arange(6)],
            "rounded",
            "4 sig",
        ),
        (
            COEF.set_axis(["Intercept", "C(f)[T.b]", "C(f)[T.c]", "x"]),
            COEF,
            "formula-names",
            "'fb'",
        ),
        (
            pd.Series([1.95, -0.7, -2.8, 0.3], ["(Intercept)", "fa", "fc", "x"]),
            COEF,
            "reference-level",
            "'fb'",
        ),
        ([1.95, -0.7, -2.8, 0.3], COEF, "reference-level", "'fb'"),
    ],
)
def test_an_injected_cause_is_named(actual, expected, kinds, said):
    comparison = compare_and_explain(actual, expected)
    assert [result.kind for result in comparison.explanations] == kinds.split()
    assert said in str(comparison)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (P[0] * 3.7, P[0]),
        (5, 6),
        (V.round(1) + 1e-4 * X[:, 1], V.round(1)),
        (CLASSES * 1.0, CLASSES + 1e-6 * V),
        (np.append(-V[:-1], 9), V),
        (np.append(V[:-1] * 2, 9), V),
        (X.T + (X.T > 1), X),
        (np.append(CLASSES[:-1] % 3 + 1, 2), CLASSES),
        (np.append(V[1:], 0.5), V),
        (V[:7], V),
        (pd.Series([1.95, -0.7, -2.5, 0.3], ["(Intercept)", "fa", "fc", "x"]), COEF),
    ],
)
def test_a_cause_that_nearly_holds_is_not_named(actual, expected):
    assert not compare_and_explain(actual, expected).explanations


def make_random_difference(random):
    shape = [(), (2,), (3,), (12,), (50,), (3, 3), (12, 2), (2, 12)][random.integers(8)]
    expected = (random.normal if random.random() < 0.7 else random.uniform)(size=shape)
    noise = random.normal(size=shape) * 10.0 ** random.uniform(-6, 0)
    match random.integers(6):
        case 0:
            return random.uniform(size=shape), expected
        case 1:
            return expected + noise, expected
        case 2:
            return expected * (1 + noise), expected
        case 3:
            return random.normal(size=shape[::-1]), expected
        case 4:
            return tuple(random.integers(0, random.integers(2, 6), size=(2, 30)))
    actual = np.array(expected)
    actual.flat[random.integers(actual.size)] *= 1 + 10.0 ** random.uniform(-6, 0)
    return actual, expected


def test_random_differences_get_no_explanation_in_1000_trials():
    differing = 0
    for seed in range(1000):
        actual, expected = make_random_difference(np.random.default_rng(seed))
        comparison = compare(actual, Answer(value=to_r(expected), sizes=SIZES))
        differing += not comparison.ok
        assert not comparison.explanations, (seed, comparison)
    assert differing > 990
