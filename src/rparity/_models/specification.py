"""The registry of model specifications, used by cross-validation and the estimators."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from rparity._core.random.generator import RRandom
from rparity._registry.discovery import import_port_packages, load_all_ports

# The arguments are a fitted model, new data and the random number generator for tie-breaking.
type Predict = Callable[[Any, Any, RRandom], Any]


@dataclass(frozen=True, kw_only=True)
class ModelSpecification:
    """The fit function and the prediction functions of a model.

    `fit` takes `formula`, `data` and `env`, and also `(x, y)` if `accepts_matrix` is true. A
    prediction has one row for each row of the new data. `get_resampling_defaults` returns the
    default arguments that cross-validation merges with the caller's arguments.
    """

    name: str
    fit: Callable[..., Any]
    accepts_matrix: bool
    predict_classes: Predict
    predict_probabilities: Predict | None = None
    predict_means: Predict | None = None
    get_resampling_defaults: Callable[[Mapping[str, Any]], dict[str, Any]] = lambda arguments: {}


_SPECIFICATIONS: dict[Callable[..., Any], ModelSpecification] = {}
_BY_R_CLASS: dict[str, ModelSpecification] = {}


def register_model(
    port: Callable[..., Any], r_class: str, specification: ModelSpecification
) -> None:
    """Register the model that the function `port` fits and whose results have `r_class`."""
    _SPECIFICATIONS[port] = _BY_R_CLASS[r_class] = specification


def find_specification(port: Callable[..., Any] | str) -> ModelSpecification | None:
    """Return the specification of a fitting function, given the function or its name."""
    if isinstance(port, str):
        ports = (getattr(p, port) for p in import_port_packages() if port in p.__all__)
        return next(filter(None, map(find_specification, ports)), None)
    return next((value for key, value in _SPECIFICATIONS.items() if key is port), None)


def find_result_specification(model: object) -> ModelSpecification | None:
    """Return the specification of the function that fitted `model`."""
    return _BY_R_CLASS.get(getattr(model, "r_class", ""))


def load_model_names() -> list[str]:
    """Import every port and return the names of the registered models."""
    load_all_ports()
    return sorted(specification.name for specification in _SPECIFICATIONS.values())
