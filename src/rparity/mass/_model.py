"""The base class of fitted linear and quadratic discriminant analyses."""

from typing import Any, TypedDict

import pandas as pd

from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.printing.tables import print_table, print_vector
from rparity._core.results import declare_r_field, defer_field
from rparity._models.model_call import Model
from rparity.mass._posterior import FORMULA_INTERNALS, validate_prior
from rparity.mass._training import Training


class Discriminant(Model, omits=FORMULA_INTERNALS):
    """The fields that `Lda` and `Qda` share.

    Attributes
    ----------
    prior : Series
        The prior probability of each group.
    counts : Series
        The size of each group.
    means : DataFrame
        The mean of each variable in each group.
    lev : list[str]
        All levels of the grouping.
    n : int
        The number of rows.
    """

    prior: pd.Series
    counts: pd.Series
    means: pd.DataFrame
    lev: list[str]
    n: int = declare_r_field("N")
    _training: Training
    _groups: tuple[str, ...]
    _prior: Array
    _counts: Array
    _means: Array

    def _resolve_prior(self, prior: Any) -> Array:
        return self._prior if prior is None else validate_prior(prior, len(self._groups))

    def __repr__(self) -> str:
        means = self.means
        if self._training.x.columns is None:
            means = means.rename(columns=lambda place: str(place + 1))
        return (
            f"Prior probabilities of groups:\n{print_vector(self.prior)}\n\n"
            f"Group means:\n{print_table(means)}"
        )

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Prior probabilities of groups": self.prior, "Group means": self.means}


class CommonFields(TypedDict):
    prior: pd.Series
    counts: pd.Series
    means: pd.DataFrame
    lev: list[str]
    n: int
    _training: Training
    _groups: tuple[str, ...]
    _prior: Array
    _counts: Array
    _means: Array


def make_common_fields(
    training: Training, groups: tuple[str, ...], prior: Array, counts: Array, means: Array
) -> CommonFields:
    return {
        "prior": defer_field(make_series, prior.copy(), groups),
        "counts": defer_field(make_series, counts.copy(), groups),
        "means": defer_field(make_frame, means.copy(), groups, training.x.columns),
        "lev": list(training.grouping.levels),
        "n": len(training.x),
        "_training": training,
        "_groups": groups,
        "_prior": prior,
        "_counts": counts,
        "_means": means,
    }
