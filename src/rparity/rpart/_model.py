"""A fitted tree and its methods."""

import functools
from typing import Any, Literal, TypeVar

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.conditions import format_names, match_arg
from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_count, as_number
from rparity._core.results import declare_r_field, defer_field
from rparity._models.model_call import Model
from rparity._models.plot_data import (
    HasImportance,
)
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.rpart import _labelling, _printing
from rparity.rpart._labelling import Fit
from rparity.rpart._predictors import get_predictor_values
from rparity.rpart._routing import find_terminal_nodes
from rparity.typing import FrameLike, MatrixLike, NaAction
lazy from rparity import plots

T = TypeVar("T", bound="Rpart")


class Rpart(Model, HasImportance, r_class="rpart", omits=("call", "terms", "functions")):
    """The result of `rpart`. Node k has the children 2k and 2k + 1.

    Attributes
    ----------
    frame : DataFrame
        One row per node, depth first.
    where : Series
        Each observation's row of `frame`, from 1.
    cptable : DataFrame
        The optimal subtrees and their errors.
    method : str
        "class" or "anova".
    parms : dict[str, object] or None
        The priors, losses and splitting index.
    control : dict[str, object]
        The settings.
    numresp : int
        The number of values in a node's response.
    splits : DataFrame or None
        Each inner node's split, competitors and surrogates. `ncat` is -1 if low values go left, 1
        if they go right, or a number of levels. `index` is the cut, or the row of `csplit` from 1.
    csplit : DataFrame or None
        The direction of each level: 1 for left, 3 for right, and 2 if absent.
    variable_importance : Series or None
        Each variable's total improvement as a primary or surrogate split.
    model : DataFrame or None
        The model frame, if requested.
    y : Series or None
        The response.
    x : DataFrame or None
        The predictors, if requested.
    wt : Series or None
        The weights, kept with `x`.
    ordered : Series
        Which predictors are ordered factors.
    na_action : Series or None
        The positions of the dropped rows.
    xlevels : dict[str, list[str]]
        The levels of each factor.
    ylevels : list[str] or None
        The classes.
    """

    frame: pd.DataFrame
    where: pd.Series
    cptable: pd.DataFrame
    method: str
    parms: dict[str, Any] | None
    control: dict[str, Any]
    numresp: int
    splits: pd.DataFrame | None
    csplit: pd.DataFrame | None
    variable_importance: pd.Series | None = declare_r_field("variable.importance")
    model: pd.DataFrame | None
    y: pd.Series | None
    x: pd.DataFrame | None
    wt: pd.Series | None
    ordered: pd.Series
    na_action: pd.Series | None = declare_r_field("na.action", positions=True)
    xlevels: dict[str, list[str]] = declare_r_field(location="attribute")
    ylevels: list[str] | None = declare_r_field(location="attribute")
    _fit: Fit
    _keeps_y: bool

    @register_port("rpart::predict.rpart")
    def predict(
        self,
        newdata: FrameLike | MatrixLike | None = None,
        type: Literal["vector", "prob", "class", "matrix"] | None = None,
        na_action: NaAction = "na.pass",
    ) -> Any:
        """Predict from the terminal node of each row.

        Parameters
        ----------
        newdata : FrameLike or MatrixLike, optional
            The rows to predict. By default, the training rows.
        type : {"vector", "prob", "class", "matrix"}, optional
            By default "prob" for classes, and otherwise "vector": the mean or the class number.
            "matrix" gives the `yval2` columns of `frame`.
        na_action : NaAction, default "na.pass"
            How to treat rows with missing values: drop them ("na.omit"), drop them but pad per-row
            results ("na.exclude"), raise ("na.fail") or keep them ("na.pass").

        Returns
        -------
        object
            A Series, or a frame for "prob" and "matrix".

        Notes
        -----
        Port of R's `rpart::predict.rpart`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.rpart import rpart
        >>> fit = rpart("species ~ bill_length_mm + island", penguins(), rng=1)
        >>> result = fit.predict()
        """
        fit, levels = self._fit, self._fit.response.levels
        default = "prob" if levels else "vector"
        kind = match_arg(type or default, ("vector", "prob", "class", "matrix"), "type")
        if not levels and kind in ("prob", "class"):
            raise InputError(
                f"Invalid prediction for \"rpart\" object: no '{kind}' in a regression"
            )
        if newdata is None:
            pick, rows = (
                functools.partial(self._pad_fitted_rows, places=fit.where),
                fit.row_mask.result_labels,
            )
        else:
            new = fit.frame_spec.build_frame(newdata, na_action)
            node_indices, rows = np.empty(len(new), np.int64), new.rows
            usesurrogate = int(fit.control["usesurrogate"])
            find_terminal_nodes(
                fit.routing_tree, get_predictor_values(new), usesurrogate, node_indices
            )
            pick = functools.partial(np.take, indices=node_indices, axis=0)
        if kind == "prob":
            self._require_all_levels()
            return make_frame(pick(fit.probabilities), rows, levels)
        if kind == "matrix" and levels:
            return make_frame(pick(fit.yval2), rows)
        values = pick(fit.tree.nodes["value"])
        if kind == "class":
            return Factor(np.fmax(values, 0).astype(int) - 1, levels).to_class_series(rows)
        return make_series(values, rows)

    @register_port("rpart::residuals.rpart")
    def residuals(self, type: Literal["usual", "pearson", "deviance"] = "usual") -> pd.Series:
        """Return the residuals of the training rows.

        A regression gives `y - mean`. A classification gives the loss ("usual"), `(1 - p) / p`
        ("pearson") or `-2 log p` ("deviance"), where p is the true class's fitted probability.

        Parameters
        ----------
        type : {"usual", "pearson", "deviance"}, default "usual"
            The type of residual.

        Returns
        -------
        Series
            One value per row.

        Notes
        -----
        Port of R's `rpart::residuals.rpart`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.rpart import rpart
        >>> fit = rpart("species ~ bill_length_mm + island", penguins(), rng=1)
        >>> result = fit.residuals()
        """
        kind = match_arg(type, ("usual", "pearson", "deviance"), "type")
        fit, response = self._fit, self._fit.response
        fitted = fit.tree.nodes["value"][fit.where]
        if not response.levels:
            values = response.y - fitted
        elif kind == "usual":
            values = response.loss[response.y - 1, fitted.astype(int) - 1]
        else:
            self._require_all_levels()
            probability = fit.probabilities[fit.where, response.y - 1]
            values = (
                (1 - probability) / probability if kind == "pearson" else -2 * np.log(probability)
            )
        return make_series(fit.row_mask.pad(values), fit.row_mask.result_labels)

    @register_port("rpart::prune.rpart")
    def prune(self, cp: float) -> Rpart:
        """Return the subtree without the splits whose complexity is `cp` or less.

        Parameters
        ----------
        cp : float
            The complexity threshold.

        Returns
        -------
        Rpart
            The subtree.

        Notes
        -----
        Port of R's `rpart::prune.rpart`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.rpart import rpart
        >>> fit = rpart("species ~ bill_length_mm + island", penguins(), rng=1)
        >>> result = fit.prune(0.1)
        """
        return self._rebuild_result(Rpart, self._fit.prune(as_number(cp, "cp")))

    @register_port("rpart::labels.rpart")
    def labels(
        self,
        digits: int = 4,
        minlength: int | None = None,
        pretty: bool | int | None = None,
        collapse: bool = True,
    ) -> Any:
        """Return the condition that leads to each node.

        Parameters
        ----------
        digits : int, default 4
            The number of significant digits to print.
        minlength : int, optional
            The abbreviation of levels: 0 for none, 1 for letters, or a minimum length.
        pretty : bool or int, optional
            R's older form of `minlength`.
        collapse : bool, default True
            If false, return the conditions of the two branches that leave each node.

        Returns
        -------
        object
            A list of labels, or a frame of two columns.

        Notes
        -----
        Port of R's `rpart::labels.rpart`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.rpart import rpart
        >>> fit = rpart("species ~ bill_length_mm + island", penguins(), rng=1)
        >>> result = fit.labels()
        """
        if minlength is None:
            minlength = 1 if pretty is None else 4 if pretty is True else 0
        style = as_count(digits, "digits"), as_count(minlength, "minlength")
        if collapse:
            return _printing.format_node_labels(self._fit, *style)
        pairs = _printing.format_branch_labels(self._fit, *style)
        return pd.DataFrame(pairs, columns=["ltemp", "rtemp"])

    @register_port("rpart::summary.rpart")
    def summary(self, cp: float = 0, digits: int = 7) -> RpartSummary:
        """Return the tree with the repr of R's `summary`.

        Parameters
        ----------
        cp : float, default 0
            Only nodes above this complexity are described.
        digits : int, default 7
            The number of significant digits to print.

        Returns
        -------
        RpartSummary
            The summary, whose repr has R's layout.

        Notes
        -----
        Port of R's `rpart::summary.rpart`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.rpart import rpart
        >>> fit = rpart("species ~ bill_length_mm + island", penguins(), rng=1)
        >>> result = fit.summary()
        """
        style = as_number(cp, "cp"), as_count(digits, "digits", 1)
        return self._rebuild_result(RpartSummary, self._fit, _style=style)

    def printcp(self, digits: int = 5) -> pd.DataFrame:
        """Print and return the `cptable`, as the function `printcp` does.

        Parameters
        ----------
        digits : int, default 5
            The number of significant digits to print.

        Returns
        -------
        DataFrame
            The `cptable`.
        """
        return printcp(self, digits)

    def to_string(
        self, minlength: int = 0, spaces: int = 2, digits: int = 7, nsmall: int | None = None
    ) -> str:
        """Format the tree as text, with the options of R's `print`.

        Parameters
        ----------
        minlength : int, default 0
            The abbreviation of levels: 0 for none, 1 for letters, or a minimum length.
        spaces : int, default 2
            The indentation per level.
        digits : int, default 7
            The number of significant digits to print.
        nsmall : int, optional
            The minimum number of decimals.

        Returns
        -------
        str
            The text.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.rpart import rpart
        >>> fit = rpart("species ~ bill_length_mm + island", penguins(), rng=1)
        >>> result = fit.to_string()
        """
        digits = as_count(digits, "digits", 1)
        nsmall = min(20, digits) if nsmall is None else as_count(nsmall, "nsmall")
        style = as_count(minlength, "minlength"), as_count(spaces, "spaces"), digits, nsmall
        return _printing.format_tree(self._fit, *style)

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Plot the tree with `plots.tree`.

        Parameters
        ----------
        ax : Axes, optional
            The axes to draw on. By default, those of a new figure.
        **options : object
            Further arguments of the plot function.

        Returns
        -------
        Axes
            The axes that were drawn on.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.rpart import rpart
        >>> fit = rpart("species ~ bill_length_mm + island", penguins(), rng=1)
        >>> ax = fit.plot()
        """
        return plots.tree(self, ax=ax, **options)

    def __repr__(self) -> str:
        return self.to_string()

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        nodes = self.frame[["n", "dev", "yval"]].copy()
        nodes.insert(0, "split", self.labels(digits=7, minlength=0))
        if self.ylevels:
            nodes["yval"] = [self.ylevels[int(value) - 1] for value in nodes["yval"]]
        return {"Nodes": nodes, "Subtrees": self.cptable}

    def _pad_fitted_rows(self, values: Array, places: Array) -> Array:
        return self._fit.row_mask.pad(values[places])

    def _require_all_levels(self) -> None:
        response = self._fit.response
        if unused := response.levels[len(response.prior) :]:
            raise InputError(
                f"subscript out of bounds: the tree has no probability for {format_names(unused)}; "
                "drop the response's unused levels before fitting"
            )

    def _rebuild_result(self, kind: type[T], fit: Fit, **more: Any) -> T:
        return build_result(
            kind, fit, self._keeps_y, model=self.model, x=self.x, wt=self.wt, **more
        )

    def _get_importance(self) -> pd.DataFrame:
        if self.variable_importance is None:
            raise InputError("the tree has no splits, so no variable has any importance")
        return self.variable_importance.to_frame("Importance")


class RpartSummary(Rpart):
    """A tree that prints as R's `summary` does."""

    _style: tuple[float, int]

    def __repr__(self) -> str:
        return _printing.format_summary(self._fit, *self._style)

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        more = {"Variable importance": self.variable_importance, "Splits": self.splits}
        return super()._get_html_tables() | {
            k: table for k, table in more.items() if table is not None
        }


def build_result[T: "Rpart"](kind: type[T], fit: Fit, keeps_y: bool, **more: Any) -> T:
    """Build a result of class `kind` whose tables are computed lazily on first access."""
    response = fit.response
    return kind(
        frame=defer_field(_labelling.build_node_table, fit),
        where=defer_field(_labelling.label_where, fit),
        cptable=defer_field(_labelling.build_cp_table, fit),
        method=response.method,
        parms=defer_field(_labelling.get_parameters, fit),
        control=dict(fit.control),
        numresp=len(response.prior) + 2 if response.levels else 1,
        splits=defer_field(_labelling.split_table, fit),
        csplit=defer_field(_labelling.build_level_table, fit),
        variable_importance=defer_field(_labelling.compute_importance, fit),
        y=defer_field(_labelling.label_rows, fit, response.y) if keeps_y else None,
        ordered=defer_field(_labelling.get_ordered_flags, fit),
        na_action=defer_field(fit.row_mask.get_na_action),
        xlevels={name: list(levels) for name, levels in fit.frame_spec.xlevels.items()},
        ylevels=list(response.levels) or None,
        _call=fit.call,
        _fit=fit,
        _keeps_y=keeps_y,
        **more,
    )


@register_port("rpart::printcp")
def printcp(x: Rpart, digits: int = 5) -> pd.DataFrame:
    """Print the table of a tree's best subtrees with the variables that it uses, and return it.

    Parameters
    ----------
    x : Rpart
        The tree.
    digits : int, default 5
        The number of significant digits to print.

    Returns
    -------
    DataFrame
        The `cptable`.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `rpart::printcp`.

    Examples
    --------
    >>> result = printcp(fit)  # doctest: +SKIP
    """
    if not isinstance(x, Rpart):
        raise InputError(f"'x' must be an \"rpart\" object, not {type(x).__name__}")
    print(_printing.format_cp_table(x._fit, as_count(digits, "digits", 1)))
    return x.cptable
