"""R's sums, rounding and pivoted QR."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity._core.numerics.arithmetic import (
    compute_r_mean,
    compute_r_means,
    compute_r_sum,
    compute_r_sums,
    compute_r_var,
    round_as_r,
)
from rparity._core.numerics.qr import compute_pivoted_qr
from rparity.harness import assert_parity, to_python


@given(st.floats(-1e100, 1e100), st.integers(2, 50))
def test_equal_values_have_their_own_mean_and_no_variance(value, count):
    values = np.full(count, value)
    assert (compute_r_mean(values), compute_r_var(values)) == (value, 0)


def test_sums_have_rs_bits(live_r):
    x = np.random.default_rng(1).normal(size=(300, 20)) * 10.0 ** np.arange(-10, 10)
    expected = live_r("c(sum(x), mean(x), var(x[, 1]), colSums(x), rowSums(x), colMeans(x))", x=x)
    for layout in (x, np.asfortranarray(x)):
        whole = compute_r_sum(layout), compute_r_mean(layout), compute_r_var(layout[:, 0])
        actual = np.concatenate(
            [
                whole,
                compute_r_sums(layout, 0),
                compute_r_sums(layout, 1),
                compute_r_means(layout, 0),
            ]
        )
        assert np.array_equal(actual, to_python(expected.value))


def test_rounding_has_rs_bits(live_r):
    rng = np.random.default_rng(2)
    digits = rng.integers(-3, 17, 20_000)
    x = (rng.integers(-(10**6), 10**6, 20_000) + 0.5) / 10.0**digits
    expected = live_r("round(x, digits)", x=x, digits=digits)
    assert np.array_equal(round_as_r(x, digits), to_python(expected.value))


def make_rank_deficient_matrix(seed, rows, columns):
    """Return a random matrix in which some columns are zero, or copies or sums of earlier ones."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, columns))
    for column in np.flatnonzero(rng.random(columns) < 0.35):
        x[:, column] = x[:, :column] @ rng.integers(0, 2, column)
    return x * 10.0 ** rng.integers(-3, 4, columns)


@given(st.integers(0, 999), st.integers(1, 9), st.integers(1, 7))
def test_residuals_are_orthogonal_to_every_column(seed, rows, columns):
    x, y = make_rank_deficient_matrix(seed, rows, columns), np.arange(rows) ** 2.0
    qr = compute_pivoted_qr(x)
    residuals = qr.compute_residuals(qr.multiply_by_q_transpose(y))
    fitted = x @ np.nan_to_num(qr.solve_coefficients(qr.multiply_by_q_transpose(y)))
    np.testing.assert_allclose(x.T @ residuals, 0, atol=1e-6)
    np.testing.assert_allclose(fitted + residuals, y, atol=1e-6)


@pytest.mark.parametrize("shape", [(12, 6), (5, 5), (4, 7), (1, 3)])
def test_the_pivoted_qr_equals_rs(live_r, shape):
    code = """
    q <- qr(x)
    effects <- qr.qty(q, y)[seq_len(q$rank)]
    list(rank = q$rank, pivot = q$pivot - 1, coef = qr.coef(q, y), effects = effects)
    """
    for seed in range(15):
        x, y = make_rank_deficient_matrix(seed, *shape), np.sqrt(np.arange(shape[0]) + 1.0)
        qr = compute_pivoted_qr(x)
        effects = qr.multiply_by_q_transpose(y)
        actual = {"rank": qr.rank, "pivot": qr.pivot, "coef": qr.solve_coefficients(effects)}
        assert_parity(actual | {"effects": effects[: qr.rank]}, live_r(code, x=x, y=y).value)
