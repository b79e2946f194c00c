"""Comparison with live R of generated forests and the forest of the copepod analysis."""

import warnings

import numpy as np
import pandas as pd
import pytest

from rparity import set_seed
from rparity._core.random.generator import compute_stream_fingerprint, shared_stream
from rparity.harness import assert_parity
from rparity.randomforest import importance, random_forest


def generate_column(rng, rows):
    kind = rng.choice(["number", "tied", "tied", "sparse", "factor", "wide", "ordered"])
    if kind == "number":
        return rng.normal(size=rows)
    if kind == "tied":
        return rng.integers(0, rng.integers(2, 12), rows) / 10
    if kind == "sparse":
        return rng.random(rows) * (rng.random(rows) < 0.3)
    levels = rng.integers(11, 54) if kind == "wide" else rng.integers(2, 11)
    names = [f"l{level}" for level in range(levels)]
    return pd.Categorical.from_codes(rng.integers(0, levels, rows), names, kind == "ordered")


def generate_forest_arguments(number):
    """Return data and R-named arguments for seed `number`; even seeds give classification."""
    rng = np.random.default_rng(number)
    rows, columns = int(rng.integers(12, 160)), int(rng.integers(1, 8))
    x = pd.DataFrame({f"v{index}": generate_column(rng, rows) for index in range(columns)})
    x["v0"] = x["v0"] if columns > 1 else rng.normal(size=rows).round(1)
    signal = x["v0"].astype("category").cat.codes.rank(pct=True).to_numpy()
    signal = signal + rng.normal(size=rows) * rng.choice([0, 0.1, 0.5])
    arguments = {"ntree": int(rng.integers(1, 12)), "importance": bool(rng.random() < 0.7)}
    optional = {
        "mtry": int(rng.integers(1, columns + 1)),
        "replace": False,
        "nodesize": int(rng.integers(1, 8)),
        "maxnodes": int(rng.integers(2, 7)),
        "weights": rng.integers(1, 5, rows) / 3,
        "sampsize": int(rng.integers(8, rows)),
        "localImp": True,
        "proximity": True,
        "keep.inbag": True,
    }
    if number % 2:
        y = (signal * 3).round(int(rng.choice([0, 1, 8])))
        optional |= {"nPerm": 2, "corr.bias": True}
    else:
        classes = int(rng.integers(2, 5))
        edges = np.sort(rng.choice(np.arange(2, rows - 1, 2), classes - 1, replace=False))
        codes = np.searchsorted(edges, signal.argsort().argsort(), side="right")
        y = pd.Categorical.from_codes(codes, list("abcd")[:classes])
        optional |= {
            "classwt": rng.integers(1, 5, classes),
            "cutoff": rng.random(classes) / classes,
        }
        if rng.random() < 0.5:
            optional["sampsize"] = rng.integers(2, np.bincount(codes) + 1)
    return x, y, arguments | {k: v for k, v in optional.items() if rng.random() < 0.2}


def check_generated(live_r, number):
    x, y, arguments = generate_forest_arguments(number)
    expected = live_r(
        """
        fit <- do.call(randomForest, c(list(x, y), arguments))
        fit$call <- NULL
        list(fit, predict(fit, x), predict(fit, x), runif(1))
        """,
        seed=number,
        packages=("randomForest",),
        x=x,
        y=pd.Series(y),
        arguments=arguments,
    )
    set_seed(number)
    names = {"localImp": "local_imp", "nPerm": "n_perm"}
    python_value = {
        names.get(name, name.replace(".", "_")): value for name, value in arguments.items()
    }
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fit = random_forest(x, y, **python_value)
    actual = [fit, fit.predict(x), fit.predict(x), shared_stream().uniform(1)]
    assert_parity(actual, expected.value, strict=True, digits=15)
    assert len(caught) == len(expected.warnings)
    assert compute_stream_fingerprint(shared_stream().to_random_seed()) == expected.stream


@pytest.mark.parametrize("number", range(100))
def test_generated_forest_equals_r(live_r, number):
    check_generated(live_r, number)


def test_the_copepod_analysis_grows_rs_forest(live_r, survey):
    x, group = survey.everything, survey.group
    expected = live_r(
        """
        forest <- randomForest(x, unname(group), importance = TRUE, proximity = TRUE)
        forest$call <- NULL
        held_out <- predict(randomForest(x[-(1:4), ], group[-(1:4)]), x[1:4, ])
        list(forest, importance(forest), held_out)
        """,
        packages=("randomForest",),
        x=x,
        group=group,
    )

    forest = random_forest(x, group, importance=True, proximity=True)
    held_out = random_forest(x[4:], group[4:]).predict(x[:4])
    assert_parity([forest, importance(forest), held_out], expected.value, strict=True, digits=15)
    assert compute_stream_fingerprint(shared_stream().to_random_seed()) == expected.stream
    assert forest.confusion.iloc[:, :3].to_numpy().tolist() == np.diag([10, 15, 9]).tolist()
