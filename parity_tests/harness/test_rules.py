"""Each rule allows exactly its documented differences, and reports when it is applied."""

import numpy as np
import pandas as pd
import pytest

from rparity.errors import InputError
from rparity.harness import (
    absolute,
    any_order,
    compare,
    digits,
    exact,
    ignore,
    known_difference,
    rename,
    to_r,
    up_to_labels,
    up_to_sign,
)

AXES = np.array([[1.0, 2.0], [3.0, -4.0], [5.0, 6.5]])
FRAME = pd.DataFrame(AXES, columns=["a", "b"])
MIXED = FRAME.assign(g=["u", "v", "u"])
NAMED = pd.Series([1.5, 2.5], index=["a", "b"])
ONE_SIGN = AXES * [[1, 1], [1, -1], [1, 1]]
TURNED = MIXED.iloc[::-1].reset_index(drop=True)


def compare_with_rule(rule, actual, expected):
    return compare({"x": actual, "other": 1}, to_r({"x": expected, "other": 1}), rules={"x": rule})


@pytest.mark.parametrize(
    ("rule", "expected", "allowed", "still_wrong"),
    [
        (digits(3), 1.0, 1.0001, 1.01),
        (digits(3), 10_000, 10_000.25, 10_001),
        (absolute(1e-3), [0.0, 1e9], [1e-4, 1e9 + 0.1], [0.1, 1e9]),
        (absolute(1.0), [0.0, np.nan], [0.5, np.nan], [0.0, 0.0]),
        ([absolute(1e-3), digits(8)], [0.0, 1e3], [5e-4, 1e3], [0.1, 1e3]),
        (up_to_sign(), AXES, AXES * [1, -1], ONE_SIGN),
        (up_to_sign(), FRAME, FRAME * [1, -1], pd.DataFrame(ONE_SIGN, columns=["a", "b"])),
        (up_to_sign(), [1.0, -2.0], [-1.0, 2.0], [1.0, 2.0]),
        (up_to_sign("rows"), FRAME, FRAME.mul([1, -1, 1], axis=0), FRAME * [1, -1]),
        (up_to_labels(), [1, 1, 2, 3], [7, 7, 0, 1], [7, 7, 0, 0]),
        (up_to_labels(), [1, 1, 2, 2], ["b", "b", "a", "a"], [1, 1, 2, 3]),
        (up_to_labels(), [1, 1, 2, None], [2, 2, 1, None], [2, 2, 1, 3]),
        (any_order(), [1.0, 2.0, 2.0], [2.0, 1.0, 2.0], [1.0, 1.0, 2.0]),
        (any_order(), ["a", "b"], ["b", "a"], ["b", "b"]),
        (any_order(), AXES, AXES[::-1], np.sort(AXES, axis=0)),
        (any_order(), MIXED, TURNED, TURNED.assign(g=["v", "u", "u"])),
        (any_order(), NAMED, [2.5, 1.5], NAMED.set_axis(["b", "a"])),
        (any_order("columns"), AXES, AXES[:, ::-1], AXES[::-1]),
        ([any_order("columns"), up_to_sign()], AXES, AXES[:, ::-1] * [1, -1], ONE_SIGN),
        (rename({"z": "b"}), NAMED, NAMED.set_axis(["a", "z"]), NAMED.set_axis(["z", "a"])),
        (rename({"z": "b"}), FRAME, FRAME.set_axis(["a", "z"], axis=1), FRAME),
        (known_difference("R rounds"), 1.0, 2.0, 1.0),
    ],
)
def test_a_rule_allows_only_its_documented_differences(rule, expected, allowed, still_wrong):
    assert not compare(allowed, to_r(expected)).ok
    assert compare_with_rule(rule, allowed, expected).ok, compare_with_rule(rule, allowed, expected)
    assert not compare_with_rule(rule, still_wrong, expected).ok


def test_exact():
    assert compare_with_rule(exact(), 0.3, 0.3).ok
    assert not compare_with_rule(exact(), 0.1 + 0.2, 0.3).ok
    assert not compare_with_rule(exact(), [1.0, 1e-40], [1.0, 0.0]).ok


def test_rounding_does_not_decide_the_order_of_rows():
    expected = np.array([[1.0, 5.0], [1.0 + 1e-12, 3.0]])
    actual = np.array([[1.0, 3.0], [1.0 + 1e-12, 5.0]])
    assert compare_with_rule(any_order(), actual, expected).ok


@pytest.mark.parametrize(
    ("rule", "actual", "expected", "shown"),
    [
        (up_to_sign(), AXES * [1, -1], AXES, "1 of 2 signs were flipped"),
        (up_to_labels(), [0, 0, 1], [1, 1, 2], "{'0': '1', '1': '2'}"),
        (any_order(), TURNED, MIXED, "reordered"),
        (ignore(), 1, 2, "x: ignored"),
        (known_difference("R rounds"), 1, 2, "Known difference: x: R rounds"),
    ],
)
def test_an_applied_tolerance_is_reported(rule, actual, expected, shown):
    assert shown in str(compare_with_rule(rule, actual, expected))


def test_up_to_labels_refuses_values_that_are_no_labels():
    assert not compare_with_rule(up_to_labels(), [4, 5, 6], [1, 2, 3]).ok
    assert not compare_with_rule(up_to_labels(), [0.5, 0.5, 0.7], [0.1, 0.1, 0.2]).ok


def test_paths_reach_elements_columns_and_cells():
    expected = to_r({"fit": {"coef": NAMED, "table": FRAME, "time": 3.0}})
    actual = {"fit": {"coef": NAMED * [1, 2], "table": FRAME * [1.00001, 1]}}
    rules = {"fit$coef$b": ignore(), "*.table.a": digits(4), "fit.time": ignore()}
    assert compare(actual, expected, rules=rules).ok
    for path in rules:
        assert not compare(actual, expected, rules={p: r for p, r in rules.items() if p != path}).ok


def test_a_deeper_tolerance_replaces_the_one_above():
    actual, expected = {"a": 1.01, "b": 1.01}, to_r({"a": 1.0, "b": 1.0})
    comparison = compare(actual, expected, rules={"": absolute(1), "b": digits(8)})
    assert [difference.path for difference in comparison.differences] == ["b"]


def test_a_rule_that_matches_nothing_fails():
    comparison = compare({"axes": 1}, to_r({"axes": 1}), rules={"axis": up_to_sign()})
    assert "matches nothing; the paths are '', 'axes'" in str(comparison)
    assert "'z'" in str(compare(NAMED, to_r(NAMED), rules=rename({"z": "b"})).differences)


def test_ignoring_everything_fails():
    assert not compare({"a": 1}, to_r({"a": 1}), rules={"a": ignore()}).ok
    assert not compare(1, to_r(1), rules=ignore()).ok


def test_a_rule_must_be_called():
    with pytest.raises(InputError, match="must be a call"):
        compare(1, to_r(1), rules={"": up_to_sign})
    with pytest.raises(InputError, match="reason"):
        known_difference("")
