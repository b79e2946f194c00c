"""Sequential sums of squares, by term or by groups of a term's contrasts, and their F tests."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_numbers
from rparity.errors import InputError, UnsupportedError

if TYPE_CHECKING:
    from rparity.stats._linear.model import Lm

# Named groups of a term's estimable columns, as positions within the term.
type Parts = dict[str, list[int]]


@dataclass(frozen=True, eq=False)
class SumsOfSquares:
    """The sequential sum of squares of each term; `squares` has one column per response."""

    labels: list[str]
    df: Array
    squares: Array

    @classmethod
    def from_fit(
        cls, fit: Lm, intercept: bool = False, split: Any = None, expand: bool = True
    ) -> SumsOfSquares:
        """Compute the sequential sums of squares of `fit`.

        Each term with estimable columns has a row, followed by one row per group in `split`. A
        "Residuals" row is appended if `fit.df_residual` is positive.
        """
        columns = group_columns_by_term(fit)
        parts = {} if split is None else _split_parts_by_term(fit, columns, split, expand)
        groups = []
        for term, indices in columns.items():
            if intercept or term != "(Intercept)":
                groups.append((term, indices))
                groups += [(f"  {term}: {n}", indices[p]) for n, p in parts.get(term, {}).items()]
        by_column = fit._solution.sequential_squares
        rows = [
            (label, len(positions), by_column[positions].sum(axis=0)) for label, positions in groups
        ]
        if fit.df_residual:
            rows.append(("Residuals", fit.df_residual, fit._squares))
        squares = np.reshape([row[2] for row in rows], (len(rows), np.size(fit._squares)))
        return cls([row[0] for row in rows], np.array([row[1] for row in rows], int), squares)


def group_columns_by_term(fit: Lm) -> dict[str, Array]:
    """Map each term label to the indices of its columns among the estimable columns."""
    labels = ["(Intercept)", *fit._frame.terms.labels]
    assign = fit._design.assign[fit._solution.estimable]
    return {labels[term]: np.flatnonzero(assign == term) for term in dict.fromkeys(assign.tolist())}


def _split_parts_by_term(
    fit: Lm, columns: dict[str, Array], split: Any, expand: bool
) -> dict[str, Parts]:
    if not isinstance(split, Mapping):
        raise InputError("the 'split' argument must be a dict, such as {'dose': {'linear': 1}}")
    if unknown := [term for term in split if term not in columns]:
        raise InputError(f"unknown name {format_names(unknown)} in the 'split' list")
    parts = {
        term: _read_parts(argument, term, len(columns[term])) for term, argument in split.items()
    }
    if not expand:
        return parts
    terms, estimable = fit._frame.terms, np.array(fit._design.columns)[fit._solution.estimable]
    names = {term: estimable[indices].tolist() for term, indices in columns.items()}
    for label, term in zip(terms.labels, terms.terms, strict=True):
        variables = [terms.variable_labels[index] for index in sorted(term)]
        margins = {variable: parts[variable] for variable in variables if variable in split}
        if margins and label in columns and label not in split:
            parts[label] = _derive_interaction_parts(
                label, margins, names, len(margins) == len(variables)
            )
    return parts


def _read_parts(argument: Any, term: str, count: int) -> Parts:
    if not isinstance(argument, Mapping):
        argument = {
            f"C{n}": part
            for n, part in enumerate(argument if np.iterable(argument) else [argument], 1)
        }
    parts = {}
    for name, part in argument.items():
        numbers = as_numbers(part, "split")
        if not np.isin(numbers, np.arange(1, count + 1)).all():
            raise InputError(f"the contrasts of '{term}' are numbered from 1 to {count}")
        parts[str(name)] = (numbers.astype(int) - 1).tolist()
    return parts


def _derive_interaction_parts(
    term: str, margins: dict[str, Parts], names: dict[str, list[str]], all_split: bool
) -> Parts:
    """Group an interaction's columns by the column groups of its variables."""
    one_by_one = all(
        part == [index] for parts in margins.values() for index, part in enumerate(parts.values())
    )
    if len(margins) > 1 and not (one_by_one and all_split):
        # R then assigns one column to each combination, regardless of `split`.
        raise UnsupportedError(
            f"splitting '{term}' by several grouped variables is not supported: "
            "give its own split, or expand_split=False"
        )
    choices = [
        [(name, {names[variable][index] for index in part}) for name, part in parts.items()]
        for variable, parts in margins.items()
    ]
    components = [set(column.split(":")) for column in names[term]]
    # The first variable varies fastest.
    combinations = (reversed_choice[::-1] for reversed_choice in itertools.product(*choices[::-1]))
    return {
        ".".join(name for name, _ in selected): [
            index for index, result in enumerate(components) if all(result & s for _, s in selected)
        ]
        for selected in combinations
    }
