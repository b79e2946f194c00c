"""Quadratic discriminant analysis."""

from typing import Literal, overload

import numpy as np
from scipy.linalg import lapack
lazy from scipy.special import digamma

from rparity._core.conditions import format_names, match_arg, warn
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.factors import Factor
from rparity._core.jit.threads import map_blocks
from rparity._core.numerics.matrix_reduction import reduce_rows
from rparity._core.numerics.qr import compute_pivoted_qr
from rparity._core.random.generator import Rng, resolve_rng
from rparity._models.discriminants.groups import (
    compute_squared_lengths,
    fit_t,
    match_estimation_method,
    split_into_groups,
)
from rparity._models.model_call import ModelCall
from rparity._models.specification import ModelSpecification, register_model
from rparity._registry.ports import register_port
from rparity.errors import FitError, InputError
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

_MIN_REMAINING = 1e-10


class Qda(Discriminant, r_class="qda"):
    """The result of `qda`.

    Attributes
    ----------
    scaling : ndarray
        `scaling[:, :, i]` spheres group i.
    ldet : ndarray
        The log determinant of each group's covariance.
    """

    scaling: Array
    ldet: Array
    _method: str

    @register_port("MASS::predict.qda")
    def predict(
        self,
        newdata: FrameLike | MatrixLike | None = None,
        prior: VectorLike | None = None,
        method: Literal["plug-in", "predictive", "debiased", "looCV"] = "plug-in",
        *,
        rng: Rng = None,
    ) -> Classification:
        """Classify the rows of `newdata`.

        Parameters
        ----------
        newdata : FrameLike or MatrixLike, optional
            The rows to predict. By default, the training rows.
        prior : VectorLike, optional
            The prior probabilities. By default, those of the fit.
        method : {"plug-in", "predictive", "debiased", "looCV"}, default "plug-in"
            As in `Lda.predict`. "looCV" classifies each training row without its contribution to
            the estimates.
        rng : Rng, optional
            The random number generator or its seed. None uses the shared one that
            `rparity.set_seed` sets.

        Returns
        -------
        Classification
            The classes and posteriors.

        Notes
        -----
        Port of R's `MASS::predict.qda`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.mass import qda
        >>> fit = qda("species ~ bill_length_mm + bill_depth_mm", penguins())
        >>> result = fit.predict()
        """
        method = match_arg(method, ("plug-in", "predictive", "debiased", "looCV"), "method")
        if method == "looCV":
            if newdata is not None:
                raise InputError("cannot have leave-one-out CV with 'newdata'")
            match_estimation_method(self._method, cv=True)
        priors = self._resolve_prior(prior)[:, None]
        x = self._training.read_predictors(newdata)
        distances = self._compute_distances(x.values)
        if method == "predictive":
            weights = priors * self._compute_predictive_densities(distances)
        else:
            weights = compute_relative_weights(
                self._compute_costs(distances, method) - np.log(priors), x
            )
        outcome = classify_rows(weights, resolve_rng(rng))
        return Classification(**label_classification(outcome, x, self._groups, self._groups))

    def _compute_distances(self, x: Array) -> Array:
        """Return the squared Mahalanobis distance from each row of `x` to each group mean."""
        distances = np.empty((len(self._groups), len(x)))
        spherings = np.ascontiguousarray(self.scaling.T)

        def measure_block(rows: slice) -> None:
            variables = np.ascontiguousarray(x[rows].T)
            for index, (mean, sphering) in enumerate(zip(self._means, spherings, strict=True)):
                sphered = sphering @ (variables - mean[:, None])
                distances[index, rows] = compute_squared_lengths(sphered.T)

        # Each block needs three arrays: the input rows, the centred rows and the sphered rows.
        map_blocks(measure_block, len(x), 3 * x.shape[1])
        return distances

    def _compute_costs(self, distances: Array, method: str) -> Array:
        costs: Array = (distances + self.ldet[:, None]) / 2
        if method == "debiased":
            costs += self._compute_bias_correction(distances)
        elif method == "looCV":
            group_indices = self._training.grouping.codes, np.arange(self.n)
            costs[group_indices] = self._compute_leave_one_out_costs(
                distances[group_indices], group_indices[0]
            )
        return costs

    def _compute_leave_one_out_costs(self, distances: Array, codes: Array) -> Array:
        """Return each row's leave-one-out cost for its own group, computed by a rank-one update."""
        df = self._counts - (self._method == "moment")
        inflation, shrinkage = self._counts / (self._counts - 1), (df - 1) / df
        remaining = np.maximum(1 - (inflation / df)[codes] * distances, _MIN_REMAINING)
        ldet = (self.ldet - len(self.scaling) * np.log(shrinkage))[codes] + np.log(remaining)
        costs: Array = (distances * (inflation**2 * shrinkage)[codes] / remaining + ldet) / 2
        return costs

    def _compute_bias_correction(self, distances: Array) -> Array:
        counts, variables = self._counts[:, None], len(self.scaling)
        # R sums one term per group, whereas the paper sums one per variable.
        halves = (counts - np.arange(1, len(counts) + 1)) / 2
        if (halves % 1 == 0)[halves <= 0].any():
            warn("NaNs produced: method 'debiased' needs more rows in each group than groups")
        terms = np.where((halves <= 0) & (halves % 1 == 0), np.nan, digamma(halves))
        ldet_bias = variables * np.log((counts - 1) / 2) - terms.sum(axis=1, keepdims=True)
        excess = (variables - 1) / (counts - 1) * distances + variables / counts
        correction: Array = (ldet_bias - excess) / 2
        return correction

    def _compute_predictive_densities(self, distances: Array) -> Array:
        counts = self._counts[:, None]
        tails = (1 + distances / (counts + 1)) ** (-counts / 2)
        heights = np.exp(-self.ldet[:, None] / 2) * (1 + counts) ** (-len(self.scaling) / 2)
        densities: Array = heights * tails
        return densities


@overload
def qda(
    x: MatrixLike | None = ...,
    grouping: VectorLike | FrameLike | None = ...,
    prior: VectorLike | None = ...,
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
) -> Qda: ...
@overload
def qda(
    x: MatrixLike | None = ...,
    grouping: VectorLike | FrameLike | None = ...,
    prior: VectorLike | None = ...,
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
@register_port("MASS::qda", "MASS::qda.formula", "MASS::qda.default", "MASS::qda.matrix")
def qda(
    x: MatrixLike | None = None,
    grouping: VectorLike | FrameLike | None = None,
    prior: VectorLike | None = None,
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
) -> Qda | Classification:
    """Fit a quadratic discriminant analysis, as `qda("group ~ .", data)` or `qda(x, grouping)`.

    Parameters
    ----------
    x : MatrixLike, optional
        The predictors, or a formula such as "group ~ .".
    grouping : VectorLike or FrameLike, optional
        Each row's group. After a formula, the data.
    prior : VectorLike, optional
        The prior probability of each group, in level order. By default, the group proportions.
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
    Qda or Classification
        The fit, or with `cv` the leave-one-out classification.

    Raises
    ------
    InputError
        If an argument is invalid.
    FitError
        If a group is too small, or its covariance is singular.

    Notes
    -----
    Port of R's `MASS::qda`.

    Each group is normal with its own mean m and covariance S. A row is assigned to the group that
    minimises (x - m)'S^-1(x - m) + log det S - 2 log(prior).

    References
    ----------
    Ripley (1996). Pattern Recognition and Neural Networks. Cambridge University Press.

    Examples
    --------
    >>> from rparity.datasets import penguins
    >>> fit = qda("species ~ bill_length_mm + bill_depth_mm", penguins())
    >>> fit.predict({"bill_length_mm": [50], "bill_depth_mm": [19]}).class_.tolist()
    ['Chinstrap']
    """
    call = ModelCall.capture_either_interface(qda, locals(), "grouping")
    training = read_training(call)
    matrix, levels = training.x, training.grouping.levels
    counts = _validate_group_counts(training.grouping, matrix.values.shape[1])
    priors = counts / len(matrix) if prior is None else validate_prior(prior, len(counts))
    method = match_estimation_method(method, cv)
    means, triangles = [], []
    groups = split_into_groups(matrix.values, training.grouping)
    for level, group in zip(levels, groups, strict=True):
        mean, df = group.mean, len(group.rows) - (method == "moment")
        triangle = _compute_full_rank_triangle(
            reduce_rows(group.residuals) / np.sqrt(df), matrix, level
        )
        if method == "t":
            (mean,), scatter = fit_t(matrix.values, [group], nu)
            triangle = _compute_full_rank_triangle(scatter, matrix, level)
        means.append(mean)
        triangles.append(triangle)
    fit = Qda(
        _call=call,
        **make_common_fields(training, levels, priors, counts, np.array(means)),
        scaling=np.dstack([lapack.dtrtri(triangle)[0] for triangle in triangles]),
        ldet=2 * np.log(np.abs([triangle.diagonal() for triangle in triangles])).sum(axis=1),
        _method=method,
    )
    if not cv:
        return fit
    costs = (
        fit._compute_costs(fit._compute_distances(matrix.values), "looCV") - np.log(priors)[:, None]
    )
    outcome = classify_leave_one_out(costs, resolve_rng(rng), draw_on_zeros=False)
    return Classification(**label_classification(outcome, matrix, levels, levels))


def _validate_group_counts(grouping: Factor, variables: int) -> Array:
    counts = grouping.count_levels()
    small = [name for name, n in zip(grouping.levels, counts, strict=True) if n <= variables]
    if small:
        raise FitError(
            f"some group is too small for 'qda': {variables} variables need {variables + 1} rows "
            f"in each, and there are fewer in {format_names(small)}"
        )
    return counts


def _compute_full_rank_triangle(deviations: Array, x: Matrix, level: str) -> Array:
    """Return the triangular factor of the covariance of group `level`; raise if it is singular."""
    if not np.isfinite(deviations.sum()):
        raise FitError(f"the values in group {level} are too far apart to subtract")
    factored = compute_pivoted_qr(deviations)
    causes = [
        f"'{x.get_column_name(index)}' is "
        + ("a linear combination of others" if deviations[:, index].any() else "constant")
        for index in factored.pivot[factored.rank :].tolist()
    ]
    if causes:
        raise FitError(f"rank deficiency in group {level}: within it, {' and '.join(causes[:6])}")
    return factored.r


register_model(
    qda,
    "qda",
    ModelSpecification(
        name="qda",
        fit=qda,
        accepts_matrix=True,
        predict_classes=lambda fit, newdata, rng: fit.predict(newdata, rng=rng).class_,
        predict_probabilities=lambda fit, newdata, rng: fit.predict(newdata, rng=rng).posterior,
    ),
)
