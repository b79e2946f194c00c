"""The models that differ from a fit by one term, as sets of columns of one design."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array
from rparity._core.known_differences import note_known_difference
from rparity._core.printing.progress import track_progress
from rparity._formula import Design, ModelFrame, build_design_matrix, parse_terms
from rparity._formula.editing import substitute_dots
from rparity._models.term_scope import TermChanges, make_term_set
from rparity.errors import InputError
from rparity.stats._linear.labels import require_finite_data

if TYPE_CHECKING:
    from rparity.stats._linear.base import LinearModel


@dataclass(frozen=True, eq=False)
class TermColumns:
    """The design matrix of the candidate models of `add1` or `drop1`.

    `base` is the boolean mask of the fitted model's columns. `terms` holds the `design.assign`
    values of the terms to add or drop.
    """

    frame: ModelFrame
    design: Design
    base: Array
    terms: list[int]

    @classmethod
    def from_fit(cls, fit: LinearModel, changes: TermChanges) -> TermColumns:
        if changes.adding:
            return cls._from_added_terms(fit, changes.labels)
        numbers = {label: number for number, label in enumerate(fit._frame.terms.labels, 1)}
        base = np.ones(len(fit._design.columns), bool)
        return cls(fit._frame, fit._design, base, [numbers[label] for label in changes.labels])

    @classmethod
    def _from_added_terms(cls, fit: LinearModel, labels: list[str]) -> TermColumns:
        """Build one design matrix with all terms in `labels`, using only the complete rows."""
        frame = fit._call.build_frame(
            formula=substitute_dots(fit._call.formula, f"~ . + {' + '.join(labels)}")
        )
        if not len(frame):
            raise InputError("0 (non-NA) cases: no row has every variable in the scope")
        if len(frame) < len(fit._frame):
            noun = "row" if len(frame) == 1 else "rows"
            warn(f"using the {len(frame)}/{len(fit._frame)} {noun} from a combined fit")
        used = frame.terms.variable_names
        contrasts = {name: kind for name, kind in fit._design.contrasts.items() if name in used}
        design = build_design_matrix(frame, contrasts)
        if not np.isfinite(design.values.sum()):
            require_finite_data(frame, design, np.zeros(len(frame)))
        numbers = {key: number for number, key in enumerate(make_term_set(frame.terms), 1)}
        by_label = {label: number for number, label in enumerate(frame.terms.labels, 1)}
        model_labels = fit._frame.terms.labels
        if any(label not in by_label for label in model_labels):
            note_known_difference(
                "R's add1 loses an interaction when the added terms reorder its variables"
            )
        base = np.zeros(len(numbers) + 1, bool)
        base[[0, *(numbers[variables] for variables in make_term_set(fit._frame.terms))]] = True
        terms = [by_label.get(label) or numbers[_get_variables(label)] for label in labels]
        is_base = base[design.assign]
        rows = np.isin(fit._frame.kept, frame.kept)
        model_values = (
            fit._design.values[rows] if is_base.sum() < len(fit._design.columns) else None
        )
        if model_values is None or not any(
            variables < term
            for variables in map(_get_variables, labels)
            for term in make_term_set(fit._frame.terms)
        ):
            return cls(frame, design, is_base, terms)
        # An added marginal term reduced an interaction's column count, so reuse the columns of
        # `fit`.
        note_known_difference("R's add1 loses columns of an interaction when its margin is added")
        model_count, added = len(fit._design.columns), ~is_base
        design = Design(
            np.asfortranarray(np.hstack([model_values, design.values[:, added]])),
            (*fit._design.columns, *compress(design.columns, added)),
            np.concatenate([np.zeros(model_count, int), design.assign[added]]),
            design.contrasts,
        )
        return cls(frame, design, np.arange(len(design.columns)) < model_count, terms)

    def iterate_masks(self, adding: bool) -> Iterator[Array]:
        """Yield the boolean column mask of each candidate model."""
        for number in track_progress(self.terms, "Trying terms"):
            term_mask = self.design.assign == number
            yield self.base | term_mask if adding else self.base & ~term_mask


def _get_variables(label: str) -> frozenset[str]:
    result = list(make_term_set(parse_terms(f"~ {label}")))
    if len(result) != 1:
        raise InputError(f"'{label}' is not one term; as a formula, the scope is '~ . + {label}'")
    return result[0]
