"""Property tests for trees."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parity_tests.rpart.generated import generate_tree_arguments
from rparity.rpart import rpart

seeds = st.integers(0, 10**6)


def fit_generated_tree(seed, **options):
    data, arguments = generate_tree_arguments(seed)
    return data, rpart("y ~ .", data, **{**arguments, **options})


@given(seeds)
def test_children_partition_their_parents_rows(seed):
    _, tree = fit_generated_tree(seed)
    sizes = tree.frame["n"]
    resting = np.bincount(tree.where - 1, minlength=len(sizes))
    for number, stay in zip(sizes.index, resting, strict=True):
        assert sizes[number] == stay + sizes.get(2 * number, 0) + sizes.get(2 * number + 1, 0)


@given(seeds)
def test_each_line_of_the_cptable_describes_the_tree_pruned_there(seed):
    _, tree = fit_generated_tree(seed)
    assert (np.diff(tree.cptable["CP"]) <= 0).all()
    for cp, splits, error in tree.cptable.drop_duplicates("CP").iloc[:6, :3].to_numpy():
        nodes = tree.prune(cp).frame
        leaves = nodes[nodes["var"] == "<leaf>"]
        assert len(leaves) == splits + 1
        assert leaves["dev"].sum() == pytest.approx(error * nodes["dev"].iloc[0])


@given(seeds)
def test_complete_rows_are_predicted_where_they_were_fitted(seed):
    data = generate_tree_arguments(seed)[0].dropna()
    if data["y"].nunique() > 1:
        tree = rpart("y ~ .", data, minsplit=4)
        pd.testing.assert_series_equal(tree.predict(data, "vector"), tree.predict(type="vector"))


@given(seeds, st.integers(20, 900))
def test_the_root_split_is_the_best_of_all_cuts(seed, count):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(count, 8)).round(1), rng.normal(size=count)
    data = pd.DataFrame(x, columns=list("abcdefgh")).assign(y=y)
    tree = rpart("y ~ .", data, cp=0, maxdepth=1, minbucket=1, maxcompete=0, xval=0)

    lows = [column < cut for column in x.T for cut in np.unique(column)[1:]]
    minimum = min(low.sum() * y[low].var() + (~low).sum() * y[~low].var() for low in lows)
    assert tree.frame["dev"].iloc[1:].sum() == pytest.approx(minimum)


@given(seeds)
def test_bounds_never_exclude_the_best_split(seed):
    # Requesting one competitor split disables bound-based pruning, so every cut point is evaluated.
    data, arguments = generate_tree_arguments(seed, (600, 1500))
    bounded, full = (
        rpart("y ~ .", data, **{**arguments, "xval": 0, "maxcompete": maximum}).frame
        for maximum in (0, 1)
    )
    pd.testing.assert_frame_equal(
        bounded.drop(columns="ncompete"), full.drop(columns="ncompete"), check_exact=True
    )


@settings(max_examples=4)
@given(seeds)
def test_threads_do_not_affect_results(seed):
    data, arguments = generate_tree_arguments(seed, (11_000, 12_000))
    tables = []
    for threads in "13":
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("RPARITY_THREADS", threads)
            tables.append(rpart("y ~ .", data, rng=1, **arguments).cptable)
    pd.testing.assert_frame_equal(*tables, check_exact=True)


@given(seeds)
def test_a_tree_pickles_and_shares_no_memory_with_its_input(seed):
    data, tree = fit_generated_tree(seed)
    new = data.copy()
    before = tree.predict(new)
    data.iloc[:] = data.iloc[::-1].set_axis(data.index)
    copy = pickle.loads(pickle.dumps(tree))
    assert repr(copy.summary()) == repr(tree.summary())
    assert np.array_equal(copy.predict(new), before, equal_nan=True)
    assert "<table" in copy.summary()._repr_html_()
