"""R's answer as the user-facing `Reference`."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity._core.r_values import (
    RValue,
    RValueWrapper,
    flatten_columns,
    get_axis_labels,
    get_row_names,
    has_digest,
    is_frame,
    to_python,
    to_r,
)
from rparity.harness.comparison import is_within
from rparity.harness.protocol._messages import Answer, Request


class Reference(RValueWrapper, NDArrayOperatorsMixin):
    """R's answer. Pass it, or a part such as `expected["coefficients"]`, to `assert_parity`.

    Attributes
    ----------
    r_value : RValue
        The R value. `value` is the same in Python's types, and the reference acts as that in
        arithmetic, `float()` and `np.asarray()`. A name selects an element, a column or a cell;
        other keys index `value`.
    """

    def __init__(self, answer: Answer, request: Request | None = None) -> None:
        self.answer, self.request = answer, request
        self.r_value, self.floor = answer.value, dict(answer.floor)
        self.warnings, self.stream = answer.warnings, answer.stream
        self.made_with, self.sizes = answer.made_with, answer.sizes
        self.code = request.code if request else ""

    @functools.cached_property
    def value(self) -> Any:
        return to_python(self.r_value)

    @property
    def hashes(self) -> dict[str, str]:
        """Return the hashes of the script, the inputs, and the declared or read files, by name."""
        return {**(self.request.hashes if self.request else {}), **self.answer.read}

    def keys(self) -> list[str]:
        return list(get_axis_labels(self.r_value)[-1] or ())

    def __getitem__(self, key: Any) -> Any:
        container = self.r_value
        if not isinstance(key, str):
            if container.type == "list" and isinstance(key, int) and not is_frame(container):
                index = range(len(container))[key]
                name = container.names[index] if container.names else f"[{index}]"
                return self._wrap_element(container.values[index], name)
            indexable = getattr(self.value, "iloc", self.value)
            return (np.asarray([indexable]) if np.isscalar(indexable) else indexable)[key]
        if key not in self:
            raise KeyError(
                f"R's value has no '{key}'; it has {format_names(self.keys(), 30) or 'no names'}"
            )
        element = None if is_frame(container) else container.get_element(key)
        if has_digest(container):
            element = dict(flatten_columns(container)).get(key) if is_frame(container) else None
        return self._wrap_element(to_r(self.value[key]) if element is None else element, key)

    def _wrap_element(self, value: RValue, name: str) -> Reference:
        child = Reference(self.answer, self.request)
        child_floor = {path: digits for path, digits in self.floor.items() if is_within(path, name)}
        floor = {
            path.removeprefix(name).lstrip("."): digits for path, digits in child_floor.items()
        }
        child.r_value = value
        child.floor = floor or {path: digits for path, digits in self.floor.items() if not path}
        return child

    def __contains__(self, name: object) -> bool:
        return name in self.keys()

    def __len__(self) -> int:
        return get_row_names(self.r_value)[0] if is_frame(self.r_value) else self.r_value.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return iter([self.value] if np.isscalar(self.value) else self.value)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.value, dtype=dtype, copy=copy)

    def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **options: Any) -> Any:
        values = (item.value if isinstance(item, Reference) else item for item in inputs)
        return getattr(ufunc, method)(*values, **options)

    def __float__(self) -> float:
        return float(np.asarray(self).item())

    def __int__(self) -> int:
        return int(np.asarray(self).item())

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.value, digits)

    def __format__(self, layout: str) -> str:
        return format(self.value, layout) if layout else repr(self)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __repr__(self) -> str:
        title = " ".join(filter(None, ["R", self.made_with.get("R"), *self.r_value.classes[:1]]))
        if has_digest(self.r_value):
            return f"<{title}: input data, recorded as a digest>"
        if self.r_value.type == "list" and not is_frame(self.r_value):
            return f"<{title}: a list of {format_names(self.keys(), 30) or len(self)}>"
        text = repr(self.value)
        return f"<{title}>\n{text}" if "\n" in text else f"<{title}: {text}>"
