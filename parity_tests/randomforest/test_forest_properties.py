"""Property and invalid-input tests for forests."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity import RRandom, errors
from rparity.catalogue.data import birds, dozen
from rparity.randomforest import _growth, get_tree, importance, random_forest, treesize
from rparity.randomforest._sorting import create_sorter, rank_columns

seeds = st.integers(0, 10_000)


def sample_data(seed, rows=40):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 4))
    return x, pd.Categorical(np.arange(rows) % 3), x[:, 0] + rng.normal(size=rows)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=200))
def test_ranks_sort_a_column(values):
    x = np.array([values], float)
    ranks, tied = np.empty(x.shape, np.uint32), np.empty(1, bool)
    rank_columns(x, create_sorter(len(values)), ranks, tied)
    assert sorted(ranks[0]) == list(range(len(values)))
    assert x[0, ranks[0].argsort()].tolist() == sorted(values)
    assert tied[0] == (len(set(values)) < len(values))


@given(seeds)
def test_a_row_is_predicted_by_the_trees_that_left_it_out(seed):
    x, y, _ = sample_data(seed)
    fit = random_forest(x, y, ntree=15, keep_inbag=True, norm_votes=False, rng=seed)
    each = fit.predict(x, predict_all=True)["individual"].to_numpy()
    left_out = fit.inbag.to_numpy() == 0
    assert (fit.inbag.sum() == len(x)).all()
    assert (fit.oob_times == left_out.sum(axis=1)).all()
    for label in fit.classes:
        assert (fit.votes[label] == ((each == label) & left_out).sum(axis=1)).all()
    # Trees are grown until they are pure.
    assert (each == np.array(y.astype(str))[:, None])[~left_out].all()


@given(seeds)
def test_a_regression_averages_its_trees(seed):
    x, _, y = sample_data(seed)
    fit = random_forest(x, y, ntree=30, rng=seed)
    both = fit.predict(x, predict_all=True)
    np.testing.assert_allclose(both["aggregate"], both["individual"].mean(axis=1), atol=1e-12)
    assert both["aggregate"].between(y.min(), y.max()).all()
    assert fit.mse[-1] == pytest.approx(np.nanmean((fit.predicted - y) ** 2))


@given(seeds)
def test_proximity_is_the_proportion_of_common_leaves(seed):
    x, y, _ = sample_data(seed, rows=20)
    fit = random_forest(x, y, ntree=8, proximity=True, oob_prox=False, rng=seed)
    leaves = fit.predict(x, nodes=True).nodes.to_numpy()
    assert (fit.proximity == (leaves[:, None] == leaves).mean(axis=2)).all(axis=None)


@given(seeds, st.integers(2, 6))
def test_a_monotone_change_of_scale_keeps_the_trees(seed, leaves):
    x, y, _ = sample_data(seed)
    one, other = (random_forest(v, y, ntree=5, maxnodes=leaves, rng=seed) for v in (x, 4 * x))
    assert treesize(one).max() <= leaves
    assert (4 * one.forest["xbestsplit"] == other.forest["xbestsplit"]).all()
    assert one.votes.equals(other.votes)


@pytest.mark.parametrize("response", ["species", "body_mass_g"])
def test_batches_and_blocks_do_not_affect_results(monkeypatch, response):
    def fit_forest():
        return random_forest(f"{response} ~ .", birds(), ntree=9, importance=True, rng=3)

    whole = fit_forest()
    monkeypatch.setattr(_growth, "_BATCH_WORK", 500)
    batched = fit_forest()
    assert whole.importance.equals(batched.importance)
    assert get_tree(whole, 9).equals(get_tree(batched, 9))
    many = batched.predict(pd.concat([birds()] * 40), predict_all=True)["individual"]
    assert many[-len(birds()) :].equals(whole.predict(birds(), predict_all=True)["individual"])


def test_a_fit_pickles_and_shares_no_memory_with_its_input():
    x, y, _ = sample_data(1)
    before, labels = x.copy(), list(y)
    fit = random_forest(x, y, ntree=9, importance=True, rng=1)
    assert (x == before).all()
    x[:], y[:] = 0, 1
    again = pickle.loads(pickle.dumps(fit))
    assert again.y.tolist() == labels
    assert again.predict(before, "prob").equals(fit.predict(before, "prob"))
    assert importance(again).equals(importance(fit))
    assert "Out-of-bag confusion matrix" in again._repr_html_()


def test_predict_preserves_rng_state():
    x, y, _ = sample_data(1)
    rng = RRandom(1)
    fit = random_forest(x, y, ntree=2, rng=rng)
    before = rng.to_random_seed()
    fit.predict(x, rng=rng)
    assert (rng.to_random_seed() == before).all()


def test_rough_fix_imputes_with_medians_and_modes():
    rows = dozen()
    with_missing = rows.assign(z=rows["z"].mask(rows["x"] == 3), b=rows["b"].mask(rows["x"] == 1))
    filled = with_missing.fillna({"z": with_missing["z"].median(), "b": "v"})
    fit = random_forest("y ~ z + b", with_missing, ntree=9, na_action="na.roughfix", rng=1)
    assert (fit.mse == random_forest("y ~ z + b", filled, ntree=9, rng=1).mse).all()


X, CLASSES, NUMBERS = sample_data(0, rows=12)


@pytest.mark.parametrize(
    ("x", "y", "arguments", "message"),
    [
        (X[:0], CLASSES[:0], {}, "0 rows"),
        (X[:, :0], CLASSES, {}, "0 columns"),
        (X[:1], CLASSES[:1], {}, "at least two classes"),
        (X * np.nan, CLASSES, {}, "NA not permitted in predictors"),
        (np.where(X > 1, np.inf, X), CLASSES, {}, "Inf in predictors"),
        (X, NUMBERS * np.nan, {}, "NA not permitted in response"),
        (X, NUMBERS * np.inf, {}, "Inf in response"),
        (X, CLASSES[:5], {}, "length of response"),
        (X, list("ab") * 6, {}, "make it a factor"),
        ([["a", "b"]] * 12, CLASSES, {}, "must be numeric"),
        (X * 0, CLASSES, {}, "every predictor is constant"),
        (None, None, {}, "'x' must be"),
        (X, CLASSES, {"ntree": 0}, "ntree"),
        (X, CLASSES, {"ntree": 1e13}, "GiB"),
        (X, CLASSES, {"mtry": "2"}, "mtry"),
        (X, CLASSES, {"maxnodes": 1}, "at least 2"),
        (X, CLASSES, {"nodesize": np.nan}, "nodesize"),
        (X, CLASSES, {"sampsize": 0}, "sampsize"),
        (X, CLASSES, {"sampsize": []}, "sampsize"),
        (X, CLASSES, {"sampsize": [2, 2]}, "one value for each"),
        (X, CLASSES, {"sampsize": [0.5, 0.5, 0.5]}, "sampsize"),
        (X, CLASSES, {"sampsize": [2, 2], "strata": [1, 2]}, "strata"),
        (X, CLASSES, {"classwt": {"a": 1, "b": 1, "c": 1}}, "Wrong name"),
        (X, CLASSES, {"classwt": [1, 0, 1]}, "must be positive"),
        (X, CLASSES, {"weights": [1, 2]}, "length of weights"),
        (X, CLASSES, {"weights": -np.ones(12)}, "must be positive"),
        (X, CLASSES, {"xtest": X[:, :2]}, "same number of columns"),
        (X, CLASSES, {"xtest": X, "ytest": NUMBERS}, "same levels"),
        (X, CLASSES, {"subset": [1, 2]}, "need a formula"),
        (X, CLASSES, {"n_estimators": 5}, "does not support"),
        (X, None, {"weights": np.ones(12)}, "without a response"),
        ("a ~ 1", dozen(), {}, "no predictors"),
        ("a ~ poly(x, 2)", dozen(), {}, "is a matrix"),
    ],
)
def test_invalid_input_error_names_the_cause(x, y, arguments, message):
    with pytest.raises(errors.RParityError, match=message):
        random_forest(x, y, **arguments)


def test_bags_that_can_never_be_split_end_the_fit():
    x = np.r_[np.zeros(11), 1]
    with pytest.raises(errors.FitError, match="do not vary"):
        random_forest(x, CLASSES, weights=np.r_[np.ones(11), 1e-300])


def test_a_proximity_matrix_beyond_memory_is_refused():
    rows = np.arange(2_000_000.0)
    with pytest.raises(errors.LimitError, match="proximity matrix"):
        random_forest(rows, rows, proximity=True)


@pytest.mark.parametrize(
    ("newdata", "message"),
    [
        (dozen()[:0], "0 rows"),
        (dozen()[["x"]], "missing in newdata: 'b'"),
        (np.ones((2, 3)), "number of variables"),
        (np.array([[1.0, 70.0]]), "was a factor"),
        (dozen().assign(x=np.inf), "Inf"),
        (dozen().assign(x="one"), "was numeric"),
        (dozen().assign(b="u"), "must be an unordered factor"),
    ],
)
def test_invalid_new_data_error_names_the_cause(newdata, message):
    fit = random_forest(dozen()[["x", "b"]], dozen()["a"], ntree=3)
    with pytest.raises(errors.InputError, match=message):
        fit.predict(newdata)


@pytest.mark.parametrize("response", ["a", "y"])
def test_rows_that_are_all_incomplete_get_no_prediction(response):
    fit = random_forest(f"{response} ~ x + b", dozen(), ntree=3)
    assert fit.predict(dozen().assign(x=np.nan)).isna().tolist() == [True] * 12
