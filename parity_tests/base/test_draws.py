"""sample, runif, rnorm and max_col."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity import RRandom
from rparity.base import max_col, rnorm, runif, sample, sample_int
from rparity.errors import InputError, LimitError
from rparity.harness import to_python

seeds = st.integers(-1000, 1000)


@given(st.integers(1, 60), seeds, st.sampled_from(["Rejection", "Rounding"]))
def test_a_sample_of_n_is_a_permutation(n, seed, kind):
    assert sorted(sample(n, rng=RRandom(seed, kind))) == list(range(1, n + 1))


@given(st.lists(st.integers(0, 3), min_size=2, max_size=30).filter(any), seeds)
def test_weighted_draws_exhaust_exactly_the_positive_weights(weights, seed):
    positive = np.flatnonzero(weights) + 1
    drawn = sample_int(len(weights), len(positive), prob=weights, rng=seed)
    assert sorted(drawn) == positive.tolist()


@pytest.mark.parametrize("n", [6, 402])
def test_draws_with_replacement_follow_their_weights(n):
    weights = np.arange(n) % 3
    proportions = np.bincount(weights[sample_int(n, 6000, True, weights) - 1], minlength=3) / 6000
    assert proportions[0] == 0
    assert proportions[2] == pytest.approx(2 / 3, abs=0.03)


@given(st.integers(0, 700), st.integers(0, 700), seeds, st.sampled_from([runif, rnorm]))
def test_two_calls_draw_what_one_call_draws(first, second, seed, draw):
    rng = RRandom(seed)
    parts = np.concatenate([draw(first, rng=rng), draw(second, rng=rng)])
    assert np.array_equal(parts, draw(first + second, rng=seed))


def test_a_sample_keeps_its_type_and_labels():
    named = pd.Series(pd.Categorical(["a", "b", "c"]), index=["x", "y", "z"])
    drawn = sample(named, 2)
    assert drawn.dtype == named.dtype
    assert drawn.equals(named[drawn.index])


def test_max_col_counts_from_zero_and_marks_missing_rows():
    assert max_col([[1, 3, 2], [9, 0, 0]]).tolist() == [1, 0]
    assert np.isnan(max_col([[1, np.nan], [0, 1]], "last")).tolist() == [True, False]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sample([], 1), "nothing to draw"),
        (lambda: sample(5, -1), "size"),
        (lambda: sample(5, 2, "yes"), "replace"),
        (lambda: sample(3, prob=[1, 2]), "number of probabilities"),
        (lambda: sample(3, prob=[1, None, 2]), "NA in probability vector, at 1"),
        (lambda: sample(3, prob=[1, 1, -2]), "negative probability, at 2"),
        (lambda: sample_int(np.inf, 1), "first argument"),
        (lambda: sample_int(9, 8, use_hash=True), "half"),
        (lambda: runif("many"), "numeric"),
        (lambda: rnorm(np.nan), "'n'"),
        (lambda: max_col([["a"]]), "numeric"),
        (lambda: max_col([[1]], "middle"), "ties_method"),
    ],
)
def test_invalid_input_error_names_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("call", [lambda: sample(10**14), lambda: rnorm(10**14)])
def test_a_size_beyond_memory_is_refused(call):
    with pytest.raises(LimitError):
        call()


def test_normal_draws_have_rs_bits(live_r):
    assert np.array_equal(rnorm(200_000), to_python(live_r("rnorm(200000)").value))
