"""Conversion of an example to an in-memory catalogue case, and to R and Python source."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rparity._registry.discovery import find_export_package
from rparity.catalogue import Case, Suite
from rparity.fuzz._calls import find_calls, format_python, format_r
from rparity.fuzz._examples import Example, Target

_FROM0 = "from0 <- function(x) if (is.list(x)) lapply(x, from0) else x - 1L\n"
_HELPERS = {
    "get_printed_lines": "rparity.catalogue",
    "morphodata": "rparity.morphotools",
    "orient_axes": "rparity.catalogue.cases.morphotools.cda_calc",
}


def build_namespace(example: Example) -> dict[str, Any]:
    """Return a namespace with the imports that the Python code of `example` requires."""
    scope: dict[str, Any] = {}
    exec("\n".join(_format_imports(example)), scope)
    return scope


def as_case(target: Target, example: Example) -> tuple[Suite, Case]:
    """Return a suite and case for `example` that run the Python code that `write_case` writes."""
    suite = Suite(target.r_function, packages=target.packages, setup=_format_setup(target, example))
    suite.add_case(
        "example",
        example.expression.to_r(),
        eval(_format_function(example), build_namespace(example)),
        seed=example.seed,
        inputs=example.inputs,
        warns=target.warns,
    )
    return suite, suite.cases[0]


def format_r_lines(example: Example) -> list[str]:
    tables = [f"{name} <- {_format_table_in_r(table)}" for name, table in example.inputs.items()]
    return [*tables, f"set.seed({example.seed})", example.expression.to_r()]


def format_python_lines(example: Example) -> list[str]:
    tables = [
        f"{name} = {_format_table_in_python(table)}" for name, table in example.inputs.items()
    ]
    return [*tables, f"set_seed({example.seed})", example.expression.to_python()]


def write_case(
    target: Target, example: Example, stem: Path, expected_error: str = ""
) -> list[Path]:
    """Write an R script, and a Python module that can be added to the catalogue unmodified."""
    suite, case = as_case(target, example)
    attach = [f"library({package})" for package in target.packages]
    script = [*attach, suite.build_request(case).setup, *format_r_lines(example)]
    inputs = ", ".join(
        f"{name!r}: {_format_table_in_python(t)}" for name, t in example.inputs.items()
    )
    module = [
        '"""Found by `rparity fuzz`."""\n',
        *_format_imports(example),
        "from rparity.catalogue import Suite\n",
        f"suite = Suite({target.r_function!r}, packages={suite.packages}, setup={suite.setup!r})",
        f"suite.add_case(\n    {stem.name!r},\n    {case.r!r},\n    {_format_function(example)},",
        f"    seed={example.seed},\n    inputs={{{inputs}}},",
        *([f"    expected_error={expected_error!r},"] if expected_error else []),
        *([f"    warns={case.warns!r},"] if case.warns else []),
        ")",
    ]
    stem.parent.mkdir(parents=True, exist_ok=True)
    files = {stem.with_name(f"{stem.name}.R"): script, stem.with_name(f"{stem.name}.py"): module}
    for path, lines in files.items():
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return list(files)


def _format_setup(target: Target, example: Example) -> str:
    return _FROM0 * ("from0(" in example.expression.to_r()) + target.setup


def _format_function(example: Example) -> str:
    return f"lambda {', '.join(example.inputs)}: ({example.expression.to_python()})"


def _format_imports(example: Example) -> list[str]:
    words = set(re.findall(r"\w+", example.expression.to_python()))
    modules = {name: module for name, module in _HELPERS.items() if name in words}
    for function in (
        c.port.function for c in find_calls(example.expression) if not c.port.is_method
    ):
        modules[function.__name__] = f"rparity.{find_export_package(function)}"
    port_imports = sorted(f"from {module} import {name}" for name, module in modules.items())
    return ["import numpy as np", "import pandas as pd", *port_imports]


def _get_cells(column: pd.Series) -> list[Any]:
    return [None if pd.isna(cell) else cell for cell in column.tolist()]


def _format_table_in_python(table: pd.DataFrame) -> str:
    def format_column(column: pd.Series) -> str:
        if isinstance(column.dtype, pd.CategoricalDtype):
            order = ", ordered=True" * bool(column.cat.ordered)
            return f"pd.Categorical({_get_cells(column)}, {column.cat.categories.tolist()}{order})"
        return format_python(column.tolist() if column.dtype.kind == "f" else _get_cells(column))

    return f"pd.DataFrame({{{', '.join(f'{n!r}: {format_column(c)}' for n, c in table.items())}}})"


def _format_table_in_r(table: pd.DataFrame) -> str:
    def format_number(value: float) -> str:
        # R can parse a long decimal literal with a 1-ulp error; hexadecimal literals are exact.
        short = np.isinf(value) or (value == round(value, 3) and abs(value) < 1e9)
        return "NA_real_" if np.isnan(value) else format_r(value) if short else value.hex()

    def format_column(column: pd.Series) -> str:
        if isinstance(column.dtype, pd.CategoricalDtype):
            levels, order = (
                column.cat.categories.tolist(),
                ", ordered = TRUE" * bool(column.cat.ordered),
            )
            return f"factor({format_r(_get_cells(column))}, {format_r(levels)}{order})"
        if column.dtype.kind == "f":
            return f"c({', '.join(map(format_number, column.tolist()))})"
        cells = format_r(_get_cells(column))
        return f"as.integer({cells})" if column.dtype.kind == "i" else cells

    return f"data.frame({', '.join(f'{n} = {format_column(c)}' for n, c in table.items())})"
