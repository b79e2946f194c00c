"""Hypothesis strategies for the inputs of R functions. They require `rparity[hypothesis]`.

Numbers have few decimal places, so that they contain ties and zeros as real data do, and shrink to
readable examples.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from rparity._core.data.arrays import Array
from rparity.errors import InputError

__all__ = ["community_matrices", "data_frames", "formulas", "groupings", "measurements"]

# A fixed count, or an inclusive (minimum, maximum) range.
type Count = int | tuple[int, int]

# Factor levels with mixed case, spaces, digits and accents, which R and Python sort and name
# differently.
_EDGE_CASE_LEVELS = ("a", "B", "b", "A", "a b", "10", "2", "é", "Z", "_x")


def _make_count_strategy(count: Count, most: int = 2**31) -> st.SearchStrategy[int]:
    minimum, maximum = (count, count) if isinstance(count, int) else count
    if minimum > min(maximum, most):
        raise InputError(f"cannot draw a count of {count} where at most {most} are possible")
    return st.integers(minimum, min(maximum, most))


@st.composite
def measurements(draw: st.DrawFn, rows: Count = (3, 30), missing: bool = False) -> Array:
    """Generate floats in [-1000, 1000] with two decimals; with `missing`, some may be NaN."""
    size = draw(_make_count_strategy(rows))
    hundredths = st.integers(-100_000, 100_000)
    values: Array = draw(arrays(np.int64, size, elements=hundredths, fill=st.nothing())) / 100
    if missing and size:
        values[list(draw(st.sets(st.integers(0, size - 1), max_size=max(1, size // 4))))] = np.nan
    return values


@st.composite
def groupings(
    draw: st.DrawFn,
    rows: Count = (4, 30),
    groups: Count = (2, 4),
    smallest: int = 1,
    awkward: bool = False,
) -> pd.Categorical[Any]:
    """Generate a factor with at least `smallest` rows per level.

    With `awkward`, the level names contain mixed case, spaces, digits and accents.
    """
    size = draw(_make_count_strategy(rows))
    maximum = size // max(smallest, 1)
    count = draw(
        _make_count_strategy(groups, min(maximum, len(_EDGE_CASE_LEVELS)) if awkward else maximum)
    )
    remaining_count = size - count * smallest
    extra_codes = draw(
        st.lists(st.integers(0, count - 1), min_size=remaining_count, max_size=remaining_count)
    )
    codes = draw(st.permutations([*range(count)] * smallest + extra_codes))
    default_levels = [f"g{number + 1}" for number in range(count)]
    levels = draw(st.permutations(_EDGE_CASE_LEVELS))[:count] if awkward else default_levels
    return pd.Categorical.from_codes(codes, pd.Index(levels))


@st.composite
def data_frames(
    draw: st.DrawFn,
    rows: Count = (3, 30),
    numbers: Sequence[str] = ("y", "x", "z"),
    factors: Sequence[str] = (),
    missing: bool = False,
    awkward: bool = False,
) -> pd.DataFrame:
    """Generate a data frame with numeric columns `numbers` and categorical columns `factors`."""
    size = draw(_make_count_strategy(rows))
    numeric_columns = {name: draw(measurements(size, missing)) for name in numbers}
    factor_columns = {name: draw(groupings(size, awkward=awkward)) for name in factors}
    return pd.DataFrame({**numeric_columns, **factor_columns})


@st.composite
def community_matrices(
    draw: st.DrawFn, sites: Count = (3, 15), species: Count = (2, 10), empty_sites: bool = False
) -> pd.DataFrame:
    """Generate a site-by-species matrix of counts with many zeros."""
    shape = draw(_make_count_strategy(sites)), draw(_make_count_strategy(species))
    cells = st.just(0) | st.integers(0, 100)
    counts = draw(arrays(np.int64, shape, elements=cells, fill=st.nothing()))
    if not empty_sites:
        for site in np.flatnonzero(~counts.any(axis=1)):
            counts[site, draw(st.integers(0, shape[1] - 1))] = 1
    return pd.DataFrame(counts.astype(float), columns=[f"sp{n + 1}" for n in range(shape[1])])


@st.composite
def formulas(
    draw: st.DrawFn,
    response: str = "y",
    numbers: Sequence[str] = ("x", "z"),
    factors: Sequence[str] = (),
    terms: Count = (1, 3),
) -> str:
    """Generate an R formula with main effects, interactions, transformations or no intercept."""
    numeric, names = [*map(_quote_name, numbers)], [*map(_quote_name, (*numbers, *factors))]
    term_strategies = [st.sampled_from(names)]
    if len(names) > 1:
        pairs = st.lists(st.sampled_from(names), min_size=2, max_size=2, unique=True)
        term_strategies.append(st.builds(str.join, st.sampled_from([":", " * ", " / "]), pairs))
    if numeric:
        templates = st.sampled_from(["I({}^2)", "abs({})", "log(abs({}) + 1)"])
        term_strategies.append(st.builds(str.format, templates, st.sampled_from(numeric)))
    count = draw(_make_count_strategy(terms))
    selected = draw(st.lists(st.one_of(term_strategies), min_size=count, max_size=count))
    intercept = draw(st.sampled_from(["", " - 1"]))
    return f"{response and _quote_name(response)} ~ {' + '.join(selected)}{intercept}".strip()


def _quote_name(name: str) -> str:
    if name.replace(".", "_").isidentifier() and name[0].isalpha():
        return name
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"
