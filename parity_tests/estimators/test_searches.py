"""Tests of `CaretFolds`, and of serial and parallel hyperparameter searches over pipelines."""

import re
from pathlib import Path

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from rparity import set_seed
from rparity.caret import create_folds, create_multi_folds
from rparity.datasets import penguins
from rparity.errors import InputError
from rparity.estimators import (
    CaretFolds,
    ForestClassifier,
    KnnClassifier,
    LdaClassifier,
    RpartClassifier,
)
from rparity.validation import cross_validate

BIRDS = penguins().dropna()
X, SEX = BIRDS.iloc[:, 2:6], BIRDS["sex"]


@given(st.lists(st.sampled_from("abcdefgh"), min_size=2, max_size=40), st.integers(2, 12))
def test_the_folds_are_carets_and_are_counted_without_drawing(y, k):
    expected = [rows.tolist() for rows in create_multi_folds(y, k, 2, rng=3).values()]
    set_seed(3)
    splitter = CaretFolds(k, 2)
    assert splitter.get_n_splits(y, y) == len(expected)
    pairs = list(splitter.split(y, y))
    assert [train.tolist() for train, _ in pairs] == expected
    assert all(sorted([*train, *test]) == list(range(len(y))) for train, test in pairs)


@pytest.mark.parametrize("factor", [False, True])
def test_numbers_are_classes_only_on_request(factor):
    codes = SEX.cat.codes
    expected = create_folds(SEX if factor else codes, 5, rng=1).values()
    actual = CaretFolds(5, factor=factor, random_state=1).split(X, codes)
    assert [test.tolist() for _, test in actual] == [rows.tolist() for rows in expected]


@pytest.mark.parametrize(("y", "cause"), [(None, "'y' must be"), (["a", None, "b"], "position 1")])
def test_folds_need_every_class(y, cause):
    with pytest.raises(InputError, match=cause):
        CaretFolds(2).split(range(3), y)


def test_scikit_learns_loop_gives_the_accuracy_of_cross_validate():
    predicted = cross_val_predict(LdaClassifier(), X, SEX, cv=CaretFolds(random_state=2))
    assert [np.mean(predicted == SEX)] == cross_validate("lda", X, SEX, repeats=1, rng=2).accuracies


def run_search(n_jobs):
    pipeline = Pipeline([("scale", StandardScaler()), ("model", LdaClassifier())])
    grid = [
        {"model": [KnnClassifier(random_state=1)], "model__k": [2, 8]},
        {"model": [RpartClassifier(random_state=1)], "model__cp": [0.01, 0.5]},
        {"model": [ForestClassifier(ntree=10, random_state=1)], "model__mtry": [1, 3]},
    ]
    folds = CaretFolds(3, random_state=1)
    done = GridSearchCV(pipeline, grid, cv=folds, n_jobs=n_jobs, error_score="raise").fit(X, SEX)
    return [done.cv_results_[f"split{fold}_test_score"].tolist() for fold in range(3)]


def test_a_search_on_dask_gives_the_serial_scores():
    serial = run_search(None)
    assert len({tuple(scores) for scores in zip(*serial, strict=True)}) == 6
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert run_search(-1) == serial
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_the_manuals_code_runs():
    page = (Path(__file__).parents[2] / "docs" / "scikit-learn.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", page)), names)
    assert names.keys() >= {"search", "result"}
