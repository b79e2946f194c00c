"""Validation of the distance and grouping arguments of vegan's tests."""

from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names, warn
from rparity._core.data.arrays import Array
from rparity._core.data.dist import Dist
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_factor, as_matrix
from rparity._core.known_differences import note_known_difference
from rparity.errors import InputError, UnsupportedError
from rparity.stats import as_dist
from rparity.vegan._permutations import TIE
from rparity.vegan._standardisations import are_nearly_equal
from rparity.vegan._vegdist import vegdist

_SYMMETRY_TOLERANCE = 100 * float(np.finfo(float).eps)


def is_symmetric(x: Array) -> bool:
    """Return whether `x` is symmetric within a tolerance, as R's `isSymmetric` does."""
    return (
        x.shape[0] == x.shape[1]
        and are_nearly_equal(x[:1].ravel(), x[:, :1].ravel(), 8 * _SYMMETRY_TOLERANCE)
        and are_nearly_equal(x, x.T, _SYMMETRY_TOLERANCE)
    )


def read_distances(data: Any, name: str, method: str, **options: Any) -> Dist:
    """Return `data` if it is a `Dist` or a symmetric matrix, and otherwise its `vegdist`."""
    if not isinstance(data, Dist):
        matrix = as_matrix(data, name)
        if is_symmetric(matrix.values):
            lower = as_dist(matrix)
            data = Dist.from_condensed(lower.values, lower.labels, "user supplied square matrix")
        else:
            data, options = vegdist(matrix, method, **options), {}
    if options:
        raise UnsupportedError(
            f"{format_names(options)} cannot apply: '{name}' holds distances already"
        )
    return require_dist(data, f"'{name}' must hold distances")


def require_dist(data: Any, message: str) -> Dist:
    if not isinstance(data, Dist):
        raise InputError(f"{message}, such as vegdist and as_dist give, not {type(data).__name__}")
    if data.size < 2:
        raise InputError(f"at least 2 objects are needed, and there are {data.size}")
    return data


def require_complete(d: Dist) -> float:
    """Raise if a distance is missing; otherwise return the minimum distance."""
    smallest = float(d.values.min())
    if np.isnan(smallest):
        raise InputError(
            "missing value where TRUE/FALSE needed: the distance between "
            f"{describe_pair(d, int(d.values.argmin()))} is missing"
        )
    return smallest


def require_non_negative(d: Dist, tolerance: float = TIE) -> None:
    if require_complete(d) < -tolerance:
        pair = describe_pair(d, int(d.values.argmin()))
        raise InputError(f"dissimilarities must be non-negative, unlike that between {pair}")


def warn_if_negative(d: Dist, message: str) -> None:
    if require_complete(d) < -TIE:
        warn(f"{message} See {describe_pair(d, int(d.values.argmin()))}")


def describe_pair(d: Dist, position: int) -> str:
    ends = np.cumsum(np.arange(d.size - 1, 0, -1))
    first = int(np.searchsorted(ends, position, side="right"))
    pair = (first, d.size - int(ends[first] - position))
    return "rows " + " and ".join(str(row if d.labels is None else d.labels[row]) for row in pair)


def read_groups(grouping: Any, count: int, name: str = "grouping", gaps: bool = False) -> Factor:
    """Read `count` labels as a factor; missing labels are allowed only if `gaps` is true."""
    groups = as_factor(grouping, name)
    if len(groups) < count or (not gaps and groups.missing.any()):
        note_known_difference("R recycles a short grouping, and returns NA for a missing label")
    if len(groups) != count:
        raise InputError(f"the data have {count} observations, but {name} has {len(groups)}")
    if not gaps and groups.missing.any():
        raise InputError(f"{name} is missing in row {np.argmax(groups.missing)}")
    return Factor(groups.codes.astype(np.int64), groups.levels, groups.ordered)


def subset_distances(d: Dist, kept: Array) -> Dist:
    """Return the distances among the objects at the increasing indices `kept`."""
    selected = np.zeros(d.size, dtype=bool)
    selected[kept] = True
    pairs = np.outer(selected, selected)[~np.tri(d.size, dtype=bool)]
    labels = pd.Index(kept) if d.labels is None else d.labels[kept]
    return Dist(values=d.values[pairs], size=len(kept), labels=labels, method=d.method)
