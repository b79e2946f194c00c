"""Tests of single terms by refitting, for models that a design matrix does not determine."""

from collections.abc import Iterator
from typing import Any

from rparity._core.printing.progress import track_progress
from rparity._models.term_scope import Selectable, TermChanges, require_same_rows
from rparity.errors import FitError


def refit_candidates(
    fit: Selectable, changes: TermChanges, skip_failures: bool = False
) -> Iterator[Any]:
    """Yield each changed model. With `skip_failures`, yield None for one that cannot be fitted."""
    for label in track_progress(changes.labels, "Trying terms"):
        change = f"{changes.sign} {label}"
        try:
            changed = fit._call.refit(f"~ . {change}")
        except FitError:
            if not skip_failures:
                raise
            changed = None
        else:
            require_same_rows(fit.nobs(), changed.nobs(), change)
        yield changed
