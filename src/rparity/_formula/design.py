"""Construction of the design matrix, with the same column order and names as in R."""

import copy
import functools
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.factors import Factor
from rparity._core.limits import check_memory
from rparity._formula.contrasts import (
    ContrastedFactor,
    make_contrast_matrix,
    normalise_contrast_name,
    require_levels,
)
from rparity._formula.frames import ModelFrame
from rparity._formula.terms import Term, Terms
from rparity._formula.values import to_numbers
from rparity.errors import InputError


@dataclass(frozen=True, eq=False)
class Design:
    """A design matrix with its column metadata.

    `values` is a newly allocated column-major array. `assign` holds each column's 1-based term
    index, or 0 for the intercept. `contrasts` maps each factor name to its coding.
    """

    values: Array
    columns: tuple[str, ...]
    assign: Array
    contrasts: dict[str, Any]


class _Block(NamedTuple):
    """One variable's columns: `table` itself, or its rows indexed by a factor's `codes`.

    If `table` is None, the columns are indicators of the last `len(names)` factor levels.
    """

    names: list[str]
    table: Array | None
    codes: Array | None = None
    levels: int = 0

    def get_column(self, place: int) -> Array:
        if self.codes is None:
            assert self.table is not None
            return self.table[:, place]
        # The missing-value code -1 indexes the last element, which is NaN.
        per_level = np.zeros(self.levels + 1)
        per_level[-1] = np.nan
        if self.table is None:
            per_level[self.levels - len(self.names) + place] = 1
        else:
            per_level[:-1] = self.table[:, place]
        return per_level.take(self.codes)


def build_design_matrix(frame: ModelFrame, contrasts: Mapping[str, Any] | None = None) -> Design:
    """Build the design matrix of `frame`, as R's `model.matrix` does.

    A missing value produces NaN in the columns of its variable.
    """
    terms = frame.terms
    factors = _collect_factors(frame)
    selected = _select_contrasts(frame, factors, contrasts)
    blocks: dict[tuple[int, bool], _Block] = {}
    plan: list[tuple[int, Iterable[tuple[str, Array]]]] = []
    width = int(terms.intercept)
    for number, coding in _choose_term_coding(terms, frozenset(factors)):
        if terms.has_response and coding[0][0] == 0 and _is_dropped(frame, number):
            continue
        first = coding[0][0]
        if len(coding) == 1 and frame.frame_spec.classes[first] == "numeric":
            plan.append((number, [(terms.variable_labels[first], frame.values[first])]))
            width += 1
            continue
        for index, contrasted in coding:
            label = terms.variable_labels[index]
            if index not in factors:
                blocks[index, contrasted] = _build_numeric_block(label, frame.values[index])
            elif (index, contrasted) not in blocks:
                choice = selected[terms.variable_names[index]] if contrasted else None
                blocks[index, contrasted] = _build_factor_block(label, factors[index], choice)
        parts = [blocks[key] for key in coding]
        plan.append((number, _build_term_columns(parts)))
        width += math.prod([len(part.names) for part in parts])
    check_memory((len(frame) + 20) * width, f"a design matrix of {width:,} columns")
    values = np.empty((len(frame), width), order="F")
    names, assign = ["(Intercept)"] * terms.intercept, [0] * terms.intercept
    values[:, : terms.intercept] = 1
    for number, columns in plan:
        for name, column in columns:
            values[:, len(names)] = column
            names.append(name)
            assign.append(number)
    return Design(values, tuple(names), np.array(assign, dtype=int), selected)


def build_predictor_matrix(frame: ModelFrame) -> Matrix:
    """Return the design matrix without the intercept, with row labels."""
    design, first = build_design_matrix(frame), int(frame.terms.intercept)
    return Matrix(design.values[:, first:], frame.rows, design.columns[first:])


def _build_term_columns(parts: list[_Block]) -> Iterator[tuple[str, Array]]:
    """Yield the name and values of each column of a term; `parts[0]` varies fastest."""
    last = parts[-1]
    for index, name in enumerate(last.names):
        column = last.get_column(index)
        if len(parts) == 1:
            yield name, column
        else:
            for inner_name, inner in _build_term_columns(parts[:-1]):
                yield f"{inner_name}:{name}", inner * column


def _collect_factors(frame: ModelFrame) -> dict[int, Factor]:
    """Return the factor and logical predictors as factors, keyed by variable index.

    A logical predictor always has both levels, "FALSE" and "TRUE".
    """
    factors = {}
    for index in range(frame.terms.has_response, len(frame.values)):
        value = frame.values[index]
        if isinstance(value, Factor):
            factors[index] = value
        elif frame.frame_spec.classes[index] == "logical":
            codes = np.nan_to_num(to_numbers(value), nan=-1).astype(int)
            factors[index] = Factor(codes, ("FALSE", "TRUE"))
    return factors


def _select_contrasts(
    frame: ModelFrame, factors: dict[int, Factor], requested: Mapping[str, Any] | None
) -> dict[str, Any]:
    if not isinstance(requested, Mapping | None):
        warn("non-list contrasts argument ignored: pass a dict, such as {'group': 'contr.sum'}")
        requested = None
    names = frame.terms.variable_names
    selected: dict[str, Any] = {}
    for index, factor in factors.items():
        require_levels(factor.levels, names[index])
        default = "contr.poly" if factor.ordered else "contr.treatment"
        selected[names[index]] = (
            factor.contrasts if isinstance(factor, ContrastedFactor) else default
        )
    for name, choice in (requested or {}).items():
        if name in selected:
            selected[name] = (
                normalise_contrast_name(choice) if isinstance(choice, str) else copy.copy(choice)
            )
        elif name in names:
            raise InputError(f"contrasts apply only to factors, and '{name}' is none")
        else:
            warn(f"variable '{name}' is absent, its contrast will be ignored")
    return selected


@functools.lru_cache(maxsize=64)
def _choose_term_coding(
    terms: Terms, factors: frozenset[int]
) -> list[tuple[int, list[tuple[int, bool]]]]:
    """Return, for each variable of each term, whether it is coded by contrasts or by indicators.

    Contrasts are used if an earlier term contains all other variables of this term.
    """
    earlier: set[Term] = {frozenset()}
    coded = []
    needs_constant = not terms.intercept
    for number, term in enumerate(terms.terms, 1):
        coding = []
        for index in sorted(term):
            rest = term - {index}
            contrasted = index in factors and (rest in earlier or any(map(rest.issubset, earlier)))
            if index in factors and needs_constant:
                contrasted = needs_constant = False
            coding.append((index, contrasted))
        earlier.add(term)
        coded.append((number, coding))
    return coded


def _is_dropped(frame: ModelFrame, number: int) -> bool:
    """Return whether term `number` consists only of the response, in which case R drops it."""
    response, terms = frame.values[0], frame.terms
    if len(terms.terms[number - 1]) > 1:
        if response is None or frame.frame_spec.classes[0] != "numeric":
            raise InputError(f"the response appears in the term '{terms.labels[number - 1]}'")
        return False
    if response is not None:
        warn("the response appeared on the right-hand side and was dropped")
        warn(f"problem with term {number} in model.matrix: no columns are assigned")
    return True


def _build_factor_block(label: str, factor: Factor, choice: Any) -> _Block:
    """Code a factor by the contrasts `choice`, or by one indicator per level if that is None."""
    levels = factor.levels
    if choice is None or (isinstance(choice, str) and choice == "contr.treatment"):
        marked = levels if choice is None else levels[1:]
        return _Block([label + level for level in marked], None, factor.codes, len(levels))
    coding = make_contrast_matrix(choice, levels, label)
    return _Block(_make_column_names(label, coding), coding.values, factor.codes, len(levels))


def _build_numeric_block(label: str, value: Array | Matrix) -> _Block:
    if isinstance(value, Matrix) and value.values.shape[1] != 1:
        return _Block(_make_column_names(label, value), value.values)
    return _Block([label], to_numbers(value).reshape(-1, 1))


def _make_column_names(label: str, matrix: Matrix) -> list[str]:
    count = matrix.values.shape[1]
    return [f"{label}{suffix}" for suffix in matrix.columns or range(1, count + 1)]
