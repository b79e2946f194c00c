"""Inputs and helper functions for the cases of `lm`, `glm` and `aov`."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue.data import copepods, dozen, noise, stations

# An R expression on the fit `f`, and the equivalent Python function of the fit and its data.
Check = tuple[str, Callable[[Any, pd.DataFrame], Any]]

FIT: Check = ("f", lambda f, d: f)
SUMMARY: Check = ("summary(f)", lambda f, d: f.summary())
PRINTED: Check = (
    "c(printed(f), printed(summary(f)))",
    lambda f, d: get_printed_lines(f) + get_printed_lines(f.summary()),
)
INFLUENCE: Check = (
    "list(hatvalues(f), cooks.distance(f), rstandard(f), rstudent(f))",
    lambda f, d: [f.hatvalues(), f.cooks_distance(), f.rstandard(), f.rstudent()],
)
LIKELIHOOD: Check = (
    "c(logLik(f), attr(logLik(f), 'df'), AIC(f), BIC(f), nobs(f), deviance(f))",
    lambda f, d: [f.log_lik(), f.log_lik().df, f.aic, f.bic, f.nobs(), f.deviance],
)
BROOM: Check = (
    "list(broom::tidy(f), list2DF(lapply(broom::glance(f), unname)))",
    lambda f, d: [f.tidy(), f.glance()],
)
_KINDS = ("deviance", "pearson", "working", "response", "partial")
RESIDUALS: Check = (
    f"c(lapply(c{_KINDS}, residuals, object = f), list(fitted(f)))",
    lambda f, d: [*map(f.resid, _KINDS), f.fitted()],
)


def combine_checks(*checks: Check) -> Check:
    code = ", ".join(r for r, _ in checks)
    return f"list({code})", lambda f, d: [python(f, d) for _, python in checks]


def make_model_case_adder(suite: Suite, fit: Callable[..., Any]) -> Callable[..., None]:
    """Return a function that adds cases which fit a formula to one input and check part of
    the fit.
    """

    def add_model_case(
        name: str,
        formula: str,
        data: str,
        check: Check = FIT,
        r: str = "",
        python: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> None:
        """Add a case; `r` and `python` are extra arguments of the fit in each language."""

        def run_check(**inputs: pd.DataFrame) -> Any:
            return check[1](fit(formula, data=inputs[data], **(python or {})), inputs[data])

        parameter = inspect.Parameter(data, inspect.Parameter.KEYWORD_ONLY)
        run_check.__signature__ = inspect.Signature([parameter])  # type: ignore[attr-defined]
        call = f"{suite.function}({formula}, data = d{r and ', '}{r})"
        suite.add_case(name, f"d <- {data}\nf <- {call}\n{check[0]}", run_check, **options)

    return add_model_case


def awkward() -> pd.DataFrame:
    """Return `dozen` plus `s = x + z`, a near-duplicate of `x`, NAs, weights, trials and text."""
    rows = dozen()
    return rows.assign(
        s=rows["x"] + rows["z"],
        near=rows["x"] + 1e-8 * rows["z"],
        gap=rows["z"].where(~rows["x"].isin([2, 7])),
        late=rows["y"].where(rows["b"] != "u"),
        w=[1.0, 2, 3, 2, 1, 4, 2, 2, 5, 1, 3, 2],
        w0=[0.0, 2, 3, 2, 1, 4, 2, 2, 5, 1, 3, 2],
        n=[10.0, 12, 9, 14, 11, 13, 10, 12, 15, 9, 11, 10],
        text=["low", "High", "mid"] * 4,
    )


def survey() -> pd.DataFrame:
    """Return `stations` with the taxon count `richness` and the maximum abundance `top`."""
    taxa = copepods()
    return stations().assign(richness=(taxa > 0).sum(axis=1), top=taxa.max(axis=1))


def tall() -> pd.DataFrame:
    """Return 2100 rows, enough for the blocked solvers; integers keep the recording small."""
    u, v, e = np.round(10 * noise(11, 3, 2100))
    return pd.DataFrame({"u": u, "v": v, "e": e}).astype(int)


INPUTS = (awkward, survey, tall)
