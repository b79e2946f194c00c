"""Expressions that render as both R and Python code, using the ports' declarations."""

import functools
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from rparity._registry.calls import format_python_call
from rparity._registry.discovery import load_all_ports
from rparity._registry.ports import Port

# MorphoTools2 functions are defined by the catalogue's reference script, so they have no prefix.
_UNQUALIFIED = ("base", "stats", "utils", "MorphoTools2")
_GENERIC_NAMESPACES = {"tidy": "broom::", "glance": "broom::", "prune": "rpart::"}


class Expression:
    def to_r(self) -> str:
        raise NotImplementedError

    def to_python(self) -> str:
        raise NotImplementedError

    def get_parts(self) -> tuple[Any, ...]:
        return ()

    def shrink(self) -> Iterator[Expression]:
        """Yield copies of this expression with one component removed."""
        return iter(())


def format_r(value: Any) -> str:
    match value:
        case Expression():
            return value.to_r()
        case None:
            return "NULL"
        case bool():
            return str(value).upper()
        case str():
            return json.dumps(value, ensure_ascii=False)
        case dict():
            return (
                f"c({', '.join(f'{format_r(name)} = {format_r(v)}' for name, v in value.items())})"
            )
        case list():
            return f"c({', '.join('NA' if item is None else format_r(item) for item in value)})"
    return repr(value) if math.isfinite(value) else repr(value).replace("inf", "Inf")


def format_python(value: Any) -> str:
    match value:
        case Expression():
            return value.to_python()
        case list():
            return f"[{', '.join(map(format_python, value))}]"
        case float() if not math.isfinite(value):
            return f"np.{abs(value)}" if not value < 0 else "-np.inf"
    return repr(value)


def _shrink_each(items: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    for index, item in enumerate(items):
        if isinstance(item, Expression):
            for smaller in item.shrink():
                yield (*items[:index], smaller, *items[index + 1 :])


def _omit_each(items: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    return (items[:index] + items[index + 1 :] for index in reversed(range(len(items))))


@dataclass(frozen=True)
class Code(Expression):
    """Two templates with a `{}` for each operand, for code that does not call a port."""

    r_template: str
    python_template: str
    operands: tuple[Any, ...] = ()

    def to_r(self) -> str:
        return self.r_template.format(*map(format_r, self.operands))

    def to_python(self) -> str:
        return self.python_template.format(*map(format_python, self.operands))

    def get_parts(self) -> tuple[Any, ...]:
        return self.operands

    def shrink(self) -> Iterator[Expression]:
        return (replace(self, operands=fewer) for fewer in _shrink_each(self.operands))


@dataclass(frozen=True)
class Call(Expression):
    """A call of a port or method by its R name. `options` holds (R argument name, value) pairs."""

    r_name: str
    operands: tuple[Any, ...]
    options: tuple[tuple[str, Any], ...]

    @property
    def port(self) -> Port:
        return load_all_ports()[self.r_name]

    def to_r(self) -> str:
        package, name = self.port.package, self.port.name
        if self.port.is_method and not self.port.function.__name__.endswith("_default"):
            name = name.rpartition(".")[0]
            name = _GENERIC_NAMESPACES.get(name, "") + name
        elif package not in _UNQUALIFIED:
            name = self.r_name
        named = (f"{option} = {format_r(value)}" for option, value in self.options)
        text = f"{name}({', '.join([*map(format_r, self.operands), *named])})"
        return f"from0({text})" if self.port.returns_positions else text

    def to_python(self) -> str:
        args = list(map(format_python, self.operands))
        receiver = f"{args.pop(0)}." if self.port.is_method else ""
        kwargs = {
            _find_parameter(self.r_name, name): format_python(value) for name, value in self.options
        }
        return format_python_call(receiver + self.port.function.__name__, args, kwargs)

    def get_parts(self) -> tuple[Any, ...]:
        return (*self.operands, *(value for _, value in self.options))

    def shrink(self) -> Iterator[Expression]:
        yield from (replace(self, options=fewer) for fewer in _omit_each(self.options))
        yield from (replace(self, operands=fewer) for fewer in _shrink_each(self.operands))


@functools.cache
def _find_parameter(r_name: str, r_argument: str) -> str:
    parameter = load_all_ports()[r_name].find_parameter(r_argument)
    if parameter is None:
        raise LookupError(f"the port of {r_name} declares no argument {r_argument}")
    return parameter


@dataclass(frozen=True)
class Formula(Expression):
    response: str
    terms: tuple[str, ...]

    def to_r(self) -> str:
        return f"{self.response} ~ {' + '.join(self.terms)}".strip()

    def to_python(self) -> str:
        return repr(self.to_r())

    def shrink(self) -> Iterator[Expression]:
        return (replace(self, terms=fewer) for fewer in _omit_each(self.terms) if fewer)


@dataclass(frozen=True)
class Columns(Expression):
    """Columns of a table, as a frame or as a matrix without labels."""

    names: tuple[str, ...]
    table: str = "d"
    matrix: bool = False

    def to_r(self) -> str:
        frame = f"{self.table}[{format_r(list(self.names))}]"
        return f"unname(as.matrix({frame}))" if self.matrix else frame

    def to_python(self) -> str:
        return f"{self.table}[{list(self.names)}]" + ".to_numpy()" * self.matrix

    def shrink(self) -> Iterator[Expression]:
        return (replace(self, names=fewer) for fewer in _omit_each(self.names) if fewer)


@dataclass(frozen=True)
class Fitted(Expression):
    """A list of `model` and the results of `uses`, which reference the model as `FIT`."""

    model: Expression
    uses: tuple[Expression, ...]

    def to_r(self) -> str:
        return f"list({', '.join([f'fit <- {self.model.to_r()}', *map(format_r, self.uses)])})"

    def to_python(self) -> str:
        return (
            f"[{', '.join([f'fit := {self.model.to_python()}', *map(format_python, self.uses)])}]"
        )

    def get_parts(self) -> tuple[Any, ...]:
        return (self.model, *self.uses)

    def shrink(self) -> Iterator[Expression]:
        yield from (replace(self, uses=fewer) for fewer in _omit_each(self.uses))
        yield from (Fitted(parts[0], parts[1:]) for parts in _shrink_each(self.get_parts()))


def call(r_name: str, /, *operands: Any, **options: Any) -> Call:
    """Return a `Call` of `r_name`; `options` uses R's argument names, with `__` for a dot."""
    return Call(r_name, operands, tuple((n.replace("__", "."), v) for n, v in options.items()))


def make_code(r: str, python: str, *operands: Any) -> Code:
    return Code(r, python, operands)


def make_column(name: str, table: str = "d") -> Code:
    return make_code(f"{table}${name}", f"{table}[{name!r}]")


def make_variable(name: str) -> Code:
    """Return a reference to column `name` for a model's `weights` or `subset` argument."""
    return make_code(name, repr(name))


def make_printed(value: Expression) -> Code:
    return make_code("printed({})", "get_printed_lines({})", value)


def find_calls(expression: Any) -> Iterator[Call]:
    if isinstance(expression, Call):
        yield expression
    if isinstance(expression, Expression):
        for part in expression.get_parts():
            yield from find_calls(part)


DATA, NEW, FIT = (make_code(name, name) for name in ("d", "new", "fit"))
