"""Predicted classes keep their type, and rows and columns are never paired in a wrong order."""

import pickle

import numpy as np
import pandas as pd
import pytest

from rparity.base import sample
from rparity.class_ import knn, knn_cv
from rparity.datasets import penguins
from rparity.e1071 import svm
from rparity.errors import InputError
from rparity.mass import glm_nb, lda, qda
from rparity.nnet import multinom
from rparity.randomforest import random_forest
from rparity.rpart import rpart
from rparity.stats import aov, cor, dist, glm, lm, prcomp, step, update
from rparity.vegan import mrpp

BIRDS = penguins().dropna()
X, SPECIES = BIRDS[["bill_length_mm", "bill_depth_mm"]], BIRDS["species"]
CLASSIFIERS = {
    "lda": lambda y, new: lda(X, y).predict(new).class_,
    "qda": lambda y, new: qda(X, y).predict(new).class_,
    "knn": lambda y, new: knn(X, new, y, k=3).class_,
    "multinom": lambda y, new: multinom("y ~ .", X.assign(y=y)).predict(new),
    "rpart": lambda y, new: rpart("y ~ .", X.assign(y=y), method="class").predict(new, "class"),
    "svm": lambda y, new: svm(X, y, type="C").predict(new),
    "forest": lambda y, new: random_forest("factor(y) ~ .", X.assign(y=y), ntree=9).predict(new),
    "forest's test set": lambda y, new: random_forest(X, y.astype("category"), new, ntree=9).test[
        "predicted"
    ],
}


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize(
    "y",
    [SPECIES.cat.codes * 5, SPECIES == "Gentoo", SPECIES.cat.codes * 1.0],
    ids=["int", "bool", "float"],
)
def test_classes_have_the_labels_type_whatever_the_column_order(name, y):
    for new in (X, X.iloc[:, ::-1]):
        assert (CLASSIFIERS[name](y, new) == y).mean() > 0.9


@pytest.mark.parametrize("labels", [SPECIES, SPECIES.astype(str), SPECIES.cat.codes.to_numpy()])
def test_a_result_cannot_be_compared_with_labels(labels):
    for result in (knn(X, X, labels), knn_cv(X, labels), lda(X, labels).predict(X)):
        for left, right in ((result, labels), (labels, result)):
            with pytest.raises(InputError, match=r"\.class_"):
                np.mean(left == right)


@pytest.mark.parametrize(
    "call",
    [
        lambda y: lda(X, y),
        lambda y: knn(X, X, y),
        lambda y: mrpp(dist(X), y, permutations=9),
        lambda y: cor(X["bill_depth_mm"], y.cat.codes),
        lambda y: lm("bill_depth_mm ~ y", X, env={"y": y}),
        lambda y: lm("x ~ y", {"x": X["bill_depth_mm"], "y": y}),
        lambda y: lm("bill_depth_mm ~ 1", X, weights=y.cat.codes + 1),
    ],
)
def test_row_labels_in_another_order_are_refused(call):
    with pytest.raises(InputError, match=r"reindex.*to_numpy"):
        call(SPECIES.sample(frac=1, random_state=1))


def test_a_shuffle_by_sample_pairs_by_position():
    expected = lda(X, sample(SPECIES, rng=1).to_numpy()).means
    pd.testing.assert_frame_equal(lda(X, sample(SPECIES, rng=1)).means, expected)


def test_row_numbers_from_sample_are_not_taken_for_positions(live_r):
    formula, rows = "body_mass_g ~ flipper_length_mm", sample(333, 100, rng=1)
    for subset in (rows, np.sort(rows), rows[:50]):
        with pytest.raises(InputError, match=r"sample\(\.\.\.\) - 1"):
            lm(formula, BIRDS, subset=subset)
    slope = live_r(f"coef(lm({formula}, d, subset = sample(333, 100)))[[2]]", d=BIRDS).value.values[
        0
    ]
    assert lm(formula, BIRDS, subset=rows - 1).coefficients.iloc[1] == pytest.approx(slope, 1e-10)
    rows -= 1
    assert lm(formula, BIRDS, subset=rows).coefficients.iloc[1] == pytest.approx(slope, 1e-10)


def test_only_a_scalar_stands_for_a_range():
    assert [np.asarray(sample(x, 1)).tolist() for x in (pd.Series([7]), [7], np.array([7]))] == [
        [7]
    ] * 3


@pytest.mark.parametrize(
    "fit",
    [
        *(
            lambda d, f=f: f("year ~ bill_depth_mm", data=d)
            for f in (lm, glm, aov, rpart, svm, random_forest)
        ),
        *(lambda d, f=f: f("species ~ bill_depth_mm", data=d) for f in (lda, qda, multinom)),
        lambda d: glm_nb("body_mass_g ~ bill_depth_mm", data=d),
        lambda d: prcomp("~ bill_depth_mm + year", data=d),
        lambda d: step(lm("year ~ bill_depth_mm", d)),
        lambda d: lm("d$year ~ d$bill_depth_mm", env={"d": d, "unused": d}),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_a_pickled_fit_holds_no_unused_column(fit):
    assert b"Secret" not in pickle.dumps(fit(BIRDS.assign(name="Secret")))


def test_an_unpickled_fit_updates_on_its_own_columns():
    fit = pickle.loads(pickle.dumps(lm("year ~ bill_depth_mm + sex", BIRDS, weights="body_mass_g")))
    assert (
        update(fit, "~ . - sex").deviance
        == lm("year ~ bill_depth_mm", BIRDS, weights="body_mass_g").deviance
    )
