"""Tests of string collation and number formatting."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity import set_collation
from rparity._core.data.collation import sort_text
from rparity._core.printing.numbers import as_character, format_number, format_numbers


def test_collation_is_configurable():
    words = ["b", "A", "a", "Z"]
    assert sort_text(words) == ["a", "A", "b", "Z"]
    set_collation("C")
    try:
        assert sort_text(words) == ["A", "Z", "a", "b"]
    finally:
        set_collation("en")


@given(st.lists(st.text("aAbB\u00e9\u00c9e _-.19", max_size=4), unique=True))
def test_the_order_does_not_depend_on_the_order_given(words):
    assert sort_text(words) == sort_text(words[::-1])


@given(st.floats(-1e300, 1e300), st.integers(1, 15))
def test_a_formatted_number_keeps_its_digits(value, digits):
    assert abs(float(format_number(value, digits)) - value) <= 10.0 ** (1 - digits) * abs(value)


def test_text_sorts_as_in_r(live_r):
    rng = np.random.default_rng(1)
    signs = " _-.,:;()/+<>=%&#'019"
    alphabet = list(
        f"aAbBeEoOsSzZ{signs}\u00e9\u00c8\u00e4\u00c5\u00f8\u00df\u0161\u0159\u00b5\u03b1"
    )
    words = sorted({"".join(rng.choice(alphabet, rng.integers(1, 5))) for _ in range(3000)})
    assert sort_text(words) == list(live_r("sort(words)", words=words).value.values)


def make_numbers_of_every_size(count):
    rng = np.random.default_rng(2)
    mantissas = [round(rng.normal(), rng.integers(1, 9)) for _ in range(count)]
    return np.array([float(f"{mantissa:.9f}e{rng.integers(-12, 13)}") for mantissa in mantissas])


def test_as_character_equals_rs(live_r):
    x = np.append(
        make_numbers_of_every_size(2000), [1e5, 123456, 1e-4, 0.1 + 0.2, 1 / 3, 1e15, np.inf]
    )
    assert list(map(as_character, x)) == list(live_r("as.character(x)", x=x).value.values)


@pytest.mark.parametrize("digits", [10, 15])
def test_a_column_is_formatted_as_in_r(live_r, digits):
    x = make_numbers_of_every_size(900).reshape(-1, 3)
    expected = live_r(f"c(apply(x, 1, format, digits = {digits}, trim = TRUE))", x=x).value.values
    assert [text for row in x for text in format_numbers(row, digits)] == list(expected)


@pytest.mark.parametrize("digits", [3, 4, 7])
def test_rounded_numbers_are_formatted_as_in_r(live_r, digits):
    rng = np.random.default_rng(3)
    x = rng.normal(size=(300, 3)) * 10.0 ** rng.integers(-6, 7, (300, 3))
    expected = live_r(f"c(apply(x, 1, format, digits = {digits}, trim = TRUE))", x=x).value.values
    assert [text for row in x for text in format_numbers(row, digits)] == list(expected)
