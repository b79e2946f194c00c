"""R's `readRDS` and `load`."""

import os
from typing import Any

from rparity._core.r_values import read_r_file, to_python
from rparity._registry.ports import register_port
from rparity.errors import InputError


@register_port("base::readRDS", role="none")
def read_rds(file: str | os.PathLike[str]) -> Any:
    """Read the value that R's `saveRDS` wrote, without R.

    A data frame becomes a DataFrame, a named list a dict, and a factor a categorical Series. Calls,
    functions and environments become short descriptions, and are never evaluated.

    Parameters
    ----------
    file : str or os.PathLike[str]
        The path of an .rds file.

    Returns
    -------
    object
        The converted value.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `base::readRDS`.

    Examples
    --------
    >>> result = read_rds("fit.rds")  # doctest: +SKIP
    """
    value, is_workspace = read_r_file(file)
    if is_workspace:
        raise InputError(f"{file} was written by save(): read it with load()")
    return to_python(value)


@register_port("base::load", role="none")
def load(file: str | os.PathLike[str]) -> dict[str, Any]:
    """Read the variables that R's `save` wrote, converted as in `read_rds`.

    Parameters
    ----------
    file : str or os.PathLike[str]
        The path of an .rda or .RData file.

    Returns
    -------
    dict[str, object]
        The variables by name.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `base::load`.

    Examples
    --------
    >>> result = load("workspace.rda")  # doctest: +SKIP
    """
    value, is_workspace = read_r_file(file)
    if not is_workspace:
        raise InputError(f"{file} was written by saveRDS(): read it with read_rds()")
    return dict(zip(value.names or [], map(to_python, value.values), strict=True))
