"""Repeated measures: contrasts among a matrix response's columns (Dalgaard 2007, R News 7/2)."""

from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_frame, as_matrix
from rparity._core.numerics.qr import compute_pivoted_qr
from rparity._core.numerics.tail_areas import compute_f_tail
from rparity._core.printing.numbers import format_numbers
from rparity._formula import build_design_matrix, build_model_frame
from rparity.errors import InputError


def compute_within_contrasts(count: int, m: Any, x: Any, idata: Any) -> Array:
    """Return linearly independent rows of the projection onto span(`m`) orthogonal to `x`."""
    if m is None and x is None:
        return np.eye(count)
    idata = as_frame({"index": np.arange(1, count + 1)} if idata is None else idata, "idata")
    outer = np.eye(count) if m is None else _compute_projection(m, "m", count, idata)
    inner = np.zeros((count, count)) if x is None else _compute_projection(x, "x", count, idata)
    if not np.allclose(outer @ inner, inner):
        raise InputError("X does not define a subspace of M")
    rows: Array = (outer - inner)[:0]
    for row in outer - inner:
        if np.linalg.matrix_rank(np.vstack([rows, row]), tol=1e-7) > len(rows):
            rows = np.vstack([rows, row])
    if not len(rows):
        raise InputError("'m' spans no more than 'x', so there is nothing to test")
    return rows


def _compute_projection(design: Any, name: str, count: int, idata: Any) -> Array:
    if isinstance(design, str):
        values = build_design_matrix(build_model_frame(design, idata)).values
    else:
        values = as_matrix(design, name).values
    if len(values) != count or not np.isfinite(values).all():
        raise InputError(f"'{name}' needs one complete row for each of the {count} responses")
    basis = (
        np.linalg.svd(values)[0][:, : compute_pivoted_qr(values, 1e-7).rank]
        if values.size
        else values
    )
    return np.asarray(basis @ basis.T)


def format_contrast_note(m: Any, x: Any) -> list[str]:
    def format_lines(title: str, design: Any) -> list[str]:
        return [f"\nContrasts {title}", design if isinstance(design, str) else "a matrix", ""]

    spanned = [] if m is None else format_lines("spanned by", m)
    return [] if x is None else [*format_lines("orthogonal to", x), *spanned]


def compute_spherical_tests(
    hypotheses: Array, df: Array, error: Array, df_error: float
) -> tuple[dict[str, Array], list[str]]:
    """Return the F tests under sphericity, and heading lines that report the epsilons.

    `hypotheses` holds the traces of the hypothesis matrices in orthonormal contrasts. Corrected
    p-values use the epsilons of Greenhouse and Geisser (1959) and Huynh and Feldt (1976).
    """
    count = len(error)
    ratios = np.abs(hypotheses / df) / (np.trace(error) / df_error)
    tested, degrees_of_freedom = (
        np.abs(df) * count,
        np.where(np.isnan(df), np.nan, df_error * count),
    )
    gg_epsilon = np.trace(error) ** 2 / (count * np.sum(error**2))
    hf_epsilon = ((df_error + 1) * count * gg_epsilon - 2) / (
        count * (df_error - count * gg_epsilon)
    )
    columns = {"F": ratios, "num Df": tested, "den Df": degrees_of_freedom}
    for name, epsilon in (("Pr(>F)", 1), ("G-G Pr", gg_epsilon), ("H-F Pr", min(1, hf_epsilon))):
        columns[name] = compute_f_tail(ratios, tested * epsilon, degrees_of_freedom * epsilon)
    first, second = format_numbers(np.array([gg_epsilon, hf_epsilon]), digits=4)
    note = [f"Greenhouse-Geisser epsilon: {first}", f"Huynh-Feldt epsilon:        {second}", ""]
    return columns, note
