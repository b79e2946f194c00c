"""Stepwise search by AIC (Venables and Ripley 2002, section 6.8)."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rparity._core.conditions import match_arg
from rparity._core.data.inputs import as_count
from rparity._formula.editing import get_updated_terms
from rparity._models.step_path import Stage, attach_path
from rparity._models.term_scope import (
    Selectable,
    TermChanges,
    TermSet,
    TermTests,
    find_addable_terms,
    find_droppable_terms,
    get_selectable_call,
    make_term_set,
    require_same_rows,
    validate_penalties,
)
from rparity.errors import FitError, InputError

# A change that increases the criterion by less than this tolerance is still recorded as a step.
_AIC_TOLERANCE = 1e-7


@dataclass(frozen=True, eq=False)
class Search:
    """The scope and settings of a stepwise search, with methods that evaluate term changes.

    MASS's `stepAIC` overrides the evaluation methods.
    """

    lower: TermSet
    upper: TermSet
    backward: bool
    forward: bool
    scale: float
    k: float

    name = "step"
    reports_as_mass = False

    @classmethod
    def from_arguments(
        cls, fit: Any, scope: Any, scale: Any, direction: str | None, k: Any
    ) -> Search:
        call = get_selectable_call(fit, cls.name)
        if direction is None:
            direction = "backward" if scope is None else "both"
        direction = match_arg(direction, ("both", "backward", "forward"), "direction")
        bounds = scope if isinstance(scope, Mapping) else {"upper": scope}
        if not bounds.keys() <= {"lower", "upper"}:
            raise InputError("'scope' must be a formula, or a dict of 'lower' and 'upper' formulas")
        lower, upper = (
            {}
            if bounds.get(name) is None
            else make_term_set(get_updated_terms(call.formula, bounds[name]))
            for name in ("lower", "upper")
        )
        upper = make_term_set(call.terms) if scope is None else upper
        directions = direction != "forward", direction != "backward"
        return cls(lower, upper, *directions, *validate_penalties(scale, k))

    def run(self, fit: Any, steps: Any, keep: Callable[[Any, float], Any] | None) -> Any:
        stages = [self._record_step(fit, "", keep)]
        if not stages[0].aic > -math.inf:
            state = "not defined" if math.isnan(stages[0].aic) else "-infinity"
            raise FitError(f"AIC is {state} for this model, so '{self.name}' cannot proceed")
        first, using_cp = fit, False
        for _ in range(as_count(steps, "steps")):
            change, tests = self._find_best_change(fit)
            if change is None:
                break
            using_cp = "Cp" in tests[0].columns
            fit = fit._call.refit(f"~ . {change}")
            require_same_rows(first.nobs(), fit.nobs(), change)
            stage = self._record_step(fit, change, keep)
            # As in R, a change that raises the AIC ends the search, but its model is returned.
            if stage.aic >= stages[-1].aic + _AIC_TOLERANCE:
                break
            stages.append(stage)
        return attach_path(first, fit, stages, using_cp, self.reports_as_mass)

    def _record_step(self, fit: Selectable, change: str, keep: Any) -> Stage:
        if not (keep is None or callable(keep)):
            raise InputError("'keep' must be a function of a fit and its AIC")
        edf, aic = fit._extract_aic(self.scale, self.k)
        return Stage(change, fit.nobs() - edf, fit.deviance, aic, keep and keep(fit, aic))

    def _find_best_change(self, fit: Selectable) -> tuple[str | None, list[TermTests]]:
        """Return the best term change, such as "- x", and the test tables.

        The change is None if no change improves the criterion.
        """
        model = make_term_set(fit._call.terms)
        droppable, addable = (
            find_droppable_terms(model, self.lower),
            find_addable_terms(model, self.upper),
        )
        tables: list[TermTests] = []
        options: list[tuple[str | None, float]] = []
        for adding, labels in ((False, self.backward * droppable), (True, self.forward * addable)):
            if not labels:
                continue
            changes = TermChanges(labels, adding, self.scale, self.k)
            tests = self.try_terms(fit, changes)
            tables.append(tests)
            if not adding and (unused := self.find_aliased_terms(tests)):
                return f"- {unused[-1]}", tables
            options = options or [(None, tests.criterion[0])]
            rows = zip(tests.rows[1:], tests.columns["Df"][1:], tests.criterion[1:], strict=True)
            options += [(f"{changes.sign} {row}", aic) for row, df, aic in rows if df != 0]
        known = [option for option in options if not math.isnan(option[1])]
        return min(known, key=lambda option: option[1], default=(None, 0))[0], tables

    def try_terms(self, fit: Selectable, changes: TermChanges) -> TermTests:
        return fit._try_terms(changes)

    def find_aliased_terms(self, tests: TermTests) -> list[str]:
        """Return the terms without degrees of freedom.

        They are dropped first, regardless of the AIC.
        """
        return [tests.rows[index] for index in np.flatnonzero(tests.columns["Df"] == 0)]
