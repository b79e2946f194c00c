"""Every export is documented and typed."""

import annotationlib
import dataclasses
import importlib
import inspect
import re
from pathlib import Path

import pytest
from numpydoc.validate import validate

from rparity._core.results import Result
from rparity._registry.discovery import import_port_packages, load_all_ports

PACKAGES = [
    *import_port_packages(),
    *(
        importlib.import_module(f"rparity{name}")
        for name in ("", ".validation", ".plots", ".datasets")
    ),
]
EXPORTS = {f"{p.__name__}.{name}": getattr(p, name) for p in PACKAGES for name in p.__all__}
# The methods of a family are hooks for subclasses, which its class docstring describes.
RESULT_CLASSES = {
    name: value
    for name, value in EXPORTS.items()
    if inspect.isclass(value) and issubclass(value, Result) and not hasattr(value, "linkfun")
}
CALLABLES = {name: value for name, value in EXPORTS.items() if inspect.isfunction(value)}
CALLABLES |= {
    f"rparity.harness.{name}": getattr(importlib.import_module("rparity.harness"), name)
    for name in importlib.import_module("rparity.harness").__all__
    if name.islower()
}
METHODS = {
    method: f"{class_name}.{name}"
    for class_name, result_class in RESULT_CLASSES.items()
    for name, method in inspect.getmembers(result_class, inspect.isfunction)
    if not name.startswith("_")
}
CALLABLES |= {name: method for method, name in METHODS.items()}
# numpydoc's checks of the sections, the summary, the parameters and the returned value.
CHECKS = {
    "GL06",
    "GL07",
    "GL08",
    "SS01",
    "SS03",
    "SS06",
    "PR01",
    "PR02",
    "PR03",
    "PR04",
    "PR07",
    "PR09",
    "RT01",
    "RT03",
    "RT05",
}


@pytest.mark.parametrize("name", CALLABLES)
def test_a_docstring_has_the_numpy_sections(name):
    required = CHECKS if CALLABLES[name] in METHODS else CHECKS | {"EX01"}
    assert [error for error in validate(name)["errors"] if error[0] in required] == []


@pytest.mark.parametrize("name", RESULT_CLASSES)
def test_a_result_class_documents_each_field(name):
    result_class = RESULT_CLASSES[name]
    text = "\n".join(inspect.cleandoc(base.__doc__ or "") for base in result_class.__mro__)
    fields = {
        field.name for field in dataclasses.fields(result_class) if not field.name.startswith("_")
    }
    assert fields <= set(re.findall(r"(?m)^(\w+) : ", text))


def test_every_result_with_an_r_class_is_exported():
    load_all_ports()
    own = [c for c in Result.by_r_class.values() if c.__module__.startswith("rparity.")]
    assert [c for c in own if c not in EXPORTS.values()] == []


def test_at_most_one_parameter_in_twenty_accepts_any_type():
    annotations = [
        annotation
        for function in CALLABLES.values()
        for name, annotation in annotationlib.get_annotations(
            inspect.unwrap(function), format=annotationlib.Format.STRING
        ).items()
        if name != "return"
    ]
    assert sum(bool(re.search(r"\bAny\b", text)) for text in annotations) <= len(annotations) / 20


def test_mypy_rejects_invalid_arguments_and_accepts_valid_ones(tmp_path):
    api = pytest.importorskip("mypy.api", reason="scripts/lint installs mypy")
    script = tmp_path / "calls.py"
    script.write_text(
        "from rparity.datasets import penguins\n"
        "from rparity.stats import glm\n"
        "glm('y ~ x', 'binomial', penguins(), weights='w', na_action='na.exclude').summary()\n"
        "glm('y ~ x', family=42, data=object(), na_action='typo')\n"
    )
    root = Path(__file__).parents[1]
    output = api.run(
        [
            "--config-file",
            str(root / "pyproject.toml"),
            "--cache-dir",
            str(root / ".mypy_cache"),
            "--follow-imports=silent",
            str(script),
        ]
    )[0]
    errors = re.findall(r':(\d+): error: Argument "(\w+)"', output)
    assert errors == [("4", "family"), ("4", "data"), ("4", "na_action")], output
