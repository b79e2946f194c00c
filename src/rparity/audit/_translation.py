"""Translation of a captured R call to a call of its port, using the ports' declarations."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rparity._core.conditions import format_names
from rparity._core.r_values import NULL, make_list
from rparity._formula.operators import OPERATORS
from rparity._registry.calls import (
    find_partial_match,
    format_python_call,
    get_positional_names,
    match_unnamed_arguments,
)
from rparity._registry.discovery import find_export_package, load_all_ports
from rparity._registry.ports import POSITION_ARGUMENTS, Port, to_python_name
from rparity.audit._inputs import convert_short_vectors, format_literal, to_argument
from rparity.audit._spool import CapturedCall, get_named_parts, get_part
from rparity.errors import UnsupportedError
from rparity.harness import RValue, to_python, to_r

# In a call with a formula, R evaluates these arguments in the scope of `data`.
_DATA_SCOPED_ARGUMENTS = ("subset", "weights", "offset")
_RESERVED = ("recorded", "float", "pytest")


@dataclass(frozen=True)
class Term:
    """A value and its Python code. A name in the code is a key of `inputs` or of `models`."""

    value: Any
    code: str


@dataclass
class Translation:
    """The Python call that corresponds to a captured R call.

    `inputs` maps variable names in `code` to R data. `models` maps variable names to the IDs of the
    calls that produced the models.
    """

    captured: CapturedCall
    port: Port
    receiver: Term | None = None
    reads_field: bool = False
    args: list[Term] = field(default_factory=list)
    kwargs: dict[str, Term] = field(default_factory=dict)
    inputs: dict[str, RValue] = field(default_factory=dict)
    models: dict[str, int] = field(default_factory=dict)
    imports: set[tuple[str, str]] = field(default_factory=set)
    # The dependencies of R's call that the port has no argument for.
    unsupported_dependencies: list[str] = field(default_factory=list)

    @property
    def code(self) -> str:
        callee = (f"{self.receiver.code}." if self.receiver else "") + self.port.function.__name__
        if self.reads_field:
            return callee
        kwargs = {name: term.code for name, term in self.kwargs.items()}
        return format_python_call(callee, (term.code for term in self.args), kwargs)

    @property
    def returns_positions(self) -> bool:
        switch = self.port.returns_positions
        return bool(self.kwargs[switch].value if switch in self.kwargs else switch)

    def run(self) -> Any:
        if self.receiver and self.reads_field:
            return getattr(self.receiver.value, self.port.function.__name__)
        receiver = [self.receiver.value] if self.receiver else []
        args = [*receiver, *(term.value for term in self.args)]
        return self.port.function(*args, **{k: term.value for k, term in self.kwargs.items()})


# Maps the ID of a spooled call to its translation and its Python result.
Maker = Callable[[int], tuple[Translation, Any]]


def translate(captured: CapturedCall, factory: Maker) -> Translation:
    """Translate a captured call, or raise UnsupportedError that names the missing feature."""
    site = captured.site
    if failure := to_python(captured["failure"]):
        raise UnsupportedError(f"the call could not be captured: {failure}")
    if captured.get_flag("entangled"):
        raise UnsupportedError("an argument draws random numbers between the call's own draws")
    if own := captured["own_functions"].to_strings():
        raise UnsupportedError(f"the formula calls the script's own function {format_names(own)}")
    result = Translation(captured, load_all_ports()[f"{site.package}::{site.port}"])
    _Translator(result, factory).translate()
    return result


class _Translator:
    def __init__(self, result: Translation, factory: Maker) -> None:
        self.found, self.maker, self.captured = result, factory, result.captured
        self.arguments: list[RValue] = list(self.captured["arguments"].values)
        self.has_formula = self.captured["na_action"].type != "null"

    def translate(self) -> None:
        result = self.found
        if result.port.is_method:
            self.bind(self.arguments.pop(0))
        else:
            function = result.port.function
            result.imports.add((find_export_package(function), function.__name__))
        terms = {
            parameter: self.translate_argument(parameter, argument)
            for parameter, argument in self.match_arguments()
        }
        if self.has_formula:
            self.add_formula_environment(terms)
        for name in get_positional_names(self.parameters):
            if name not in terms or (result.args and self.parameters[name].default is not _EMPTY):
                break
            if result.receiver and name not in ("newdata", "parm"):
                break
            result.args.append(terms.pop(name))
        result.args += [terms.pop(name) for name in list(terms) if name.startswith("*")]
        result.kwargs = terms

    @property
    def parameters(self) -> dict[str, inspect.Parameter]:
        parameters = dict(inspect.signature(self.found.port.function).parameters)
        return {name: parameter for name, parameter in parameters.items() if name != "self"}

    def bind(self, argument: RValue) -> None:
        """Bind the method of the receiver's class, since R's class hierarchy can differ."""
        result = self.found
        result.receiver = self.translate_argument("model", argument)
        name = result.port.function.__name__
        method = getattr(type(result.receiver.value), name, None)
        if name in getattr(result.receiver.value, "r_fields", ()) and not self.arguments:
            result.reads_field = True
            return
        if not inspect.isfunction(method):
            kind = getattr(result.receiver.value, "r_class", "") or "this object"
            raise UnsupportedError(f"{self.captured.site.generic}() is not ported for {kind}")
        result.port = dataclasses.replace(result.port, function=method)

    def match_arguments(self) -> Iterator[tuple[str, RValue]]:
        """Match arguments by R's rules: exact names, then partial names, then positions."""
        names = [to_python(get_part(argument, "name")) for argument in self.arguments]
        selected = [name and self.find_parameter(name, index) for index, name in enumerate(names)]
        matched = match_unnamed_arguments(selected, self.parameters)
        takes_more = any(p.kind is p.VAR_POSITIONAL for p in self.parameters.values())
        for position, (parameter, argument) in enumerate(zip(matched, self.arguments, strict=True)):
            parameter = parameter or (f"*{position}" if takes_more else "")
            if not parameter:
                raise UnsupportedError(f"the unnamed argument {position + 1} is not supported")
            if parameter[0] == "*" and any(
                n and n not in self.parameters for n in selected[:position]
            ):
                self.found.unsupported_dependencies.append(
                    "a named argument ahead of an unnamed one"
                )
            yield parameter, argument

    def find_parameter(self, name: str, place: int) -> str:
        port, parameters = self.found.port, self.parameters
        exact = port.find_parameter(name)
        if (
            place == 0
            and not port.is_method
            and (name == "formula" or not exact)
            and get_positional_names(self.parameters)
        ):
            # R's methods use different names for their first argument.
            return (
                exact
                if exact in get_positional_names(self.parameters)
                else get_positional_names(self.parameters)[0]
            )
        if exact in parameters:
            return str(exact)
        partial_match = find_partial_match(name, parameters)
        # Accept a partial match only if the R call returned, since `name` may otherwise be the
        # cause of R's error.
        if partial_match and not exact and self.captured.get_flag("returned"):
            return partial_match
        if not exact:
            raise UnsupportedError(f"the argument '{name}' is not supported")
        return name if any(p.kind is p.VAR_POSITIONAL for p in parameters.values()) else exact

    def translate_argument(self, parameter: str, argument: RValue) -> Term:
        code = to_python(get_part(argument, "code")) or ""
        is_symbol = re.fullmatch(r"[A-Za-z][\w.]*", code)
        name = code if is_symbol else parameter
        if number := to_python(get_part(argument, "made_by")):
            return self.translate_result(name if is_symbol else "model", int(number))
        if (
            self.has_formula
            and parameter in _DATA_SCOPED_ARGUMENTS
            and self.should_keep_expression(parameter, argument)
        ):
            return Term(code, str(format_literal(code)))
        value = get_part(argument, "value")
        if self.has_formula:
            value = argument.get_element("table") or value
        if parameter == "data" and "terms" in value.attrs:
            self.found.unsupported_dependencies.append(
                "a model frame, whose terms are already evaluated"
            )
        if None in value.attrs.get("levels", NULL).values:
            self.found.unsupported_dependencies.append("a factor that has NA as a level")
        if copy := to_python(get_part(argument, "copy")):
            return Term(copy, str(format_literal(to_python(value))))
        if "family" in value.classes:
            return self.translate_family(value)
        if parameter in POSITION_ARGUMENTS and value.type in ("integer", "double"):
            value = self.to_zero_based(parameter, value)
        try:
            return self.translate_data(name, value)
        except UnsupportedError as error:
            raise UnsupportedError(f"'{parameter}' is {error}") from None

    def should_keep_expression(self, parameter: str, argument: RValue) -> bool:
        """Return whether to pass `argument` as R code instead of as its evaluated value.

        The code must reference a variable. Except for `offset`, it must also use only operators and
        columns of `data`, and a `subset` must be logical.
        """
        variables = set(get_part(argument, "variables").to_strings())
        if parameter == "offset":
            return bool(variables)
        data = (a for a in self.arguments if to_python(get_part(a, "name")) == "data")
        columns = next((get_part(argument, "value").names for argument in data), None) or []
        is_simple = set(get_part(argument, "functions").to_strings()) <= OPERATORS.keys()
        is_mask = parameter != "subset" or get_part(argument, "value").type == "logical"
        return bool(variables) and variables <= set(columns) and is_simple and is_mask

    def to_zero_based(self, parameter: str, value: RValue) -> RValue:
        positions = np.atleast_1d(np.asarray(to_python(value), float)).ravel()
        positions = positions[positions != 0]
        if np.isnan(positions).any() or (parameter != "subset" and (positions < 0).any()):
            raise UnsupportedError(f"missing or negative positions in '{parameter}'")
        if (positions < 0).any():
            every = np.arange(1, to_python(self.captured["count"]) + 1)
            positions = every[~np.isin(every, -positions.astype(int))]
        return to_r(positions.astype(int) - 1)

    def translate_family(self, value: RValue) -> Term:
        """Translate a family object that came from a model, as in `family(fit)`."""
        name, link = (to_python(get_part(value, key)) for key in ("family", "link"))
        if name == "quasi" or (port := load_all_ports().get(f"stats::{name}")) is None:
            raise UnsupportedError(f"the family {name} is not supported here")
        self.found.imports.add(("stats", port.function.__name__))
        return Term(port.function(link), f"{port.function.__name__}({format_literal(link)})")

    def translate_result(self, name: str, number: int) -> Term:
        translation, value = self.maker(number)
        if translation.port.role == "argument" and not translation.inputs | translation.models:
            self.found.imports |= translation.imports
            return Term(value, translation.code)
        name = self.make_unique_name(name)
        self.found.models[name] = number
        return Term(value, name)

    def translate_data(self, name: str, value: RValue) -> Term:
        converted = to_argument(value)
        if (code := format_literal(short := convert_short_vectors(converted))) is not None:
            return Term(short, code)
        name = self.make_unique_name(name)
        self.found.inputs[name] = value
        return Term(converted, name)

    def make_unique_name(self, name: str) -> str:
        name = to_python_name(re.sub(r"\W", "_", name.replace("*", "argument_"), flags=re.ASCII))
        name = name if name.isidentifier() else f"x_{name}"
        functions = {
            port.function.__name__ for port in load_all_ports().values() if not port.is_method
        }
        while name in {*self.found.inputs, *self.found.models, *functions, *_RESERVED}:
            name += "_"
        return name

    def add_formula_environment(self, terms: dict[str, Term]) -> None:
        """Add to `terms` R's implicit inputs: formula variables, `na.action` and contrasts.

        R reads these from the formula's environment, `options()` and factor attributes.
        """
        parameters = self.parameters
        variables = {}
        for name, value in get_named_parts(self.captured["env"]).items():
            try:
                variables[name] = self.translate_data(name, _as_plain_list(value))
            except UnsupportedError as error:
                raise UnsupportedError(f"'{name}' in the formula is {error}") from None
        if variables and "env" in parameters:
            terms["env"] = _make_dict_term(variables)
        action = to_python(self.captured["na_action"])
        if action != "na.omit" and "na_action" not in terms and "na_action" in parameters:
            follows_options = parameters["na_action"].default in (None, "na.omit")
            terms |= (
                {"na_action": Term(action, str(format_literal(action)))} if follows_options else {}
            )
        contrasts = get_named_parts(self.captured["contrasts"])
        key = next((name for name in parameters if name.startswith("contrasts")), None)
        if contrasts and key is None:
            self.found.unsupported_dependencies.append(
                f"the contrasts of {format_names(contrasts)}"
            )
        elif contrasts and key:
            supplied = (
                a for a in self.arguments if to_python(get_part(a, "name")).startswith("contrasts")
            )
            contrasts |= next(
                (get_named_parts(get_part(argument, "value")) for argument in supplied), {}
            )
            terms[key] = self.translate_data("contrasts", make_list(contrasts))


_EMPTY = inspect.Parameter.empty


def _as_plain_list(value: RValue) -> RValue:
    """Drop the list and opaque elements of a model, which a formula cannot use.

    The remaining elements support references such as `fit$residuals`.
    """
    if value.type != "list" or "data.frame" in value.classes:
        return value
    parts = get_named_parts(value).items()
    return (
        make_list({n: v for n, v in parts if v.type not in ("opaque", "list")}) if parts else value
    )


def _make_dict_term(terms: dict[str, Term]) -> Term:
    code = ", ".join(f"{format_literal(name)}: {term.code}" for name, term in terms.items())
    return Term({name: term.value for name, term in terms.items()}, f"{{{code}}}")
