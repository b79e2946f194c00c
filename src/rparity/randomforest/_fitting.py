"""Fitting of a forest to validated data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.factors import Factor
from rparity._core.data.pairing import find_column_order
from rparity._core.numerics.arithmetic import compute_r_mean
from rparity._core.random.generator import RRandom
from rparity.errors import FitError, InputError
from rparity.randomforest import _fields
from rparity.randomforest._arguments import read_level_values, read_response, validate_cutoff
from rparity.randomforest._classification import compute_class_weights, grow_classification_forest
from rparity.randomforest._growth import Plan
from rparity.randomforest._prediction import Predictor
from rparity.randomforest._predictors import Predictors, encode_as_training, read_predictors
from rparity.randomforest._proximity import compute_proximities, count_shared_leaves
from rparity.randomforest._regression import grow_regression_forest
from rparity.randomforest._trees import Trees


@dataclass(frozen=True)
class TestSet:
    """The encoded `xtest` and `ytest`. It has zero rows if `xtest` is not given."""

    x: Array
    rows: pd.Index | None = None
    y: Factor | Array | None = None

    def __len__(self) -> int:
        return int(self.x.shape[1])


@dataclass(frozen=True, kw_only=True)
class Fitted:
    """The output of fitting, from which `RandomForest` is built.

    `blank` (the padding value for predictions) and `own` (the class weights and cutoffs) are
    arguments of `build_forest_element`.
    """

    fields: dict[str, Any]
    predictor: Predictor | None
    copies: Array
    blank: float
    own: dict[str, Any]


def read_held_out(xtest: Any, ytest: Any, x: Predictors) -> TestSet:
    """Validate and encode the test set, matching its columns to `x` by name or else by position."""
    if xtest is None:
        if ytest is not None:
            raise InputError("'ytest' needs 'xtest'")
        return TestSet(np.empty((len(x.values), 0)))
    new = read_predictors(xtest, "xtest")
    if len(new.values) != len(x.values):
        raise InputError(
            f"x and xtest must have same number of columns: {len(x.values)}, {len(new.values)}"
        )
    if order := find_column_order(new.names, x.names, "xtest"):
        new = new.select(order)
    if not len(new):
        raise InputError("'xtest' has 0 rows")
    new.require_present("NA not permitted in xtest")
    y = None if ytest is None else read_response(ytest, "ytest", len(new))
    return TestSet(encode_as_training(new, x, all_levels=False), new.rows, y)


def fit_classes(
    x: Predictors,
    y: Factor,
    test: TestSet,
    classwt: Any,
    cutoff: Any,
    norm_votes: bool,
    plan: Plan,
    rng: RRandom,
) -> Fitted:
    """Fit a classification forest. If `y` is twice as long as `x`, its second half is synthetic."""
    classes, synthetic = y.levels, len(y) > len(x)
    if test.y is not None and not (isinstance(test.y, Factor) and test.y.levels == classes):
        raise InputError(
            f"y and ytest must have the same levels: a factor of {format_names(classes)}"
        )
    test_y = test.y.codes if isinstance(test.y, Factor) else np.zeros(len(test))
    uniform_cutoff = np.full(len(classes), 1 / len(classes))
    proportions = uniform_cutoff if cutoff is None else validate_cutoff(cutoff, classes)
    if classwt is not None:
        wrong_length = "length of classwt not equal to number of classes"
        classwt = read_level_values(classwt, classes, "classwt", wrong_length)
    if (x.values == x.values[:, :1]).all():
        raise FitError("no tree can be grown: every predictor is constant")
    weights = compute_class_weights(y.count_levels(), classwt)
    training = np.tile(x.values, 2) if synthetic else x.values, y.codes
    forest = grow_classification_forest(
        training, (test.x, test_y), x.get_level_counts(), weights, proportions, synthetic, plan, rng
    )
    fields = _fields.build_class_fields(forest, x, classes, plan, norm_votes)
    if len(test):
        labelled = test.y is not None
        fields["test"] = _fields.build_class_test_fields(
            forest.test, test.rows, classes, labelled, norm_votes
        )
    trees = forest.trees
    return Fitted(
        fields=fields,
        predictor=None
        if trees is None
        else Predictor(trees=trees, classes=classes, cutoff=proportions),
        copies=forest.copies[:, : len(x)],
        blank=0,
        own={
            "pid": weights,
            "cutoff": proportions if cutoff is None else make_series(proportions, classes),
        },
    )


def fit_numbers(
    x: Predictors, y: Array, test: TestSet, n_perm: int, corr_bias: bool, plan: Plan, rng: RRandom
) -> Fitted:
    """Fit a regression forest.

    As in R, trees grow on the centred response, which affects rounding.
    """
    if isinstance(test.y, Factor):
        raise InputError("'ytest' must be numeric, as the response is")
    centre = compute_r_mean(y)
    test_y = np.zeros(len(test)) if test.y is None else test.y - centre
    training = x.values, y - centre
    forest = grow_regression_forest(
        training, (test.x, test_y), x.get_level_counts(), n_perm, corr_bias, plan, rng
    )
    line = forest.line if corr_bias else None
    fields = _fields.build_regression_fields(forest, x, centre, plan) | {"coefs": line}
    if len(test):
        fields["test"] = _fields.build_regression_test_fields(
            forest, test.rows, centre, test.y is not None
        )
    predictor = None
    if forest.trees is not None:
        forest.trees.nodes["prediction"] += centre
        predictor = Predictor(trees=forest.trees, line=line)
    return Fitted(fields=fields, predictor=predictor, copies=forest.copies, blank=centre, own={})


def add_proximities(fitted: Fitted, x: Predictors, test: TestSet, out_of_bag: bool) -> None:
    assert fitted.predictor is not None
    trees = fitted.predictor.trees
    leaves = trees.predict_rows(x.values, keep_leaves=True)[1]
    proximities = compute_proximities(leaves, fitted.copies == 0 if out_of_bag else None)
    fitted.fields["proximity"] = pd.DataFrame(proximities, index=x.rows, columns=x.rows, copy=False)
    if len(test):
        fitted.fields["test"]["proximity"] = _test_proximities(trees, leaves, x, test)


def _test_proximities(trees: Trees, leaves: Array, x: Predictors, test: TestSet) -> pd.DataFrame:
    """Return the proximities of the test rows to themselves, then to the training rows."""
    all_leaves = np.hstack([trees.predict_rows(test.x, keep_leaves=True)[1], leaves])
    proximities = count_shared_leaves(all_leaves, len(test)) / len(trees)
    if not trees.classes:
        proximities /= len(trees)  # R divides twice here, and leaves the diagonal at 0
    np.fill_diagonal(proximities, 1 if trees.classes else 0)
    columns = None if test.rows is None or x.rows is None else test.rows.append(x.rows)
    return make_frame(proximities, test.rows, columns)
