"""The table of steps that a stepwise search attaches to its final fit."""

from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from rparity._core.numerics.tail_areas import compute_deviance_differences, compute_differences
from rparity._core.results import Result, defer_field, extend_result
from rparity._formula.editing import wrap_formula
from rparity._models.anova_table import TextTable, make_row_numbers


class Stage(NamedTuple):
    change: str
    df_residual: float
    deviance: float
    aic: float
    kept: Any


class StepPath(TextTable):
    """The table of steps taken by `step`. Calling it calls the final fit's `anova` method."""

    _metadata = [*TextTable._metadata, "_fit"]  # noqa: RUF012
    _fit: Any

    def __call__(self, *others: Any, **options: Any) -> pd.DataFrame:
        return cast("pd.DataFrame", self._fit.anova(*others, **options))


class Stepped(Result):
    """The fields that `step` adds to its final fit.

    Each selectable model declares a subclass `(ModelClass, Stepped)`.
    """

    anova: StepPath
    keep: pd.DataFrame | None
    _plain: Any


def attach_path(first: Any, last: Any, stages: list[Stage], using_cp: bool, as_mass: bool) -> Any:
    last = last._plain if isinstance(last, Stepped) else last
    kept = None
    if stages[0].kept is not None:
        kept = pd.DataFrame({n: pd.Series(stage.kept) for n, stage in enumerate(stages)})
    path = defer_field(_build_path_table, first._call.formula, last, stages, using_cp, as_mass)
    subclass = next(c for c in Stepped.__subclasses__() if c.__bases__[0] is type(last))
    return extend_result(last, subclass, anova=path, keep=kept, _plain=last)


def _build_path_table(
    initial: str, last: Any, stages: list[Stage], using_cp: bool, as_mass: bool
) -> StepPath:
    changes, df, deviances, aic, _ = zip(*stages, strict=True)
    columns = {
        "Step": list(changes),
        "Df": np.abs(compute_differences(df)) if as_mass else compute_differences(df),
        "Deviance": np.abs(compute_deviance_differences(deviances, df)),
        "Resid. Df": np.array(df, float),
        "Resid. Dev": np.array(deviances),
        "Cp" if using_cp else "AIC": np.array(aic),
    }
    path = StepPath(columns, index=make_row_numbers(len(stages)))
    path._fit = last
    if as_mass:
        path.heading = (
            "Stepwise Model Path \nAnalysis of Deviance Table",
            *("\nInitial Model:", *wrap_formula(initial)),
            *("\nFinal Model:", *wrap_formula(last._call.formula), "\n"),
        )
    return path
