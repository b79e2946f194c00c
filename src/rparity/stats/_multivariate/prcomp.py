"""`prcomp`: principal components by the singular value decomposition."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array, Matrix, make_frame, make_series
from rparity._core.data.inputs import (
    as_count,
    as_frame,
    as_matrix,
    as_number,
    require_finite,
    to_pandas,
)
from rparity._core.numerics.arithmetic import round_as_r
from rparity._core.numerics.matrix_reduction import (
    append_cholesky_rows,
    compute_scatter,
    project_rows,
    reduce_to_triangle,
    should_reduce_rows,
)
from rparity._core.numerics.standardisation import standardise
from rparity._core.printing.tables import print_table, print_unnamed
from rparity._core.results import Result, defer_field
from rparity._formula import build_model_frame, build_predictor_matrix
from rparity._models.plot_data import (
    HasOrdination,
    OrdinationData,
)
from rparity._models.rows import RowMask
from rparity._models.training import resolve_formula_call
from rparity._registry.ports import register_port
from rparity.errors import FormulaError, InputError
from rparity.typing import FrameLike, MatrixLike, NaAction, RowValues, Variables, VectorLike
lazy from rparity import plots


class Prcomp(Result, HasOrdination, r_class="prcomp", omits=("na.action",)):
    """The result of `prcomp`.

    Attributes
    ----------
    sdev : ndarray
        The standard deviations of the components.
    rotation : DataFrame
        The loadings.
    center : Series or bool
        The values that were subtracted, or False.
    scale : Series or bool
        The values that were divided by, or False.
    x : DataFrame or None
        The scores.
    """

    sdev: Array
    rotation: pd.DataFrame
    center: pd.Series | bool
    scale: pd.Series | bool
    x: pd.DataFrame | None

    @register_port("stats::predict.prcomp")
    def predict(self, newdata: FrameLike | MatrixLike | None = None) -> pd.DataFrame:
        """Return the scores of `newdata`, matching columns by name if the fit has column names.

        Parameters
        ----------
        newdata : FrameLike or MatrixLike, optional
            The rows to predict. By default, the training rows.

        Returns
        -------
        DataFrame
            The scores.

        Notes
        -----
        Port of R's `stats::predict.prcomp`.

        Examples
        --------
        >>> from rparity.stats import prcomp
        >>> fit = prcomp([[1, 2], [2, 5], [3, 6]])
        >>> result = fit.predict()
        """
        if newdata is None:
            if self.x is None:
                raise InputError("no scores are available: refit with retx=True")
            return self.x
        names = self.rotation.index
        if not isinstance(names, pd.RangeIndex):
            table = as_frame(newdata, "newdata").rename(columns=str)
            if absent := [name for name in names if name not in table]:
                raise InputError(f"'newdata' does not have named columns {format_names(absent)}")
            newdata = table[names]
        new = as_matrix(newdata, "newdata")
        if new.values.shape[1] != len(names):
            raise InputError(f"'newdata' does not have the correct number of columns, {len(names)}")
        used = (None if by is False else np.asarray(by) for by in (self.center, self.scale))
        scores = project_rows(new.values, next(used), next(used), self.rotation.to_numpy())
        return make_frame(scores, new.rows, self.rotation.columns, copy=False)

    @register_port("stats::summary.prcomp")
    def summary(self) -> PrcompSummary:
        """Return the variance that each component explains.

        Returns
        -------
        PrcompSummary
            The summary, whose repr has R's layout.

        Notes
        -----
        Port of R's `stats::summary.prcomp`.

        Examples
        --------
        >>> from rparity.stats import prcomp
        >>> fit = prcomp([[1, 2], [2, 5], [3, 6]])
        >>> result = fit.summary()
        """
        proportions = self.sdev**2 / (self.sdev @ self.sdev)
        importance = make_frame(
            np.array(
                [self.sdev, round_as_r(proportions, 5), round_as_r(np.cumsum(proportions), 5)]
            ),
            ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"],
            [*self.rotation.columns, *[""] * (len(proportions) - self.rotation.shape[1])],
        )
        return PrcompSummary(
            **{n: getattr(self, n) for n in Prcomp.r_fields}, importance=importance
        )

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Draw the scree plot with `plots.scree`.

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
        >>> from rparity.stats import prcomp
        >>> fit = prcomp([[1, 2], [2, 5], [3, 6]])
        >>> ax = fit.plot()
        """
        return plots.scree(self, ax=ax, **options)

    def __repr__(self) -> str:
        return (
            f"Standard deviations (1, .., p={len(self.sdev)}):\n{print_unnamed(self.sdev)}\n\n"
            f"Rotation (n x k) = ({' x '.join(map(str, self.rotation.shape))}):\n"
            + print_table(self.rotation)
        )

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Rotation": self.rotation}

    def _get_ordination(self) -> OrdinationData:
        return OrdinationData(self.x, self.sdev**2 / (self.sdev**2).sum(), None, self.rotation)


class PrcompSummary(Prcomp, r_class="summary.prcomp"):
    """The result of `Prcomp.summary`.

    Attributes
    ----------
    importance : DataFrame
        Each component's standard deviation, and its proportion of the variance.
    """

    importance: pd.DataFrame

    def __repr__(self) -> str:
        kept, all_ = self.rotation.shape[1], len(self.sdev)
        which = f"first k={kept} (out of {all_}) " if kept < all_ else ""
        return f"Importance of {which}components:\n{print_table(self.importance.iloc[:, :kept], 4)}"

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Importance of components": self.importance}


@register_port("stats::prcomp", renamed={"formula": "x"})
def prcomp(
    x: MatrixLike,
    retx: bool | FrameLike = True,
    center: bool | VectorLike = True,
    scale: bool | VectorLike = False,
    tol: float | None = None,
    rank: int | None = None,
    *,
    data: FrameLike | None = None,
    subset: RowValues | None = None,
    na_action: NaAction = "na.omit",
    env: Variables | None = None,
) -> Prcomp:
    """Compute principal components, with R's signs.

    Parameters
    ----------
    x : MatrixLike
        The matrix, or a one-sided formula such as "~ a + b".
    retx : bool or FrameLike, default True
        Whether to return the scores. After a formula, the data may take this position.
    center : bool or VectorLike, default True
        Whether to subtract the column means, or the values to subtract.
    scale : bool or VectorLike, default False
        Whether to divide by the standard deviations, or the divisors.
    tol : float, optional
        Components whose standard deviation is at most `tol` times the first are omitted.
    rank : int, optional
        The maximum number of components.
    data : FrameLike, optional
        The variables of the formula.
    subset : RowValues, optional
        The rows to use: a boolean mask, positions from 0, a column name or an R expression.
    na_action : NaAction, default "na.omit"
        How to treat rows with missing values: drop them ("na.omit"), drop them but pad per-row
        results ("na.exclude"), raise ("na.fail") or keep them ("na.pass").
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.

    Returns
    -------
    Prcomp
        The components.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::prcomp`.

    Examples
    --------
    >>> prcomp([[1, 2], [2, 4], [3, 6]]).sdev.round(7).tolist()
    [2.236068, 0.0]
    """
    is_data = isinstance(to_pandas(retx), pd.DataFrame | Mapping)
    formula, data = resolve_formula_call(
        x, {"retx": retx if is_data else None}, data, env=env, subset=subset
    )
    mask = None
    if formula is None:
        table = as_matrix(x, "x")
    else:
        retx = is_data or retx
        table, mask = _from_formula(formula, data, env, subset, na_action)
    if not table.values.size:
        raise InputError(f"a dimension is zero: 'x' has shape {table.values.shape}")
    reduced, centres, spreads = _reduce_by_covariance(
        table.values, center, scale
    ) or _reduce_standardised(table, center, scale)
    singular, axes = np.linalg.svd(reduced, full_matrices=False)[1:]
    kept = len(singular) if rank is None else as_count(rank, "rank", 1)
    if tol is not None:
        kept = min(kept, int((singular > singular[0] * as_number(tol, "tol")).sum()))
    rotation = axes[:kept].T
    names_of_axes = [f"PC{number + 1}" for number in range(rotation.shape[1])]
    scores = project_rows(table.values, centres, spreads, rotation) if retx else rotation[:0]

    def label_scores() -> pd.DataFrame:
        table_scores = make_frame(scores, table.rows, names_of_axes, copy=False)
        return table_scores if mask is None else mask.pad_labelled(table_scores)

    def label_by_column(used: Any) -> Any:
        return False if used is None else defer_field(make_series, used, table.columns)

    return Prcomp(
        sdev=singular / np.sqrt(max(len(table) - 1, 1)),
        rotation=defer_field(make_frame, rotation, table.columns, names_of_axes),
        center=label_by_column(centres),
        scale=label_by_column(spreads),
        x=defer_field(label_scores) if retx else None,
    )


# A reduced matrix with the same right singular vectors as the standardised data, the column
# centres, and the column scales.
_Reduced = tuple[Array, Array | None, Array | None]


def _reduce_standardised(table: Matrix, center: Any, scale: Any) -> _Reduced:
    require_finite(table, "infinite or missing values in 'x'")
    values, centres, spreads = standardise(table.values, center, scale)
    if spreads is not None and (flat := np.flatnonzero(spreads == 0)).size:
        names = format_names(map(table.get_column_name, flat.tolist()))
        raise InputError(f"cannot rescale a constant/zero column to unit variance: {names}")
    require_finite(dataclasses.replace(table, values=values), "infinite or missing values in 'x'")
    # LAPACK's SVD also starts with a QR reduction if rows >= 2 * columns, so the signs match.
    tall = len(values) >= 2 * values.shape[1]
    return reduce_to_triangle(values) if tall else values, centres, spreads


def _reduce_by_covariance(x: Array, center: Any, scale: Any) -> _Reduced | None:
    """Reduce a tall `x` using its scatter matrix; return None if inapplicable or inaccurate."""
    if center is not True or not isinstance(scale, bool) or not should_reduce_rows(x):
        return None
    centres, products = compute_scatter(x)
    spreads = np.sqrt(products.diagonal() / (len(x) - 1)) if scale else np.ones(len(centres))
    top = (x[: len(centres)] - centres) / spreads
    cross_products = products / np.outer(spreads, spreads)
    residual_products = cross_products - top.T @ top
    # Skip this reduction if computing `residual_products` cancels half or more of a variance,
    # which loses precision.
    reduced = (
        append_cholesky_rows(top, residual_products)
        if (2 * residual_products.diagonal() > cross_products.diagonal()).all()
        else None
    )
    return (
        None
        if reduced is None
        else (reduce_to_triangle(reduced), centres, spreads if scale else None)
    )


def _from_formula(
    formula: str, data: Any, env: Mapping[str, Any] | None, subset: Any, na_action: str
) -> tuple[Matrix, RowMask]:
    model = build_model_frame(formula, data, env=env, subset=subset, na_action=na_action)
    if model.terms.has_response:
        raise FormulaError("response not allowed in formula")
    for index in set().union(*model.terms.terms):
        if not model.frame_spec.classes[index].startswith(("numeric", "nmatrix")):
            name = model.terms.variable_names[index]
            raise InputError(f"PCA applies only to numerical variables, and '{name}' is none")
    return build_predictor_matrix(model), RowMask.from_frame(model)
