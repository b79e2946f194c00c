import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from rparity.car import levene_test
from rparity.catalogue.data import dozen
from rparity.errors import InputError


@given(st.integers(0, 10_000), st.sampled_from(["median", "mean"]))
def test_equals_scipy_at_any_group_location(seed, center):
    rng = np.random.default_rng(seed)
    codes = rng.permutation(np.arange(31) % 3)
    y = rng.normal(size=31) * (1 + codes)
    expected = scipy.stats.levene(*(y[codes == code] for code in range(3)), center=center)
    table = levene_test(3 * y + 10 * codes, pd.Categorical(codes), center)
    np.testing.assert_allclose(table.loc["group"], [2, *expected], rtol=1e-9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: levene_test(d["y"][:0], d["b"][:0]), "2 or more levels"),
        (lambda d: levene_test(d["y"] * np.nan, d["b"]), "2 or more levels"),
        (lambda d: levene_test(d["y"] / d["k"], d["b"]), "Inf"),
        (lambda d: levene_test(d["y"][:5], d["b"]), "lengths differ"),
        (lambda d: levene_test(d["a"], d["b"]), "not a numeric"),
        (lambda d: levene_test(d["y"]), "group"),
        (lambda d: levene_test("y ~ 1", d), "no groups"),
        (lambda d: levene_test("y ~ b", d, center="mode"), "center"),
        (lambda d: levene_test("y ~ b", d, trim=0.1), "trim"),
    ],
)
def test_invalid_input(call, message):
    with pytest.raises(InputError, match=message):
        call(dozen())
