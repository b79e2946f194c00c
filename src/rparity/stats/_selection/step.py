"""Stepwise selection by AIC (Venables and Ripley 2002, section 6.8)."""

from collections.abc import Callable
from typing import Any, Literal

from rparity._models.stepwise import Search
from rparity._models.term_scope import Selectable
from rparity._registry.ports import register_port
from rparity.typing import TermScope


@register_port("stats::step")
def step(
    object: Selectable,
    scope: TermScope | None = None,
    scale: float = 0,
    direction: Literal["both", "backward", "forward"] | None = None,
    trace: float = 1,
    keep: Callable[[Any, float], Any] | None = None,
    steps: int = 1000,
    k: float = 2,
) -> Any:
    """Add or drop the term that lowers `extract_aic` most, until none does.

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
    k : float, default 2
        The penalty per coefficient: 2 for AIC, log(n) for BIC.

    Returns
    -------
    object
        The final fit. Its `.anova` is the table of steps, and `.anova()` is its analysis of
        variance.

    Raises
    ------
    InputError
        If an argument is invalid.
    FitError
        If the AIC of the starting model is undefined.

    Notes
    -----
    Port of R's `stats::step`.

    Every model must use the same rows, so remove missing values first. The data are those that
    `object` was fitted to, as they were then.

    References
    ----------
    Venables and Ripley (2002). Modern Applied Statistics with S, 4th edition. Springer.

    Examples
    --------
    >>> from rparity.stats import lm
    >>> rows = {"x": [1, 2, 3, 4, 5, 6], "z": [0, 1, 1, 0, 0, 1], "y": [1, 3, 2, 5, 4, 6]}
    >>> best = step(lm("y ~ x + z", rows))
    >>> best.formula, best.anova["Step"].tolist()
    ('y ~ x', ['', '- z'])
    """
    return Search.from_arguments(object, scope, scale, direction, k).run(object, steps, keep)
