"""Adding or dropping single terms (Chambers and Hastie 1992, chapters 4 and 6)."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity._core.printing.numbers import format_number
from rparity._formula.editing import get_updated_terms, wrap_formula
from rparity._models.anova_table import make_anova_table, make_text_table
from rparity._models.term_scope import (
    Selectable,
    TermChanges,
    as_labels,
    find_addable_terms,
    find_droppable_terms,
    get_selectable_call,
    make_term_set,
    validate_penalties,
)
from rparity._registry.ports import register_port
from rparity.errors import InputError, UnsupportedError
from rparity.stats._linear.base import LinearModel


@register_port("stats::drop1", "stats::drop1.lm", "stats::drop1.glm", "nnet::drop1.multinom")
def drop1(
    object: Selectable,
    scope: str | Sequence[str] | None = None,
    scale: float = 0,
    test: Literal["none", "F", "Chisq", "LRT", "Rao"] = "none",
    k: float = 2,
    *,
    all_cols: bool = True,
    sorted: bool = False,
    trace: bool = False,
) -> pd.DataFrame:
    """Compute the fit and AIC of the model without each term.

    Parameters
    ----------
    object : Selectable
        A fit of `lm`, `aov`, `glm`, `glm_nb` or `multinom`.
    scope : str or Sequence[str], optional
        A formula or a list of term labels. By default, the terms that are not marginal to an
        interaction.
    scale : float, default 0
        The known residual variance, which selects Mallows's Cp. 0 estimates it.
    test : {"none", "F", "Chisq", "LRT", "Rao"}, default "none"
        The test of each term. "Rao" needs a glm.
    k : float, default 2
        The penalty per coefficient: 2 for AIC, log(n) for BIC.
    all_cols : bool, default True
        Whether aliased columns may replace dropped ones.
    sorted : bool, default False
        Whether to order the table of a `multinom` by AIC.
    trace : bool, default False
        Accepted as in R. Nothing is printed.

    Returns
    -------
    DataFrame
        One row for the model, and one per term.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::drop1`.

    References
    ----------
    Chambers and Hastie (1992). Statistical Models in S. Wadsworth & Brooks/Cole.

    Examples
    --------
    >>> from rparity.stats import lm
    >>> rows = {"x": [1, 2, 3, 4, 5], "z": [0, 1, 1, 0, 1], "y": [1, 3, 2, 6, 5]}
    >>> drop1(lm("y ~ x + z", rows), test="F")["F value"].round(2).to_dict()
    {'<none>': nan, 'x': 7.63, 'z': 0.86}
    """
    call = get_selectable_call(object, "drop1")
    if scope is None:
        labels = find_droppable_terms(make_term_set(call.terms), {})
    elif (labels := as_labels(scope)) is None:
        labels = list(get_updated_terms(call.formula, scope).labels)
    if unmatched := [label for label in labels if label not in call.terms.labels]:
        raise InputError(
            f"scope is not a subset of term labels: the model lacks {format_names(unmatched)}"
        )
    changes = TermChanges(labels, False, *validate_penalties(scale, k), test, bool(all_cols))
    return _build_table(object, changes, sorted)


@register_port("stats::add1", "stats::add1.lm", "stats::add1.glm", "nnet::add1.multinom")
def add1(
    object: Selectable,
    scope: str | Sequence[str] | None = None,
    scale: float = 0,
    test: Literal["none", "F", "Chisq", "LRT", "Rao"] = "none",
    x: None = None,
    k: float = 2,
    *,
    sorted: bool = False,
    trace: bool = False,
) -> pd.DataFrame:
    """Compute the fit and AIC of the model with each additional term.

    Parameters
    ----------
    object : Selectable
        A fit of `lm`, `aov`, `glm`, `glm_nb` or `multinom`.
    scope : str or Sequence[str], optional
        The largest model, such as "~ .^2", or a list of term labels.
    scale : float, default 0
        The known residual variance, which selects Mallows's Cp. 0 estimates it.
    test : {"none", "F", "Chisq", "LRT", "Rao"}, default "none"
        The test of each term. "Rao" needs a glm.
    x : None, optional
        Not supported.
    k : float, default 2
        The penalty per coefficient: 2 for AIC, log(n) for BIC.
    sorted : bool, default False
        Whether to order the table of a `multinom` by AIC.
    trace : bool, default False
        Accepted as in R. Nothing is printed.

    Returns
    -------
    DataFrame
        One row for the model, and one per term.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::add1`.

    New variables come from the data as they were when `object` was fitted. If some have missing
    values, every model uses the complete rows, with a warning.

    References
    ----------
    Chambers and Hastie (1992). Statistical Models in S. Wadsworth & Brooks/Cole.

    Examples
    --------
    >>> from rparity.stats import lm
    >>> rows = {"x": [1, 2, 3, 4, 5], "z": [0, 1, 1, 0, 1], "y": [1, 3, 2, 6, 5]}
    >>> add1(lm("y ~ x", rows), "~ . * z").index.tolist()
    ['<none>', 'z']
    """
    call = get_selectable_call(object, "add1")
    if x is not None:
        raise UnsupportedError("add1() does not support a ready design matrix 'x'")
    if scope is None:
        raise InputError("no terms in scope: give the largest model, such as '~ . + x'")
    if (labels := as_labels(scope)) is None:
        labels = find_addable_terms(
            make_term_set(call.terms), make_term_set(get_updated_terms(call.formula, scope))
        )
    if not labels:
        raise InputError("no terms in scope for adding to object")
    return _build_table(
        object, TermChanges(labels, True, *validate_penalties(scale, k), test), sorted
    )


@register_port(
    "stats::extractAIC",
    "stats::extractAIC.lm",
    "stats::extractAIC.aov",
    "stats::extractAIC.glm",
    "stats::extractAIC.negbin",
    "nnet::extractAIC.multinom",
)
def extract_aic(fit: Selectable, scale: float = 0, k: float = 2) -> Array:
    """Return the number of coefficients and the criterion that `step` minimises.

    Parameters
    ----------
    fit : Selectable
        A fit of `lm`, `aov`, `glm`, `glm_nb` or `multinom`.
    scale : float, default 0
        The known residual variance, which selects Mallows's Cp. 0 estimates it.
    k : float, default 2
        The penalty per coefficient: 2 for AIC, log(n) for BIC.

    Returns
    -------
    ndarray
        The equivalent degrees of freedom, and the criterion.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::extractAIC`.

    For lm that is n log(RSS / n) + k edf, a constant away from `aic`; given the variance `scale`,
    it is RSS / scale - n + k edf.

    Examples
    --------
    >>> from rparity.stats import lm
    >>> extract_aic(lm("y ~ x", {"x": [1, 2, 3, 4], "y": [1, 3, 2, 5]})).round(3).tolist()
    [2.0, 2.428]
    """
    get_selectable_call(fit, "extract_aic")
    return np.array(fit._extract_aic(*validate_penalties(scale, k)), float)


def _build_table(fit: Selectable, changes: TermChanges, by_criterion: bool) -> pd.DataFrame:
    if by_criterion and isinstance(fit, LinearModel):
        raise UnsupportedError("only a multinom's table can be sorted; use .sort_values('AIC')")
    tests = fit._try_terms(changes)
    if not isinstance(fit, LinearModel):
        order = np.argsort(tests.criterion, kind="stable") if by_criterion else slice(None)
        columns = {name: values[order] for name, values in tests.columns.items()}
        return make_text_table(columns, np.array(tests.rows)[order].tolist())
    title = f"Single term {'additions' if changes.adding else 'deletions'}"
    heading = [title, "\nModel:", *wrap_formula(fit._call.formula)]
    if changes.scale:
        heading.append(f"\nscale:  {format_number(changes.scale)} \n")
    return make_anova_table(tests.columns, tests.rows, heading)
