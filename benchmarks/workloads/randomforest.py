"""Random forest workloads: large fits, cross-validation of small fits, and prediction."""

import functools

import numpy as np
import pandas as pd

from benchmarks.workload import Workload, make_community, make_measurements
from rparity.randomforest import get_tree, importance, random_forest, treesize

_workload = functools.partial(Workload, packages=("randomForest",))
_TREES = 100
_FOLDS = 10


def _make_numeric_table(rng, rows):
    return {"d": make_measurements(rng, rows)}


def _make_mixed_table(rng, rows):
    return {"d": make_measurements(rng, rows, mixed_types=True)}


def _make_stations(rng, rows):
    season = np.arange(rows) % 3
    counts = make_community(rng, rows, 54) + np.outer(season, rng.gamma(1, 3, 54))
    return {"x": counts, "y": pd.Series(pd.Categorical.from_codes(season, list("abc")))}


def _make_learner(regression, trees=_TREES):
    """Return a scikit-learn forest with R's settings and out-of-bag scoring."""
    from sklearn import ensemble

    if regression:
        return ensemble.RandomForestRegressor(
            trees, max_features=1 / 3, min_samples_split=6, oob_score=True
        )
    return ensemble.RandomForestClassifier(trees, oob_score=True)


def _prepare_peer_fit(response, d):
    learner, x = _make_learner(response == "size"), d.drop(columns=["y", "size"])
    return lambda: learner.fit(x, d[response])


def _prepare_peer_predict(response, d):
    learner, x = _prepare_peer_fit(response, d)(), d.drop(columns=["y", "size"])
    return lambda: learner.predict(x)


def _prepare_peer_folds(x, y):
    learner = _make_learner(False, 500).set_params(oob_score=False)
    folds = [np.arange(len(x)) % _FOLDS == fold for fold in range(_FOLDS)]
    return lambda: [learner.fit(x[~held], y[~held]).predict(x[held]) for held in folds]


def _cross_validate(x, y):
    folds = [np.arange(len(x)) % _FOLDS == fold for fold in range(_FOLDS)]
    return [random_forest(x[~held], y[~held]).predict(x[held]) for held in folds]


def _make_fit_workload(name, formula, inputs, target=2, peers=None, r_arguments="", **arguments):
    return _workload(
        name=f"random_forest, {name}",
        inputs=inputs,
        rows=(200, 5000),
        r=f"randomForest({formula}, d, ntree = {_TREES}{r_arguments})",
        python=lambda d: random_forest(formula, d, ntree=_TREES, **arguments),
        keep="value$importance",
        kept=lambda fit: fit.importance,
        peers=peers or {},
        target=target,
        quadratic="proximity" in arguments,
    )


def _make_method_workload(name, formula, r, python, peers=None):
    return _workload(
        name=name,
        inputs=_make_numeric_table,
        rows=(200, 5000),
        prepare=f"fit <- randomForest({formula}, d, ntree = {_TREES}, importance = TRUE)",
        prepare_python=lambda d: {
            "d": d,
            "fit": random_forest(formula, d, ntree=_TREES, importance=True),
        },
        r=r,
        python=python,
        peers=peers or {},
    )


def _make_peers(peer, response):
    return {"scikit-learn": functools.partial(peer, response)}


_CLASSES, _NUMBERS = "y ~ . - size", "size ~ . - y"
_OMIT = {"r_arguments": ", na.action = na.omit", "na_action": "na.omit"}

WORKLOADS = [
    _make_fit_workload(
        "classes", _CLASSES, _make_numeric_table, 3.5, _make_peers(_prepare_peer_fit, "y")
    ),
    _make_fit_workload(
        "numbers", _NUMBERS, _make_numeric_table, 3.5, _make_peers(_prepare_peer_fit, "size")
    ),
    _make_fit_workload("classes, messy", _CLASSES, _make_mixed_table, **_OMIT),
    _make_fit_workload("numbers, messy", _NUMBERS, _make_mixed_table, **_OMIT),
    _make_fit_workload(
        "importance",
        _CLASSES,
        _make_numeric_table,
        r_arguments=", importance = TRUE",
        importance=True,
    ),
    _make_fit_workload("unsupervised", "~ . - y - size", _make_numeric_table, proximity=True),
    _workload(
        name="random_forest, 10-fold cross-validation of 54 variables",
        inputs=_make_stations,
        rows=(20, 34),
        r=f"""lapply(seq_len({_FOLDS}) - 1, function(fold) {{
          held <- (seq_len(nrow(x)) - 1) %% {_FOLDS} == fold
          predict(randomForest(x[!held, ], y[!held]), x[held, ])
        }})""",
        python=_cross_validate,
        kept=lambda folds: [classes.set_axis(classes.index + 1) for classes in folds],
        peers={"scikit-learn": _prepare_peer_folds},
    ),
    *(
        _make_method_workload(
            f"random_forest predict, {name}",
            formula,
            "predict(fit, d)",
            lambda d, fit: fit.predict(d),
            _make_peers(_prepare_peer_predict, response),
        )
        for name, formula, response in (("classes", _CLASSES, "y"), ("numbers", _NUMBERS, "size"))
    ),
    _make_method_workload(
        "importance", _CLASSES, "importance(fit)", lambda d, fit: importance(fit)
    ),
    _make_method_workload("get_tree", _CLASSES, "getTree(fit, 2)", lambda d, fit: get_tree(fit, 2)),
    _make_method_workload("treesize", _CLASSES, "treesize(fit)", lambda d, fit: treesize(fit)),
]
