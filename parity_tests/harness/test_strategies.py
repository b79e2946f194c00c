"""The strategies generate valid values, which R accepts."""

import pytest
from hypothesis import given

from rparity.harness import assert_parity
from rparity.harness.strategies import community_matrices, data_frames, formulas, groupings
from rparity.stats import model_matrix


@given(groupings(rows=(6, 12), groups=(2, 3), smallest=2, awkward=True))
def test_groupings(groups):
    assert 6 <= len(groups) <= 12
    assert 2 <= len(groups.categories) <= 3
    assert groups.value_counts().min() >= 2


@given(community_matrices(sites=4))
def test_no_site_is_empty(counts):
    assert len(counts) == 4
    assert (counts.sum(axis=1) > 0).all()


@pytest.mark.live
@given(
    data=data_frames(numbers=["y", "x", "a b"], factors=["g"], awkward=True),
    formula=formulas(numbers=["x", "a b"], factors=["g"]),
)
def test_given_works_against_live_r(r_live, data, formula):
    expected = r_live.run("model.matrix(as.formula(f), d)", inputs={"f": formula, "d": data})
    assert_parity(model_matrix(formula, data), expected)
