"""Properties of the Hosmer-Lemeshow test and Nagelkerke's R², and bad input."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.datasets import penguins
from rparity.errors import InputError
from rparity.stats import glm, lm
from rparity.validation import hosmer_lemeshow, nagelkerke_r2

BIRDS = penguins().dropna()


def simulate_data(seed, rows=80):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=rows)
    return {"x": x, "y": rng.logistic(size=rows) < x}


@given(st.integers(0, 999), st.integers(3, 12))
def test_buckets_hold_every_row_and_expected_totals_equal_observed(seed, groups):
    data = simulate_data(seed)
    test = hosmer_lemeshow(glm("y ~ x", "binomial", data), groups)
    totals = test.table.sum()
    assert (totals["count"], totals["observed"], test.df) == (80, data["y"].sum(), groups - 2)
    assert totals["expected"] == pytest.approx(totals["observed"])
    assert test.table["predicted"].is_monotonic_increasing


@given(st.integers(0, 999))
def test_r2_lies_between_0_and_1_whichever_class_is_modelled(seed):
    one, other = (
        nagelkerke_r2(glm(f, "binomial", simulate_data(seed))) for f in ("y ~ x", "!y ~ x")
    )
    assert 0 <= one < 1
    assert one == pytest.approx(other)


def test_a_true_model_is_rejected_about_one_time_in_twenty():
    fits = (glm("y ~ x", "binomial", simulate_data(seed, 200)) for seed in range(300))
    assert 0.02 < np.mean([hosmer_lemeshow(fit).p_value < 0.05 for fit in fits]) < 0.09


def fit_glm(formula, family="binomial"):
    return glm(formula, family, BIRDS)


@pytest.mark.filterwarnings("ignore::rparity.errors.RParityWarning")
@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: hosmer_lemeshow(lm("year ~ sex", BIRDS)), "must be a binomial glm"),
        (lambda: nagelkerke_r2(fit_glm("year ~ sex", "poisson")), "is poisson"),
        (lambda: hosmer_lemeshow(fit_glm("sex ~ 1")), "same for every row"),
        (lambda: hosmer_lemeshow(fit_glm("sex ~ body_mass_g"), 2), "three buckets"),
        (lambda: hosmer_lemeshow(fit_glm("sex ~ body_mass_g"), 10**9), "only 333 rows"),
        (lambda: hosmer_lemeshow(fit_glm("sex ~ body_mass_g"), success="M"), "'female', 'male'"),
        (lambda: hosmer_lemeshow(fit_glm("species ~ year"), success="Gentoo"), "two classes"),
        (lambda: nagelkerke_r2(fit_glm("sex ~ year"), 0), "'n' must be"),
        (lambda: nagelkerke_r2(fit_glm("year > 0 ~ body_mass_g")), "one class"),
    ],
)
def test_invalid_input_error_names_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
