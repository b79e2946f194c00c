"""Goodness of fit for binomial models: calibration and explained variation."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy import special
lazy from matplotlib.axes import Axes

from rparity import base
from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_count, as_factor, as_number, is_logical
from rparity._core.printing.numbers import as_character, format_number
from rparity._core.printing.tables import print_table
from rparity._core.results import Result, declare_r_field
from rparity.errors import InputError, LimitError
from rparity.stats import Glm
from rparity.typing import Scalar
lazy from rparity import plots

_USUAL_GROUPS = 10
_ROWS_PER_GROUP = 30


class HosmerLemeshow(Result):
    """The result of `hosmer_lemeshow`.

    Attributes
    ----------
    statistic : float
        The chi-squared statistic.
    df : int
        Its degrees of freedom.
    p_value : float
        The p-value.
    table : DataFrame
        For each bucket: the `count` of trials, the `observed` and `expected` successes, their rates
        `proportion` and `predicted`, and the standard error `se` of a rate.
    """

    statistic: float
    df: int
    p_value: float = declare_r_field("p.value")
    table: pd.DataFrame

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the calibration plot; see `plots.calibration`.

        Parameters
        ----------
        ax : Axes, optional
            The axes to draw on. By default, those of a new figure.

        Returns
        -------
        Axes
            The axes that were drawn on.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import glm
        >>> from rparity.validation import hosmer_lemeshow
        >>> fit = hosmer_lemeshow(glm("factor(sex) ~ body_mass_g", "binomial", penguins()))
        >>> ax = fit.plot()
        """
        return plots.calibration(self, ax=ax)

    def __repr__(self) -> str:
        return (
            f"\tHosmer-Lemeshow test\n\nX-squared = {format_number(self.statistic, 5)}, "
            f"df = {self.df}, p-value = {format_number(self.p_value, 4)}\n\n"
            + print_table(self.table, 4)
        )

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Buckets": self.table}


def hosmer_lemeshow(
    model: Glm,
    groups: int | None = None,
    *,
    success: Scalar | None = None,
    include_lowest: bool = True,
    df: int | None = None,
) -> HosmerLemeshow:
    """Test whether a binomial `glm` predicts as many successes as are observed.

    Parameters
    ----------
    model : Glm
        A binomial `glm`.
    groups : int, optional
        The number of buckets, by quantiles of the linear predictor: by default one per 30 rows, and
        at least 10. Ties merge buckets.
    success : Scalar, optional
        The class to count. Naming the class that the model does not predict reproduces that mistake
        in a script.
    include_lowest : bool, default True
        If false, the lowest value gets a last bucket "<NA>", as with R's plain `cut`.
    df : int, optional
        The degrees of freedom. By default, the number of buckets minus 2.

    Returns
    -------
    HosmerLemeshow
        The test and its buckets.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    With n trials, y successes and a mean fitted probability p in each bucket, the statistic is the
    sum of (y - np)^2 / (np(1 - p)).

    References
    ----------
    Hosmer and Lemeshow (1980). Goodness of fit tests for the multiple logistic regression model.
    Communications in Statistics A9, 1043-1069.

    Examples
    --------
    >>> from rparity.datasets import penguins
    >>> from rparity.stats import glm
    >>> formula = "species == 'Gentoo' ~ bill_length_mm + flipper_length_mm + body_mass_g"
    >>> round(hosmer_lemeshow(glm(formula, "binomial", penguins())).statistic, 3)
    0.112
    """
    proportions, trials = _get_outcomes(model)
    if success is not None and not _is_modelled(model, success):
        proportions = 1 - proportions
    used = trials > 0
    proportions, trials, fitted = proportions[used], trials[used], model._fit.mu[used]
    buckets = _assign_buckets(model._fit.eta[used], groups, include_lowest)
    count, observed, expected = (
        np.bincount(buckets.codes, trials * values) for values in (1, proportions, fitted)
    )
    degrees_of_freedom = len(count) - 2 if df is None else as_count(df, "df", 1)
    if degrees_of_freedom < 1:
        raise InputError(f"the test needs three buckets, and the predictions fill {len(count)}")
    predicted = expected / count
    variance = predicted * (1 - predicted)
    statistic = float(((observed - expected) ** 2 / (count * variance)).sum())
    columns: dict[str, Array] = {"count": count, "observed": observed, "expected": expected}
    columns |= {"proportion": observed / count, "predicted": predicted}
    return HosmerLemeshow(
        statistic=statistic,
        df=degrees_of_freedom,
        p_value=float(special.chdtrc(degrees_of_freedom, statistic)),
        table=pd.DataFrame(columns | {"se": np.sqrt(variance / count)}, list(buckets.levels)),
    )


def nagelkerke_r2(model: Glm, n: float | None = None) -> float:
    """Compute the R² of a binomial `glm`, scaled so that a perfect fit has 1.

    Parameters
    ----------
    model : Glm
        A binomial `glm`.
    n : float, optional
        The number of trials. Pass it to reproduce a script that also counted incomplete rows.

    Returns
    -------
    float
        (1 - exp((D - D0) / n)) / (1 - exp(-D0 / n)), where D and D0 are the deviances of the model
        and the null model over single trials.

    Raises
    ------
    InputError
        If an argument is invalid.

    References
    ----------
    Nagelkerke (1991). A note on a general definition of the coefficient of determination.
    Biometrika 78, 691-692.

    Examples
    --------
    >>> from rparity.stats import glm
    >>> trial = {"dose": [1, 2, 3, 4], "dead": [1, 4, 6, 9], "alive": [9, 6, 4, 1]}
    >>> round(nagelkerke_r2(glm("cbind(dead, alive) ~ dose", "binomial", trial)), 3)
    0.42
    """
    proportions, trials = _get_outcomes(model)
    size = float(trials.sum()) if n is None else as_number(n, "n")
    if not 0 < size < math.inf:
        raise InputError(f"'n' must be a positive number, not {size:g}")
    successes, failures = (proportions > 0) & (trials > 0), (proportions < 1) & (trials > 0)
    if not (successes.any() and failures.any()):
        raise InputError("the response has one class, so there is no variation to explain")
    proportions, trials = proportions[successes & failures], trials[successes & failures]
    within_rows = 2 * float(trials @ (special.entr(proportions) + special.entr(1 - proportions)))
    explained = np.expm1((model.deviance - model.null_deviance) / size)
    return float(explained / np.expm1(-(model.null_deviance + within_rows) / size))


def _get_outcomes(model: Any) -> tuple[Array, Array]:
    """Return each row's proportion of successes and number of trials."""
    if not isinstance(model, Glm):
        raise InputError(f"'model' must be a binomial glm, not {type(model).__name__}")
    if model.family.family != "binomial":
        raise InputError(f"'model' must be a binomial glm, but is {model.family.family}")
    observed = model._fit.problem.observed
    return observed.y, observed.weights


def _is_modelled(model: Glm, success: Any) -> bool:
    """Return whether `success` is the class whose probability `model` predicts."""
    response = model._frame.response
    plain = ("FALSE", "TRUE") if is_logical(response) else ("0", "1")
    known = response.levels if isinstance(response, Factor) else plain
    if len(known) > 2:
        raise InputError("'success' needs two classes; the model joins all after the first")
    if (name := as_character(success)) not in known:
        raise InputError(f"'success' must be one of {format_names(known)}, not {success!r}")
    return name != known[0]


def _assign_buckets(scores: Array, groups: int | None, include_lowest: bool) -> Factor:
    default = max(len(scores) // _ROWS_PER_GROUP, _USUAL_GROUPS)
    count = default if groups is None else as_count(groups, "groups", 1)
    if count > max(len(scores), default):
        raise LimitError(f"'groups' is {count}, but there are only {len(scores)} rows")
    breaks = np.unique(base.quantile(scores, np.arange(count + 1) / count, names=False))
    if len(breaks) < 2:
        raise InputError("the test needs buckets, and the model predicts the same for every row")
    result = as_factor(base.cut(scores, breaks, include_lowest=include_lowest), "buckets")
    codes = np.where(result.missing, len(result.levels), result.codes)
    return Factor(codes, (*result.levels, "<NA>")).drop_unused()
