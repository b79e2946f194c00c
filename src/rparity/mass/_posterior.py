"""Computation of posterior probabilities and classes from priors and costs.

A cost is minus the log of prior times density. Costs and weights hold one row for each group, so
that reductions over the groups access contiguous memory.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array, Matrix, make_frame
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_numbers
from rparity._core.known_differences import note_known_difference
from rparity._core.numerics.arithmetic import compute_r_sum
from rparity._core.random.draws import draw_random_argmax
from rparity._core.random.generator import RRandom
from rparity._core.results import Prediction, declare_r_field, defer_field
from rparity._models.plot_data import (
    HasOrdination,
    OrdinationData,
)
from rparity.errors import InputError
from rparity.mass._training import get_row_name

# Names of the R list elements that store formula metadata.
FORMULA_INTERNALS = ("terms", "xlevels", "contrasts", "na.action")


class Classification(Prediction, HasOrdination, omits=FORMULA_INTERNALS):
    """The predictions of a discriminant analysis.

    Attributes
    ----------
    class_ : Series
        Each row's most probable group.
    posterior : DataFrame
        The posterior probability of each group.
    """

    class_: pd.Series = declare_r_field("class")
    posterior: pd.DataFrame
    _classes: Factor
    _posterior: Array

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Classes": self.class_, "Posterior probabilities": self.posterior}

    def _get_ordination(self) -> OrdinationData:
        raise InputError("this plot takes the result of lda without cv=True, or of its predict")


def validate_prior(prior: Any, groups: int) -> Array:
    """Validate `prior`. As in R, it is matched by position and its names are ignored."""
    values = as_numbers(prior, "prior").copy()
    total = compute_r_sum(values)
    if not (values >= 0).all() or round(total, 5) != 1:
        raise InputError(f"invalid 'prior': none may be negative, and the sum is {total:g}, not 1")
    if len(values) != groups:
        raise InputError(f"'prior' is of incorrect length: {len(values)} for {groups} groups")
    return values


def compute_relative_weights(costs: Array, x: Matrix) -> Array:
    """Return weights proportional to the posterior, scaled so that each column's maximum is 1."""
    min_costs = np.fmin.reduce(costs)
    if np.isnan(min_costs).any():
        warn(
            "no non-missing arguments to min; returning Inf: rows with missing values get no "
            f"class, the first being row {get_row_name(x, np.isnan(min_costs))}"
        )
    weights: Array = np.exp(min_costs - costs)
    return weights


def classify_rows(weights: Array, rng: RRandom) -> tuple[Array, Array]:
    """Return each row's group, with near-ties broken at random, and its posterior."""
    posterior = (weights / weights.sum(axis=0)).T
    return draw_random_argmax(posterior, rng), posterior


def classify_leave_one_out(
    costs: Array, rng: RRandom, *, draw_on_zeros: bool
) -> tuple[Array, Array]:
    """Return each row's group index and posterior from the leave-one-out `costs`.

    R subtracts the global minimum from all costs, so an outlier's weights underflow. Such a row
    gets its correct posterior and class here, but consumes the same random numbers as in R, so the
    generator state matches R's.
    """
    min_costs = np.fmin.reduce(costs)
    weights = np.exp(min_costs - costs)
    posterior = (weights / weights.sum(axis=0)).T
    underflow_indices = np.flatnonzero(
        np.exp(np.fmin.reduce(min_costs) - min_costs) < np.finfo(float).tiny
    )
    if not underflow_indices.size:
        return draw_random_argmax(posterior, rng), posterior
    note_known_difference("R's posteriors underflow for a far outlier")
    r_posterior = posterior.copy()
    underflow_weights = np.exp(np.fmin.reduce(min_costs) - costs[:, underflow_indices])
    r_posterior[underflow_indices] = (
        underflow_weights if draw_on_zeros else underflow_weights / underflow_weights.sum(axis=0)
    ).T
    selected = draw_random_argmax(r_posterior, rng)
    selected[underflow_indices] = np.where(
        np.isnan(posterior[underflow_indices, 0]), -1, posterior[underflow_indices].argmax(axis=1)
    )
    return selected, posterior


def label_classification(
    outcome: tuple[Array, Array], x: Matrix, groups: Sequence[str], levels: tuple[str, ...]
) -> dict[str, Any]:
    """Return the fields of a `Classification`. `levels` may be a superset of `groups`."""
    selected, posterior = outcome
    classes = Factor(selected, tuple(groups)).replace_levels(levels)
    return {
        "class_": defer_field(classes.to_class_series, x.rows),
        "posterior": defer_field(make_frame, posterior, x.rows, groups),
        "_classes": classes,
        "_posterior": posterior,
    }
