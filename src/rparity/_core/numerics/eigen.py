"""Eigendecompositions for ordination."""

import numpy as np
import scipy.linalg

from rparity._core.data.arrays import Array


def decompose_symmetric(matrix: Array) -> tuple[Array, Array]:
    """Return the eigenvalues and eigenvectors like R's `eigen(symmetric = TRUE)`.

    The eigenvalues are in descending order. The LAPACK driver is R's, so the eigenvector signs
    match.
    """
    values, vectors = scipy.linalg.eigh(matrix, driver="evr", check_finite=False)
    return values[::-1], vectors[:, ::-1]


def double_centre(matrix: Array) -> Array:
    """Subtract the row means, then the column means.

    Both are summed in R's order, because a rounding difference can flip an eigenvector's sign.
    """
    row_means = np.ascontiguousarray(matrix.T).sum(axis=0) / len(matrix)
    centred: Array = np.subtract(matrix, row_means[:, None], order="C")
    centred -= centred.sum(axis=0) / len(matrix)
    return centred


def compute_cailliez_constant(distances: Array) -> float:
    identity = np.eye(len(distances))
    blocks = [
        [0 * identity, -double_centre(distances**2)],
        [-identity, double_centre(2 * distances)],
    ]
    return float(scipy.linalg.eigvals(np.block(blocks)).real.max())
