"""cor, prcomp, cmdscale and shapiro_test."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.errors import InputError, RParityWarning
from rparity.harness import compare
from rparity.stats import cmdscale, cor, cov, dist, prcomp, shapiro_test

tables = st.builds(
    lambda seed, rows: np.random.default_rng(seed).normal(size=(rows, 3)) * [1, 2, 4],
    st.integers(0, 10**6),
    st.integers(5, 40),
)


@given(tables, st.sampled_from(["kendall", "spearman"]))
def test_rank_correlations_are_invariant_to_a_monotone_change(x, method):
    np.testing.assert_allclose(cor(np.exp(x), method=method), cor(x, method=method), atol=1e-12)


@given(tables)
def test_components_are_uncorrelated_and_restore_the_data(x):
    fit = prcomp(x)
    np.testing.assert_allclose(cov(fit.x), np.diag(fit.sdev**2), atol=1e-10)
    np.testing.assert_allclose(fit.x @ fit.rotation.T + fit.center, x, atol=1e-10)


@given(tables)
def test_principal_coordinates_restore_euclidean_distances(x):
    np.testing.assert_allclose(dist(cmdscale(dist(x), 3)), dist(x), atol=1e-8)


@given(tables)
def test_shapiro_ignores_location_scale_and_direction(x):
    assert shapiro_test(7 - 3 * x[:, 0]).p_value == pytest.approx(shapiro_test(x[:, 0]).p_value)


def test_a_constant_column_of_a_large_table_has_no_correlation():
    x = np.random.default_rng(1).normal(size=(50_000, 3))
    x[:, 1] = 0.1
    with pytest.warns(RParityWarning, match="column '1'"):
        assert np.isnan(cor(x).iloc[0, 1])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: cor([1, 2], [1, 2, 3]), "lengths differ"),
        (lambda: prcomp(np.empty((0, 2))), "dimension is zero"),
        (lambda: prcomp({"a": [1, 2], "b": [3, 5]}).predict({"a": [1]}), "'b'"),
        (lambda: cmdscale(np.ones((2, 3))), "square"),
        (lambda: shapiro_test(["a", "b", "c"]), "numeric"),
    ],
)
def test_invalid_input_error_names_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("shape", [(8, 5), (10, 5), (40, 6), (5000, 12), (30_000, 20)])
def test_signs_and_digits_equal_r_at_every_shape(live_r, shape):
    rng = np.random.default_rng(shape[0])
    x = rng.normal(size=shape) @ rng.normal(size=(shape[1], shape[1])) + 100
    expected = live_r("list(prcomp(x), cor(x))", x=x)
    comparison = compare([prcomp(x), cor(x)], expected.value)
    assert comparison.ok, comparison
