"""Declaration and discovery of catalogue cases."""

import dataclasses
import fnmatch
import importlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rparity.catalogue import data
from rparity.harness import Request

_PACKAGE_DIRECTORY = Path(__file__).parent
_PRELUDE = (_PACKAGE_DIRECTORY / "prelude.R").read_text(encoding="utf-8")
_ALWAYS_ATTACHED = ("base", "stats", "utils")


@dataclass(frozen=True, kw_only=True)
class KnownDifference:
    """A case in which R's result is incorrect.

    The port must differ from R, and either give the answer of the R code `instead` or raise with a
    message that contains `refuses`.
    """

    reason: str
    instead: str = ""
    refuses: str = ""


@dataclass(frozen=True, kw_only=True)
class Case:
    """Equivalent R and Python code. The parameter names of `python` select the inputs of both."""

    name: str
    r: str
    python: Callable[..., Any]
    seed: int = 1
    inputs: Mapping[str, Any] = field(default_factory=dict)
    expected_error: str = ""
    warns: Mapping[str, str] = field(default_factory=dict)
    measure_floor: bool = False
    known_difference: KnownDifference | None = None

    @property
    def input_names(self) -> list[str]:
        parameters = inspect.signature(self.python).parameters.values()
        return [p.name for p in parameters if p.default is p.empty]


@dataclass
class Suite:
    """The cases of one R function, such as "vegan::mrpp", and of its methods.

    An input is looked up by name in the case's `inputs`, then among the functions in `data`,
    then in `rparity.catalogue.data`. `packages` are attached in R (default: the function's own),
    and `setup` is R code that runs before each case.
    """

    r_function: str
    data: Sequence[Callable[[], Any]] = ()
    packages: tuple[str, ...] | None = None
    setup: str = ""
    name: str = ""
    cases: list[Case] = field(default_factory=list)
    complete: bool = True

    def add_case(
        self,
        name: str,
        r: str,
        python: Callable[..., Any],
        *,
        seed: int = 1,
        inputs: Mapping[str, Any] | None = None,
        expected_error: str = "",
        warns: Mapping[str, str] | None = None,
        measure_floor: bool = False,
        known_difference: KnownDifference | None = None,
    ) -> None:
        """Add a case.

        `expected_error` is a substring of R's error; the port must then raise an `RParityError`.
        Each of R's warnings must be contained in one of the port's, and the port may not warn more,
        except where `warns` maps a substring of R's text to one of the port's. `measure_floor`
        lowers the required 8 digits to those that are stable in R under a 1-ulp perturbation.
        """
        if any(case.name == name for case in self.cases):
            raise ValueError(f"{self.r_function} has two cases named {name!r}")
        self.cases.append(
            Case(
                name=name,
                r=inspect.cleandoc(r),
                python=python,
                seed=seed,
                inputs=inputs or {},
                expected_error=expected_error,
                warns=warns or {},
                measure_floor=measure_floor,
                known_difference=known_difference,
            )
        )

    @property
    def function(self) -> str:
        return self.r_function.partition("::")[2]

    @property
    def recording_path(self) -> Path:
        return _PACKAGE_DIRECTORY / "recordings" / f"{self.name.replace('.', '/')}.json"

    def get_inputs(self, case: Case) -> dict[str, Any]:
        factories = {make.__name__: make for make in self.data}
        return {
            name: case.inputs[name]
            if name in case.inputs
            else data.get_cached(factories.get(name) or getattr(data, name))
            for name in case.input_names
        }

    def build_request(self, case: Case) -> Request:
        own = self.r_function.partition("::")[0]
        default = () if own in _ALWAYS_ATTACHED else (own,)
        return Request(
            code=case.r,
            inputs=self.get_inputs(case),
            seed=case.seed,
            packages=default if self.packages is None else self.packages,
            setup=_PRELUDE + self.setup,
            measure_floor=case.measure_floor,
        )


def get_printed_lines(value: Any) -> list[str]:
    """Return the lines of `value` (a string) or of its repr, to compare with R's `printed(x)`."""
    text = value if isinstance(value, str) else repr(value)
    return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n").splitlines()


def list_suite_names() -> list[str]:
    """Return the names of all suites, such as "vegan.mrpp"."""
    modules = sorted((_PACKAGE_DIRECTORY / "cases").glob("*/[!_]*.py"))
    return [f"{module.parent.name}.{module.stem}" for module in modules]


def find_suites(patterns: Sequence[str] = ()) -> list[Suite]:
    """Return the suites, filtered to the cases that match any pattern.

    A pattern is a case-insensitive substring of "package.function/case" or of R's function name,
    and may contain `*` and `?`.
    """
    suites = []
    for name in list_suite_names():
        possible = [
            p
            for p in patterns
            if "/" not in p or _matches_pattern(p.split("/")[0] + "/", name + "/")
        ]
        if patterns and not possible:
            continue
        suite: Suite = importlib.import_module(f"rparity.catalogue.cases.{name}").suite
        cases = [
            case
            for case in suite.cases
            if not patterns
            or any(
                _matches_pattern(p, f"{name}/{case.name}") or _matches_pattern(p, suite.function)
                for p in possible
            )
        ]
        if cases:
            complete = len(cases) == len(suite.cases)
            suites.append(dataclasses.replace(suite, name=name, cases=cases, complete=complete))
    return suites


def _matches_pattern(pattern: str, text: str) -> bool:
    return fnmatch.fnmatchcase(text.lower(), f"*{pattern.lower()}*")
