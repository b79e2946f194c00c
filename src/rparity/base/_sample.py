"""`sample` and `sample.int`."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, is_default_index
from rparity._core.data.inputs import as_count, as_number, as_numbers, as_vector, to_pandas
from rparity._core.data.pairing import RowNumbers, mark_positional
from rparity._core.limits import check_memory
from rparity._core.random.draws import sample_positions
from rparity._core.random.generator import Rng, RRandom, resolve_rng
from rparity._registry.ports import register_port
from rparity.base._weighted_draws import draw_weighted_positions
from rparity.errors import InputError
from rparity.typing import MatrixLike, VectorLike

_MAX_POPULATION = 4.5e15
_MAX_INTEGER = 2**31 - 1
_HASHED_ABOVE = 1e7


@register_port("base::sample", role="everyday")
def sample(
    x: float | MatrixLike,
    size: int | None = None,
    replace: bool = False,
    prob: VectorLike | None = None,
    *,
    rng: Rng = None,
) -> Any:
    """Draw a random sample or permutation.

    Parameters
    ----------
    x : float or MatrixLike
        The population. A scalar of at least 1 stands for 1..x. A frame stands for its columns.
    size : int, optional
        The number of draws. By default, the size of the population.
    replace : bool, default False
        Whether to draw with replacement.
    prob : VectorLike, optional
        The weight of each element.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    object
        The draws. A Series or frame keeps its type and labels; anything else gives an array.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `base::sample`.

    Examples
    --------
    >>> sample(10, rng=1).tolist()
    [9, 4, 7, 1, 2, 5, 3, 10, 6, 8]
    """
    population = _read_population(x)
    single = (np.isscalar(x) or getattr(x, "shape", None) == ()) and population.dtype.kind in "iuf"
    if single and 1 <= (count := float(np.asarray(population, float)[0])) < math.inf:
        return (_draw_positions(resolve_rng(rng), count, size, replace, prob) + 1).view(RowNumbers)
    axis = population.ndim - 1
    drawn = population.take(
        _draw_positions(resolve_rng(rng), population.shape[axis], size, replace, prob), axis=axis
    )
    unlabelled = isinstance(population, pd.Series) and is_default_index(population.index)
    return mark_positional(drawn.reset_index(drop=True)) if unlabelled else mark_positional(drawn)


@register_port("base::sample.int", role="everyday")
def sample_int(
    n: float,
    size: int | None = None,
    replace: bool = False,
    prob: VectorLike | None = None,
    use_hash: bool | None = None,
    *,
    rng: Rng = None,
) -> Array:
    """Draw from the integers 1..n.

    Parameters
    ----------
    n : float
        The size of the population.
    size : int, optional
        The number of draws. By default, the size of the population.
    replace : bool, default False
        Whether to draw with replacement.
    prob : VectorLike, optional
        The weight of each element.
    use_hash : bool, optional
        Whether to draw by rejection, without allocating the population.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    ndarray
        The draws.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `base::sample.int`.

    Examples
    --------
    >>> sample_int(3, 6, replace=True, prob=[1, 1, 1], rng=1).tolist()
    [2, 3, 3, 1, 2, 1]
    """
    return (
        _draw_positions(resolve_rng(rng), as_number(n, "n"), size, replace, prob, use_hash) + 1
    ).view(RowNumbers)


def _read_population(x: Any) -> Any:
    x = to_pandas(x)
    if isinstance(x, pd.Series | pd.DataFrame):
        return x
    if isinstance(x, pd.Categorical):
        return pd.Series(x)
    if isinstance(x, RowNumbers):
        return x
    if isinstance(x, range):
        return np.arange(x.start, x.stop, x.step)
    return np.ravel(x, order="F") if type(x) is np.ndarray else as_vector(x, "x")


def _draw_positions(
    rng: RRandom, count: float, size: Any, replace: Any, prob: Any, hashed: bool | None = None
) -> Array:
    if not 0 <= count <= _MAX_POPULATION:
        raise InputError(f"invalid first argument: cannot draw from {count:g} elements")
    count = int(count)
    size = count if size is None else as_count(size, "size")
    if size and not count:
        raise InputError("invalid first argument: there is nothing to draw from")
    if not isinstance(replace, bool | int | float | np.bool_) or replace != replace:
        raise InputError(f"invalid 'replace' argument: {replace!r}")
    if not replace and size > count:
        raise InputError(
            "cannot take a sample larger than the population when 'replace = FALSE': "
            f"{size} from {count:g}"
        )
    check_memory(2 * size, f"a sample of {size:,}")
    if hashed is None:
        hashed = count > _HASHED_ABOVE and not replace and prob is None and size <= count / 2
    if hashed:
        if replace or prob is not None or size > count / 2:
            raise InputError("'use_hash' is for at most half of n, without 'replace' or 'prob'")
        return _draw_by_rejection(rng, count, size)
    if prob is not None:
        weights = as_numbers(prob, "prob")
        if len(weights) != count:
            raise InputError(f"incorrect number of probabilities: {len(weights)} for {count:g}")
        return draw_weighted_positions(rng, weights, size, bool(replace))
    if replace or size < 2:
        return _draw_with_replacement(rng, count, size)
    check_memory(count, f"a population of {count:,.0f}")
    return sample_positions(rng, count, size)


def _draw_with_replacement(rng: RRandom, count: int, size: int) -> Array:
    if not rng.rounding:
        return sample_positions(rng, count, size, replace=True)
    if count <= _MAX_INTEGER:
        return (count * rng.uniform(size)).astype(np.int64)
    # One draw has too few bits for this many elements, so R combines two.
    coarse, fine = rng.uniform(2 * size).reshape(-1, 2).T
    return np.asarray(count * ((np.floor(2**25 * coarse) + fine) / 2**25), dtype=np.int64)


def _draw_by_rejection(rng: RRandom, count: int, size: int) -> Array:
    """Draw with replacement and skip repeats, so that the population is never allocated."""
    drawn = np.empty(0, np.int64)
    while len(drawn) < size:
        drawn = pd.unique(
            np.concatenate([drawn, _draw_with_replacement(rng, count, size - len(drawn))])
        )
    return drawn
