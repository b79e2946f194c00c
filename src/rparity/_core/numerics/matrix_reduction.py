"""Reduction of a tall matrix to a few rows with the same cross-products, or to a few columns."""

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.threads import map_blocks

_MIN_CONDENSED_ROWS = 2_000
# Cross-products square the condition number, so this limit loses at most 3 of 16 digits.
_MAX_CONDITION_NUMBER = 30


def compute_cross_products(block: Array) -> Array:
    # Unlike `@`, `np.dot` releases the GIL even when the result is small.
    products: Array = np.dot(block.T, block)
    return products


def compute_scatter(x: Array) -> tuple[Array, Array]:
    """Return the column means and centred cross-products, in one pass (Chan and others, 1983)."""

    def compute_block_scatter(rows: slice) -> tuple[int, Array, Array]:
        # Subtracting the first row makes a constant column exactly zero.
        block = np.subtract(x[rows], x[0], order="F")
        means = block.mean(axis=0)
        block -= means
        return len(block), means, compute_cross_products(block)

    sizes, means, products = map(
        np.array, zip(*map_blocks(compute_block_scatter, *x.shape), strict=True)
    )
    overall = sizes @ means / len(x)
    between = compute_cross_products(np.sqrt(sizes)[:, None] * (means - overall))
    return x[0] + overall, products.sum(axis=0) + between


def project_rows(x: Array, centres: Array | None, spreads: Array | None, rotation: Array) -> Array:
    """Return `(x - centres) / spreads @ rotation`, computed blockwise to avoid copying `x`."""
    scores = np.empty((len(x), rotation.shape[1]), order="F")

    def project_block(rows: slice) -> None:
        block = x[rows] if centres is None else x[rows] - centres
        np.matmul(block if spreads is None else block / spreads, rotation, out=scores[rows])

    map_blocks(project_block, *x.shape)
    return scores


def reduce_rows(block: Array) -> Array:
    """Return a matrix with fewer rows and the same cross-products as `block`.

    The signs of a Householder QR depend only on the leading square submatrix, which is retained.

    The other rows are replaced by the Cholesky factor of their cross-products, if that is accurate.
    """
    if not should_reduce_rows(block):
        return block
    top, rest = np.split(block, [block.shape[1]])
    reduced = append_cholesky_rows(top, rest.T @ rest)
    return block if reduced is None else reduced


def should_reduce_rows(block: Array) -> bool:
    return len(block) >= max(_MIN_CONDENSED_ROWS, 4 * block.shape[1])


def append_cholesky_rows(top: Array, products: Array) -> Array | None:
    """Stack `top` on the Cholesky factor of `products`; return None if it would be inaccurate."""
    norms = np.sqrt(products.diagonal())
    if not ((norms > 1e-100) & (norms < 1e100)).all():
        return None
    spectrum = np.linalg.eigvalsh(products / np.outer(norms, norms))
    if spectrum[0] * _MAX_CONDITION_NUMBER**2 < spectrum[-1]:
        return None
    return np.vstack([top, np.linalg.cholesky(products).T])


def reduce_to_triangle(block: Array) -> Array:
    """Return the QR factor R of `block`, which has the same cross-products."""
    return np.asarray(np.linalg.qr(block, mode="r"))
