"""Tests of equality rules for small numbers, times, integers, labels and factors."""

import datetime

import numpy as np
import pandas as pd
import pytest

from rparity.datasets import penguins
from rparity.harness import RValue, absolute, compare, digits, exact, known_difference, to_r
from rparity.stats import dist, hclust
from rparity.vegan import vegdist

NOON = pd.Timestamp("2020-03-01 12:00")
COEFFICIENTS = np.array([[-2.5, 0.3, 1e-16], [4.0, 1.5, 0.2]])


def make_ordered(levels):
    return pd.Categorical(["lo", "hi"], levels, ordered=True)


def make_crosstab(rows, columns):
    return pd.DataFrame(
        [[5, 1], [2, 7]], pd.Index(["a", "b"], name=rows), pd.Index(["a", "b"], name=columns)
    )


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ([0.5, 1e-30], [0.5, 1e-15]),
        ([0.5, 5e-77], [0.5, 1e-122]),
        ([0.5, 0.0], [0.5, 1e-17]),
        ([1e9, 0.001], [1e9, 0.001005]),
        ([-1e9, 0.001], [-1e9, 0.001005]),
        ([1e15, 1.5], [1e15, 2.5]),
        ([-12.0, 30.5, 1e-30], [-12.0, 30.5, 1e-15]),
        (pd.Series({"t": -12.0, "p": 1e-15}), pd.Series({"t": -12.0, "p": 3e-15})),
        (COEFFICIENTS * [1, 1, 1] + [[0, 0, 2e-16], [0, 0, 0]], COEFFICIENTS),
        (NOON + pd.Timedelta(seconds=15), NOON),
        (NOON + pd.Timedelta(microseconds=1), NOON),
        (pd.Timedelta(days=9000, seconds=1), pd.Timedelta(days=9000)),
        (NOON, NOON.timestamp()),
        (pd.array([4000000004, None], "Int64"), [4000000001.0, np.nan]),
        ([4000000004.0], [4000000001.0]),
        ("2134", 2134),
        (pd.Series([5, 6], [2019, 2020]), pd.Series([5, 6], [2020, 2021])),
        (pd.Series([5, 6], pd.Index([0, 1], name="k")), pd.Series([5, 6], ["1", "2"])),
        (make_ordered(["lo", "hi"]), make_ordered(["hi", "lo"])),
    ],
)
@pytest.mark.parametrize("convert", [to_r, lambda value: value], ids=["R", "Python"])
def test_values_that_differ(actual, expected, convert):
    assert not compare(actual, convert(expected)).ok


def test_integers_beyond_53_bits_are_exact():
    assert not compare([123456789012345678], [123456789012345679]).ok
    assert compare(pd.array([123456789012345678, None]), [123456789012345678, None]).ok


def test_no_digits_rule_equates_two_counts():
    assert not compare(10001, to_r(10000), rules=digits(4)).ok
    assert not compare(10001, 10000.0, digits=3).ok


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ([7.5, -3.0, 9.2e-14], [7.5, -3.0, -4.2e-14]),
        ([4.2, 1.3, 2e-16], [4.2, 1.3, 7e-16]),
        ([4.2, 1.3, 2e-32], [4.2, 1.3, 5e-33]),
        ([1.0, 1e-16], [1.0, 0.0]),
    ],
)
def test_cancellation_noise_agrees_and_is_reported(actual, expected):
    comparison = compare(actual, expected)
    assert comparison.ok
    assert "excused as cancellation noise" in comparison.notes[0]


@pytest.mark.parametrize("level", [0, 1000])
def test_statsmodels_residuals_on_100_000_rows(live_r, level):
    import statsmodels.formula.api as smf

    x, z, noise = np.random.default_rng(1).normal(size=(3, 100_000))
    data = pd.DataFrame({"x": x, "z": z, "y": level + 3 * x - z + noise})
    expected = live_r("residuals(lm(y ~ x + z, d))", d=data)
    residuals = smf.ols("y ~ x + z", data).fit().resid
    assert compare(residuals, expected).ok
    residuals[residuals.abs().idxmin()] *= 1.01
    assert not compare(residuals, expected).ok


def test_swapped_axes_of_a_table_differ(live_r):
    expected = live_r(
        "as.table(matrix(c(5L, 2L, 1L, 7L), 2, dimnames = list(ref = c('a', 'b'), pred = c('a', "
        "'b'))))"
    )
    assert compare(make_crosstab("ref", "pred"), expected).ok
    assert "the axes are (pred, ref), but R has (ref, pred)" in str(
        compare(make_crosstab("pred", "ref"), expected)
    )


def test_pairing_in_another_order_is_reported():
    values = pd.Series({"a": 1.5, "b": 2.5})
    assert "paired by label" in compare(values[::-1], values).notes[0]


@pytest.mark.parametrize("form", [lambda values: values, pd.Series.to_frame])
def test_a_label_mismatch_still_reports_differing_values(form):
    actual, expected = (
        pd.Series({"a": 1.5, "b": 9.5, "x": 3.5}),
        pd.Series({"a": 1.5, "b": 2.5, "c": 3.5}),
    )
    labels, values = compare(form(actual), form(expected)).differences
    assert "only Python has 'x'" in labels.message
    assert "at [b] Python has 9.5, R has 2.5" in values.message


def test_an_environment_is_reported_as_unchecked():
    comparison = compare({"a": 1.5}, to_r({"a": 1.5, "cache": RValue("opaque", ["<environment>"])}))
    assert comparison.unchecked == ["cache"]
    assert "cache: not compared" in str(comparison)


def test_a_known_difference_shows_both_values_and_can_pin_pythons():
    rule = known_difference("R rounds", python=2.5)
    assert "Python has 2.5, R has 2.0" in str(compare(2.5, 2.0, rules=rule).known[0])
    assert "known_difference() pins 2.5" in str(compare(9.5, 2.0, rules=rule).differences[0])


def test_absolute_adds_to_the_digits():
    actual, expected = [1e-13, 1e6 + 1e-4], [0.0, 1e6]
    assert compare(actual, expected, rules=absolute(1e-12)).ok
    assert not compare(actual, expected, rules=[exact(), absolute(1e-12)]).ok


@pytest.mark.parametrize(
    ("actual", "code"),
    [
        (pd.Timedelta(hours=36), "as.difftime(1.5, units = 'days')"),
        ([datetime.timedelta(minutes=2), None], "as.difftime(c(2, NA), units = 'mins')"),
        (
            pd.Series([1.5, 2.5], pd.to_datetime(["2020-01-01", "2020-01-02"])),
            "c(`2020-01-01` = 1.5, `2020-01-02` = 2.5)",
        ),
        (pd.Series([1, 1], [5, 100_000]), "c(table(c(5, 1e5)))"),
        ([100_000, 5], "factor(c(1e5, 5))"),
        (NOON.tz_localize("Europe/Prague"), "as.POSIXlt('2020-03-01 11:00', tz = 'UTC')"),
    ],
)
def test_equal_values_in_other_representations_agree(live_r, actual, code):
    assert compare(actual, live_r(code)).ok


def test_row_labels_of_distances(live_r):
    sizes = penguins().iloc[4:12, 2:4].reset_index(drop=True)
    assert compare(
        vegdist(sizes), live_r("vegan::vegdist(as.matrix(d, rownames.force = TRUE))", d=sizes)
    ).ok
    filtered = sizes.iloc[[2, 3, 6]]
    assert compare(dist(filtered), live_r("dist(d[c(3, 4, 7), ])", d=sizes)).ok
    assert compare(hclust(dist(filtered)), live_r("hclust(dist(d[c(3, 4, 7), ]))", d=sizes)).ok
    assert not compare(
        dist(filtered.set_axis([2, 3, 7])), live_r("dist(d[c(3, 4, 7), ])", d=sizes)
    ).ok
