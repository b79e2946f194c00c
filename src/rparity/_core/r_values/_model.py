"""Data model that mirrors R's internal representation of values."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array

# Maximum nesting depth of lists and attributes.
MAX_DEPTH = 100

# R class of the placeholder string that represents a call, a function or an environment.
OPAQUE_CLASS = "rparity_opaque"

NA_INTEGER = -(2**31)
# R's NA is the NaN whose low word is 1954.
NA_REAL = np.array([0x7FF00000000007A2], np.uint64).view(float)[0]


@dataclass(frozen=True, eq=False)
class RValue:
    """A `type`, its `values` in R's column-major order, and its attributes.

    - null: an empty list
    - logical, integer: an int32 array, with NA_INTEGER for NA
    - double: a float array, in which NA and NaN stay distinct
    - character: a list of text, with None for NA
    - list: a list of RValue
    - opaque: one line that describes a call, a function or an environment
    - digest: one line that identifies an input column; its attribute "length" is the row count
    """

    type: str
    values: Any
    attrs: Mapping[str, RValue] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def names(self) -> list[str] | None:
        names = self.attrs.get("names")
        return None if names is None else names.to_strings()

    @property
    def classes(self) -> list[str]:
        return self.attrs["class"].to_strings() if "class" in self.attrs else []

    @property
    def shape(self) -> tuple[int, ...]:
        if self.type == "digest":
            return (int(self.attrs["length"].values[0]),)
        return tuple(self.attrs["dim"].values.tolist()) if "dim" in self.attrs else (len(self),)

    def to_strings(self) -> list[str]:
        """Return `values` as strings, with "NA" for None."""
        return ["NA" if value is None else str(value) for value in self.values]

    def get_element(self, name: str) -> RValue | None:
        """Return the list element whose name equals `name` (no partial matching), or None."""
        names = self.names or []
        return self.values[names.index(name)] if self.type == "list" and name in names else None

    def add_attrs(self, attrs: Mapping[str, RValue]) -> RValue:
        return RValue(self.type, self.values, {**self.attrs, **attrs})


class RValueWrapper:
    """A wrapper that is accepted wherever an R value is expected."""

    r_value: RValue


NULL = RValue("null", [])


def make_character(texts: Iterable[str | None]) -> RValue:
    return RValue("character", list(texts))


def make_integer(numbers: Any) -> RValue:
    return RValue("integer", np.array(numbers, np.int32, ndmin=1))


def make_list(elements: Mapping[str, RValue]) -> RValue:
    return RValue("list", list(elements.values()), {"names": make_character(elements)})


def is_na_real(numbers: Array) -> Array:
    """Return a mask of the `numbers` that are R's NA rather than any other NaN."""
    bits = np.ascontiguousarray(numbers).view(np.uint64)
    missing: Array = np.isnan(numbers) & (bits & 0xFFFFFFFF == 1954)
    return missing


_ATTRIBUTE_TYPES = {
    "names": "character",
    "class": "character",
    "dim": "integer",
    "dimnames": "list",
}
_MAX_DIMENSION_COUNT = 32


def validate_attributes(value: RValue) -> None:
    """Raise ValueError unless the names, dimensions and classes satisfy R's own invariants."""
    attrs = value.attrs
    for name, expected_type in _ATTRIBUTE_TYPES.items():
        if name in attrs and attrs[name].type != expected_type:
            raise ValueError(f"the attribute '{name}' is not of type {expected_type}")
    if value.type == "digest" and (
        attrs.get("length", NULL).type,
        len(attrs.get("length", NULL)),
    ) != ("integer", 1):
        raise ValueError("a digest has no 'length'")
    shape = value.shape
    size = shape[0] if value.type == "digest" else len(value)
    if not 0 < len(shape) <= _MAX_DIMENSION_COUNT or min(shape) < 0 or math.prod(shape) != size:
        raise ValueError(f"'dim' does not match {size} values")
    if "names" in attrs and len(attrs["names"]) != size:
        raise ValueError(f"'names' does not match {size} values")
    if "dimnames" in attrs:
        counts = list(map(len, attrs["dimnames"].values))
        if len(counts) != len(shape) or any(
            n and n != m for n, m in zip(counts, shape, strict=True)
        ):
            raise ValueError("'dimnames' does not match 'dim'")
