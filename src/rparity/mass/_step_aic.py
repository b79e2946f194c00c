"""Port of `stepAIC`, which differs from `step` in how it evaluates candidate terms."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from rparity._core.conditions import warn
from rparity._models.likelihood import compute_normal_deviance
from rparity._models.stepwise import Search
from rparity._models.term_refits import refit_candidates
from rparity._models.term_scope import Selectable, TermChanges, TermTests, require_same_rows
from rparity._registry.ports import register_port
from rparity.mass._negbin_model import Negbin
from rparity.stats import Glm, Lm
from rparity.typing import TermScope

# Maximum change in the criterion for a term with 0 degrees of freedom to be treated as aliased.
_NEGLIGIBLE = 0.01


class _MassSearch(Search):
    name = "stepAIC"
    reports_as_mass = True

    def try_terms(self, fit: Selectable, changes: TermChanges) -> TermTests:
        if isinstance(fit, Negbin) or not isinstance(fit, Lm | Glm):
            return _test_by_refitting(fit, changes)
        tests, count = fit._try_terms(changes), len(fit._frame)
        if isinstance(fit, Glm):
            require_same_rows(count, tests.cases, "scope")
        elif changes.adding:
            # MASS uses the row count and rank of the fit, even if the combined design has fewer
            # rows.
            ranks = fit.rank + np.nan_to_num(tests.columns["Df"])
            lack_of_fit = compute_normal_deviance(tests.columns["RSS"], count, self.scale)
            tests.criterion[:] = lack_of_fit + self.k * ranks
        return tests

    def find_aliased_terms(self, tests: TermTests) -> list[str]:
        unused, criteria = (
            super().find_aliased_terms(tests),
            dict(zip(tests.rows, tests.criterion, strict=True)),
        )
        changing = [
            term for term in unused if abs(criteria[term] - tests.criterion[0]) > _NEGLIGIBLE
        ]
        if changing:
            warn("0 df terms are changing AIC")
        return [term for term in unused if term not in changing]


def _test_by_refitting(fit: Selectable, changes: TermChanges) -> TermTests:
    fits = [fit, *refit_candidates(fit, changes, skip_failures=changes.adding)]
    result = [
        (np.nan,) * 2 if f is None else f._extract_aic(changes.scale, changes.k) for f in fits
    ]
    edf, aic = np.array(result, float).T
    df = np.append(np.nan, edf[1:] - edf[0])
    return TermTests(["<none>", *changes.labels], {"Df": df, "AIC": aic}, fit.nobs())


@register_port("MASS::stepAIC")
def step_aic(
    object: Selectable,
    scope: TermScope | None = None,
    scale: float = 0,
    direction: Literal["both", "backward", "forward"] | None = None,
    trace: float = 1,
    keep: Callable[[Any, float], Any] | None = None,
    steps: int = 1000,
    use_start: bool = False,
    k: float = 2,
) -> Any:
    """Select a model by AIC, as `stats.step` does.

    Parameters
    ----------
    object : Selectable
        A fit of `lm`, `aov`, `glm`, `glm_nb` or `multinom`.
    scope : TermScope, optional
        The largest model, or a dict of "lower" and "upper" formulas. A dot stands for the starting
        model.
    scale : float, default 0
        The known residual variance, which selects Mallows's Cp. 0 estimates it.
    direction : {"both", "backward", "forward"}, optional
        The permitted moves: by default "both" with a `scope`, and "backward" without.
    trace : float, default 1
        Accepted as in R. Nothing is printed.
    keep : Callable[[Any, float], Any], optional
        A function of each visited fit and its AIC. The dicts that it returns become the columns of
        `.keep`.
    steps : int, default 1000
        The maximum number of steps.
    use_start : bool, default False
        Has no effect with R's `glm`, and warns.
    k : float, default 2
        The penalty per coefficient: 2 for AIC, log(n) for BIC.

    Returns
    -------
    object
        The final fit. Its `.anova` is the table of steps.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MASS::stepAIC`.

    Unlike `step`, it estimates theta again for each candidate of a `glm_nb` fit.

    References
    ----------
    Venables and Ripley (2002). Modern Applied Statistics with S, 4th edition. Springer.

    Examples
    --------
    >>> from rparity.stats import lm
    >>> rows = {"x": [1, 2, 3, 4, 5, 6], "z": [0, 1, 1, 0, 0, 1], "y": [1, 3, 2, 5, 4, 6]}
    >>> step_aic(lm("y ~ 1", rows), "~ x * z").anova["Step"].tolist()
    ['', '+ x']
    """
    if use_start:
        warn("'use.start' cannot be used with R's version of 'glm'")
    return _MassSearch.from_arguments(object, scope, scale, direction, k).run(object, steps, keep)
