"""The fitted forest."""

import dataclasses
from typing import Any, Literal

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.conditions import match_arg, warn
from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.factors import Factor
from rparity._core.numerics.arithmetic import compute_r_sums, round_as_r
from rparity._core.printing.numbers import format_number
from rparity._core.printing.tables import format_column, lay_out_table
from rparity._core.random.generator import Rng, resolve_rng
from rparity._core.results import declare_r_field
from rparity._formula import ModelFrameSpec
from rparity._models.model_call import Model
from rparity._models.plot_data import (
    HasImportance,
)
from rparity._models.rows import RowMask
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.randomforest._arguments import validate_cutoff
from rparity.randomforest._prediction import Predictor, read_by_columns, read_by_formula
from rparity.randomforest._predictors import Predictors
from rparity.typing import ByLevel, FrameLike, MatrixLike
lazy from rparity import plots


class RandomForest(Model, HasImportance, r_class="randomForest", omits=("terms",)):
    """The result of `random_forest`. Fields that do not apply are None.

    Attributes
    ----------
    type : str
        "classification", "regression" or "unsupervised".
    predicted : Series or None
        The out-of-bag predictions.
    err_rate : DataFrame or None
        The out-of-bag error rates after each tree.
    confusion : DataFrame or None
        The out-of-bag confusion matrix.
    votes : DataFrame or None
        The out-of-bag votes.
    mse : ndarray or None
        The out-of-bag mean squared error after each tree.
    rsq : ndarray or None
        The pseudo R-squared after each tree.
    oob_times : Series
        How often each row was out of bag.
    classes : list[str] or None
        The class labels.
    importance : DataFrame
        The unscaled importance measures.
    importance_sd : DataFrame or Series or None
        The standard errors of the permutation importance.
    local_importance : DataFrame or None
        The importance of each variable for each row.
    proximity : DataFrame or None
        The proportion of trees in which two rows share a leaf.
    ntree : int
        The number of trees.
    mtry : int
        The number of variables tried at each split.
    forest : dict[str, object] or None
        The trees, as R stores them.
    coefs : ndarray or None
        The intercept and slope of the bias correction.
    y : Series or None
        The response.
    test : dict[str, object] or None
        The results for `xtest`.
    inbag : DataFrame or None
        How often each row is in each tree's sample.
    na_action : Series or None
        The positions of the dropped rows.
    """

    type: str
    predicted: pd.Series | None
    err_rate: pd.DataFrame | None = declare_r_field("err.rate")
    confusion: pd.DataFrame | None
    votes: pd.DataFrame | None
    mse: Array | None
    rsq: Array | None
    oob_times: pd.Series = declare_r_field("oob.times")
    classes: list[str] | None
    importance: pd.DataFrame
    importance_sd: pd.DataFrame | pd.Series | None = declare_r_field("importanceSD")
    local_importance: pd.DataFrame | None = declare_r_field("localImportance")
    proximity: pd.DataFrame | None
    ntree: int
    mtry: int
    forest: dict[str, Any] | None
    coefs: Array | None
    y: pd.Series | None
    test: dict[str, Any] | None
    inbag: pd.DataFrame | None
    na_action: pd.Series | None = declare_r_field("na.action", positions=True)
    _predictor: Predictor | None
    _training: Predictors
    _frame_spec: ModelFrameSpec | None
    _row_mask: RowMask | None

    @register_port("randomForest::predict.randomForest")
    def predict(
        self,
        newdata: FrameLike | MatrixLike | None = None,
        type: Literal["response", "prob", "vote", "class"] = "response",
        norm_votes: bool = True,
        predict_all: bool = False,
        proximity: bool = False,
        nodes: bool = False,
        cutoff: ByLevel | None = None,
        *,
        rng: Rng = None,
    ) -> Any:
        """Predict the class with the most votes relative to its cutoff, or the mean of the trees.

        Parameters
        ----------
        newdata : FrameLike or MatrixLike, optional
            The rows to predict. By default the predictions are out of bag.
        type : {"response", "prob", "vote", "class"}, default "response"
            Classes or means, proportions of votes, or votes.
        norm_votes : bool, default True
            Whether "vote" gives proportions rather than counts.
        predict_all : bool, default False
            Whether to return a dict of `aggregate` and `individual` predictions.
        proximity : bool, default False
            Whether to return a dict of `predicted` and `proximity`.
        nodes : bool, default False
            Whether to return a `WithNodes`.
        cutoff : ByLevel, optional
            The divisor of each class's proportion of votes, in level order or by name.
        rng : Rng, optional
            The random number generator or its seed. None uses the shared one that
            `rparity.set_seed` sets.

        Returns
        -------
        object
            The predictions.

        Notes
        -----
        Port of R's `randomForest::predict.randomForest`.

        Ties are broken at random. As in R, successive predictions continue one random stream, but
        the saved generator state is not advanced, so other draws are unaffected.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.randomforest import random_forest
        >>> fit = random_forest("species ~ .", penguins().dropna(), ntree=20, rng=1)
        >>> result = fit.predict()
        """
        predictor = self._get_predictor()
        form = match_arg(str(type).lower(), ("response", "prob", "vote", "class"), "type")
        form = {"class": "response", "vote": "prob" if norm_votes else "vote"}.get(form, form)
        if form != "response" and self.type == "regression":
            raise InputError("'prob' or 'vote' not meaningful for regression")
        if newdata is None:
            return self._predict_out_of_bag(form, proximity)
        if self.type == "unsupervised":
            raise InputError("Can't predict unsupervised forest.")
        if cutoff is not None:
            proportions = validate_cutoff(cutoff, predictor.classes)
            predictor = dataclasses.replace(predictor, cutoff=proportions)
        if self._frame_spec is None:
            new = read_by_columns(newdata, self._training)
        else:
            new = read_by_formula(newdata, self._frame_spec, self._training)
        requested = bool(predict_all), bool(proximity), bool(nodes)
        return predictor.predict(new, form, *requested, resolve_rng(rng))

    def _get_predictor(self) -> Predictor:
        if self._predictor is None:
            raise InputError("No forest component in the object: fit it with keep_forest=True")
        return self._predictor

    def plot(self, ax: Axes | None = None) -> Axes:
        """Plot the error against the number of trees with `plots.forest_error`.

        Parameters
        ----------
        ax : Axes, optional
            The axes to draw on. By default, those of a new figure.

        Returns
        -------
        Axes
            The axes that were drawn on.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.randomforest import random_forest
        >>> fit = random_forest("species ~ .", penguins().dropna(), ntree=20, rng=1)
        >>> ax = fit.plot()
        """
        return plots.forest_error(self, ax=ax)

    def _predict_out_of_bag(self, form: str, proximity: bool) -> Any:
        mask = self._row_mask or RowMask(
            self.oob_times.index, np.arange(len(self.oob_times)), False
        )
        rows = mask.result_labels
        result: Any = None
        if self.votes is None:
            assert self.predicted is not None
            return make_series(mask.pad(self.predicted.to_numpy(copy=True)), rows)
        if form != "response":
            votes = mask.pad(self.votes.to_numpy(float, copy=True))
            proportions = votes / compute_r_sums(votes, 1)[:, None] if form == "prob" else votes
            result = make_frame(proportions, rows, self.classes)
        elif self.predicted is not None:
            codes = mask.pad(self.predicted.cat.codes.to_numpy(copy=True), -1)
            result = Factor(codes, self._get_predictor().classes).to_class_series(rows)
        if proximity and self.proximity is None:
            warn(
                "cannot return proximity without new data if random forest object does not "
                "already have proximity"
            )
        return {"pred": result, "proximity": self.proximity} if proximity else result

    def __repr__(self) -> str:
        lines = [
            f"               Type of random forest: {self.type}",
            f"                     Number of trees: {self.ntree}",
            f"No. of variables tried at each split: {self.mtry}",
            "",
        ]
        test = self.test or {}
        for title, rates, confusion in (
            ("OOB estimate of  error rate", self.err_rate, self.confusion),
            ("Test set error rate", test.get("err.rate"), test.get("confusion")),
        ):
            if rates is not None and confusion is not None:
                rate = _format_line(title, _format_rounded(100 * rates.to_numpy()[-1, 0]) + "%")
                lines += [rate, "Confusion matrix:", _format_confusion(confusion)]
        if self.mse is not None and self.rsq is not None:
            lines.append(_format_line("Mean of squared residuals", _format_number(self.mse[-1])))
            lines.append(_format_line("% Var explained", _format_rounded(100 * self.rsq[-1])))
        if test.get("mse") is not None:
            lines.append(_format_line("Test set MSE", _format_rounded(test["mse"][-1])))
            lines.append(_format_line("% Var explained", _format_rounded(100 * test["rsq"][-1])))
        if self.coefs is not None:
            intercept, slope = map(_format_number, self.coefs)
            lines += ["  Bias correction applied:", f"  Intercept:  {intercept}"]
            lines.append(f"      Slope:  {slope}")
        return "\n".join(lines).rstrip()

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        tables = {"Out-of-bag confusion matrix": self.confusion, "Importance": self.importance}
        return {caption: table for caption, table in tables.items() if table is not None}

    def _get_importance(self) -> pd.DataFrame:
        return self.importance.iloc[:, -1:]


def _format_line(title: str, value: object) -> str:
    return f"{title:>35}: {value}"


def _format_rounded(value: float) -> str:
    return _format_number(float(round_as_r(value, 2)))


def _format_number(value: float) -> str:
    return "NaN" if np.isnan(value) else format_number(value)


def _format_confusion(table: pd.DataFrame) -> str:
    cells = [format_column(column) for column in table.to_numpy(float).T]
    cells[-1] = ["NaN" if cell == "NA" else cell for cell in cells[-1]]
    return lay_out_table(list(table.index), list(table.columns), cells)
