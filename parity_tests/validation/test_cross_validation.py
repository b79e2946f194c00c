"""Tests of cross-validation: properties, call signatures and invalid input."""

import io
import pickle
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity import RRandom, shared_stream
from rparity.caret import create_folds
from rparity.datasets import penguins
from rparity.errors import AdvisoryWarning, RParityError, UnsupportedError
from rparity.mass import lda
from rparity.validation import _cross_validation, cross_validate, guess

BIRDS = penguins().dropna().iloc[::4]
X, SEX = BIRDS[["bill_length_mm", "bill_depth_mm"]], BIRDS["sex"]
FORMULA = "sex ~ bill_length_mm + bill_depth_mm"
NAMES = ["lda", "qda", "rpart", "multinom", "svm", "random_forest", "knn", "glm"]
BRIEF = {"folds": 3, "repeats": 2}


@given(st.lists(st.sampled_from("abcd"), max_size=30), st.integers(2, 12), st.integers(0, 99))
def test_each_row_is_held_out_once_in_carets_folds_and_nothing_else_draws(more, folds, seed):
    y, requested = np.array(["a", "a", "b", "b", *more]), []

    def look_up_labels(trained, new):
        assert sorted([*trained, *new[:, 0]]) == list(range(len(y)))
        requested.append(new[:, 0].tolist())
        return y[new[:, 0]]

    python_value, plain = RRandom(seed), RRandom(seed)
    x = np.arange(len(y))[:, None]
    result = cross_validate(
        lambda x, y: x[:, 0], x, y, folds=folds, repeats=2, predict=look_up_labels, rng=python_value
    )
    drawn = [create_folds(y, folds, rng=plain) for _ in range(2)]
    assert requested == [rows.tolist() for repeat in drawn for rows in repeat.values()]
    assert repr(python_value) == repr(plain)
    assert result.accuracies.tolist() == [1, 1]


@pytest.mark.parametrize("name", NAMES)
def test_every_form_of_call_gives_the_same_and_leaves_the_shared_stream_unchanged(name):
    options = BRIEF | {"rng": 5} | ({"ntree": 4} if name == "random_forest" else {})
    extra = BIRDS.assign(notes=[[]] * len(BIRDS), sex=SEX.astype(str))
    before, position = BIRDS.copy(), repr(shared_stream())
    results = [
        cross_validate(name, X, SEX, **options),
        cross_validate(name, X.to_numpy().tolist(), SEX.tolist(), **options),
        cross_validate(name, pl.DataFrame(X.to_dict("list")), SEX == "male", **options),
        cross_validate(name, FORMULA, data=BIRDS, **options),
        cross_validate(name, "sex ~ I(bill_length_mm) + bill_depth_mm", extra, **options),
        cross_validate(name, "sex ~ .", X, env={"sex": SEX}, **options),
        cross_validate(
            name,
            "sex ~ I(a * one) + b",
            {"sex": SEX, "a": X.iloc[:, 0].tolist(), "one": 1},
            env={"b": X.iloc[:, 1]},
            **options,
        ),
    ]
    assert len({tuple(result.accuracies) for result in results}) == 1
    assert results[0].summary["Mean"] > results[0].baseline
    assert repr(shared_stream()) == position
    pd.testing.assert_frame_equal(BIRDS, before)


@pytest.mark.parametrize("name", ["rpart", "multinom", "glm", "random_forest"])
def test_weights_are_split_with_the_rows_and_factors_need_no_formula(name):
    data = BIRDS.assign(w=np.arange(len(BIRDS)) % 5 + 1)
    x, options = data[["species", "bill_depth_mm"]], BRIEF | {"rng": 2}
    by_name = cross_validate(name, "sex ~ species + bill_depth_mm", data, weights="w", **options)
    by_value = cross_validate(name, x, SEX, weights=data["w"], **options)
    assert by_name.confusion.equals(by_value.confusion)


def test_a_users_predict_gets_the_users_frame():
    def predict_classes(model, newdata):
        return model.predict(newdata[newdata.columns[::-1]], prior=[0, 1])

    result = cross_validate(lda, FORMULA, BIRDS, predict=predict_classes, **BRIEF)
    assert result.summary["Mean"] == pytest.approx((SEX == "male").mean())


def test_rows_without_a_class_are_reported():
    with pytest.warns(AdvisoryWarning, match="2 of 344 rows got no class"):
        result = cross_validate("svm", "species ~ body_mass_g", penguins(), **BRIEF)
    assert result.confusion.to_numpy().sum() == 2 * 342


def test_the_baseline_equals_guessing_accuracy_and_results_pickle():
    result = pickle.loads(pickle.dumps(guess(list("aaaaaaabbc"), 2000)))
    assert (result.baseline, result.majority) == (0.54, 0.7)
    assert result.summary["Mean"] == pytest.approx(0.54, abs=0.01)
    assert "Guessing in proportion: 0.54" in result._repr_html_()


def test_a_terminal_shows_progress(monkeypatch):
    terminal, bar = io.StringIO(), _cross_validation.track_progress
    terminal.isatty = lambda: True
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(_cross_validation, "track_progress", lambda *given: bar(*given, delay=0))
    cross_validate(lda, X, SEX, **BRIEF)
    assert "Cross-validating lda" in terminal.getvalue()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: cross_validate(lda, X[:0], SEX[:0]), "two classes"),
        (lambda: cross_validate(lda, X[:1], SEX[:1]), "two classes"),
        (lambda: cross_validate(lda, X[[]], SEX), "no columns"),
        (lambda: cross_validate(lda, X), "'y' must be"),
        (lambda: cross_validate(lda, X, SEX[1:]), "84 rows, and 'y' 83"),
        (lambda: cross_validate(lda, "sex ~ year", penguins()), "'sex' is missing in 11 rows"),
        (lambda: cross_validate(lda, "bill_length_mm ~ year", BIRDS), "must hold classes"),
        (lambda: cross_validate(lda, "~ year", BIRDS), "no response"),
        (lambda: cross_validate(lda, X, SEX, folds=1), "'folds'"),
        (lambda: cross_validate(lda, X, SEX, repeats=0), "'repeats'"),
        (lambda: cross_validate(lda, X, SEX, data=BIRDS), "need a formula"),
        (lambda: cross_validate("tree", X, SEX), "'fit' should be one of"),
        (lambda: cross_validate(lda(X, SEX), X, SEX), "'fit' must be a function"),
        (lambda: cross_validate(lda, X, SEX, cv=True), "no `predict`"),
        (lambda: cross_validate(lda, X.assign(flat=1), SEX), "(?s)flat.*fold 1 of repeat 1"),
        (lambda: cross_validate("glm", X, BIRDS["species"]), "here are 3"),
        (lambda: cross_validate(lda, X, SEX, predict=lambda *_: ["male"]), "1 predictions"),
        (lambda: cross_validate(lda, X, SEX, predict=lambda _, new: new.iloc[:, 0]), "none of"),
    ],
)
def test_invalid_input_error_names_the_cause(call, cause):
    with pytest.raises(RParityError, match=cause):
        call()


@pytest.mark.filterwarnings("ignore::rparity.errors.RParityWarning")
@pytest.mark.parametrize("name", [name for name in NAMES if name != "rpart"])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_unusable_predictors_raise_rparity_error(name, value):
    with pytest.raises(RParityError):
        cross_validate(name, X.assign(bill_depth_mm=value), SEX, **BRIEF)


@pytest.mark.parametrize("argument", ["subset", "k"])
def test_no_argument_is_ignored(argument):
    with pytest.raises(UnsupportedError, match=f"'{argument}'"):
        cross_validate(lda, X, SEX, **{argument: 5})
