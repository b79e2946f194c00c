"""Folds, confusion matrices and ROC curves."""

from benchmarks.workload import Workload, make_measurements
from rparity.caret import (
    confusion_matrix,
    create_data_partition,
    create_folds,
    create_multi_folds,
    create_resample,
)
from rparity.faraway import halfnorm
from rparity.proc import auc, roc


def make_scores(rng, rows):
    table = make_measurements(rng, rows, columns=4, classes=2)
    guess = table["y"].where(rng.random(rows) < 0.8, "c1")
    return {"y": table["y"], "guess": guess, "score": table["size"]}


def prepare_stratified_folds(y, guess, score):
    from sklearn.model_selection import StratifiedKFold

    return lambda: list(StratifiedKFold(10, shuffle=True).split(y, y))


def prepare_report(y, guess, score):
    from sklearn.metrics import classification_report

    return lambda: classification_report(y, guess, output_dict=True)


def prepare_area(y, guess, score):
    from sklearn.metrics import roc_auc_score

    return lambda: roc_auc_score(y, score)


_COMMON = {"inputs": make_scores, "rows": (200, 200_000)}

WORKLOADS = [
    Workload(
        name="create_folds",
        r="createFolds(y)",
        python=lambda y, guess, score: create_folds(y),
        packages=("caret",),
        keep="lapply(value, `-`, 1L)",
        peers={"scikit-learn": prepare_stratified_folds},
        **_COMMON,
    ),
    Workload(
        name="create_data_partition",
        r="createDataPartition(y)",
        python=lambda y, guess, score: create_data_partition(y),
        packages=("caret",),
        keep="lapply(value, `-`, 1L)",
        **_COMMON,
    ),
    *(
        Workload(
            name=resample.__name__,
            r=f"{r_name}(y)",
            python=lambda y, guess, score, resample=resample: resample(y),
            packages=("caret",),
            keep="lapply(value, `-`, 1L)",
            inputs=make_scores,
            rows=(200, 20_000),
        )
        for resample, r_name in (
            (create_multi_folds, "createMultiFolds"),
            (create_resample, "createResample"),
        )
    ),
    Workload(
        name="auc",
        r="c(auc(y, score, quiet = TRUE))",
        python=lambda y, guess, score: float(auc(y, score)),
        packages=("pROC",),
        peers={"scikit-learn": prepare_area},
        **_COMMON,
    ),
    Workload(
        name="confusion_matrix",
        r="confusionMatrix(guess, y)",
        python=lambda y, guess, score: confusion_matrix(guess, y),
        packages=("caret",),
        peers={"scikit-learn": prepare_report},
        **_COMMON,
    ),
    Workload(
        name="roc",
        r="roc(y, score, quiet = TRUE)",
        python=lambda y, guess, score: roc(y, score),
        packages=("pROC",),
        peers={"scikit-learn": prepare_area},
        **_COMMON,
    ),
    Workload(
        name="halfnorm",
        prepare="pdf(NULL)",
        r="halfnorm(score)",
        python=lambda y, guess, score: halfnorm(score),
        packages=("faraway",),
        keep="sort(abs(score))",
        kept=lambda points: points.values,
        **_COMMON,
    ),
]
