"""scikit-learn's estimator checks, and tests that the estimators reproduce the ports' results."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from rparity import RRandom, estimators, set_seed, shared_stream
from rparity.class_ import knn
from rparity.datasets import penguins
from rparity.errors import InputError
from rparity.mass import lda, qda
from rparity.nnet import multinom
from rparity.randomforest import random_forest
from rparity.rpart import rpart
from rparity.stats import glm

pytestmark = pytest.mark.filterwarnings("ignore::rparity.errors.RParityWarning")

MODELS = [getattr(estimators, name) for name in estimators.__all__ if name != "CaretFolds"]
BIRDS = penguins().dropna()
TRAIN, TEST = BIRDS.iloc[::2], BIRDS.iloc[1::2]
MEASURES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]
MIXED = ["bill_length_mm", "species", "bill_depth_mm"]
RIGHT = " ~ bill_length_mm + species + bill_depth_mm"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("kind", MODELS)
def test_scikit_learns_checks_pass_without_exception(kind):
    check_estimator(kind())
    check_dataframe_column_names_consistency(kind.__name__, kind())


@pytest.mark.parametrize(
    ("model", "probabilities"),
    [
        (
            estimators.LdaClassifier(prior=[0.3, 0.7]),
            lambda f: lda(f, TRAIN, prior=[0.3, 0.7]).predict(TEST).posterior,
        ),
        (
            estimators.QdaClassifier(method="mle"),
            lambda f: qda(f, TRAIN, method="mle").predict(TEST).posterior,
        ),
        (
            estimators.RpartClassifier(minsplit=8, parms={"split": "information"}),
            lambda f: rpart(f, TRAIN, minsplit=8, parms={"split": "information"}).predict(TEST),
        ),
        (
            estimators.MultinomClassifier(decay=0.1),
            lambda f: multinom(f, TRAIN, decay=0.1).predict(TEST, "probs"),
        ),
        (
            estimators.GlmClassifier(link="logit"),
            lambda f: glm(f, "binomial", TRAIN).predict(TEST, "response"),
        ),
        (
            estimators.ForestClassifier(ntree=20, mtry=2),
            lambda f: random_forest(f, TRAIN, ntree=20, mtry=2).predict(TEST, "prob"),
        ),
    ],
    ids=lambda value: type(value).__name__,
)
def test_classifiers_give_the_ports_probabilities_and_draws(model, probabilities):
    expected, position = np.column_stack([probabilities("sex" + RIGHT)]), repr(shared_stream())
    set_seed(1)
    actual = model.fit(TRAIN[MIXED], TRAIN["sex"]).predict_proba(TEST[MIXED])
    assert np.array_equal(actual[:, -expected.shape[1] :], expected)
    assert repr(shared_stream()) == position


@pytest.mark.parametrize(
    ("model", "means"),
    [
        (
            estimators.GlmRegressor(family="Gamma"),
            lambda f: glm(f, "Gamma", TRAIN, "year").predict(TEST, "response"),
        ),
        (
            estimators.RpartRegressor(cp=0.002),
            lambda f: rpart(f, TRAIN, "year", cp=0.002).predict(TEST),
        ),
        (
            estimators.ForestRegressor(ntree=20, random_state=4),
            lambda f: random_forest(f, TRAIN, ntree=20, weights="year", rng=4).predict(TEST),
        ),
    ],
    ids=lambda value: type(value).__name__,
)
def test_weighted_regressors_give_the_ports_means(model, means):
    model.fit(TRAIN[MIXED], TRAIN["body_mass_g"], TRAIN["year"])
    assert np.array_equal(model.predict(TEST[MIXED]), means("body_mass_g" + RIGHT))


def test_tied_votes_draw_as_a_seeded_script_does_and_the_same_each_time():
    expected = knn(TRAIN[MEASURES], TEST[MEASURES], TRAIN["sex"], 2, rng=7).class_.tolist()
    for seed in (7, RRandom(7)):
        model = estimators.KnnClassifier(k=2, random_state=seed).fit(TRAIN[MEASURES], TRAIN["sex"])
        for fitted in (model, model, pickle.loads(pickle.dumps(model))):
            assert fitted.predict(TEST[MEASURES]).tolist() == expected


@pytest.mark.parametrize(
    "relabel",
    [
        lambda y: y.cat.reorder_categories(["Gentoo", "Adelie", "Chinstrap"]),
        lambda y: y.cat.add_categories("Emperor"),
        lambda y: y.astype(str).replace({"Adelie": "adelie"}).to_numpy(),
        lambda y: y.cat.codes.map({0: 10, 1: 2, 2: -1}).to_numpy(),
    ],
)
def test_classes_keep_rs_order_inside_and_scikit_learns_outside(relabel):
    y = relabel(TRAIN["species"])
    port = multinom("y ~ .", TRAIN[MEASURES], env={"y": y})
    model = estimators.MultinomClassifier().fit(TRAIN[MEASURES], y)
    assert model.classes_.tolist() == sorted(set(y))
    assert np.array_equal(model.model_.coefficients, port.coefficients)
    expected = port.predict(TEST, "probs")[model.classes_.astype(str)]
    assert np.array_equal(model.predict_proba(TEST[MEASURES]), expected)
    assert model.predict(TEST[MEASURES]).tolist() == port.predict(TEST).tolist()


def test_a_tree_routes_missing_values_and_the_others_refuse_them():
    birds = penguins()
    x, y = birds[["sex", "bill_length_mm", "island"]], birds["species"]
    expected = rpart("species ~ sex + bill_length_mm + island", birds).predict(birds, "class")
    assert estimators.RpartClassifier().fit(x, y).predict(x).tolist() == expected.tolist()
    with pytest.raises(InputError, match="NaN, in the column 'sex'"):
        estimators.LdaClassifier().fit(x[["sex", "island"]], y)


def test_polars_frames_and_unusual_names_give_the_same_and_inputs_stay_as_they_were():
    x = TRAIN[MIXED].astype({"species": str}).set_axis(["bill (mm)", "a`b", "y"], axis=1)
    before, expected = x.copy(), lda("sex" + RIGHT, TRAIN).predict().posterior
    for table in (x, pl.DataFrame(x.to_dict("list"))):
        model = estimators.LdaClassifier().fit(table, TRAIN["sex"])
        assert np.array_equal(model.predict_proba(table), expected)
    pd.testing.assert_frame_equal(x, before)
