"""Validation of the settings for tree growth."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.inputs import as_number, as_numbers
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.rpart._structures import Rules
from rparity.typing import VectorLike

_NAMES = (
    "minsplit",
    "minbucket",
    "cp",
    "maxcompete",
    "maxsurrogate",
    "usesurrogate",
    "surrogatestyle",
    "maxdepth",
    "xval",
)


@register_port("rpart::rpart.control", role="argument")
def rpart_control(
    minsplit: float | None = None,
    minbucket: float | None = None,
    cp: float = 0.01,
    maxcompete: int = 4,
    maxsurrogate: int = 5,
    usesurrogate: int = 2,
    xval: int | VectorLike = 10,
    surrogatestyle: int = 0,
    maxdepth: int = 30,
) -> dict[str, Any]:
    """Validate and complete the settings of `rpart`.

    Parameters
    ----------
    minsplit : float, optional
        The minimum size of a node that is split: by default 20, or three times a given `minbucket`.
    minbucket : float, optional
        The minimum size of a leaf: by default a third of `minsplit`.
    cp : float, default 0.01
        A split must lower the risk by this fraction of the root's risk.
    maxcompete : int, default 4
        The number of competing splits to report.
    maxsurrogate : int, default 5
        The number of surrogate splits to keep.
    usesurrogate : int, default 2
        A row that lacks the splitting variable stays in the node (0), tries the surrogates (1), or
        tries them and then follows the majority (2).
    xval : int or VectorLike, default 10
        The number of cross-validation folds, or each row's fold from 1.
    surrogatestyle : int, default 0
        Whether surrogates are ranked by their count (0) or their proportion (1) of correct rows.
    maxdepth : int, default 30
        The maximum depth, with the root at 0.

    Returns
    -------
    dict[str, object]
        The settings, for `control`.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `rpart::rpart.control`.

    Examples
    --------
    >>> rpart_control(minsplit=5)["minbucket"], rpart_control(minbucket=10)["minsplit"]
    (2, 30)
    """
    if minsplit is None:
        minsplit = 20 if minbucket is None else 3 * _validate_number(minbucket, "minbucket")
    if minbucket is None:
        minbucket = round(_validate_number(minsplit, "minsplit") / 3)
    argument = minsplit, minbucket, cp, maxcompete, maxsurrogate, usesurrogate, surrogatestyle
    control = {
        n: _validate_number(v, n) for n, v in zip(_NAMES, (*argument, maxdepth), strict=False)
    }
    control["xval"] = _validate_folds(xval)
    for name in ("maxcompete", "xval"):
        if control[name] is not None and np.any(control[name] < 0):
            warn(f"The value of '{name}' supplied is < 0; the value 0 was used instead")
            control[name] = 0
    if maxdepth > 30:
        raise InputError(f"Maximum depth is 30, but 'maxdepth' is {maxdepth}")
    if maxdepth < 1:
        raise InputError(f"Maximum depth must be at least 1, but 'maxdepth' is {maxdepth}")
    for name, highest, default in (("usesurrogate", 2, 2), ("surrogatestyle", 1, 0)):
        if not 0 <= control[name] <= highest:
            warn(
                f"The value of '{name}' supplied was out of range, "
                f"the default value of {default} is used instead."
            )
            control[name] = default
    return control


def _validate_number(value: Any, name: str) -> Any:
    number = as_number(value, name)
    if name != "cp" and not abs(number) < 2**31:
        raise InputError(f"'{name}' must be a count, not {value!r}")
    return int(number) if name != "cp" and number.is_integer() else number


def _validate_folds(xval: Any) -> Any:
    if xval is None or isinstance(xval, int):
        return xval
    folds = as_numbers(xval, "xval")
    if not np.isfinite(folds).all():
        raise InputError("'xval' has missing or infinite values")
    return _validate_number(folds[0], "xval") if len(folds) == 1 else folds.copy()


def make_rules(control: Mapping[str, Any], variables: int) -> Rules:
    """Return the `Rules` for the full tree, with the complexity penalty `alpha` set to 0."""
    return Rules(
        minsplit=int(control["minsplit"]),
        minbucket=max(int(control["minbucket"]), 0),
        deepest_parent=int(2.0 ** control["maxdepth"]) - 1,
        alpha=0.0,
        primaries=min(int(control["maxcompete"]) + 1, variables),
        surrogates=min(max(int(control["maxsurrogate"]), 0), variables),
        usesurrogate=int(control["usesurrogate"]),
        surrogatestyle=int(control["surrogatestyle"]),
        reported=True,
    )
