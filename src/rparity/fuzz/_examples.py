"""Examples (an expression and its input tables) and targets (one port's example generator)."""

import fnmatch
import functools
import importlib
import pkgutil
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from rparity._registry.discovery import find_export_package, load_all_ports
from rparity.fuzz._calls import Expression, find_calls
from rparity.fuzz._data_generation import Draw

_TARGETS: dict[str, Target] = {}
Maker = Callable[[Draw], Expression]


@dataclass(frozen=True, eq=False)
class Example:
    expression: Expression
    tables: Mapping[str, pd.DataFrame]
    seed: int

    @functools.cached_property
    def inputs(self) -> dict[str, pd.DataFrame]:
        """Return the tables and columns that the expression uses; all columns for `morphodata`."""
        words = set(re.findall(r"\w+", self.expression.to_r()))
        return {
            name: table if "morphodata" in words else table.loc[:, table.columns.isin(words)]
            for name, table in self.tables.items()
            if name in words
        }

    @property
    def packages(self) -> list[str]:
        return sorted(
            {call.port.package for call in find_calls(self.expression)} - {"MorphoTools2"}
        )

    def shrink_calls(self) -> Iterator[Example]:
        return (replace(self, expression=simpler) for simpler in self.expression.shrink())


@dataclass(frozen=True, kw_only=True)
class Target:
    """The example generator and comparison settings of one port.

    `setup` and `packages` have the same meaning as in `Suite`, and `warns` as in `Case`.
    `known_differences` pairs each intentional difference from R with a regular expression that
    is matched against the R code and the reported differences. `smooth` is true if the method
    involves no tie-breaking.
    """

    r_function: str
    make: Maker
    setup: str = ""
    packages: tuple[str, ...] = ()
    warns: Mapping[str, str] = field(default_factory=dict)
    known_differences: Mapping[str, str] = field(default_factory=dict)
    smooth: bool = False

    @property
    def name(self) -> str:
        """Return the qualified name of the port, such as "vegan.mrpp"."""
        function = load_all_ports()[self.r_function].function
        return f"{find_export_package(function)}.{function.__name__}"

    def make_example(self, seed: int, number: int) -> Example:
        """Generate an example deterministically from the port, the seed and the number."""
        draw = Draw(f"{self.r_function} {seed} {number}")
        expression = self.make(draw)
        return Example(expression, draw.tables, draw.pick_integer(1, 9999))


def register_target(
    *r_functions: str,
    setup: str = "",
    packages: tuple[str, ...] = (),
    warns: Mapping[str, str] | None = None,
    known_differences: Mapping[str, str] | None = None,
    smooth: bool = False,
) -> Callable[[Callable[[Draw, str], Expression]], None]:
    """Return a decorator that registers a generator, called with a `Draw` and a port's R name."""

    def register_generator(make: Callable[[Draw, str], Expression]) -> None:
        def bind_generator(r_function: str) -> Maker:
            return lambda draw: make(draw, r_function)

        for name in r_functions:
            _TARGETS[name] = Target(
                r_function=name,
                make=bind_generator(name),
                setup=setup,
                packages=packages,
                warns=warns or {},
                known_differences=known_differences or {},
                smooth=smooth,
            )

    return register_generator


def find_targets(patterns: Sequence[str] = ()) -> list[Target]:
    """Return the targets that match `patterns`, in pattern order.

    A pattern that equals a port's full name matches only that port.
    """
    for module in pkgutil.iter_modules([str(Path(__file__).parent / "targets")]):
        importlib.import_module(f"rparity.fuzz.targets.{module.name}")
    result = [target for pattern in patterns or ["*"] for target in _find_matching(pattern.lower())]
    return list({target.r_function: target for target in result}.values())


def _find_matching(pattern: str) -> list[Target]:
    spellings = [(t, (t.name, t.r_function.lower())) for t in _TARGETS.values()]
    return [t for t, names in spellings if pattern in names] or [
        t for t, names in spellings if any(fnmatch.fnmatchcase(n, f"*{pattern}*") for n in names)
    ]
