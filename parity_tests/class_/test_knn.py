"""Property and invalid-input tests for `knn` and `knn_cv`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from rparity._core.random.generator import RRandom
from rparity._models.neighbours.search import find_candidates
from rparity._models.neighbours.voting import choose_voters, count_votes
from rparity.class_ import knn, knn_cv
from rparity.errors import InputError

seeds = st.integers(0, 2**31 - 1)


def make_near_ties(seed, rows):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 4, (rows, 2)) + 2e-5 * rng.integers(0, 4, (rows, 2))
    return x, pd.Categorical.from_codes(rng.integers(0, 3, rows), list("abc"))


@given(seeds, st.sampled_from([1e-30, 1, 1e30]), st.sampled_from([0, 1e6]), st.sampled_from([1, 7]))
def test_screening_never_excludes_the_nearest_row(seed, unit, shift, power):
    rng = np.random.default_rng(seed)
    train, test = unit * (rng.standard_cauchy((2, 300, 4)) ** power + shift)
    distances = cdist(test, train, "sqeuclidean")
    selected = knn(train, test, range(300)).class_.cat.codes
    assert (distances[range(300), selected] <= distances.min(axis=1) * 1.00011).all()


@given(seeds, st.integers(1, 8), st.booleans())
def test_leaving_one_out_is_knn_on_the_other_rows(seed, k, use_all):
    x, y = make_near_ties(seed, 20)
    rng = RRandom(seed)
    singly = [
        knn(x[rest], x[row], y[rest], k, use_all=use_all, rng=rng).class_[0]
        for row, rest in enumerate(~np.eye(20, dtype=bool))
    ]
    assert knn_cv(x, y, k, use_all=use_all, rng=seed).class_.tolist() == singly


@given(seeds, st.integers(1, 30))
def test_candidates_for_a_large_k_are_valid_for_smaller_k(seed, k):
    x, y = make_near_ties(seed, 150)
    population = np.arange(150) // 50
    result = find_candidates(x, x, 30, excluded_groups=(population, population))
    predicted_classes, _ = count_votes(choose_voters(result, k), y.codes, RRandom(seed))
    rng = RRandom(seed)
    outs = [population == one for one in range(3)]
    direct = [knn(x[~out], x[out], y[~out], k, rng=rng).class_.cat.codes for out in outs]
    assert predicted_classes.tolist() == np.concatenate(direct).tolist()


def test_threads_do_not_change_the_result(monkeypatch):
    x, y = make_near_ties(1, 2500)
    results = []
    for threads in ("1", "3"):
        monkeypatch.setenv("RPARITY_THREADS", threads)
        result = knn_cv(x, y, 4, rng=1)
        results.append((result.class_.tolist(), result.prob.tolist()))
    assert results[0] == results[1]


def test_tie_count_is_unlimited():
    result = knn(np.ones(5000), 0, ["a"] * 2000 + ["b"] * 3000)
    assert (result.class_[0], result.prob[0]) == ("b", 0.6)


def test_results_carry_the_index_of_the_test_rows_and_pickle():
    test = pd.DataFrame({"x": [9.0, 0.0]}, index=["far", "near"])
    result = pickle.loads(pickle.dumps(knn([[1], [8]], test, ["a", "b"])))
    assert result.class_.to_dict() == {"far": "b", "near": "a"}


def test_no_test_rows_give_no_classes():
    assert knn([[1], [8]], np.empty((0, 1)), ["a", "b"]).class_.empty


@pytest.mark.filterwarnings("ignore:k = 1 exceeds")
@pytest.mark.parametrize(
    ("train", "cl", "more", "message"),
    [
        ([], [], {}, "at least 1"),
        ([1], ["a"], {}, "at least 1"),
        ([1, np.nan], "ab", {}, "no missing values"),
        ([1, np.inf], "ab", {}, "infinite"),
        ([1, 2], ["a", None], {}, "'cl' at 1"),
        (["x", "y"], "ab", {}, "must be numeric"),
        ([1, 2, 3], "ab", {}, "different lengths"),
        ([1e200, -1e200], "ab", {}, "overflow"),
        ([1, 2], "ab", {"k": "3"}, "'k' must be a number"),
        ([1, 2], "ab", {"l": np.nan}, "'l' must be a number"),
    ],
)
def test_invalid_input_error_names_the_cause(train, cl, more, message):
    with pytest.raises(InputError, match=message):
        knn_cv(train, list(cl), **more)
