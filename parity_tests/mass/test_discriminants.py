"""Properties of lda and qda that need no R, and their handling of invalid input."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.errors import FitError, InputError, RParityError, RParityWarning, UnsupportedError
from rparity.mass import lda, qda

both = pytest.mark.parametrize("analysis", [lda, qda])
seeds = st.integers(0, 2**31)


def make_clusters(seed, rows=45, columns=3, groups=3):
    rng = np.random.default_rng(seed)
    g = np.arange(rows) % groups
    return rng.normal(size=(rows, columns)) + rng.normal(size=(groups, columns))[g], g


@both
@given(seed=seeds)
def test_posteriors_are_invariant_to_an_affine_change(analysis, seed):
    x, g = make_clusters(seed)
    rotation = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    moved = x @ (rotation * [0.1, 1, 30]) + [5, -100, 2]
    before, after = (analysis(values, g).predict().posterior for values in (x, moved))
    np.testing.assert_allclose(after, before, atol=1e-9)


@both
@given(seed=seeds, method=st.sampled_from(["moment", "mle"]), row=st.integers(0, 44))
def test_cross_validation_equals_a_refit_under_the_same_priors(analysis, seed, method, row):
    x, g = make_clusters(seed)
    options = {"prior": [0.2, 0.3, 0.5], "method": method}
    refit = analysis(np.delete(x, row, axis=0), np.delete(g, row), **options)
    left_out = analysis(x, g, cv=True, **options).posterior.iloc[row]
    np.testing.assert_allclose(left_out, refit.predict(x[row]).posterior.iloc[0], atol=1e-10)


@given(seed=seeds, rows=st.sampled_from([30, 9_000]))
def test_discriminants_are_uncorrelated_with_unit_variance_within_groups(seed, rows):
    x, g = make_clusters(seed, rows, columns=8)
    scores = x @ lda(x, g).scaling
    residuals = scores - scores.groupby(g).transform("mean")
    np.testing.assert_allclose(residuals.T @ residuals / (rows - 3), np.eye(2), atol=1e-10)


def test_a_long_group_with_a_constant_variable_is_rank_deficient():
    x, g = make_clusters(1, rows=30_000)
    x[g == 1, 2] = 0.1
    with pytest.raises(FitError, match="rank deficiency in group 1: within it, '2' is constant"):
        qda(x, g)


@both
def test_a_fit_pickles_and_keeps_its_own_data(analysis):
    x, g = make_clusters(1)
    fit = analysis(x, g)
    expected = fit.predict(x).posterior
    x[:] = 0
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(fit)).predict().posterior, expected)


@both
def test_a_matrix_drops_incomplete_rows_when_asked(analysis):
    x, g = make_clusters(1)
    x[4, 1] = np.nan
    fit = analysis(pd.DataFrame(x), g, na_action="na.omit")
    assert fit.predict().class_.index.tolist() == [row for row in range(45) if row != 4]


X, G = make_clusters(1)


@both
@pytest.mark.parametrize(
    ("x", "grouping", "message"),
    [
        (X[:0], G[:0], "0 usable rows"),
        (X[:1], G[:1], "1 usable rows"),
        (X[:, :0], G, "0 variables"),
        (X[:, 0], G, "not a matrix"),
        (X * np.nan, G, "NA or NaN"),
        (X + np.inf, G, "infinite"),
        (X, G[1:], "45 and 44"),
        (X, None, "grouping"),
        (X, [None, *G[1:]], "group is missing in row 0"),
        (pd.DataFrame({"a": X[:, 0], "note": "tall"}), G, "'note' must be numeric"),
        (X * 0, G, "constant"),
    ],
)
def test_invalid_input_error_names_the_cause(analysis, x, grouping, message):
    with pytest.raises(RParityError, match=message):
        analysis(x, grouping)


@both
def test_invalid_arguments(analysis):
    with pytest.raises(UnsupportedError, match="mve"):
        analysis(X, G, method="mve")
    with pytest.raises(InputError, match="2 for 3 groups"):
        analysis(X, G, prior=[0.5, 0.5])
    with pytest.raises(InputError, match="'nu' must exceed 2"):
        analysis(X, G, method="t", nu=2)
    with pytest.raises(InputError, match="wrong number of variables"):
        analysis(X, G).predict(X[:, :2])


def test_collinear_variables_are_named():
    table = pd.DataFrame(X, columns=["a", "b", "c"]).assign(d=X[:, 0] - X[:, 2])
    with pytest.warns(RParityWarning, match="collinear: 'a', 'c', 'd'$"):
        lda(table, G)
    with pytest.raises(FitError, match="collinear"):
        lda(table, G, method="t")


def test_a_small_analysis_leaves_numba_unloaded():
    script = (
        "import sys; from rparity import datasets, mass\n"
        "birds = datasets.penguins().dropna()[:300]\n"
        "for fit in mass.lda, mass.qda: fit('species ~ . - island', birds).predict(birds).class_\n"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
