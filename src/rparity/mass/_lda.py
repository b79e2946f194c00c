"""Linear discriminant analysis."""

from collections.abc import Sequence
from typing import Any, Literal, overload

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.conditions import format_names, match_arg, warn
from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_count, as_number
from rparity._core.numerics.arithmetic import compute_r_sums, round_as_r
from rparity._core.numerics.matrix_reduction import project_rows
from rparity._core.printing.tables import print_table, print_vector
from rparity._core.random.generator import Rng, resolve_rng
from rparity._core.results import defer_field
from rparity._models.discriminants.groups import (
    Group,
    compute_squared_lengths,
    fit_t,
    match_estimation_method,
    split_into_groups,
)
from rparity._models.discriminants.sphering import (
    DEFAULT_TOLERANCE,
    compute_sphering,
    compute_within_deviations,
    pool_residuals,
)
from rparity._models.model_call import ModelCall
from rparity._models.plot_data import (
    HasOrdination,
    OrdinationData,
)
from rparity._models.specification import ModelSpecification, register_model
from rparity._registry.ports import register_port
from rparity.errors import FitError
from rparity.mass._model import Discriminant, make_common_fields
from rparity.mass._posterior import (
    Classification,
    classify_leave_one_out,
    classify_rows,
    compute_relative_weights,
    label_classification,
    validate_prior,
)
from rparity.mass._training import read_training
from rparity.typing import FrameLike, MatrixLike, NaAction, RowValues, Variables, VectorLike
lazy from rparity import plots


class LdaPrediction(Classification):
    """The result of `Lda.predict`.

    Attributes
    ----------
    x : DataFrame
        Each row's scores on the discriminants.
    """

    x: pd.DataFrame

    def _get_ordination(self) -> OrdinationData:
        return OrdinationData(self.x, None, self.class_)


class Lda(Discriminant, HasOrdination, r_class="lda"):
    """The result of `lda`.

    Attributes
    ----------
    scaling : DataFrame
        The matrix that maps variables to discriminants of unit variance within groups.
    svd : ndarray
        The singular values. Their squares are the discriminants' F statistics.
    coefficients : DataFrame
        The same as `scaling`.
    """

    scaling: pd.DataFrame
    svd: Array
    coefficients: pd.DataFrame
    _scaling: Array

    @register_port("MASS::predict.lda")
    def predict(
        self,
        newdata: FrameLike | MatrixLike | None = None,
        prior: VectorLike | None = None,
        dimen: int | None = None,
        method: Literal["plug-in", "predictive", "debiased"] = "plug-in",
        *,
        rng: Rng = None,
    ) -> LdaPrediction:
        """Classify the rows of `newdata`, breaking posterior ties (within 1e-5) at random.

        Parameters
        ----------
        newdata : FrameLike or MatrixLike, optional
            The rows to predict. By default, the training rows.
        prior : VectorLike, optional
            The prior probabilities. By default, those of the fit.
        dimen : int, optional
            The number of discriminants to use. By default, all.
        method : {"plug-in", "predictive", "debiased"}, default "plug-in"
            Use the estimates as they are, integrate the parameters out, or estimate the log
            posterior without bias.
        rng : Rng, optional
            The random number generator or its seed. None uses the shared one that
            `rparity.set_seed` sets.

        Returns
        -------
        LdaPrediction
            The classes, posteriors and scores.

        Notes
        -----
        Port of R's `MASS::predict.lda`.

        References
        ----------
        Ripley (1996). Pattern Recognition and Neural Networks. Cambridge University Press.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.mass import lda
        >>> fit = lda("species ~ bill_length_mm + bill_depth_mm", penguins())
        >>> result = fit.predict()
        """
        x = self._training.read_predictors(newdata)
        method = match_arg(method, ("plug-in", "predictive", "debiased"), "method")
        priors = self._resolve_prior(prior)
        used = len(self.svd) if dimen is None else min(as_count(dimen, "dimen", 1), len(self.svd))
        centre = compute_r_sums(priors[:, None] * self._means, 0)
        scores = project_rows(x.values, centre, None, self._scaling)
        centroids = (self._means - centre) @ self._scaling
        if method == "predictive":
            weights = priors[:, None] * self._compute_predictive_densities(scores, centroids)
        else:
            costs = self._compute_costs(scores[:, :used], centroids[:, :used], method == "debiased")
            weights = compute_relative_weights(costs - np.log(priors)[:, None], x)
        outcome = classify_rows(weights, resolve_rng(rng))
        return LdaPrediction(
            **label_classification(outcome, x, self._groups, self._training.grouping.levels),
            x=defer_field(make_frame, scores[:, :used], x.rows, _make_axis_names(used)),
        )

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Plot the discriminant scores by group with `plots.scores`.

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
        >>> from rparity.mass import lda
        >>> fit = lda("species ~ bill_length_mm + bill_depth_mm", penguins())
        >>> ax = fit.plot()
        """
        return plots.scores(self, ax=ax, **options)

    def _compute_costs(self, scores: Array, centroids: Array, debiased: bool) -> Array:
        """Return half the squared distance to each centroid, minus the group-independent term."""
        costs: Array = 0.5 * compute_squared_lengths(centroids)[:, None] - centroids @ scores.T
        if debiased:
            df, axes = self.n - len(centroids), centroids.shape[1]
            costs = (df - axes - 1) / df * costs + axes / self._counts[:, None]
        return costs

    def _compute_predictive_densities(self, scores: Array, centroids: Array) -> Array:
        df = self.n - len(centroids)
        # R rescales the scores but not the centroids.
        scaled_scores = scores * np.sqrt(self.n / df)
        distances = np.array(
            [compute_squared_lengths(scaled_scores - centroid) for centroid in centroids]
        )
        shrinkage = (self._counts / (self._counts + 1))[:, None]
        tails = (1 + distances * shrinkage / self.n) ** (-(df + 1) / 2)
        densities: Array = shrinkage ** (len(self._scaling) / 2) * tails
        return densities

    def _compute_trace_proportions(self) -> pd.Series:
        return make_series(
            round_as_r(self.svd**2 / (self.svd**2).sum(), 4), _make_axis_names(len(self.svd))
        )

    def __repr__(self) -> str:
        parts = [
            super().__repr__(),
            f"Coefficients of linear discriminants:\n{print_table(self.scaling)}",
        ]
        if len(self.svd) > 1:
            parts.append(f"Proportion of trace:\n{print_vector(self._compute_trace_proportions())}")
        return "\n\n".join(parts)

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return super()._get_html_tables() | {
            "Coefficients of linear discriminants": self.scaling,
            "Proportion of trace": self._compute_trace_proportions(),
        }

    def _get_ordination(self) -> OrdinationData:
        # predict() breaks ties at random; `rng=0` leaves the shared generator's state unchanged.
        scores, variances = self.predict(rng=0).x, self.svd**2
        return OrdinationData(
            scores, variances / variances.sum(), self._training.grouping, self.scaling
        )


@overload
def lda(
    x: MatrixLike | None = ...,
    grouping: VectorLike | FrameLike | None = ...,
    prior: VectorLike | None = ...,
    tol: float = ...,
    method: Literal["moment", "mle", "t"] = ...,
    cv: Literal[False] = ...,
    nu: float = ...,
    *,
    formula: str | None = ...,
    data: FrameLike | None = ...,
    subset: RowValues | None = ...,
    na_action: NaAction | None = ...,
    env: Variables | None = ...,
    rng: Rng = ...,
) -> Lda: ...
@overload
def lda(
    x: MatrixLike | None = ...,
    grouping: VectorLike | FrameLike | None = ...,
    prior: VectorLike | None = ...,
    tol: float = ...,
    method: Literal["moment", "mle", "t"] = ...,
    *,
    cv: Literal[True],
    nu: float = ...,
    formula: str | None = ...,
    data: FrameLike | None = ...,
    subset: RowValues | None = ...,
    na_action: NaAction | None = ...,
    env: Variables | None = ...,
    rng: Rng = ...,
) -> Classification: ...
@register_port("MASS::lda", "MASS::lda.formula", "MASS::lda.default", "MASS::lda.matrix")
def lda(
    x: MatrixLike | None = None,
    grouping: VectorLike | FrameLike | None = None,
    prior: VectorLike | None = None,
    tol: float = DEFAULT_TOLERANCE,
    method: Literal["moment", "mle", "t"] = "moment",
    cv: bool = False,
    nu: float = 5,
    *,
    formula: str | None = None,
    data: FrameLike | None = None,
    subset: RowValues | None = None,
    na_action: NaAction | None = None,
    env: Variables | None = None,
    rng: Rng = None,
) -> Lda | Classification:
    """Fit a linear discriminant analysis, as `lda("group ~ .", data)` or `lda(x, grouping)`.

    Parameters
    ----------
    x : MatrixLike, optional
        The predictors, or a formula such as "group ~ .".
    grouping : VectorLike or FrameLike, optional
        Each row's group. After a formula, the data.
    prior : VectorLike, optional
        The prior probability of each group, in level order. By default, the group proportions.
    tol : float, default 1e-4
        The tolerance that detects constant and collinear variables.
    method : {"moment", "mle", "t"}, default "moment"
        The covariance estimate: unbiased, maximum likelihood, or robust.
    cv : bool, default False
        Whether to return the leave-one-out classification, with the priors of the full data.
    nu : float, default 5
        The degrees of freedom of `method="t"`.
    formula : str, optional
        The model in R's formula syntax, such as "y ~ a * log(x)".
    data : FrameLike, optional
        The variables of the formula.
    subset : RowValues, optional
        The rows to use: a boolean mask, positions from 0, a column name or an R expression.
    na_action : NaAction, optional
        How to treat rows with missing values. By default a formula drops them, and a matrix raises.
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Lda or Classification
        The fit, or with `cv` the leave-one-out classification.

    Raises
    ------
    InputError
        If an argument is invalid.
    FitError
        If the group means are identical, or there is one group.

    Notes
    -----
    Port of R's `MASS::lda`.

    The discriminants a maximise a'Ba / a'Wa, the ratio of between-group to within-group variance,
    with B weighted by `prior`. W divides by n - groups under "moment", and by n under "mle".
    Posteriors do not underflow for a far outlier, as R's do.

    References
    ----------
    Venables and Ripley (2002). Modern Applied Statistics with S, 4th edition. Springer.

    Examples
    --------
    >>> from rparity.datasets import penguins
    >>> fit = lda("species ~ bill_length_mm + bill_depth_mm", penguins())
    >>> fit.predict({"bill_length_mm": [48], "bill_depth_mm": [14]}).class_.tolist()
    ['Gentoo']
    """
    call = ModelCall.capture_either_interface(lda, locals(), "grouping")
    training = read_training(call)
    matrix, tol = training.x, as_number(tol, "tol")
    present, priors = _drop_empty_groups(training.grouping, prior)
    method = match_estimation_method(method, cv)
    groups = split_into_groups(matrix.values, present)
    means = np.array([group.mean for group in groups])
    residuals = pool_residuals(groups)
    spreads = compute_within_deviations(matrix, residuals, tol)
    df = len(matrix) - len(groups) * (method == "moment")
    if method == "t":
        means, scatter = fit_t(matrix.values, groups, nu)
        sphering = compute_sphering(matrix, scatter * np.sqrt(nu / (nu - 2)), spreads, tol)
    else:
        sphering = compute_sphering(matrix, residuals / np.sqrt(df), spreads, tol)
    if sphering.collinear:
        warn(f"variables are collinear: {format_names(sphering.collinear)}")
    if cv:
        costs = (
            _compute_leave_one_out_distances(groups, sphering.matrix, df) / 2
            - np.log(priors)[:, None]
        )
        outcome = classify_leave_one_out(costs, resolve_rng(rng), draw_on_zeros=True)
        return Classification(
            **label_classification(outcome, matrix, present.levels, training.grouping.levels)
        )
    if len(groups) < 2:
        raise FitError(
            f"lda needs two groups or more, and there is only {format_names(present.levels)}"
        )
    weights = len(matrix) * priors / (len(groups) - (method != "mle"))
    svd, scaling = _compute_discriminants(means, priors, weights, sphering.matrix, tol)
    if sphering.collinear and sphering.matrix.shape[1] == 1:
        scaling *= _find_single_axis_sign((matrix.values - means[present.codes]) / spreads, scaling)
    return Lda(
        _call=call,
        **make_common_fields(training, present.levels, priors, present.count_levels(), means),
        scaling=defer_field(make_frame, scaling.copy(), matrix.columns, _make_axis_names(len(svd))),
        svd=svd,
        coefficients=defer_field(
            make_frame, scaling.copy(), matrix.columns, _make_axis_names(len(svd))
        ),
        _scaling=scaling,
    )


def _drop_empty_groups(grouping: Factor, prior: Any) -> tuple[Factor, Array]:
    """Drop empty groups. As in R, `prior` includes them and is not rescaled."""
    counts = grouping.count_levels()
    priors = counts / len(grouping) if prior is None else validate_prior(prior, len(counts))
    empty = [level for level, count in zip(grouping.levels, counts, strict=True) if not count]
    if not empty:
        return grouping, priors
    names = " ".join(empty)
    warn(f"groups {names} are empty" if len(empty) > 1 else f"group {names} is empty")
    return grouping.drop_unused(), priors[counts > 0]


def _compute_discriminants(
    means: Array, priors: Array, weights: Array, sphering: Array, tol: float
) -> tuple[Array, Array]:
    """Return the singular values and the scaling matrix from the SVD of the sphered group means.

    The signs follow LAPACK's left singular vectors, which do not depend on the column signs of
    `sphering`, so only this SVD must match R's.
    """
    between = np.sqrt(weights)[:, None] * ((means - priors @ np.asfortranarray(means)) @ sphering)
    if not np.isfinite(between).all():
        raise FitError("infinite or missing values in 'x': the group means are too far apart")
    _, values, axes = np.linalg.svd(between, full_matrices=False)
    rank = int((values > tol * values[0]).sum())
    if not rank:
        raise FitError("group means are numerically identical")
    return values[:rank], sphering @ axes[:rank].T


def _find_single_axis_sign(residuals: Array, scaling: Array) -> float:
    """Return the sign that aligns `scaling` with the first singular vector of `residuals`."""
    axis = np.linalg.svd(residuals, full_matrices=False)[2][0]
    return float(np.sign(axis @ scaling[:, 0]))


def _compute_leave_one_out_distances(groups: Sequence[Group], sphering: Array, df: int) -> Array:
    """Return the leave-one-out squared distance from each row to each group mean.

    The row is removed from the means and the covariance by a rank-one update (Ripley 1996, section
    2.7).
    """
    distances = np.empty((len(groups), sum(len(group.rows) for group in groups)))
    means = np.array([group.mean for group in groups])
    for index, group in enumerate(groups):
        sphered = (sphering.T @ group.residuals.T).T
        offsets = (group.mean - means) @ sphering
        squared_norms, dot_products = compute_squared_lengths(sphered), offsets @ sphered.T
        inflation = np.divide(len(squared_norms), len(squared_norms) - 1)
        influence = inflation / df
        remaining = 1 - influence * squared_norms
        result = squared_norms + 2 * dot_products + compute_squared_lengths(offsets)[:, None]
        result += influence * (squared_norms + dot_products) ** 2 / remaining
        result[index] = squared_norms * inflation**2 / remaining
        distances[:, group.rows] = result * ((df - 1) / df)
    return distances


def _make_axis_names(count: int) -> list[str]:
    return [f"LD{number + 1}" for number in range(count)]


register_model(
    lda,
    "lda",
    ModelSpecification(
        name="lda",
        fit=lda,
        accepts_matrix=True,
        predict_classes=lambda fit, newdata, rng: fit.predict(newdata, rng=rng).class_,
        predict_probabilities=lambda fit, newdata, rng: fit.predict(newdata, rng=rng).posterior,
    ),
)
