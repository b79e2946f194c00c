"""Tests of the RNG state and its conversion to and from R's `.Random.seed`."""

import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity import RRandom, set_seed
from rparity._core.random.generator import draw_uniform
from rparity.base import runif, sample
from rparity.errors import InputError, UnsupportedError
from rparity.harness import to_python

seeds = st.integers(-(2**31) + 1, 2**31 - 1)


@given(seeds, st.integers(0, 1300), st.sampled_from(["Rejection", "Rounding"]))
def test_a_saved_generator_continues_independently(seed, drawn, kind):
    original = RRandom(seed, kind)
    original.uniform(drawn)
    saved = [
        RRandom.from_random_seed(original.to_random_seed()),
        pickle.loads(pickle.dumps(original)),
        copy.deepcopy(original),
        original.copy(),
    ]
    expected = sample(20, rng=original).tolist()
    assert [sample(20, rng=stream).tolist() for stream in saved] == [expected] * 4


@given(seeds, st.integers(0, 700))
def test_single_and_bulk_draws_share_one_stream(seed, first):
    rng = RRandom(seed)
    mixed = [*rng.uniform(first), *(draw_uniform(rng.state) for _ in range(9)), *rng.uniform(5)]
    assert mixed == RRandom(seed).uniform(first + 14).tolist()


def test_a_private_generator_leaves_the_shared_one_unchanged():
    set_seed(1)
    runif(3, rng=5)
    assert runif(1)[0] == runif(1, rng=1)[0]


@pytest.mark.parametrize("seed", [2**31, np.nan, "1"])
def test_an_invalid_seed_is_refused(seed):
    with pytest.raises(InputError, match="seed"):
        set_seed(seed)


def test_a_foreign_or_broken_state_is_refused():
    with pytest.raises(UnsupportedError, match="kind"):
        RRandom.from_random_seed([10407, 1, 2, 3, 4, 5, 6])
    with pytest.raises(InputError, match="626"):
        RRandom.from_random_seed(RRandom(1).to_random_seed()[:-1])


def test_python_continues_from_rs_rng_state(live_r):
    code = "rnorm(400); list(state = .Random.seed, then = sample(50))"
    answer = to_python(live_r(code, seed=9).value)
    assert np.array_equal(sample(50, rng=RRandom.from_random_seed(answer["state"])), answer["then"])


def test_r_continues_from_pythons_rng_state(live_r):
    rng = RRandom(3)
    rng.uniform(700)
    code = 'assign(".Random.seed", state, globalenv()); runif(5)'
    assert np.array_equal(to_python(live_r(code, state=rng.to_random_seed()).value), rng.uniform(5))
