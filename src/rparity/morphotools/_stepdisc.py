"""Stepwise selection of the characters that discriminate between taxa."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_number
from rparity._core.numerics.qr import compute_pivoted_qr
from rparity._core.numerics.tail_areas import compute_f_area
from rparity._registry.ports import register_port
from rparity.errors import FitError
from rparity.morphotools._data import Morphodata, Samples, read_complete_samples
from rparity.morphotools._requirements import require_variation
from rparity.morphotools._scatter import compute_scatter_roots

# A character with less than this fraction of its sum of squares left is collinear with the model.
_DETERMINED = 1e-14


class _Test(NamedTuple):
    partial_r_square: float
    f: float
    p: float


@dataclass(frozen=True, eq=False)
class _Covariance:
    """Analyses of covariance, from small matrices with the data's sums of squares and products."""

    within: Array
    total: Array
    samples: int
    taxa: int

    @classmethod
    def from_samples(cls, result: Samples) -> _Covariance:
        within, between = compute_scatter_roots(result)
        return cls(within, np.vstack([within, between]), len(result), len(between))

    def compute_tests(self, model: list[int], candidates: list[int]) -> list[_Test]:
        """Test each of `candidates` for a taxon effect, adjusted for the characters in `model`.
        Return no tests if no degree of freedom remains.
        """
        within, within_rank = _compute_residual_squares(self.within, model, candidates)
        total, total_rank = _compute_residual_squares(self.total, model, candidates)
        df = self.taxa - 1 + within_rank - total_rank, self.samples - self.taxa - within_rank
        if min(df) < 1:
            return []
        determined = total < _DETERMINED * (self.total[:, candidates] ** 2).sum(axis=0)
        between = np.where(determined, 0, np.maximum(total - within, 0))
        f = np.where(determined, 0, between / df[0] / (within / df[1]))
        return list(map(_Test, between / total, f, compute_f_area(f, *df), strict=False))


def _compute_residual_squares(
    root: Array, model: list[int], candidates: list[int]
) -> tuple[Array, int]:
    factored = compute_pivoted_qr(root[:, model])
    return (factored.multiply_by_q_transpose(root[:, candidates])[factored.rank :] ** 2).sum(
        axis=0
    ), factored.rank


@register_port(
    "MorphoTools2::stepdisc.calc", renamed={"FToEnter": "f_to_enter", "FToStay": "f_to_stay"}
)
def stepdisc_calc(
    object: Morphodata, f_to_enter: float = 0.15, f_to_stay: float = 0.15
) -> pd.DataFrame:
    """Select characters by stepwise discriminant analysis.

    Parameters
    ----------
    object : Morphodata
        The morphometric data.
    f_to_enter : float, default 0.15
        The character with the lowest partial F p-value enters if that is below this.
    f_to_stay : float, default 0.15
        A character leaves if its p-value rises above this.

    Returns
    -------
    DataFrame
        The steps, which R only prints.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::stepdisc.calc`.

    References
    ----------
    Klecka (1980). Discriminant Analysis. Sage.

    Examples
    --------
    >>> from rparity.datasets import synthetic_centaurea
    >>> from rparity.morphotools import keep_character, morphodata
    >>> x = keep_character(morphodata(synthetic_centaurea()), ["SN", "LL", "IL"])
    >>> stepdisc_calc(x).columns.tolist()
    ['Entered', 'Removed', 'Partial R-square', 'F-value', 'Pr > F']
    """
    result = read_complete_samples(object)
    require_variation(result)
    if len(result.get_labels("Taxon").levels) < 2:
        raise FitError(
            f"At least two levels required: {format_names(result.taxon.levels)} is the only taxon"
        )
    search = _Search(result, as_number(f_to_enter, "f_to_enter"), as_number(f_to_stay, "f_to_stay"))
    columns = ["Entered", "Removed", "Partial R-square", "F-value", "Pr > F"]
    return pd.DataFrame(search.run(), columns=columns)


class _Search:
    def __init__(self, result: Samples, to_enter: float, to_stay: float) -> None:
        self.names, self.covariance = result.characters, _Covariance.from_samples(result)
        self.to_enter, self.to_stay = to_enter, to_stay
        self.model: list[int] = []
        self.waiting = list(range(len(self.names)))
        self.steps: list[tuple[str, str, float, float, float]] = []

    def run(self) -> list[tuple[str, str, float, float, float]]:
        if not self._enter_best(self.covariance.compute_tests([], self.waiting)):
            raise FitError(
                "Unable to perform required calculations, perhaps not enough observations? "
                f"No character differs among taxa with p below {self.to_enter:g}"
            )
        # With two characters, R never tests the second.
        going_on, visited = len(self.waiting) > 1, set()
        while going_on and len(self.model) < self.covariance.samples - self.covariance.taxa:
            if (state := frozenset(self.model)) in visited:
                raise FitError("characters enter and leave for ever: raise 'f_to_stay'")
            visited.add(state)
            if not (tests := self.covariance.compute_tests(self.model, self.waiting)):
                break
            going_on = self._enter_best(tests) and bool(self.waiting)
            while self._remove_worst():
                pass
        return self.steps

    def _enter_best(self, tests: list[_Test]) -> bool:
        best = min(range(len(tests)), key=lambda place: tests[place].p, default=None)
        if best is None or not tests[best].p < self.to_enter:
            return False
        self.model.append(self.waiting.pop(best))
        self.steps.append((self.names[self.model[-1]], "", *tests[best]))
        return True

    def _remove_worst(self) -> bool:
        if len(self.model) < 2:
            raise FitError(
                f"only the character '{self.names[self.model[0]]}' is selected, "
                "and MorphoTools2 gives no table for fewer than two"
            )
        tested = [
            (member, test)
            for member in self.model
            for test in self.covariance.compute_tests(
                [m for m in self.model if m != member], [member]
            )
        ]
        worst = max(tested, key=lambda pair: pair[1].p, default=None)
        if worst is None or not worst[1].p > self.to_stay:
            return False
        self.model.remove(worst[0])
        self.waiting.append(worst[0])
        self.steps.append(("", self.names[worst[0]], *worst[1]))
        return True
