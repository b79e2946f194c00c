"""`make.names` and `make.unique`."""

from typing import Any

from rparity._core.data.names import repair_name
from rparity._core.data.recoding import to_strings
from rparity._registry.ports import register_port
from rparity.typing import Scalar, VectorLike


@register_port("base::make.names", role="everyday")
def make_names(
    names: Scalar | VectorLike, unique: bool = False, allow_: bool = True
) -> list[str] | str:
    """Convert text to syntactically valid R names.

    Parameters
    ----------
    names : Scalar or VectorLike
        The names.
    unique : bool, default False
        Whether to number duplicates. A name that was already valid keeps its spelling.
    allow_ : bool, default True
        Whether underscores are valid.

    Returns
    -------
    list[str] or str
        The valid names; one string if `names` is one.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `base::make.names`.

    Examples
    --------
    >>> make_names(["1st", "if", "a b", "a.b"], unique=True)
    ['X1st', 'if.', 'a.b.1', 'a.b']
    """
    repaired = repair_names(to_strings(names, "names"), unique, allow_)
    return repaired[0] if isinstance(names, str) else repaired


@register_port("base::make.unique", role="everyday")
def make_unique(names: VectorLike, sep: str = ".") -> list[str]:
    """Append a number to each duplicate name.

    Parameters
    ----------
    names : VectorLike
        The names.
    sep : str, default "."
        The separator before the number.

    Returns
    -------
    list[str]
        The distinct names.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `base::make.unique`.

    Examples
    --------
    >>> make_unique(["a", "a", "a.1"])
    ['a', 'a.2', 'a.1']
    """
    return _append_suffixes(
        ["NA" if name is None else name for name in to_strings(names, "names")], sep
    )


def repair_names(names: list[Any], unique: bool = True, underscores: bool = True) -> list[str]:
    once = {name: repair_name("NA" if name is None else name, underscores) for name in set(names)}
    repaired = [once[name] for name in names]
    if unique and len(set(repaired)) < len(repaired):
        rank = [(old is None, old != new) for old, new in zip(names, repaired, strict=True)]
        order = sorted(range(len(names)), key=rank.__getitem__)
        for index, name in zip(
            order, _append_suffixes([repaired[p] for p in order], "."), strict=True
        ):
            repaired[index] = name
    return repaired


def _append_suffixes(names: list[str], sep: str) -> list[str]:
    taken = set(names)
    next_number: dict[str, int] = {}
    distinct = []
    for name in names:
        number = next_number.get(name, 0)
        while number and f"{name}{sep}{number}" in taken:
            number += 1
        distinct.append(f"{name}{sep}{number}" if number else name)
        taken.add(distinct[-1])
        next_number[name] = number + 1
    return distinct
