"""Edge cases of the comparison, which mutation testing showed to be untested."""

import numpy as np
import pandas as pd
import pytest

from rparity._core.results import Result, declare_r_field
from rparity.harness import RValue, any_order, compare, ignore, to_r, up_to_sign


class Fit(Result, omits=("left_out",)):
    rank: int
    unit: str = declare_r_field(location="attribute")


def make_r_fit(**elements):
    plain = to_r({"rank": 2, **elements})
    return RValue("list", plain.values, {**plain.attrs, "unit": to_r("cm")})


def get_message(actual, expected, **options):
    return compare(actual, expected, **options).differences[0].message


def test_only_one_of_several_cells_needs_its_location():
    assert not get_message(1.5, 2.5).startswith("at ")
    assert get_message([1.5, 2.0], [1.5, 2.5]).startswith("at [1]")


@pytest.mark.parametrize(
    ("elements", "agrees"),
    [({}, True), ({"left_out": 1}, True), ({"new": None}, True), ({"new": 1}, False)],
)
def test_a_port_accounts_for_every_element_that_r_fills(elements, agrees):
    assert compare(Fit(rank=2, unit="cm"), make_r_fit(**elements), strict=True).ok == agrees


def test_a_port_needs_rs_names_unless_they_are_row_numbers():
    assert "'a', 'b'" in get_message([1.0, 2.0], pd.Series([1.0, 2.0], ["a", "b"]), strict=True)
    assert compare([1.0, 2.0], pd.Series([1.0, 2.0], ["1", "2"]), strict=True).ok


def test_a_floor_measured_by_column_serves_the_whole_matrix_but_not_a_port():
    expected = np.array([[1.5, 2.5], [3.5, 4.5]])
    assert compare(expected + 1e-5, expected, floor={"a": 4}).ok
    assert not compare(expected + 1e-5, expected, floor={"a": 4}, strict=True).ok


def test_a_floor_counts_from_one_digit_and_is_noted_only_below_the_required_digits():
    assert compare(1.55, 1.5, floor={"": 1}).ok
    assert not compare(1.55, 1.5, floor={"": 0}).ok
    assert not compare(1.55, 1.5, floor={"": 8}).notes


def test_empty_and_missing_values_count_as_agreeing_quantities():
    result = compare({"a": np.empty(0), "b": None}, {"a": np.empty(0), "b": np.nan})
    assert [quantity.agrees for quantity in result.quantities] == [True, True]


def test_rounding_in_one_column_does_not_decide_the_order_of_rows():
    expected = np.array([[1.0, 5.5], [1.0 + 1e-12, 7.5]])
    actual = np.array([[1.0 + 1e-12, 5.5], [1.0, 7.5]])
    for columns in ([0, 1], [1, 0]):
        assert compare(actual[:, columns], expected[:, columns], rules={"": any_order()}).ok


def test_any_order_of_columns_reorders_a_vector():
    assert compare([2.5, 1.5], [1.5, 2.5], rules={"": any_order("columns")}).ok


def test_a_sign_belongs_to_a_whole_vector_or_column():
    vector = pd.Series([1.5, 2.5], ["a", "b"])
    rules = {"": up_to_sign(), "a": ignore()}
    assert "cannot be joined" in get_message(-vector, vector, rules=rules)
    matrix = RValue(
        "double", np.arange(1.5, 5), {"dim": to_r([2, 2]), "dimnames": to_r([None, ["a", "b"]])}
    )
    assert compare(-np.arange(1.5, 5).reshape(2, 2).T, matrix, rules=rules).ok


def test_a_nested_list_against_a_flat_one_differs_without_an_explanation():
    result = compare({"a": [1.5, 2.5], "b": {"x": [1.5, 3.5]}}, {"a": 1.5, "c": 2.5})
    assert not result.ok
    assert not result.explanations


def test_each_table_keeps_its_own_explanation():
    table = pd.DataFrame({"u": [1.5, 2.5, 7.0], "v": [0.25, 3.5, 1.0]})
    flipped = table.assign(v=-table["v"])
    result = compare({"a": flipped, "b": flipped}, {"a": table, "b": table})
    assert [explanation.path for explanation in result.explanations] == ["a.v", "b.v"]
