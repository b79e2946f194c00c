"""Predictions for new data."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_frame, to_pandas
from rparity._core.random.generator import RRandom
from rparity._core.results import Prediction, declare_r_field
from rparity._formula import ModelFrameSpec
from rparity._formula.evaluation import Scope
from rparity._formula.values import find_missing_rows
from rparity._models.rows import RowMask
from rparity.errors import InputError
from rparity.randomforest._predictors import (
    Predictors,
    encode_as_training,
    from_columns,
    get_predictor_indices,
    match_columns,
    read_predictors,
)
from rparity.randomforest._proximity import check_proximity_memory, compute_proximities
from rparity.randomforest._trees import Trees
from rparity.randomforest._voting import select_majority_class


class WithNodes(Prediction):
    """Predictions with the leaves that produced them.

    Attributes
    ----------
    predicted : object
        The predictions.
    nodes : DataFrame
        The number of the leaf that each row reaches in each tree.
    """

    _classes_field: ClassVar[str] = "predicted"
    predicted: Any = declare_r_field(location="itself")
    nodes: pd.DataFrame = declare_r_field(location="attribute")

    def __repr__(self) -> str:
        return f'{self.predicted!r}\nattr(,"nodes")\n{self.nodes!r}'


@dataclass(frozen=True, eq=False)
class NewData(RowMask):
    """The predictor codes `x` of the complete rows."""

    x: Array


def read_by_formula(newdata: Any, frame_spec: ModelFrameSpec, training: Predictors) -> NewData:
    """Read new data by formula. Rows with a missing value get no prediction."""
    table, terms = as_frame(newdata, "newdata"), frame_spec.terms
    scope, first = Scope(table, frame_spec.env), int(terms.has_response)
    values = {
        n: scope.evaluate(recipe) for n, recipe in enumerate(frame_spec.recipes) if n >= first
    }
    columns = [values[index] for index in get_predictor_indices(terms) if index >= first]
    new = from_columns(columns, training.names, table.index)
    kept = np.flatnonzero(~np.logical_or.reduce([find_missing_rows(v) for v in values.values()]))
    if not len(kept):
        return NewData(table.index, kept, True, new.values[:, :0])
    complete = new if len(kept) == len(new) else new.take(kept)
    return NewData(table.index, kept, True, encode_as_training(complete, training, all_levels=True))


def read_by_columns(newdata: Any, training: Predictors) -> NewData:
    """Read and encode `newdata` for a forest fitted without a formula. A vector is one row."""
    newdata = to_pandas(newdata)
    new = read_predictors(newdata, "newdata")
    if not isinstance(newdata, pd.DataFrame | dict) and np.ndim(newdata) < 2:
        new = read_predictors(new.values, "newdata")
    if not len(new):
        raise InputError("newdata has 0 rows")
    new.require_present("missing values in newdata")
    x = encode_as_training(match_columns(new, training), training, all_levels=True)
    rows = pd.RangeIndex(len(new)) if new.rows is None else new.rows
    return NewData(rows, np.arange(len(new)), True, x)


def predict_majority_classes(votes: Array, ntree: int, cutoff: Array, rng: RRandom) -> Array:
    """Return each row's majority class, breaking ties at random.

    As in R, the generator's state is not saved afterwards.
    """
    predicted_classes, voters = np.empty(len(votes), np.int64), np.full(len(votes), float(ntree))
    select_majority_class(
        rng.get_unsaved_state(), votes, voters, cutoff, np.empty(len(cutoff)), predicted_classes
    )
    return predicted_classes


@dataclass(frozen=True, kw_only=True)
class Predictor:
    """The parts of a fitted forest that prediction needs. `line` corrects a regression's bias."""

    trees: Trees
    classes: tuple[str, ...] = ()
    cutoff: Array | None = None
    line: Array | None = None

    def predict(
        self,
        new: NewData,
        form: str,
        predict_all: bool,
        proximity: bool,
        nodes: bool,
        rng: RRandom,
    ) -> Any:
        """Predict the rows of `new`. `form` is "response", "prob" or "vote"."""
        if proximity:
            check_proximity_memory(len(new.kept), len(new.kept))
        totals, leaves = self.trees.predict_rows(new.x, predict_all or proximity or nodes)
        result: Any = self._aggregate_votes(totals, new, form, rng)
        if not (predict_all or proximity or nodes):
            return result
        rows = new.kept_labels
        # If both are requested, R's regression forests omit the individual predictions.
        if predict_all and (self.classes or not proximity):
            result = {"aggregate": result, "individual": self._label_tree_predictions(leaves, new)}
        if proximity:
            proximities = compute_proximities(leaves) if len(rows) else np.empty((0, 0))
            result = {"predicted": result, "proximity": make_frame(proximities, rows, rows)}
        if nodes:
            numbers = make_frame(
                leaves.T.astype(np.int64) + 1, rows, pd.RangeIndex(1, len(leaves) + 1)
            )
            result = WithNodes(predicted=result, nodes=numbers)
        return result

    def _aggregate_votes(self, totals: Array, new: NewData, form: str, rng: RRandom) -> Any:
        ntree = len(self.trees)
        if self.cutoff is None:
            means = totals[:, 0] / ntree
            corrected = means if self.line is None else self.line[0] + self.line[1] * means
            return make_series(new.pad(corrected), new.all_rows)
        predicted_classes = predict_majority_classes(totals, ntree, self.cutoff, rng)
        if form == "response":
            return Factor(new.pad(predicted_classes, -1), self.classes).to_class_series(
                new.all_rows
            )
        return make_frame(
            new.pad(totals / ntree if form == "prob" else totals), new.all_rows, self.classes
        )

    def _label_tree_predictions(self, leaves: Array, new: NewData) -> pd.DataFrame:
        predictions = self.trees.nodes["prediction"][self.trees.edges[:-1] + leaves.T]
        if not self.classes:
            return make_frame(new.pad(predictions), new.all_rows)
        names = np.array(self.classes, dtype=object)[predictions.astype(int)]
        return pd.DataFrame(names, index=new.kept_labels, dtype=object)
