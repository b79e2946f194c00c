"""Tests of the comparison with injected faults. The R values are constructed without running R."""

import dataclasses
import datetime
from collections import namedtuple

import numpy as np
import pandas as pd
import polars as pl
import pytest

from rparity import Dist
from rparity.errors import InputError, RCodeError
from rparity.harness import Answer, RValue, assert_parity, compare, to_r

NAMED = pd.Series([1.5, 2.5, 4.0], index=["a", "b", "c"])
TABLE = pd.DataFrame({"x": [0.1, 0.2, 0.3], "g": ["u", "v", "u"]}, index=["p", "q", "r"])


def compare_with_r(actual, expected, **options):
    return compare(actual, to_r(expected), **options)


def make_model(**elements):
    return to_r(elements).add_attrs({"class": to_r("lm")})


@dataclasses.dataclass
class Fit:
    coefficients: pd.Series
    df_residual: int


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (1.5, 1.5),
        (np.float64(2), 2),
        ([1, 2], np.array([1.0, 2.0])),
        (NAMED.to_numpy(), NAMED),
        (NAMED.iloc[::-1], NAMED),
        (dict(NAMED), NAMED),
        (TABLE.iloc[::-1, ::-1], TABLE),
        (pl.DataFrame(TABLE.to_dict("list")), TABLE),
        (TABLE.astype({"g": "category"}), TABLE),
        ([[1.0, 2.0], [3.0, 4.0]], np.array([[1.0, 2.0], [3.0, 4.0]])),
        (pd.DataFrame([[1.0, 2.0]]), np.array([[1.0, 2.0]])),
        (np.ones((3, 1)), np.ones(3)),
        (np.ma.masked_equal([[1.0, 9.0]], 9), np.array([[1.0, np.nan]])),
        ([np.nan, None, pd.NA, 1], [np.nan, np.nan, np.nan, 1]),
        ({"p": None, "q": 1}, {"p": np.nan, "q": 1}),
        (pd.array([True, None]), [True, None]),
        ([np.inf, -np.inf], [np.inf, -np.inf]),
        (namedtuple("Test", "p_value")(0.5), {"p.value": 0.5}),
        (Fit(NAMED, 3), make_model(coefficients=NAMED, rank=2, **{"df.residual": 3})),
        (datetime.date(1970, 1, 3), to_r(2.0).add_attrs({"class": to_r("Date")})),
        (Dist.from_condensed([1.0, 2.0, 3.0]), [1.0, 2.0, 3.0]),
        (pd.Series([5.0, 6.0], index=[2, 0]), pd.Series([6.0, 5.0], index=["1", "3"])),
    ],
)
def test_equal_values_in_other_containers_agree(actual, expected):
    comparison = compare_with_r(actual, expected)
    assert comparison.ok, comparison
    assert comparison.digits == 16


@pytest.mark.parametrize(
    ("actual", "expected", "said"),
    [
        ([1.0, 0.0], [1.0, np.nan], "Python has 0.0, R has NA"),
        ([1.0, np.nan], [1.0, 0.0], "Python has NA, R has 0.0"),
        (np.inf, -np.inf, "inf"),
        (1e308, np.inf, "inf"),
        (1e-300, 0.0, "1e-300"),
        (-1.5, 1.5, "-1.5"),
        (NAMED.set_axis(["b", "a", "c"]), NAMED, "at [a]"),
        (NAMED.set_axis(["a", "b", "z"]), NAMED, "only Python has 'z'; only R has 'c'"),
        (NAMED.set_axis(list("aba")), NAMED.set_axis(list("aab")), "order"),
        (TABLE.set_axis(["q", "p", "r"]), TABLE, "x: at [p]"),
        (TABLE[["x"]], TABLE, "g: missing in Python"),
        (TABLE.assign(more=1), TABLE, "more: missing in R"),
        (TABLE.iloc[:2].reset_index(drop=True), TABLE, "2 rows, but R has 3"),
        ([1.0], [1.0, 1.0], "1 elements, but R has 2"),
        (np.ones((2, 2)), np.ones(4), "shape"),
        (["a", "NA"], ["a", None], "'NA'"),
        (pd.Categorical(["u", "v"]), pd.Categorical(["v", "u"]), "'u'"),
        (10**9 + 1, 10**9, "exact"),
        (10**9 + 1, 1e9, "exact"),
        ({"a": 1}, {"a": 1, "b": np.nan}, "b: missing in Python"),
        ({"a": {"b": [1.0, {"c": 2.0}]}}, {"a": {"b": [1.0, {"c": 3.0}]}}, "a.b[1].c:"),
        ({"typo": 1, "rank": 2}, make_model(rank=2), "typo: missing in R"),
        ([NAMED, NAMED.set_axis(list("bac"))], np.array([NAMED, NAMED]), "list"),
        (None, 1.0, "missing in Python"),
        (1.0, None, "missing in R"),
        ([], [1.0], "0 elements"),
    ],
)
def test_an_injected_fault_is_found_and_located(actual, expected, said):
    comparison = compare_with_r(actual, expected)
    assert not comparison.ok
    assert said in str(comparison)


def test_one_wrong_cell_in_a_million():
    expected = np.random.default_rng(1).normal(size=(1000, 1000))
    actual = expected.copy()
    actual[123, 456] *= 1 + 1e-6
    comparison = compare_with_r(actual, expected)
    (difference,) = comparison.differences
    assert [cell.where for cell in difference.cells] == ["123, 456"]
    assert comparison.digits == pytest.approx(6, abs=1e-3)
    assert not comparison.explanations


def test_the_default_is_eight_digits_of_the_worst_element():
    assert compare_with_r([1 + 9e-9, 2.0], [1.0, 2.0]).ok
    assert not compare_with_r([1 + 1.1e-8, 2.0], [1.0, 2.0]).ok
    assert compare_with_r([1 + 1.1e-8, 2.0], [1.0, 2.0], digits=7).ok


@pytest.mark.parametrize(
    ("actual", "expected"),
    [([], []), ({}, {}), (None, None), (pd.DataFrame({"x": []}),) * 2],
)
def test_a_comparison_of_nothing_fails(actual, expected):
    assert "nothing to compare" in str(compare_with_r(actual, expected))


def test_a_model_reports_uncompared_elements():
    assert "'residuals'" in str(compare_with_r({"rank": 2}, make_model(rank=2, residuals=NAMED)))


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (NAMED.iloc[::-1], NAMED),
        (NAMED.to_numpy(), NAMED),
        (TABLE.iloc[:, ::-1], TABLE),
        ({"rank": 2}, make_model(rank=2, residuals=NAMED)),
        (pd.Categorical(["u"], ["u", "v"]), pd.Categorical(["u"], ["v", "u"])),
    ],
)
def test_strict_also_requires_rs_labels_order_and_levels(actual, expected):
    assert compare_with_r(actual, expected).ok
    assert not compare_with_r(actual, expected, strict=True).ok


def test_a_floor_lowers_the_required_digits_and_is_shown():
    actual, expected = {"a": 1.00001, "b": 1.00001}, {"a": 1.0, "b": 1.0}
    comparison = compare_with_r(actual, expected, floor={"a": 4})
    assert [difference.path for difference in comparison.differences] == ["b"]
    assert "R keeps 4 digits" in str(comparison)
    assert not compare_with_r(actual, expected, floor={"a": 6, "b": 6}).ok


def test_a_floor_of_no_digits_does_not_pass_everything():
    assert not compare_with_r(5.0, 1.0, floor={"": 0}).ok


def test_assert_parity_raises_with_the_explanation():
    with pytest.raises(AssertionError, match="Every sign is flipped"):
        assert_parity(-NAMED, to_r(NAMED))


def test_an_r_error_is_never_compared():
    with pytest.raises(RCodeError, match="boom"):
        compare(None, Answer(value=RValue("null", []), error="boom"))


@pytest.mark.parametrize("digits", [0, -1, 17, np.nan, "8"])
def test_invalid_digits_are_refused(digits):
    with pytest.raises(InputError, match="digits"):
        compare_with_r(1.0, 2.0, digits=digits)


def test_an_object_that_holds_no_data_is_named():
    with pytest.raises(InputError, match="object"):
        compare_with_r(object(), 1.0)


def test_visually_identical_texts_are_reported():
    assert "Unicode form" in str(compare("de\u0301lta", "d\u00e9lta").differences[0])
    assert "Unicode form" not in str(compare("delta", "d\u00e9lta").differences[0])
