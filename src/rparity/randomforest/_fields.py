"""Conversion of forest statistics to R's labelled fields, most of them computed lazily."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.factors import Factor
from rparity._core.numerics.arithmetic import compute_r_var
from rparity._core.results import defer_field
from rparity.randomforest._classification import ClassificationForest, VoteCounts
from rparity.randomforest._growth import Plan
from rparity.randomforest._predictors import Predictors
from rparity.randomforest._regression import Average, RegressionForest


def _label_predicted_class(
    vote_counts: VoteCounts, classes: tuple[str, ...], rows: Any
) -> pd.Series:
    return Factor(vote_counts.winners, classes).to_class_series(rows)


def _label_error_rates(
    vote_counts: VoteCounts, classes: Sequence[str], overall: str
) -> pd.DataFrame:
    return make_frame(vote_counts.compute_error_rates(), None, [overall, *classes])


def _build_confusion(vote_counts: VoteCounts, classes: tuple[str, ...]) -> pd.DataFrame:
    counts, is_evaluated = (
        np.zeros((len(classes), len(classes)), np.int64),
        vote_counts.winners >= 0,
    )
    np.add.at(counts, (vote_counts.y[is_evaluated], vote_counts.winners[is_evaluated]), 1)
    table = make_frame(counts, classes, classes)
    errors = 1 - _normalise_votes(counts).diagonal()
    table.insert(len(classes), "class.error", errors, allow_duplicates=True)
    return table


def _normalise_votes(counts: Array) -> Array:
    with np.errstate(invalid="ignore"):
        proportions: Array = counts / counts.sum(axis=1, keepdims=True)
    return proportions


def _label_votes(
    votes: Array, classes: tuple[str, ...], rows: Any, normalise: bool
) -> pd.DataFrame:
    return make_frame(
        _normalise_votes(votes) if normalise else votes.astype(np.int64), rows, classes
    )


def build_class_fields(
    grown: ClassificationForest,
    x: Predictors,
    classes: tuple[str, ...],
    plan: Plan,
    norm_votes: bool,
) -> dict[str, Any]:
    vote_counts, count = grown.out_of_bag, len(x)
    fields = {
        "votes": defer_field(_label_votes, vote_counts.votes[:count], classes, x.rows, norm_votes),
        "classes": list(classes),
        **_build_shared_fields(
            grown, x, plan, [*classes, "MeanDecreaseAccuracy"], "MeanDecreaseGini"
        ),
    }
    if len(vote_counts.y) > count:
        return fields | {"type": "unsupervised"}
    return fields | {
        "type": "classification",
        "predicted": defer_field(_label_predicted_class, vote_counts, classes, x.rows),
        "err_rate": defer_field(_label_error_rates, vote_counts, classes, "OOB"),
        "confusion": defer_field(_build_confusion, vote_counts, classes),
    }


def build_class_test_fields(
    vote_counts: VoteCounts, rows: Any, classes: tuple[str, ...], labelled: bool, norm_votes: bool
) -> dict[str, Any]:
    return {
        "predicted": _label_predicted_class(vote_counts, classes, rows),
        "err.rate": _label_error_rates(vote_counts, classes, "Test") if labelled else None,
        "confusion": _build_confusion(vote_counts, classes) if labelled else None,
        "votes": _label_votes(vote_counts.votes, classes, rows, norm_votes),
    }


def _compute_predictions(average: Average, line: Array, centre: float) -> Array:
    return np.where(average.voters > 0, line[0] + line[1] * average.means + centre, np.nan)


def _compute_explained_variance(average: Average, count: int) -> Array:
    # R uses the training row count in this variance correction, even for the test set.
    return 1 - average.mse / (compute_r_var(average.y) * (count - 1) / count)


def build_regression_fields(
    grown: RegressionForest, x: Predictors, centre: float, plan: Plan
) -> dict[str, Any]:
    average = grown.out_of_bag
    return {
        "type": "regression",
        "predicted": defer_field(
            make_series, _compute_predictions(average, grown.line, centre), x.rows
        ),
        "mse": average.mse,
        "rsq": _compute_explained_variance(average, len(x)),
        **_build_shared_fields(grown, x, plan, ["%IncMSE"], "IncNodePurity"),
    }


def build_regression_test_fields(
    grown: RegressionForest, rows: Any, centre: float, labelled: bool
) -> dict[str, Any]:
    return {
        "predicted": make_series(_compute_predictions(grown.test, grown.line, centre), rows),
        "mse": grown.test.mse if labelled else None,
        "rsq": _compute_explained_variance(grown.test, len(grown.out_of_bag.y))
        if labelled
        else None,
    }


def _build_shared_fields(
    grown: ClassificationForest | RegressionForest,
    x: Predictors,
    plan: Plan,
    measures: list[str],
    impurity: str,
) -> dict[str, Any]:
    voters, purity = grown.out_of_bag.voters[: len(x)], grown.gains[:, None] / plan.ntree
    fields: dict[str, Any] = {
        "oob_times": defer_field(make_series, voters.astype(np.int64), x.rows)
    }
    if not plan.importance:
        return fields | {"importance": defer_field(make_frame, purity, x.labels, [impurity])}
    mean, error = grown.losses.compute_mean_and_error(plan.ntree)
    fields["importance"] = defer_field(
        make_frame, np.hstack([mean, purity]), x.labels, [*measures, impurity]
    )
    if isinstance(grown, RegressionForest):
        fields["importance_sd"] = defer_field(make_series, error[:, 0], x.labels)
    else:
        fields["importance_sd"] = defer_field(make_frame, error, x.labels, measures)
    if plan.local_imp:
        fields["local_importance"] = defer_field(
            make_frame, grown.losses.local / voters, x.labels, x.rows
        )
    return fields
