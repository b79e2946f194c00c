"""Port of `update`: refitting a model with changed arguments."""

from typing import Any, overload

from rparity._core.results import Result
from rparity._formula.editing import update_formula
from rparity._models.model_call import Model
from rparity._registry.ports import register_port
from rparity.errors import InputError, UnsupportedError


@overload
def update(object: str, formula: str | None = None, **changes: object) -> str: ...
@overload
def update[M: Model](object: M, formula: str | None = None, **changes: object) -> M: ...
@register_port("stats::update", "stats::update.default", "stats::update.formula", role="none")
def update(object: Model | str, formula: str | None = None, **changes: object) -> Any:
    """Refit a model with changed arguments.

    Parameters
    ----------
    object : Model or str
        A fit of `lm`, `aov`, `glm`, `glm_nb`, `multinom`, `lda`, `qda`, `rpart`, `random_forest` or
        `svm`; or a formula.
    formula : str, optional
        The new formula. A dot stands for that side of the old one.
    **changes : object
        New arguments. None restores a default, and `env` adds to the earlier variables.

    Returns
    -------
    object
        The new fit, or the new formula.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::update`.

    The refit uses the data as they were when `object` was fitted, whereas R looks them up again:
    pass `data` for a changed frame. The last five kinds of model do not pickle their data, so they
    need it again after unpickling.

    Examples
    --------
    >>> from rparity.stats import lm
    >>> fit = lm("y ~ x", {"x": [1, 2, 3, 4], "z": [0, 1, 1, 0], "y": [1, 3, 2, 6]})
    >>> update(fit, "log(.) ~ . * z").formula
    'log(y) ~ x + z + x:z'
    """
    if not changes.pop("evaluate", True):
        raise UnsupportedError("evaluate=False is not supported: there are no call objects")
    if isinstance(object, str):
        new = changes.pop("new", formula)
        if changes:
            raise InputError("update() of a formula takes only the new formula")
        return update_formula(object, new)
    if not isinstance(object, Model):
        error = UnsupportedError if isinstance(object, Result) else InputError
        raise error(f"update() needs a formula or a fitted model, not {type(object).__name__}")
    return object._call.refit(formula, **changes)
