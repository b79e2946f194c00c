"""Aitchison's (1982) log-ratios for compositions in rows, and the completion of sparse ones."""

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_number
from rparity.errors import FitError, InputError, UnsupportedError
from rparity.vegan._standardisations import compute_row_totals

_FIRST_STEP = -0.1
_MAX_HALVINGS = 21
# OptSpace penalises a row of a factor whose squared length exceeds this, times the rank.
_MAX_ROW_LENGTH = 20_000


def compute_centred_log_ratios(x: Array, na_rm: bool, pseudocount: float = 0) -> Array:
    return _replace_missing(_centre_rows(_compute_logs(x, pseudocount, "clr")), na_rm, "clr")


def compute_additive_log_ratios(
    x: Array, na_rm: bool, reference: int, pseudocount: float = 0
) -> Array:
    logs = _compute_logs(x, pseudocount, "alr")
    return _replace_missing(np.delete(logs, reference, axis=1) - logs[:, [reference]], na_rm, "alr")


def compute_robust_log_ratios(
    x: Array,
    na_rm: bool,
    ropt: int = 3,
    niter: float = 5,
    tol: float = 1e-5,
    verbose: bool = False,
    impute: bool = True,
) -> Array:
    """Centre the logarithms of nonzero values, then impute zeros (Martino et al., 2019)."""
    if (x < 0).any():
        raise InputError("the 'method = \"rclr\"' cannot be used with negative data")
    if not na_rm and np.isnan(x).any():
        raise InputError("missing values are not allowed in method rclr with 'na.rm = FALSE'")
    logs = np.log(x)
    ratios = _centre_rows(np.where(np.isinf(logs), np.nan, logs))
    if not impute or not np.isnan(ratios).any():
        return ratios
    if not ropt:
        raise UnsupportedError("guessing the rank is not supported: give 'ropt' as a number")
    if not 1 <= (rank := np.rint(as_number(ropt, "ropt"))) <= min(x.shape):
        raise InputError(f"value of argument 'ropt' should be integer in [1, {min(x.shape)}]")
    if not 1 < as_number(niter, "niter") < np.inf:
        raise InputError(f"invalid number provided for argument 'niter': {niter!r}")
    completed = _complete_matrix(ratios, int(rank), round(niter), as_number(tol, "tol"))
    return _centre_rows(completed - completed.mean(axis=0))


def _compute_logs(x: Array, pseudocount: float, method: str) -> Array:
    shifted = x + as_number(pseudocount, "pseudocount")
    if (shifted <= 0).any():
        raise InputError(
            f"'method = \"{method}\"' cannot be used with non-positive data: "
            f"use a pseudocount above {0 - np.nanmin(x):g}"
        )
    return np.asarray(np.log(shifted))


def _centre_rows(logs: Array) -> Array:
    return np.asarray(
        logs - compute_row_totals(logs, True) / (logs == logs).sum(axis=1, keepdims=True)
    )


def _replace_missing(ratios: Array, na_rm: bool, method: str) -> Array:
    if na_rm and (missing_mask := np.isnan(ratios)).any():
        warn(
            f'replacing missing values with zero for `method = "{method}"` '
            "- disable this with `na.rm = FALSE`"
        )
        ratios[missing_mask] = 0
    return ratios


def _complete_matrix(x: Array, rank: int, iterations: int, tolerance: float) -> Array:
    """Fit U S V' to the non-NaN cells by OptSpace (Keshavan, Montanari and Oh, 2010)."""
    observed_mask = (~np.isnan(x)).astype(float)
    target = np.nan_to_num(x)
    if not target.any():
        raise FitError("method rclr has nothing to impute from: no row holds two unequal values")
    scale = np.sqrt(observed_mask.sum() * rank) / np.linalg.norm(target)
    target *= scale
    left, _, right = np.linalg.svd(target, full_matrices=False)
    rows, columns = x.shape
    u, v = left[:, :rank] * np.sqrt(rows), right[:rank].T * np.sqrt(columns)
    core = _solve_core(u, v, target, observed_mask)
    for _ in range(iterations):
        u, v = _take_gradient_step(u, core, v, target, observed_mask)
        core = _solve_core(u, v, target, observed_mask)
        if np.linalg.norm((u @ core @ v.T - target) * observed_mask) < tolerance * np.sqrt(
            observed_mask.sum()
        ):
            break
    return np.asarray(u @ core @ v.T / scale)


def _solve_core(u: Array, v: Array, target: Array, observed_mask: Array) -> Array:
    """Return the least-squares S, from its normal equations."""
    rank = u.shape[1]
    of_u, of_v = ((f[:, :, None] * f[:, None, :]).reshape(len(f), -1) for f in (u, v))
    normal = (
        (of_u.T @ observed_mask @ of_v).reshape((rank,) * 4).swapaxes(1, 2).reshape(rank**2, -1)
    )
    if not np.isfinite(normal).all() or np.linalg.cond(normal, 1) * np.finfo(float).eps > 1:
        raise FitError(
            f"system is computationally singular: too few values to impute at rank {rank}; "
            "lower 'ropt'"
        )
    return np.linalg.solve(normal, (u.T @ target @ v).ravel()).reshape(rank, rank)


def _take_gradient_step(
    u: Array, core: Array, v: Array, target: Array, observed_mask: Array
) -> tuple[Array, Array]:
    """Take one gradient step on the manifold, halving it until the decrease is sufficient."""
    weight = observed_mask.sum() / np.sqrt(observed_mask.size) * len(u)
    limit = _MAX_ROW_LENGTH * len(core)

    def compute_excess(factor: Array) -> Array:
        return np.asarray(np.maximum((factor * factor).sum(axis=1, keepdims=True) / limit - 1, 0))

    def compute_loss(u: Array, v: Array) -> float:
        penalty = sum(np.expm1(compute_excess(factor) ** 2).sum() for factor in (u, v))
        return float(
            np.sum(((u @ core @ v.T - target) * observed_mask) ** 2) / 2 + weight * penalty
        )

    def compute_gradient(factor: Array, plain: Array) -> Array:
        over = compute_excess(factor)
        push = np.where(over > 0, 4 * np.exp(over**2) / over / limit, 0)
        return np.asarray(
            plain - factor @ (factor.T @ plain) / len(factor) + weight * push * factor
        )

    lack_of_fit = (u @ core @ v.T - target) * observed_mask
    of_u, of_v = (
        compute_gradient(u, lack_of_fit @ v @ core.T),
        compute_gradient(v, lack_of_fit.T @ u @ core),
    )
    start, steepness = compute_loss(u, v), np.sum(of_u**2) + np.sum(of_v**2)
    step = _FIRST_STEP
    for _ in range(_MAX_HALVINGS):
        if compute_loss(u + step * of_u, v + step * of_v) - start <= step * steepness / 2:
            break
        step /= 2
    return u + step * of_u, v + step * of_v
