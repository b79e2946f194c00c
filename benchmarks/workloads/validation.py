"""Cross-validation against R's loop, the checks of a binomial fit, and the estimators."""

from importlib import resources

import numpy as np
import pandas as pd

from benchmarks.workload import Workload, make_measurements
from rparity import datasets, estimators
from rparity.base import make_names
from rparity.stats import glm
from rparity.validation import cross_validate, guess, hosmer_lemeshow, nagelkerke_r2

_REFERENCE = (resources.files("rparity.catalogue.cases.validation") / "reference.R").read_text()
_COMPARISON = """
run <- function(classify) cross_validate(y, classify, 10, repeats)$accuracies
list(
  run(function(i) predict(lda(few[-i, ], y[-i]), few[i, ])$class),
  run(function(i) predict(rpart(y[-i] ~ ., all[-i, ]), all[i, ], type = "class")),
  run(function(i) predict(randomForest(all[-i, ], y[-i]), all[i, ])),
  run(function(i) predict(multinom(y[-i] ~ ., few[-i, ], trace = FALSE), few[i, ])),
  run(function(i) predict(svm(y[-i] ~ ., all[-i, ], kernel = "linear"), all[i, ]))
)"""


def _make_copepods(rng, rows):
    """Return the copepod inputs for `rows` predictions per classifier.

    For example, `rows=3400` gives 100 repeats of the 34 stations.
    """
    proportions, stations = datasets.synthetic_copepods() / 100, datasets.synthetic_stations()
    # Drop rare taxa, as the published analysis does. A rare taxon is constant in some folds, which
    # disables `svm` scaling for all columns.
    proportions = proportions.loc[:, proportions.max() >= 0.02]
    proportions.columns = make_names(proportions.columns)
    return {
        "few": proportions[proportions.mean().nlargest(12).index],
        "all": pd.concat([proportions, stations.drop(columns="season")], axis=1),
        "y": stations["season"],
        "repeats": max(rows // len(stations), 2),
    }


def _compare_classifiers(few, all, y, repeats):
    runs = [
        ("lda", few, {}),
        ("rpart", all, {}),
        ("random_forest", all, {}),
        ("multinom", few, {}),
        ("svm", all, {"kernel": "linear"}),
    ]
    return [cross_validate(fit, x, y, repeats=repeats, **more).accuracies for fit, x, more in runs]


def _make_table(mixed_types):
    return lambda rng, rows: {
        "d": make_measurements(rng, rows, mixed_types=mixed_types).drop(columns="size")
    }


def _check_of_a_fit(check):
    return Workload(
        name=check.__name__,
        inputs=_make_table(mixed_types=False),
        rows=(200, 200_000),
        prepare=f"{_REFERENCE}\nfit <- glm(y == 'c1' ~ ., binomial, d)",
        prepare_python=lambda d: {"model": glm("y == 'c1' ~ .", "binomial", d)},
        r=f"{check.__name__}(fit)",
        python=check,
    )


def _fit_and_predict(model, d):
    x = d.drop(columns="y")
    return model.fit(x, d["y"]).predict(x)


def _prepare_sklearn_lda(d):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return lambda: _fit_and_predict(LinearDiscriminantAnalysis(), d)


WORKLOADS = [
    Workload(
        name="cross_validate, the copepod comparison",
        inputs=_make_copepods,
        rows=(170, 3_400),
        prepare=_REFERENCE,
        r=_COMPARISON,
        python=_compare_classifiers,
        packages=("caret", "MASS", "rpart", "nnet", "e1071", "randomForest"),
        target=5,
        quadratic=True,
    ),
    Workload(
        name="cross_validate, rpart with factors and gaps",
        inputs=_make_table(mixed_types=True),
        rows=(200, 5_000),
        prepare=_REFERENCE,
        r="""classify <- function(i) predict(rpart(y ~ ., d[-i, ]), d[i, ], type = "class")
        cross_validate(d$y, classify, 10, 2)$accuracies""",
        python=lambda d: cross_validate("rpart", "y ~ .", d, repeats=2).accuracies,
        packages=("caret", "rpart"),
    ),
    Workload(
        name="guess",
        inputs=lambda rng, rows: {"y": make_measurements(rng, rows)["y"]},
        rows=(200, 20_000),
        prepare=_REFERENCE,
        r="guess(y, 100)$accuracies",
        python=lambda y: guess(y).accuracies,
    ),
    _check_of_a_fit(hosmer_lemeshow),
    _check_of_a_fit(nagelkerke_r2),
    Workload(
        name="LdaClassifier, fit and predict",
        inputs=_make_table(mixed_types=False),
        rows=(200, 200_000),
        r="as.character(predict(lda(y ~ ., d), d)$class)",
        python=lambda d: _fit_and_predict(estimators.LdaClassifier(), d),
        kept=np.ndarray.tolist,
        packages=("MASS",),
        peers={"scikit-learn": _prepare_sklearn_lda},
    ),
]
