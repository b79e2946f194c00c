"""Result base classes and the declarations that map their fields to R's components."""

import dataclasses
import html
from collections.abc import Callable
from typing import Any, ClassVar, Literal, ParamSpec, TypeVar, cast, dataclass_transform

import pandas as pd

from rparity.errors import InputError, RParityError

P = ParamSpec("P")
T = TypeVar("T")


@dataclasses.dataclass(frozen=True)
class RField:
    """The name and location of a field in R: a list element, an attribute, or the value itself."""

    name: str
    location: Literal["element", "attribute", "itself"] = "element"
    positions: bool = False


def declare_r_field(
    name: str = "",
    *,
    location: Literal["element", "attribute", "itself"] = "element",
    positions: bool = False,
) -> Any:
    """Declare a field whose `name` or `location` differs in R.

    `positions=True` marks indices, which are 0-based in Python and 1-based in R.
    """
    return dataclasses.field(metadata={"r": RField(name, location, positions)})


def declare_python_field() -> Any:
    """Declare a field that R's result lacks."""
    return dataclasses.field(metadata={"r": None})


class _DeferredValue:
    def __init__(self, make: Callable[..., Any], args: Any, kwargs: Any) -> None:
        self.make, self.args, self.kwargs = make, args, kwargs


def defer_field[**P, T](make: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Defer the call `make(*args, **kwargs)` until the field is first read.

    Building labelled pandas objects takes longer than a small model fit.

    The arguments must not share memory with the user's data, which may change meanwhile.
    """
    return cast(T, _DeferredValue(make, args, kwargs))


class _FieldReader:
    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, result: Any, owner: type) -> Any:
        if result is None:
            raise AttributeError(self.name)  # so that dataclasses see no default in a subclass
        value = result.__dict__[self.name]
        if type(value) is _DeferredValue:
            value = result.__dict__[self.name] = value.make(*value.args, **value.kwargs)
        return value

    def __set__(self, result: Any, value: Any) -> None:
        result.__dict__[self.name] = value


def _raise_error(error: RParityError) -> None:
    raise error


@dataclass_transform(
    kw_only_default=True,
    eq_default=False,
    frozen_default=True,
    field_specifiers=(declare_r_field, declare_python_field),
)
class Result:
    """Base class of result objects. Subclasses are frozen keyword-only dataclasses.

    A plain annotation is R's list element of the same name, `declare_r_field` and
    `declare_python_field` override that, and a leading underscore makes a field private. `r_class`
    is R's class, and `omits` lists the elements of R's result that are left out: copies of the
    input and factorisation internals.
    """

    r_class: ClassVar[str] = ""
    omits: ClassVar[tuple[str, ...]] = ()
    r_fields: ClassVar[dict[str, RField]] = {}
    by_r_class: ClassVar[dict[str, type[Result]]] = {}

    def __init_subclass__(cls, r_class: str = "", omits: tuple[str, ...] = ()) -> None:
        dataclasses.dataclass(frozen=True, kw_only=True, eq=False, repr=False)(cls)
        cls.r_class, cls.omits, cls.r_fields = r_class or cls.r_class, (*cls.omits, *omits), {}
        if r_class:
            Result.by_r_class.setdefault(r_class, cls)
        for field in dataclasses.fields(cast(Any, cls)):
            setattr(cls, field.name, _FieldReader(field.name))
            declared = field.metadata.get("r", RField(""))
            if declared is not None and not field.name.startswith("_"):
                named = dataclasses.replace(declared, name=declared.name or field.name)
                cls.r_fields[field.name] = named

    def __getstate__(self) -> dict[str, Any]:
        state = {}
        for field in dataclasses.fields(cast(Any, self)):
            try:
                state[field.name] = getattr(self, field.name)
            except RParityError as error:
                state[field.name] = defer_field(_raise_error, error)
        return state

    def __repr__(self) -> str:
        return "\n\n".join(f"${r.name}\n{getattr(self, n)!r}" for n, r in self.r_fields.items())

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        """Return the tables, keyed by caption, that a notebook shows above the printed text."""
        return {}

    def _repr_html_(self) -> str:
        tables = "".join(
            f"<p><strong>{html.escape(caption)}</strong></p>"
            + pd.DataFrame(table).to_html(max_rows=60, header=table.ndim == 2)
            for caption, table in self._get_html_tables().items()
        )
        text = f"<pre>{html.escape(repr(self))}</pre>"
        if not tables:
            return text
        return f"{tables}<details><summary>As R prints it</summary>{text}</details>"


class Prediction(Result):
    """A result that holds predicted classes, and cannot itself be compared with labels."""

    _classes_field: ClassVar[str] = "class_"
    # These attributes make NumPy and pandas delegate `labels == result` to `__eq__`.
    __array_ufunc__ = None
    __pandas_priority__ = 5000

    def __eq__(self, other: object) -> bool:
        if other is None or isinstance(other, Result):
            return self is other
        raise InputError(
            f"a {type(self).__name__} cannot be compared with labels: compare its "
            f".{self._classes_field}"
        )

    def __hash__(self) -> int:
        return id(self)


def extend_result[R: Result](result: Result, subclass: type[R], **fields: object) -> R:
    """Return a `subclass` instance with the fields of `result` plus `fields`.

    Deferred fields are copied without being evaluated.
    """
    inherited = {
        field.name: vars(result)[field.name] for field in dataclasses.fields(cast(Any, result))
    }
    return subclass(**(inherited | fields))
