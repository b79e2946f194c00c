"""Mixins through which a result supplies the data that a generic plot draws."""

from typing import Any, NamedTuple

import pandas as pd

from rparity._core.data.arrays import Array


class OrdinationData(NamedTuple):
    """Object scores, the share of variation on each axis, object groups and variable loadings."""

    scores: Any
    shares: Array | None = None
    groups: Any = None
    loadings: pd.DataFrame | None = None


class PermutationData(NamedTuple):
    """A statistic's axis label, observed value, permuted values and p-value."""

    label: str
    observed: float
    permuted: Array
    p_value: float


class HasOrdination:
    def _get_ordination(self) -> OrdinationData:
        raise NotImplementedError


class HasPermutations:
    def _get_permutations(self) -> dict[str, PermutationData]:
        """Return the data of each tested term; the first is the default."""
        raise NotImplementedError


class HasConfusionTable:
    def _get_confusion_table(self) -> pd.DataFrame:
        """Return counts with the true classes in rows."""
        raise NotImplementedError


class HasImportance:
    def _get_importance(self) -> pd.DataFrame:
        """Return one column of variable importance."""
        raise NotImplementedError
