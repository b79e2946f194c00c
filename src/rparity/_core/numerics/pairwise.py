"""Sums over the columns for every pair of rows, in the order of a `Dist`.

The inner loop adds one column to the totals of many pairs, so it vectorises. Each total is still
summed in R's order, so distances that are equal in R are equal here.

    sums = fold_over_pairs(add_gap, x)
    values = compute_pairwise(len(x), lambda block: sums(block) / x.shape[1])
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import Kernel, Subroutine, compile_kernel
from rparity._core.jit.threads import map_threaded, split_range
from rparity._core.limits import check_memory

# Rows per panel, chosen so that a panel fits in the CPU cache.
_PANEL = 64

# The row range (start, stop) of one panel. Each row is paired with every row index >= `start`.
type Block = tuple[int, int]
type PerPair = Callable[[Block], Array]


class Fold(Subroutine[[float, float, float], float]):
    """Decorates `step(total, a, b)`, which accumulates one column of a pair of rows.

    `step(total, 0, 0)` must return `total`, because the panels are padded with zeros.
    """

    def __init__(self, step: Callable[[float, float, float], float]) -> None:
        super().__init__(step, forceinline=True)
        self.sweeps = {skips: _compile_pair_loop(self, skips) for skips in (False, True)}

    def __reduce__(self) -> str:
        # numba keys a closure's cache entry on the pickle of its captured variables.
        return self.function.__qualname__


def _compile_pair_loop(
    step: Callable[[float, float, float], float], skips: bool
) -> Kernel[..., None]:
    def fold_panels(earlier: Array, later: Array, out: Array) -> None:
        def advance_total(total: float, a: float, b: float) -> float:
            updated = step(total, a, b)
            return total if skips and updated != updated else updated

        # Two rows by four columns are unrolled, so that arithmetic dominates memory loads.
        for panel in range(later.shape[0]):
            others = later[panel]
            for row in range(0, out.shape[0], 2):
                upper, lower = out[row, panel], out[row + 1, panel]
                u, v = earlier[:, row], earlier[:, row + 1]
                for quartet in range(others.shape[0] // 4):
                    k = 4 * quartet
                    u0, u1, u2, u3 = u[k], u[k + 1], u[k + 2], u[k + 3]
                    v0, v1, v2, v3 = v[k], v[k + 1], v[k + 2], v[k + 3]
                    for j in range(others.shape[1]):
                        a0, a1 = others[k, j], others[k + 1, j]
                        a2, a3 = others[k + 2, j], others[k + 3, j]
                        s, t = upper[j], lower[j]
                        for a, b, c in ((a0, u0, v0), (a1, u1, v1), (a2, u2, v2), (a3, u3, v3)):
                            s, t = advance_total(s, a, b), advance_total(t, a, c)
                        upper[j], lower[j] = s, t

    # Closures with the same name would share a cache file and a symbol.
    fold_panels.__qualname__ = f"{step.__qualname__}_{'skipping' if skips else 'plain'}"
    return compile_kernel(fold_panels)


@Fold
def add_absolute_difference(total: float, a: float, b: float) -> float:
    return total + abs(a - b)


@Fold
def add_squared_difference(total: float, a: float, b: float) -> float:
    return total + (a - b) * (a - b)


@Fold
def add_relative_gap(total: float, a: float, b: float) -> float:
    size = abs(a) + abs(b)
    return total + abs(a - b) / (size if size != 0 else 1.0)


@Fold
def add_product(total: float, a: float, b: float) -> float:
    return total + a * b


def fold_over_pairs(
    fold: Fold, x: Array, y: Array | None = None, *, skip_nan: bool = False
) -> PerPair:
    """Return a function that applies `fold` over the columns for each row pair of a block.

    `a` comes from the higher-indexed row of `x`, and `b` from the lower-indexed row of `y`.

    `y` defaults to `x`. `skip_nan` skips a column that would make the total NaN.
    """
    count = len(x)
    later = _make_panels(x)
    earlier = later if y is None else _make_panels(y)
    sweep = fold.sweeps[skip_nan].select_implementation(5 * count * later.size)

    def compute_totals(block: Block) -> Array:
        start, stop = block
        panel = start // _PANEL
        out = np.zeros((stop - start + (stop - start) % 2, len(later) - panel, later.shape[2]))
        sweep(earlier[panel], later[panel:], out)
        return out.reshape(len(out), -1)[: stop - start, : count - start]

    return compute_totals


def _make_panels(x: Array) -> Array:
    """Return `x` as a zero-padded array indexed by [panel, column, row]."""
    rows, columns = x.shape
    width = max(min(_PANEL, rows + rows % 2), 2)
    whole, rest = divmod(rows, width)
    panels = np.zeros((whole + (rest > 0), columns + -columns % 4, width))
    panels[:whole, :columns] = x[: rows - rest].reshape(whole, width, columns).transpose(0, 2, 1)
    panels[whole:, :columns, :rest] = x[rows - rest :].T
    return panels


def get_pair_values(per_row: Array, block: Block) -> tuple[Array, Array]:
    """Return the values of each pair's later row and earlier row, shaped for broadcasting."""
    start, stop = block
    return per_row[None, start:], per_row[start:stop, None]


def count_shared(marks: Array) -> Callable[[Block], Any]:
    """Return a function that counts, per row pair, the columns where both rows of `marks` are 1."""
    if marks.all() or not marks.any():
        everywhere = np.float64(marks[:1].sum())
        return lambda block: everywhere
    return fold_over_pairs(add_product, marks)


def compute_pairwise(count: int, measure: PerPair) -> Array:
    """Evaluate `measure` for all pairs of `count` rows, and return a condensed vector."""
    check_memory(count * (count - 1) / 2, f"the distances between {count:,} rows")
    out = np.empty(count * (count - 1) // 2)

    def fill_block(block: Block) -> None:
        start, stop = block
        with np.errstate(all="ignore"):
            values = measure(block)
        rows = [row[after:] for after, row in enumerate(values, 1)]
        np.concatenate(
            rows, out=out[count_pairs_before(start, count) : count_pairs_before(stop, count)]
        )

    map_threaded(fill_block, split_range(count - 1, _PANEL), "distances")
    return out


def count_pairs_before(row: int, count: int) -> int:
    """Return the index in a condensed vector at which the distances from `row` begin."""
    return row * (2 * count - row - 1) // 2
