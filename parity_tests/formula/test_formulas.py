"""Formulas: their algebra, their limits, and prediction on new data."""

import contextlib
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rparity._formula import build_design_matrix, build_model_frame, parse_terms
from rparity._formula.functions import FUNCTIONS
from rparity._formula.parser import parse
from rparity._formula.tree import deparse, quote_name
from rparity.base import read_csv
from rparity.catalogue.data import dozen
from rparity.errors import FormulaError, InputError, LimitError, RParityError, RParityWarning
from rparity.stats import model_matrix

DATA = dozen().assign(s=["m", None, "n"] * 4)


def join_with_operators(parts, signs):
    return st.tuples(parts, st.sampled_from(signs), parts).map("({0[0]} {0[1]} {0[2]})".format)


variables = st.sampled_from(["x", "a", "b", "log(z)", "poly(x, 2)", "scale(z)", "C(b, sum)"])
sides = st.recursive(
    variables, lambda side: join_with_operators(side, [*"+*:/-", "%in%"]), max_leaves=5
)


def get_term_set(side):
    return {frozenset(label.split(":")) for label in parse_terms(f"~ {side}").labels}


@given(sides, sides)
def test_crossing_is_both_sides_and_their_interaction(left, right):
    if get_term_set(left):
        assert get_term_set(f"{left} * {right}") == get_term_set(
            f"{left} + {right} + {left}:{right}"
        )


@given(sides)
def test_a_printed_formula_reads_back_the_same(side):
    terms = parse_terms(f"y ~ {side}")
    assert parse_terms(terms.formula).labels == terms.labels


@given(sides, st.lists(st.integers(0, 11), min_size=1, max_size=5))
def test_fitted_rows_get_their_own_columns_as_new_data(side, rows):
    frame = build_model_frame(f"y ~ {side}", DATA)
    design = build_design_matrix(frame)
    frame_spec = pickle.loads(pickle.dumps(frame.frame_spec))
    new = build_design_matrix(
        frame_spec.build_frame(DATA.iloc[rows].drop(columns="y")), design.contrasts
    )
    assert new.columns == design.columns
    np.testing.assert_allclose(new.values, design.values[rows], atol=1e-12)


@pytest.mark.parametrize("term", ["poly(x, z)", "poly(x, z, degree = 2)", "poly(cbind(x, z), 2)"])
def test_a_second_variable_on_one_new_row_is_not_parsed_as_a_degree(term):
    frame = build_model_frame(f"~ {term}", DATA)
    new = build_design_matrix(frame.frame_spec.build_frame(DATA[:1]))
    np.testing.assert_allclose(new.values, build_design_matrix(frame).values[:1])


@pytest.mark.parametrize("contrast", ["contr.sum", "contr.helmert", "contr.poly", "contr.SAS"])
def test_every_contrast_spans_the_cells(contrast):
    coded = model_matrix("~ a * b", DATA, {"a": contrast, "b": contrast})
    cells = model_matrix("~ 0 + a:b", DATA)
    assert np.linalg.matrix_rank(coded) == np.linalg.matrix_rank(np.hstack([coded, cells])) == 6


@given(
    st.text("aif1._ ~`\\\n\u00e9\u00b2", min_size=1, max_size=6).filter(lambda name: name != ".")
)
def test_any_name_can_be_quoted(name):
    assert build_model_frame(f"~ {quote_name(name)}", {name: [4.0]}).values[0].tolist() == [4]


def test_a_number_in_a_formula_is_the_number_that_a_reader_gave():
    read = read_csv(text="x\n0.624778\n1")
    assert model_matrix("~ I(x == 0.624778)", read).iloc[:, 1].tolist() == [1, 0]


def test_arrays_count_rows_from_zero_and_r_expressions_from_one():
    assert build_model_frame("~ x", DATA, subset=[1, 2]).rows.tolist() == [1, 2]
    assert build_model_frame("~ x", DATA, subset="1:2").rows.tolist() == [0, 1]


def test_evaluation_leaves_the_data_unchanged():
    data = {"x": np.array([1.0, 4.0]), "z": np.array([0.0, 0.0])}
    with pytest.raises(FormulaError):
        model_matrix("~ sqrt(x, z)", data)
    assert data["z"].tolist() == [0, 0]


def test_a_factor_with_many_levels_is_not_expanded_when_subtracted():
    wide = pd.DataFrame({"id": pd.Categorical(np.arange(100_000)), "x": 1.0})
    assert model_matrix("~ . - id", wide).shape == (100_000, 2)


def build_or_reject(formula):
    with warnings.catch_warnings(), contextlib.suppress(RParityError):
        warnings.simplefilter("ignore", RParityWarning)
        assert isinstance(model_matrix(formula, DATA), pd.DataFrame)


pieces = st.sampled_from([*"xyas.01+-*:/^~(),[]$!`'=% ", "%in%", "[[", "::", "I(", "NULL", "1e999"])
atoms = st.sampled_from(
    [
        "x",
        "a",
        "s",
        "0",
        "2",
        "-1",
        "1e9",
        "Inf",
        "NA",
        "NULL",
        "TRUE",
        "'p'",
        "cbind(x, z)",
        "x[0]",
        "",
    ]
)


def make_calls(arguments):
    names = st.sampled_from([*FUNCTIONS, "cbind"])
    return st.tuples(names, st.lists(arguments, max_size=3).map(", ".join)).map(
        "{0[0]}({0[1]})".format
    )


@settings(max_examples=300)
@given(st.lists(pieces, max_size=10).map("".join))
def test_any_text_builds_or_is_refused(text):
    build_or_reject(f"~{text}")
    with contextlib.suppress(FormulaError):
        assert deparse(parse(deparse(parse(text)))) == deparse(parse(text))


@settings(max_examples=300)
@given(
    st.recursive(
        atoms, lambda a: make_calls(a) | join_with_operators(a, [*"+:<&^", "%in%"]), max_leaves=4
    )
)
def test_any_call_builds_or_is_refused(expression):
    build_or_reject(f"~ I({expression})")


@pytest.mark.parametrize(
    "formula",
    [
        "~" + "(" * 5000 + "x" + ")" * 5000,
        "~" + "-" * 5000 + "x",
        "~ x" + "[1]" * 5000,
        "~ I(x" + " + x" * 5000 + ")",
        "~ x" + " + x" * 60_000,
        "~ (" + " + ".join(f"v{n}" for n in range(60)) + ")^9",
        "~ " + " * ".join(f"v{n}" for n in range(60)),
        "~ I(1:1e12)",
        "~ rep(x, 1e12)",
        "~ gl(1e9, 1)",
        "~ poly(x, x, x, x, x, x, x, x, degree = 90, raw = TRUE)",
        "~ " + ":".join(f"factor(x + {n})" for n in range(12)),
    ],
    ids=lambda formula: formula[:20],
)
def test_limits_are_refused(formula):
    with pytest.raises(LimitError):
        model_matrix(formula, DATA)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("y + x", "needs a '~'"),
        ("y ~ body mass", "backquotes"),
        ("y ~ xx", "did you mean 'x'"),
        ("y ~ x + 2", "wrap it in I"),
        ("y ~ log(s)", r"in log\(s\).*character"),
        ("y ~ x + I(1:3)", "lengths differ"),
        ("y ~ system('true')", "not supported"),
        ("y ~ mean(x, 0.1)", "cannot take"),
    ],
)
def test_an_invalid_formula_is_explained(formula, cause):
    with pytest.raises(RParityError, match=cause):
        model_matrix(formula, DATA)


def test_new_data_of_another_type_are_refused():
    frame_spec = build_model_frame("y ~ x", DATA).frame_spec
    with pytest.raises(InputError, match="'x' was fitted with type"):
        frame_spec.build_frame({"x": ["1"]})
