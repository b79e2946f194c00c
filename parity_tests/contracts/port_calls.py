"""A valid call of every port, from the fuzzer's generators, and functions that read its result."""

import copy
import functools
import inspect
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from rparity import datasets, set_seed
from rparity._core.data.dist import Dist
from rparity._core.results import Result
from rparity._registry.discovery import load_all_ports
from rparity.errors import RParityError
from rparity.fuzz import Example, find_targets
from rparity.fuzz._calls import Fitted, find_calls, format_python
from rparity.fuzz._cases import build_namespace
from rparity.fuzz._data_generation import Draw

_PLANTS_FILE = "data/synthetic_centaurea.csv"
# The readers of R's serialization formats are tested in base/test_serialized_files.py.
FUNCTIONS = {
    port.function: name
    for name, port in reversed(load_all_ports().items())
    if name not in ("base::readRDS", "base::load")
}


@dataclass(frozen=True)
class CleanCall:
    function: object
    arguments: dict

    @property
    def data(self):
        """Return the arguments that are data frames, series, arrays or `Dist` objects."""
        kinds = pd.DataFrame | pd.Series | np.ndarray | Dist
        return {key: value for key, value in self.arguments.items() if isinstance(value, kinds)}

    def copy_data(self):
        return copy.deepcopy(self.data)

    def run(self, changed=()):
        arguments = self.arguments | dict(changed)
        by_place = [value for key, value in arguments.items() if isinstance(key, int)]
        by_name = {key: value for key, value in arguments.items() if isinstance(key, str)}
        set_seed(1)
        return self.function(*by_place, **by_name)


def _evaluate_call(call, scope):
    operands = eval(format_python(list(call.operands)), scope)
    options = {call.port.find_parameter(n): eval(format_python(v), scope) for n, v in call.options}
    return CleanCall(call.port.function, dict(enumerate(operands)) | options)


class _CleanDraw(Draw):
    """A `Draw` without edge cases. Models share their tables, which are expensive to generate."""

    def __init__(self, seed):
        super().__init__(seed)
        self.edge_case_rate = 0

    def make_table(self, *size, **options):
        self.measures, tables = _draw_cached(self.pick_integer(1, 2), *size, **options)
        self.tables = dict(tables)
        return tables["d"]


@functools.cache
def _draw_cached(seed, *size, **options):
    draw = _CleanDraw(str(seed))
    Draw.make_table(draw, *size, **options)
    return draw.measures, draw.tables


def _collect_valid_calls(target, result):
    """Add a successful call for each new function, and for each new call signature."""
    unused = number = 0
    max_attempts = 4
    while unused < max_attempts:
        unused, number = unused + 1, number + 1
        draw = _CleanDraw(f"{target.r_function} {number}")
        expression = target.make(draw)
        if isinstance(expression, Fitted) and "MorphoTools2" not in target.r_function:
            max_attempts = 100
        directions = {
            (c.port.function, *map(type, c.operands[:2])): c for c in find_calls(expression)
        }
        if directions.keys() <= result.keys():
            continue
        example = Example(expression, draw.tables, 1)
        scope = build_namespace(example) | example.inputs
        try:
            eval(expression.to_python(), scope)
        except RParityError:
            unused -= number < 100
            continue
        result |= {
            direction: _evaluate_call(call, scope)
            for direction, call in directions.items()
            if direction not in result
        }
        unused = 0


def _make_unfuzzed_calls(calls):
    """Build calls of the ports that only print, plot, write or look up, which are not fuzzed.

    These ports have no R value to compare.
    """
    ports = {name: port.function for name, port in load_all_ports().items()}

    def get_result(name):
        return calls[ports[name]][0].run()

    table = pd.DataFrame({"x": [0.5, -2.0, 1.5, 3.0], "g": pd.Categorical(list("abab"))})
    plants = get_result("MorphoTools2::naMeanSubst")
    arguments = {
        "faraway::halfnorm": [table["x"]],
        "e1071::summary.svm": [get_result("e1071::svm")],
        "e1071::coef.svm": [ports["e1071::svm"](table[["x"]], table["g"], kernel="linear")],
        "rpart::printcp": [get_result("rpart::rpart")],
        "rpart::summary.rpart": [get_result("rpart::rpart")],
        "vegan::summary.anosim": [get_result("vegan::anosim")],
        "MorphoTools2::exportRes": [table],
        "MorphoTools2::read.morphodata": [Path(datasets.__file__).parent / _PLANTS_FILE],
        **{
            f"MorphoTools2::{n}": [plants] for n in ("samples", "populations", "taxa", "characters")
        },
    }
    return {ports[n]: [CleanCall(ports[n], dict(enumerate(a)))] for n, a in arguments.items()}


@functools.cache
def get_clean_calls():
    """Return the valid calls by function."""
    result = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for target in find_targets():
            _collect_valid_calls(target, result)
    calls = {}
    for call in result.values():
        kinds = {key: type(value) for key, value in call.data.items()}
        calls.setdefault(call.function, {}).setdefault(str(kinds), call)
    calls = {function: list(directions.values()) for function, directions in calls.items()}
    return calls | _make_unfuzzed_calls(calls)


@functools.cache
def _get_plain_methods(kind):
    methods = (method for _, method in inspect.getmembers(kind, inspect.isfunction))
    return [
        method
        for method in methods
        if method in FUNCTIONS
        and all(
            p.default is not p.empty for p in [*inspect.signature(method).parameters.values()][1:]
        )
    ]


def _call_or_none(read, *arguments):
    try:
        return read(*arguments)
    except RParityError as error:
        return type(error).__name__


def get_contents(value, methods=False):
    """Return the contents of `value` without row labels; `methods` adds its methods' results."""
    if isinstance(value, Result):
        parts = [_call_or_none(getattr, value, n) for n in value.r_fields if "lab" not in n]
        set_seed(1)
        parts += [_call_or_none(m, value) for m in _get_plain_methods(type(value)) if methods]
        return get_contents(parts)
    if isinstance(value, Mapping):
        return get_contents(list(value.values()))
    if isinstance(value, list | tuple):
        return [cell for part in value for cell in get_contents(part)]
    if isinstance(value, pd.DataFrame | pd.Series | pd.Categorical | np.ndarray):
        return np.asarray(value).ravel().tolist()
    return [value] if pd.api.types.is_scalar(value) else []


def assert_same(actual, expected):
    def split_cells(cells):
        numbers = [c if isinstance(c, int | float | np.number) else np.nan for c in cells]
        return np.array(numbers, dtype=float), [c for c in cells if isinstance(c, str)]

    (numbers, text), (wanted_numbers, wanted_text) = split_cells(actual), split_cells(expected)
    assert text == wanted_text
    np.testing.assert_allclose(numbers, wanted_numbers, rtol=1e-9, atol=1e-12)
