"""The terms that can be dropped or added without violating marginality."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_number
from rparity._core.results import Result
from rparity._formula import Terms
from rparity._models.model_call import Model, ModelCall
from rparity.errors import InputError, UnsupportedError

# Term labels keyed by the set of their variables, so that a:b equals b:a.
type TermSet = dict[frozenset[str], str]


@dataclass(frozen=True)
class TermChanges:
    """The terms to add or drop one at a time, and the settings of their tests."""

    labels: list[str]
    adding: bool
    scale: float = 0
    k: float = 2
    test: str = "none"
    all_cols: bool = True

    @property
    def sign(self) -> str:
        return "+" if self.adding else "-"


class TermTests(NamedTuple):
    """A table of single-term tests: one row for the current model, then one per change.

    `cases` is the number of observations used in the comparison.
    """

    rows: list[str]
    columns: dict[str, Array]
    cases: int

    @property
    def criterion(self) -> Array:
        return self.columns["Cp" if "Cp" in self.columns else "AIC"]


class Selectable(Model):
    """A model whose terms `anova`, `drop1`, `add1` and `step` can test."""

    if TYPE_CHECKING:

        @property
        def deviance(self) -> Any: ...

    def nobs(self) -> int:
        raise NotImplementedError

    def _extract_aic(self, scale: float, k: float) -> tuple[float, float]:
        raise NotImplementedError

    def _try_terms(self, changes: TermChanges) -> TermTests:
        raise NotImplementedError


def get_selectable_call(fit: object, function_name: str) -> ModelCall:
    """Return the call of `fit`, or raise if `function_name` cannot test its terms."""
    if isinstance(fit, Selectable):
        return fit._call
    error = UnsupportedError if isinstance(fit, Result) else InputError
    raise error(
        f"{function_name}() needs a fit of lm, aov, glm, glm_nb or multinom, not "
        f"{type(fit).__name__}"
    )


def make_term_set(terms: Terms) -> TermSet:
    names = terms.variable_labels
    keys = (frozenset(names[index] for index in term) for term in terms.terms)
    return dict(zip(keys, terms.labels, strict=True))


def find_droppable_terms(model: TermSet, lower: TermSet) -> list[str]:
    """Return the model's terms outside `lower` that are not marginal to another such term."""
    if model:
        _require_none([lower[key] for key in lower if key not in model], "lower")
    free = [key for key in model if key not in lower]
    interactions = [key for key in free if len(key) > 1]
    return [model[key] for key in free if not any(map(key.__lt__, interactions))]


def find_addable_terms(model: TermSet, upper: TermSet) -> list[str]:
    """Return the terms of `upper` that are not in `model` but whose marginal terms all are."""
    if upper:
        _require_none([model[key] for key in model if key not in upper], "upper")
    absent = [key for key in upper if key not in model]
    return [upper[key] for key in absent if len(key) == 1 or not any(map(key.__gt__, absent))]


def _require_none(unmatched: list[str], bound: str) -> None:
    if unmatched:
        noun = "term" if len(unmatched) == 1 else "terms"
        advice = ": it must hold every term of the model, as '~ . + x' does" * (bound == "upper")
        raise InputError(
            f"{bound} scope has {noun} {format_names(unmatched)} not included in model{advice}"
        )


def require_same_rows(before: int, after: int, change: str) -> None:
    if before != after:
        raise InputError(
            "number of rows in use has changed: remove missing values? "
            f"'{change}' takes them from {before} to {after}"
        )


def as_labels(scope: Any) -> list[str] | None:
    """Convert `scope` to a list of term labels, or return None if it is a formula."""
    if isinstance(scope, str):
        return None if "~" in scope else [scope]
    labels = list(scope) if isinstance(scope, Iterable) and not isinstance(scope, dict) else [None]
    if not all(isinstance(label, str) for label in labels):
        raise InputError("'scope' must be a formula such as '~ . + x', or a list of term labels")
    return list(map(str, labels))


def validate_penalties(scale: Any, k: Any) -> tuple[float, float]:
    variance = 0.0 if scale is None else as_number(scale, "scale")
    if not 0 <= variance < np.inf:
        raise InputError(f"'scale' must be a variance, or 0 to estimate it, not {scale!r}")
    if not np.isfinite(penalty := as_number(k, "k")):
        raise InputError(f"'k' must be finite, not {k!r}")
    return variance, penalty
