"""The permutations that every test shares, drawn as the permute package draws them."""

import itertools
import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_count, as_factor, as_matrix
from rparity._core.jit.threads import map_threaded, split_range
from rparity._core.limits import check_memory
from rparity._core.printing.progress import track_progress
from rparity._core.random import draws
from rparity._core.random.generator import RRandom
from rparity._registry.ports import register_port
from rparity.errors import InputError, LimitError
from rparity.typing import MatrixLike, VectorLike

# vegan counts a permuted statistic this close to the observed one as a tie.
TIE = math.sqrt(np.finfo(float).eps)
_STEPS_PER_BATCH = 4_000_000


@dataclass(frozen=True, kw_only=True, eq=False)
class How:
    """A permutation design, as `how` makes it."""

    blocks: Factor | None = None
    blocks_name: str = "strata"
    nperm: int
    complete: bool = False
    maxperm: int = 9999
    minperm: int = 5040


@register_port("permute::how", role="argument")
def how(
    *,
    blocks: VectorLike | None = None,
    nperm: int = 199,
    complete: bool = False,
    maxperm: int = 9999,
    minperm: int = 5040,
) -> How:
    """Define a permutation design.

    Parameters
    ----------
    blocks : VectorLike, optional
        Blocks within which to permute.
    nperm : int, default 199
        The number of permutations.
    complete : bool, default False
        Whether to use all permutations, if there are at most `maxperm`.
    maxperm : int, default 9999
        The limit for `complete`.
    minperm : int, default 5040
        A design with at most this many permutations is enumerated and sampled without repeats.

    Returns
    -------
    How
        The design, for the `permutations` of a test.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `permute::how`.

    Examples
    --------
    >>> how(nperm=99, blocks=["a", "a", "b", "b"]).nperm
    99
    """
    name = getattr(blocks, "name", None)
    return How(
        blocks=None if blocks is None else as_factor(blocks, "blocks").drop_unused(),
        blocks_name=name if isinstance(name, str) else "blocks",
        nperm=as_count(nperm, "nperm"),
        complete=bool(complete),
        maxperm=as_count(maxperm, "maxperm"),
        minperm=as_count(minperm, "minperm"),
    )


@dataclass(frozen=True, eq=False)
class PermutationMatrix:
    """One permutation of the indices per row, and the heading that R prints for them."""

    rows: Array
    heading: str

    def __len__(self) -> int:
        return len(self.rows)

    def evaluate(
        self,
        statistic: Callable[[Array], Array],
        steps: int,
        threaded: bool = True,
        least: int = 32,
    ) -> tuple[Any, Array]:
        """Return the statistic of the observed data and of each permutation.

        `statistic` maps a batch of at least `least` rows to one result each, at a cost of about
        `steps` per row.
        """

        def evaluate_batch(span: tuple[int, int]) -> Array:
            start, stop = span
            batch = self.rows[max(start - 1, 0) : stop - 1]
            if not start:
                batch = np.vstack([np.arange(self.rows.shape[1]), batch])
            with np.errstate(all="ignore"):
                return statistic(batch)

        tasks = split_range(len(self) + 1, max(least, _STEPS_PER_BATCH // max(steps, 1)))
        if threaded:
            results = np.concatenate(map_threaded(evaluate_batch, tasks, "permutations"))
        else:
            results = np.concatenate(
                [evaluate_batch(segment) for segment in track_progress(tasks, "permutations")]
            )
        return results[0], results[1:]


def compute_p_value(observed: Any, permuted: Array, tie: float = TIE) -> Any:
    """Return the proportion of statistics, including the observed one, that are at least the
    observed one.
    """
    proportion = (1 + (permuted >= observed - tie).sum(axis=0)) / (1 + len(permuted))
    return np.where(np.isnan(observed) | np.isnan(permuted).any(axis=0), np.nan, proportion)[()]


def invert_permutations(rows: Array) -> Array:
    """Return the inverse of each permutation in `rows`."""
    undone = np.empty_like(rows)
    np.put_along_axis(undone, rows, np.arange(rows.shape[1]), axis=1)
    return undone


def make_permutations(
    permutations: Any, count: int, strata: Any, rng: RRandom
) -> PermutationMatrix:
    """Return the permutations of `count` objects that a number, a `how` or a matrix specifies."""
    if isinstance(permutations, numbers.Real):
        permutations = How(nperm=as_count(permutations, "permutations"))
    if not isinstance(permutations, How):
        rows = _read_permutation_matrix(permutations, count)
        return PermutationMatrix(rows, _format_heading("supplied matrix", len(rows)))
    design = permutations
    if strata is not None and design.blocks is None:
        design = replace(design, blocks=as_factor(strata, "strata"), blocks_name="strata")
    rows, considered = _draw_or_enumerate(design, _get_block_members(design.blocks, count), rng)
    blocks = "" if design.blocks is None else f"Blocks:  {design.blocks_name}\n"
    return PermutationMatrix(rows, blocks + _format_heading("free", considered))


def _format_heading(kind: str, count: int) -> str:
    return f"Permutation: {kind}\nNumber of permutations: {count}\n"


def _read_permutation_matrix(matrix: Any, count: int) -> Array:
    if matrix is None or isinstance(matrix, str | dict):
        raise InputError(
            "'permutations' must be a number, a how() or a matrix with one in each row"
        )
    values = as_matrix(matrix, "permutations").values
    if values.shape[1] != count:
        raise InputError(
            f"'permutations' have {values.shape[1]} columns, but data have {count} rows"
        )
    # Indices count from 0. A matrix without a 0 must be one of R's, which count from 1.
    first = int(not (values == 0).any())
    invalid = (np.sort(values, axis=1) != np.arange(first, count + first)).any(axis=1)
    if invalid.any():
        raise InputError(
            f"permutation matrix must be strictly integers, each row holding 0 to {count - 1} "
            f"(or 1 to {count}) once: row {np.argmax(invalid)} does not"
        )
    return values.astype(np.int64, order="C") - first


def _get_block_members(blocks: Factor | None, count: int) -> list[Array]:
    if blocks is None:
        return [np.arange(count)]
    if len(blocks) != count:
        raise InputError(
            "Number of observations and length of Block 'strata' do not match: "
            f"{count} against {len(blocks)}"
        )
    if blocks.missing.any():
        raise InputError(f"the strata are missing in row {np.argmax(blocks.missing)}")
    ends = np.cumsum(blocks.count_levels())[:-1]
    return [part for part in np.split(np.argsort(blocks.codes, kind="stable"), ends) if len(part)]


def _draw_or_enumerate(design: How, blocks: list[Array], rng: RRandom) -> tuple[Array, int]:
    """Return the permutations, and the number of possible ones if that is small."""
    count = sum(map(len, blocks))
    # 20! is already too many to enumerate.
    others = math.prod(math.factorial(min(len(members), 20)) for members in blocks) - 1
    listed = others <= max(design.nperm, design.minperm)
    if design.complete and not listed and others >= design.maxperm:
        raise LimitError(
            f"Number of possible permutations too large (> 'maxperm'): {design.maxperm}"
        )
    if listed or design.complete:
        rows = _enumerate_permutations(blocks, others)
        if not design.complete and design.nperm < others:
            rows = rows[draws.sample_positions(rng, others, design.nperm)]
        return rows, others
    check_memory(design.nperm * count, f"{design.nperm:,} permutations of {count:,} objects")
    if len(blocks) == 1:
        return draws.draw_permutations(rng, count, design.nperm), design.nperm
    rows = np.empty((design.nperm, count), np.int64)
    for members in blocks:  # all permutations of one block are drawn before those of the next
        rows[:, members] = members[draws.draw_permutations(rng, len(members), design.nperm)]
    return rows, design.nperm


def _enumerate_permutations(blocks: list[Array], others: int) -> Array:
    """Return all non-identity permutations in lexicographic order, last block fastest."""
    count = sum(map(len, blocks))
    check_memory(2 * others * count, f"all {others:,} permutations of {count:,} objects")
    rows = np.empty((others, count), np.int64)
    serial = np.arange(1, others + 1)
    for members in reversed(blocks):
        orders = itertools.chain.from_iterable(itertools.permutations(members.tolist()))
        table = np.fromiter(orders, np.int64).reshape(-1, len(members))
        serial, selected = np.divmod(serial, len(table))
        rows[:, members] = table[selected]
    return rows


type Permutations = int | How | MatrixLike
