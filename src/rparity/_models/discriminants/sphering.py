"""The linear transformation that maps the pooled within-group covariance to the identity."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array, Matrix
from rparity._core.numerics.matrix_reduction import reduce_rows
from rparity._models.discriminants.groups import Group, compute_principal_axes
from rparity.errors import FitError

DEFAULT_TOLERANCE = 1e-4
# The loading above which a variable is reported as collinear.
_INVOLVED = 1e-2


@dataclass(frozen=True, eq=False)
class Sphering:
    """A whitening transformation: `residuals @ matrix` has identity covariance.

    `collinear` names the variables involved in any direction that was dropped for having no
    variance.
    """

    matrix: Array
    collinear: list[str]


def pool_residuals(groups: Sequence[Group]) -> Array:
    return reduce_rows(np.concatenate([reduce_rows(group.residuals) for group in groups]))


def compute_within_deviations(x: Matrix, residuals: Array, tol: float) -> Array:
    """Return the within-group standard deviation of each variable.

    Raise `FitError` if one is below `tol`, which is an absolute tolerance as in R.
    """
    spreads: Array = np.sqrt(np.einsum("ij,ij->j", residuals, residuals) / (len(x) - 1))
    constant = np.flatnonzero((spreads < tol) | (spreads == 0)).tolist()
    if constant:
        names = format_names(map(x.get_column_name, constant))
        subject = f"variables {names} appear" if len(constant) > 1 else f"variable {names} appears"
        raise FitError(f"{subject} to be constant within groups (standard deviation below {tol:g})")
    return spreads


def compute_sphering(x: Matrix, deviations: Array, spreads: Array, tol: float) -> Sphering:
    """Compute the `Sphering` from `deviations`, whose cross-product matrix is the covariance."""
    values, axes = compute_principal_axes(deviations / spreads)
    rank = int((values > tol).sum())
    if not rank:
        raise FitError("rank = 0: variables are numerically constant")
    kept = axes[:, :rank]
    involved = np.flatnonzero(1 - (kept**2).sum(axis=1) > _INVOLVED / len(axes)).tolist()
    return Sphering(kept / values[:rank] / spreads[:, None], list(map(x.get_column_name, involved)))
