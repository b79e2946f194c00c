"""Folds, partitions and confusion matrices."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity import RRandom
from rparity._core.random.generator import compute_stream_fingerprint
from rparity.base import factor
from rparity.caret import confusion_matrix, create_data_partition, create_folds
from rparity.errors import InputError
from rparity.harness import compare

labels = st.lists(st.sampled_from(["a", "B", "c"]), min_size=2, max_size=60).map(np.array)


@given(labels, st.integers(2, 10))
def test_folds_partition_every_row_and_each_class_evenly(y, k):
    folds = list(create_folds(y, k).values())
    assert sorted(np.concatenate(folds)) == list(range(len(y)))
    for label in set(y):
        assert np.ptp([np.sum(y[rows] == label) for rows in folds]) <= 1


@pytest.mark.filterwarnings("ignore:Some classes")
@given(labels, st.floats(0.05, 1))
def test_a_partition_takes_its_proportion_of_each_class(y, p):
    (rows,) = create_data_partition(y, p=p).values()
    assert len(set(rows)) == len(rows)
    for label in set(y):
        assert np.sum(y[rows] == label) == np.ceil(p * np.sum(y == label))


@given(st.lists(st.integers(1, 50), min_size=4, max_size=4))
def test_swapping_the_positive_class_swaps_sensitivity_and_specificity(cells):
    one, other = (confusion_matrix(np.reshape(cells, (2, 2)), positive=p) for p in "AB")
    assert one.by_class["Sensitivity"] == pytest.approx(other.by_class["Specificity"])
    assert one.overall["AccuracyLower"] < one.overall["Accuracy"] < one.overall["AccuracyUpper"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: create_folds([]), "empty"),
        (lambda: create_folds(["a", "b"], 0), "'k'"),
        (lambda: create_data_partition([1, 2, 3], p=2), "'p'"),
        (lambda: confusion_matrix(factor([0, 2]), factor([0, 1])), "'2'"),
        (lambda: confusion_matrix(factor([0, 1]), factor([0, 1, 1])), "lengths differ"),
        (lambda: confusion_matrix(factor([0, 1]), factor([0, 1]), "yes"), "positive"),
    ],
)
def test_invalid_input_error_names_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.filterwarnings("ignore:Some classes")
def test_generated_resamples_equal_r_draw_for_draw(live_r):
    rng = np.random.default_rng(1)
    for seed in range(40):
        y = rng.integers(0, rng.integers(2, 12), rng.integers(6, 80))
        y = [y, y + rng.normal(size=len(y)), factor(y)][seed % 3]
        k, stream = int(rng.integers(2, 12)), RRandom(seed)
        expected = live_r(
            "lapply(c(createFolds(y, k), createDataPartition(y, 2, 0.7)), `-`, 1L)",
            seed=seed,
            packages=("caret",),
            y=y,
            k=k,
        )
        actual = create_folds(y, k, rng=stream) | create_data_partition(y, 2, 0.7, rng=stream)
        assert compare(actual, expected.value).ok
        assert compute_stream_fingerprint(stream.to_random_seed()) == expected.stream
