"""quantile, cut, scale, table, round, make_names and summary."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity import base
from rparity.errors import InputError

values = st.lists(st.integers(-500, 500).map(lambda n: n / 8), min_size=1, max_size=30)
NUMPY_METHODS = {4: "interpolated_inverted_cdf", 5: "hazen", 6: "weibull", 7: "linear"}


@given(values, st.integers(1, 9))
def test_quantiles_increase_from_minimum_to_maximum(x, kind):
    result = base.quantile(x, np.arange(17) / 16, names=False, type=kind)
    assert (result[0], result[-1]) == (min(x), max(x))
    assert (np.diff(result) >= -1e-12).all()


@given(values, st.sampled_from(list(NUMPY_METHODS)), st.floats(0, 1))
def test_continuous_quantiles_equal_numpys(x, kind, prob):
    expected = np.quantile(x, prob, method=NUMPY_METHODS[kind])
    assert base.quantile(x, prob, type=kind).item() == pytest.approx(expected, abs=1e-9)


@given(values, st.integers(2, 9), st.booleans())
def test_equal_intervals_hold_every_value_in_order(x, count, right):
    assert base.cut(sorted(x), count, right=right).cat.codes.min() >= 0
    assert base.cut(sorted(x), count, False, right=right).is_monotonic_increasing


@given(values.filter(lambda x: len(set(x)) > 1))
def test_scaling_standardises_and_can_be_undone(x):
    scaled = base.scale(x)
    column = np.asarray(scaled)[:, 0]
    assert (column.mean(), column.std(ddof=1)) == pytest.approx((0, 1))
    assert column * scaled.scale[0] + scaled.center[0] == pytest.approx(x, abs=1e-9)


@given(st.lists(st.tuples(*[st.sampled_from(["a", "B", "c"])] * 3), min_size=1))
def test_a_three_way_table_counts_each_combination(rows):
    counts = base.table(pd.DataFrame(rows, columns=["p", "q", "r"]))
    assert counts.index.names == ["p", "q", "r"]
    assert counts[counts > 0].to_dict() == {row: rows.count(row) for row in rows}


@given(st.floats(-1e6, 1e6), st.integers(-3, 6))
def test_rounding_is_nearest_symmetric_and_idempotent(x, digits):
    rounded = base.round(x, digits)
    assert abs(rounded - x) <= 0.5000001 * 10.0**-digits + 1e-9
    assert base.round(rounded, digits) == rounded == -base.round(-x, digits)


@given(st.lists(st.text("aif1._ -X\u00e9\u00b2", max_size=4), max_size=12))
def test_repaired_names_are_distinct_and_need_no_more_repair(names):
    repaired = base.make_names(names, unique=True)
    assert len(set(repaired)) == len(names)
    assert base.make_names(repaired, unique=True) == repaired


def test_results_pickle_and_share_nothing_with_the_input():
    table = pd.DataFrame({"x": [1.0, 2.0, 6.0]}, index=["a", "b", "c"])
    scaled, described = base.scale(table, False, False), base.summary(table)
    table.iloc[0, 0] = 99
    assert pickle.loads(pickle.dumps(scaled)).values["x"].to_dict() == {"a": 1, "b": 2, "c": 6}
    assert pickle.loads(pickle.dumps(described))["x"]["Mean"] == 3


def test_a_large_table_rounds_as_its_rows_do():
    x = np.arange(30_000).reshape(-1, 3) / 2000
    assert np.array_equal(base.round(x, 3)[::99], [base.round(row, 3) for row in x[::99]])


def test_a_missing_value_can_be_a_level():
    assert base.factor([2, None], exclude=None).tolist() == ["2", "NA"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: base.quantile(["a"]), "numeric"),
        (lambda: base.quantile([1], 1.5), "outside"),
        (lambda: base.quantile([1], type=10), "1..9"),
        (lambda: base.quantile(base.factor([1])), "factors"),
        (lambda: base.cut([], 2), "finite range"),
        (lambda: base.cut([1, np.inf], 2), "finite range"),
        (lambda: base.cut([1, 2], 1), "number of intervals"),
        (lambda: base.cut([1, 2], 1e12), "at most"),
        (lambda: base.cut([1, 2], 2, ["one"]), "labels"),
        (lambda: base.scale(pd.DataFrame({"who": ["a"]})), "who"),
        (lambda: base.table(), "nothing"),
        (lambda: base.table([1], use_na="maybe"), "use_na"),
        (lambda: base.round("1.5"), "numeric"),
        (lambda: base.summary(None), "vector"),
        (lambda: base.factor([1, 2], labels=["a", "b", "c"]), "labels"),
    ],
)
def test_invalid_input_error_names_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
