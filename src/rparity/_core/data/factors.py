"""R's factor: integer codes into text levels."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity._core.data.collation import sort_text
from rparity._core.printing.numbers import as_character


def from_categorical(values: pd.Categorical) -> Factor:
    """Convert a Categorical, keeping its order and its unused categories."""
    return _make_factor(
        values.codes.astype(np.int64),
        np.asarray(values.categories, object).tolist(),
        bool(values.ordered),
    )


def factorize(values: Any, collation: str | None = None) -> Factor:
    """Return R's `factor(values)`. Levels are collated if any is a string, else sort by value."""
    codes, result = pd.factorize(values) if isinstance(values, np.ndarray) else values.factorize()
    distinct: list[Any] = result.tolist() if result.dtype.kind != "M" else list(pd.Index(result))
    factor = _make_factor(codes, distinct, ordered=False)
    if any(isinstance(value, str) for value in distinct):
        return factor.replace_levels(tuple(sort_text(factor.levels, collation)))
    names = _format_names(distinct)
    order = sorted(range(len(distinct)), key=distinct.__getitem__)
    return factor.replace_levels(tuple(dict.fromkeys(names[position] for position in order)))


def _format_names(values: list[Any]) -> list[str]:
    return [value if type(value) is str else as_character(value) for value in values]


def _make_factor(codes: Array, values: list[Any], ordered: bool) -> Factor:
    names = _format_names(values)
    levels = tuple(dict.fromkeys(names))  # doubles that format identically share a level
    if not any(isinstance(value, str) for value in values):
        levels = _attach_values(levels, dict(zip(names, values, strict=True)))
    return Factor(codes, tuple(names), ordered).replace_levels(levels)


class TypedLevels(tuple[str, ...]):
    """Levels of numbers, booleans or dates. `values` maps each level to its original value."""

    values: Mapping[str, Any]


def copy_level_types(levels: tuple[str, ...], source: tuple[str, ...]) -> tuple[str, ...]:
    """Attach the original values in `source` to `levels`, if `source` has one for every level."""
    return _attach_values(levels, source.values) if isinstance(source, TypedLevels) else levels


def _attach_values(levels: tuple[str, ...], values: Mapping[str, Any]) -> tuple[str, ...]:
    if isinstance(levels, TypedLevels) or not all(level in values for level in levels):
        return levels
    typed = TypedLevels(levels)
    typed.values = values
    return typed


@dataclass(frozen=True, eq=False)
class Factor:
    """An R factor. `codes` are 0-based indices into `levels`; -1 means NA."""

    codes: Array
    levels: tuple[str, ...]
    ordered: bool = False

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def missing(self) -> Array:
        return self.codes < 0

    def count_levels(self) -> Array:
        return np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]

    def take(self, positions: Array) -> Factor:
        return Factor(self.codes[positions], self.levels, self.ordered)

    def replace_levels(self, levels: tuple[str, ...]) -> Factor:
        """Re-encode with new `levels`. A value that is not among them becomes NA."""
        levels = copy_level_types(levels, self.levels)
        if levels == self.levels:
            return (
                self
                if type(levels) is type(self.levels)
                else Factor(self.codes, levels, self.ordered)
            )
        position = {level: code for code, level in enumerate(levels)}
        recode = np.array([*(position.get(level, -1) for level in self.levels), -1])
        return Factor(recode[self.codes], levels, self.ordered)

    def drop_unused(self) -> Factor:
        used = self.count_levels() > 0
        if used.all():
            return self
        recode = np.append(np.cumsum(used) - 1, -1)
        levels = copy_level_types(tuple(compress(self.levels, used.tolist())), self.levels)
        return Factor(recode[self.codes], levels, self.ordered)

    def to_labels(self) -> Array:
        """Return the level label of each element, with None for NA."""
        labels: Array = np.array([*self.levels, None], dtype=object)[self.codes]
        return labels

    def to_series(self, index: pd.Index | None = None) -> pd.Series:
        dtype = _get_category_dtype(self.levels, self.ordered)
        values = pd.Categorical.from_codes(self.codes.copy(), dtype=dtype, validate=False)
        return pd.Series(values, index=index, copy=False)

    def to_class_series(self, index: pd.Index | None = None) -> pd.Series:
        """Return a categorical Series whose categories have the type of the training labels."""
        if not isinstance(self.levels, TypedLevels):
            return self.to_series(index)
        categories = pd.Index([self.levels.values[level] for level in self.levels])
        return pd.Series(
            pd.Categorical.from_codes(self.codes.copy(), categories, self.ordered), index=index
        )


@functools.lru_cache(maxsize=64)
def _get_category_dtype(levels: tuple[str, ...], ordered: bool) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(list(levels), ordered=ordered)
