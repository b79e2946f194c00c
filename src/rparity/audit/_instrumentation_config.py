"""Configuration of the R instrumentation, built from the port declarations."""

from typing import Any

from rparity._formula.contrasts import CONTRASTS
from rparity._registry.discovery import load_all_ports

# R passes these as functions where a port takes their names.
_NAMED_FUNCTIONS = ("na.omit", "na.exclude", "na.fail", "na.pass", "mean", "median")
_LINK_FUNCTIONS = ("log", "identity", "sqrt")


def get_generic_names() -> set[str]:
    """Return the names of the R generics that have a ported method, such as `predict`."""
    methods = (port for port in load_all_ports().values() if port.is_method and port.role != "none")
    return {port.name.rpartition(".")[0] for port in methods}


def build_watch_list(everyday: bool) -> dict[str, Any]:
    ports = list(load_all_ports().values())
    unwatched = () if everyday else ("everyday",)
    return {
        "ports": {
            "package": [port.package for port in ports],
            "name": [port.name for port in ports],
            "role": ["none" if port.role in unwatched else port.role for port in ports],
        },
        "verbs": sorted(get_generic_names()),
        "function_names": [
            *_NAMED_FUNCTIONS,
            *_LINK_FUNCTIONS,
            *(f"contr.{name}" for name in CONTRASTS),
            *(port.name for port in ports if port.role == "argument"),
        ],
    }
