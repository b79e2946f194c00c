"""ROC curves and half-normal plots."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.errors import AdvisoryWarning, InputError, UnsupportedError
from rparity.faraway import halfnorm
from rparity.proc import auc, roc

scores = st.lists(st.integers(-5, 5), min_size=1, max_size=25).map(np.array)


@given(scores, scores)
def test_auc_equals_concordance_probability(controls, cases):
    wins = (np.sign(cases[:, None] - controls) + 1) / 2
    assert roc(controls=controls, cases=cases, direction="<").auc == pytest.approx(wins.mean())


@given(scores, scores, st.floats(0, 1), st.sampled_from(["specificity", "sensitivity"]))
def test_partial_areas_add_up(controls, cases, cut, focus):
    curve = roc(controls=controls, cases=cases)
    parts = [auc(curve, partial_auc=[cut, end], partial_auc_focus=focus) for end in (0, 1)]
    assert sum(parts) == pytest.approx(curve.auc)


@given(scores)
def test_a_half_normal_plot_ignores_signs_and_order(x):
    np.testing.assert_array_equal(halfnorm(-x[::-1]).values, halfnorm(x).values)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: roc([0, 1], ["a", "b"]), InputError, "numeric or ordered"),
        (lambda: roc([0, 1], [1, 2, 3]), InputError, "lengths differ"),
        (lambda: roc([0, 1], [1, None]), InputError, "No case"),
        (lambda: roc([0, 1], [1, 2], smooth=True), UnsupportedError, "smooth"),
        (lambda: auc([0, 1], [1, 2], partial_auc=[80, 100]), InputError, "from 0 to 1"),
        (lambda: halfnorm([]), InputError, "finite"),
    ],
)
def test_invalid_input_error_names_the_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_a_reversed_direction_warns():
    with pytest.warns(AdvisoryWarning, match="controls > cases"):
        assert auc([0, 0, 1, 1], [0.9, 0.8, 0.2, 0.1]) == 1
