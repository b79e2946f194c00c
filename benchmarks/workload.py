"""The `Workload` declaration and shared input generators."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True, kw_only=True)
class Workload:
    """One computation, implemented in R, in rparity and in each equivalent Python peer.

    `inputs(rng, rows)` generates the named inputs; `rows` holds the small and large row counts.
    The results of `r` and `python` must agree. `keep` (R code applied to `value`) and `kept`
    (applied to the Python result) extract the part to compare. `prepare` runs in R before timing
    starts. A peer takes the inputs and returns the function to time, so that its imports and
    conversions are not timed. `target` is the ratio to R that the large size must reach. If
    `same_numbers` is false, the peers do comparable work with different results, and their times
    are shown without a target.
    """

    name: str
    inputs: Callable[[np.random.Generator, int], dict[str, Any]]
    rows: tuple[int, int]
    r: str
    python: Callable[..., Any]
    packages: tuple[str, ...] = ()
    prepare: str = ""
    prepare_python: Callable[..., dict[str, Any]] | None = None
    keep: str = "value"
    kept: Callable[[Any], Any] = lambda value: value
    peers: Mapping[str, Callable[..., Callable[[], Any]]] = field(default_factory=dict)
    target: float = 2
    same_numbers: bool = True
    quadratic: bool = False


def make_measurements(rng, rows, columns=20, classes=3, mixed_types=False):
    """Return a frame of numeric predictors x1, x2..., a class `y` and a numeric `size`.

    `mixed_types` adds two factors and missing values.
    """
    x = rng.normal(size=(rows, columns))
    scores = x @ rng.normal(size=(columns, classes)) / np.sqrt(columns)
    labels = (1.5 * scores + rng.gumbel(size=(rows, classes))).argmax(axis=1)
    table = pd.DataFrame(x, columns=[f"x{n + 1}" for n in range(columns)])
    if mixed_types:
        for name, levels in (("x1", 4), ("x2", 7)):
            table[name] = pd.qcut(table[name], levels, labels=list("abcdefg")[:levels])
            table[name] = table[name].cat.as_unordered()
        for name in ("x3", "x4"):
            table[name] = table[name].mask(rng.random(rows) < 0.02)
    y = pd.Categorical.from_codes(labels, [f"c{n + 1}" for n in range(classes)])
    return table.assign(y=y, size=scores[:, 0] + rng.normal(size=rows))


def make_community(rng, rows, columns=200):
    """Return a sparse table of species counts, with `rows` sites and `columns` species."""
    means = rng.gamma(0.4, 6, size=(rows, columns)) * rng.gamma(1, 1, size=columns)
    counts = rng.poisson(means).astype(float)
    counts[:, 0] += 1
    return pd.DataFrame(counts, columns=[f"sp{n + 1}" for n in range(columns)])
