"""Contrast matrices, which code a factor's levels as columns."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_matrix
from rparity._core.limits import check_memory
from rparity._core.numerics.qr import compute_pivoted_qr
from rparity._formula.polynomials import OrthogonalPolynomials
from rparity._formula.values import check_vector_length, to_scalar, to_strings
from rparity.errors import InputError

_MAX_POLYNOMIAL_LEVELS = 95


def _make_treatment_contrasts(levels: tuple[str, ...], base: int = 1) -> Matrix:
    if not 1 <= base <= len(levels):
        raise InputError("baseline group number out of range")
    others = [index for index in range(len(levels)) if index != base - 1]
    indicators = np.equal.outer(np.arange(len(levels)), others).astype(float)
    return Matrix(indicators, None, tuple(levels[index] for index in others))


def _make_sas_contrasts(levels: tuple[str, ...]) -> Matrix:
    return _make_treatment_contrasts(levels, len(levels))


def _make_sum_contrasts(levels: tuple[str, ...]) -> Matrix:
    return Matrix(np.vstack([np.eye(len(levels) - 1), np.full(len(levels) - 1, -1)]))


def _make_helmert_contrasts(levels: tuple[str, ...]) -> Matrix:
    level, step = np.ogrid[: len(levels), 1 : len(levels)]
    return Matrix(np.where(level == step, step, -1.0 * (level < step)) + 0.0)


def _make_polynomial_contrasts(levels: tuple[str, ...]) -> Matrix:
    if len(levels) > _MAX_POLYNOMIAL_LEVELS:
        raise InputError(
            "orthogonal polynomials cannot be represented accurately enough "
            f"for {len(levels) - 1} degrees of freedom"
        )
    scores = np.arange(len(levels)) - (len(levels) - 1) / 2
    names = [".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, len(levels)))]
    basis = OrthogonalPolynomials.fit(scores, len(levels) - 1)
    return Matrix(basis.evaluate(scores), None, tuple(names[: len(levels) - 1]))


CONTRASTS: dict[str, Callable[..., Matrix]] = {
    "treatment": _make_treatment_contrasts,
    "poly": _make_polynomial_contrasts,
    "sum": _make_sum_contrasts,
    "helmert": _make_helmert_contrasts,
    "SAS": _make_sas_contrasts,
}


def normalise_contrast_name(choice: str) -> str:
    """Return the canonical contrast name, such as "contr.sum" for "contr_sum" or "sum"."""
    suffix = choice.removeprefix("contr.").removeprefix("contr_")
    return "contr." + match_arg(suffix, tuple(CONTRASTS), "contrasts")


def require_levels(levels: tuple[str, ...], variable: str) -> None:
    if len(levels) < 2:
        raise InputError(
            "contrasts can be applied only to factors with 2 or more levels: "
            f"'{variable}' has {len(levels)} in the rows used"
        )


def make_contrast_matrix(choice: Any, levels: tuple[str, ...], variable: str) -> Matrix:
    """Return a contrast matrix with one row per level. `choice` is a name, matrix or vector."""
    require_levels(levels, variable)
    if isinstance(choice, str):
        return _make_named_contrasts(choice, levels)
    argument = as_matrix(choice, f"contrasts for {variable}")
    if len(argument) != len(levels) or not np.isfinite(argument.values).all():
        raise InputError(
            f"wrong number of contrast matrix rows: '{variable}' needs {len(levels)}, all finite"
        )
    # R uses a matrix unchanged, but completes a single vector to a full set of contrasts.
    return (
        argument
        if isinstance(choice, Matrix) or np.ndim(choice) == 2
        else _resize_contrasts(argument, None)
    )


def _make_named_contrasts(name: str, levels: tuple[str, ...], **options: Any) -> Matrix:
    check_memory(3 * len(levels) ** 2, f"the contrasts of {len(levels):,} levels")
    return CONTRASTS[normalise_contrast_name(name).removeprefix("contr.")](levels, **options)


def _resize_contrasts(argument: Matrix, wanted: int | None) -> Matrix:
    """Truncate `argument` to `wanted` columns, or extend it with orthogonal contrasts."""
    levels, count = argument.values.shape
    wanted = levels - 1 if wanted is None else wanted
    if not 1 <= wanted <= max(count, levels - 1):
        raise InputError(f"{levels} levels cannot have {wanted} contrasts")
    if count >= wanted:
        return Matrix(
            argument.values[:, :wanted], None, argument.columns and argument.columns[:wanted]
        )
    qr = compute_pivoted_qr(np.column_stack([np.ones(levels), argument.values]))
    if qr.rank <= count:
        raise InputError("singular contrast matrix")
    rest = qr.multiply_by_q(np.eye(levels))[:, count + 1 : wanted + 1]
    names = argument.columns and (*argument.columns, *[""] * (wanted - count))
    return Matrix(np.column_stack([argument.values, rest]), None, names)


@dataclass(frozen=True, eq=False)
class ContrastedFactor(Factor):
    """A factor with attached contrasts, which are dropped if its levels change."""

    contrasts: Any = None

    def take(self, positions: Array) -> Factor:
        return replace(self, codes=self.codes[positions])


def _set_contrasts(object: Any, contr: Any = None, how_many: Any = None, **options: Any) -> Factor:
    """Attach the contrasts `contr` to the factor `object`, as R's `C` does."""
    if not isinstance(object, Factor):
        raise InputError("object not interpretable as a factor")
    require_levels(object.levels, "object")
    choice = to_scalar(contr)
    if choice is None:
        choice = "contr.poly" if object.ordered else "contr.treatment"
    if isinstance(choice, str) and how_many is None and not options:
        choice = normalise_contrast_name(choice)
    else:
        if isinstance(choice, str):
            choice = _make_contrast_function(choice, np.array(object.levels, "O"), **options)
        argument = make_contrast_matrix(as_matrix(choice, "contr"), object.levels, "object")
        choice = _resize_contrasts(argument, None if how_many is None else int(to_scalar(how_many)))
    return ContrastedFactor(object.codes, object.levels, object.ordered, choice)


def _make_contrast_function(name: str, n: Any, base: Any = None) -> Matrix:
    """Evaluate the contrast function `name`; `n` is the level count or the vector of levels."""
    count = int(to_scalar(n)) if len(n) == 1 else len(n)
    check_vector_length(count**2)
    levels = tuple(to_strings(np.arange(1, count + 1) if len(n) == 1 else n))
    require_levels(levels, "n")
    return _make_named_contrasts(
        name, levels, **({} if base is None else {"base": int(to_scalar(base))})
    )


CONTRAST_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "C": _set_contrasts,
    **{f"contr.{name}": functools.partial(_make_contrast_function, name) for name in CONTRASTS},
}
