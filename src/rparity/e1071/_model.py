"""A trained SVM with its scaling and levels, which predicts labelled results for new rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.factors import Factor
from rparity.e1071._data import Cases, Scaling, Training
from rparity.e1071._kernels import LINEAR
from rparity.e1071._solver import Machine
from rparity.errors import FitError, InputError


@dataclass(frozen=True, eq=False)
class ScaledMachine:
    machine: Machine
    training: Training
    levels: tuple[str, ...]
    x_scaling: Scaling | None
    y_scaling: Scaling | None
    response: Array

    def compute_decisions(self, cases: Cases) -> Array:
        self.require_vectors()
        column_count, expected = cases.x.shape[1], self.machine.vectors.shape[1]
        if column_count != expected:
            raise InputError(
                f"test data does not match model ! It has {column_count} columns, not {expected}"
            )
        cases.require_finite()
        return self.machine.compute_decision_values(
            cases.x if self.x_scaling is None else self.x_scaling.apply(cases.x)
        )

    def require_vectors(self) -> None:
        if not len(self.machine.index):
            cause = "one class" if self.levels else "no row outside the margin"
            raise FitError(f"Model is empty! The data have {cause}")

    def label_outcomes(self, outcomes: Array, cases: Cases) -> pd.Series:
        if self.levels:
            return Factor(outcomes, self.levels).to_class_series(cases.kept_labels)
        if self.y_scaling is not None:
            outcomes = outcomes * self.y_scaling.spread + self.y_scaling.centre
        return make_series(outcomes.copy(), cases.kept_labels)

    @property
    def classes(self) -> list[str]:
        """Return the class names in the order of `machine.labels`."""
        return [self.levels[code] for code in self.machine.labels]

    def label_decision_table(self, decisions: Array, cases: Cases) -> pd.DataFrame:
        names = [f"{self.classes[a]}/{self.classes[b]}" for a, b in self.machine.pairs]
        return make_frame(decisions.copy(), cases.kept_labels, names or ["/"])

    @cached_property
    def _own_decisions(self) -> Array:
        return self.compute_decisions(self.training.scored)

    def get_fitted(self) -> pd.Series:
        return self.label_outcomes(
            self.machine.compute_outcomes(self._own_decisions), self.training.scored
        )

    def get_decision_values(self) -> pd.DataFrame:
        return self.label_decision_table(self._own_decisions, self.training.scored)

    def get_residuals(self) -> pd.Series:
        observed = np.full(len(self.training.cases.all_rows), np.nan)
        observed[self.training.cases.kept] = self.response
        return cast("pd.Series", observed[self.training.scored.kept] - self.get_fitted())

    def get_support_vectors(self) -> pd.DataFrame:
        cases = self.training.cases
        return make_frame(
            self.machine.vectors.copy(), cases.kept_labels[self.machine.index], cases.columns
        )

    def get_coefficients(self) -> pd.Series | None:
        machine = self.machine
        if machine.settings.kernel != LINEAR or len(machine.rho) != 1 or not len(machine.index):
            return None
        columns = self.training.cases.columns or range(1, machine.vectors.shape[1] + 1)
        values = np.append(-machine.rho, machine.coefs[0] @ machine.vectors)
        return make_series(values, ["(Intercept)", *map(str, columns)])
