"""Port of `cophenetic`: the distances implied by a hierarchical clustering."""

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.data.dist import Dist
from rparity._core.jit.kernels import compile_kernel
from rparity._core.jit.threads import BLOCK_CELLS, map_threaded, split_range
from rparity._core.numerics.agglomeration import compute_leaf_spans
from rparity._core.numerics.pairwise import count_pairs_before
from rparity._registry.ports import register_port
from rparity.stats._multivariate.hclust import as_hclust
from rparity.typing import Clustering


@register_port("stats::cophenetic")
def cophenetic(x: Clustering) -> Dist:
    """Compute the height at which a tree joins each pair of objects.

    Parameters
    ----------
    x : Clustering
        The result of `hclust` or `agnes`.

    Returns
    -------
    Dist
        The cophenetic distances.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::cophenetic`.

    References
    ----------
    Sokal and Rohlf (1962). The comparison of dendrograms by objective methods. Taxon 11, 33-40.

    Examples
    --------
    >>> from rparity.stats import dist, hclust
    >>> cophenetic(hclust(dist([0, 1, 4]))).values.tolist()
    [1.0, 4.0, 4.0]
    """
    tree = as_hclust(x)
    order, extents = compute_leaf_spans(tree.merge)
    size = len(order)
    joining_step = np.zeros(size, np.uint64)
    joining_step[extents[:, 1]] = np.arange(size - 1)
    values = np.empty(size * (size - 1) // 2)
    fill = _fill_heights.select_implementation(4 * len(values))
    indices, heights = np.argsort(order), np.array(tree.height, float)

    def fill_rows(span: tuple[int, int]) -> None:
        fill(indices, joining_step, heights, *span, values[count_pairs_before(span[0], size) :])

    map_threaded(fill_rows, split_range(size - 1, 2 * BLOCK_CELLS // size))
    return Dist(values=values, size=size, labels=tree.labels, method=None)


@compile_kernel
def _fill_heights(
    places: Array, joining_step: Array, heights: Array, start: int, stop: int, out: Array
) -> None:
    """Write the cophenetic distances of rows `start` to `stop` - 1 to `out`.

    The merge step of two leaves is the maximum `joining_step` between their indices in leaf order.
    """
    size, output_offset = len(places), 0
    heights_by_index = np.empty(size)
    for first in range(start, stop):
        max_step = np.uint64(0)
        for index in range(places[first] + 1, size):
            max_step = max(max_step, joining_step[index])
            heights_by_index[index] = heights[max_step]
        max_step = np.uint64(0)
        for index in range(places[first], 0, -1):
            max_step = max(max_step, joining_step[index])
            heights_by_index[index - 1] = heights[max_step]
        later, row = places[first + 1 :], out[output_offset:]
        for second in range(len(later)):
            row[second] = heights_by_index[np.uint64(later[second])]
        output_offset += len(later)
