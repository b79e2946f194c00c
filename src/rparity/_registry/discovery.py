"""Discovery of ports, which register themselves when their modules are imported."""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

import rparity
from rparity._registry.ports import PORTS, Port

_NON_PORT_PACKAGES = frozenset(
    {
        "audit",
        "catalogue",
        "cli",
        "datasets",
        "estimators",
        "fuzz",
        "harness",
        "plots",
        "validation",
    }
)


@functools.cache
def import_port_packages() -> tuple[ModuleType, ...]:
    """Import each package that ports an R package, without loading its lazy exports."""
    return tuple(
        importlib.import_module(f"rparity.{module.name}")
        for module in pkgutil.iter_modules(rparity.__path__)
        if module.ispkg and module.name[0] != "_" and module.name not in _NON_PORT_PACKAGES
    )


@functools.cache
def load_all_ports() -> Mapping[str, Port]:
    """Import every port and return them by "package::name"."""
    for package in import_port_packages():
        for name in package.__all__:
            getattr(package, name)
    return PORTS


def find_export_package(function: Callable[..., Any]) -> str:
    """Return the package that users import `function` from, such as "stats"."""
    name = function.__module__.split(".")[1]
    if name.startswith("_"):
        exporter = next(p for p in import_port_packages() if function.__name__ in p.__all__)
        return exporter.__name__.removeprefix("rparity.")
    return name
