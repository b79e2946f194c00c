"""The result of a classification, and its tables."""

from typing import Any, Literal

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.conditions import format_names, match_arg
from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.collation import sort_text
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_factor
from rparity._core.known_differences import note_known_difference
from rparity._core.numerics.arithmetic import round_as_r
from rparity._core.printing.numbers import format_numbers
from rparity._core.printing.tables import lay_out_table
from rparity._core.results import Result, declare_python_field, declare_r_field, defer_field
from rparity._models.plot_data import (
    HasConfusionTable,
)
from rparity._registry.ports import register_port
from rparity.base import make_names
from rparity.errors import FitError, InputError
from rparity.morphotools._data import Samples, label_columns, print_rows, read_complete_samples
from rparity.morphotools._missing import LEVELS
lazy from rparity import plots


class Classifdata(Result, HasConfusionTable, r_class="classifdata"):
    """The result of a `classif_*` function.

    Attributes
    ----------
    id : Series
        Each sample's ID.
    population : Series
        Each sample's population.
    taxon : Series
        Each sample's taxon.
    classif_funs : DataFrame or None
        The classification functions of `classif_lda`. Reading them raises if characters are
        collinear.
    classif : Series
        Each sample's predicted taxon.
    prob : DataFrame
        The posteriors, or the winning class's proportion of the votes.
    correct : DataFrame or None
        Whether each cross-validated prediction is correct.
    method : str
        The classifier.
    unmet_requirements : list[str]
        The assumptions of discriminant analysis that the data violate.
    """

    id: pd.Series = declare_r_field("ID")
    population: pd.Series = declare_r_field("Population")
    taxon: pd.Series = declare_r_field("Taxon")
    classif_funs: pd.DataFrame | None = declare_r_field("classif.funs")
    classif: pd.Series
    prob: pd.DataFrame
    correct: pd.DataFrame | None
    method: str = declare_r_field(location="attribute")
    unmet_requirements: list[str] = declare_python_field()

    def plot(self, ax: Axes | None = None) -> Axes:
        """Plot the confusion matrix of taxa; see `plots.confusion`.

        Parameters
        ----------
        ax : Axes, optional
            The axes to draw on. By default, those of a new figure.

        Returns
        -------
        Axes
            The axes that were drawn on.

        Examples
        --------
        >>> from rparity import datasets, morphotools
        >>> columns = ["ID", "Population", "Taxon", "SN", "LL", "LW"]
        >>> plants = morphotools.morphodata(datasets.synthetic_centaurea()[columns].dropna())
        >>> fit = morphotools.classif_knn(plants, 3, rng=1)
        >>> ax = fit.plot()
        """
        return plots.confusion(self, ax=ax)

    def __repr__(self) -> str:
        table = print_rows(classif_matrix(self, "indiv"))
        try:
            functions = self.classif_funs
        except FitError as reason:
            return f"{table}\n\n{reason}"
        if functions is None:
            return table
        heading = f"Linear Discriminant Function for {', '.join(self.taxon.cat.categories)} "
        return f"{table}\n\n{heading}\n{_print_functions(functions)}"

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Classification": classif_matrix(self)}

    def _get_confusion_table(self) -> pd.DataFrame:
        return pd.crosstab(self.taxon.array, self.classif.array, dropna=False)


def _print_functions(functions: pd.DataFrame) -> str:
    rounded = round_as_r(functions.to_numpy().T.ravel(), 3)
    cells = format_numbers(rounded)
    if "e" in cells[0]:
        cells = [f"{value:.3f}" for value in rounded]
    width = max(map(len, cells))
    columns = np.reshape([cell.rjust(width) for cell in cells], functions.shape[::-1]).tolist()
    return lay_out_table(list(functions.index), list(functions.columns), columns, right=False)


def read_cross_validated_samples(argument: Any, crossval: str) -> tuple[Samples, bool]:
    """Return the samples and whether cross-validation holds out whole populations."""
    result = read_complete_samples(argument)
    result.get_labels("Taxon")
    return result, match_arg(crossval, ("indiv", "pop"), "crossval") == "pop"


def require_distinct_ids(result: Samples) -> None:
    if len(result.id.levels) < len(result):
        repeated = np.array(result.id.levels)[result.id.count_levels() > 1]
        raise InputError(f"duplicate 'row.names' are not allowed: ID {format_names(repeated)}")


def sample_and_training(sample_data: Any, training_data: Any) -> tuple[Samples, Samples]:
    unknown = read_complete_samples(sample_data, "sample_data")
    known = read_complete_samples(training_data, "training_data")
    known.get_labels("Taxon")
    if unknown.characters != known.characters:
        unshared = sorted(set(unknown.characters) ^ set(known.characters))
        cause = f"only one has {format_names(unshared)}" if unshared else "their order differs"
        raise InputError(
            f"Characters of 'sample_data' and 'training_data' are not the same: {cause}"
        )
    return unknown, known


def sort_by_population(result: Samples, classes: Factor) -> tuple[Samples, Factor]:
    """Return the samples and `classes`, both sorted by population.

    R collects these as text, so levels sort as text, and a taxon that is never predicted has no
    level.
    """

    def as_text(factor: Factor) -> Factor:
        return factor.replace_levels(tuple(sort_text(factor.drop_unused().levels)))

    rows = np.argsort(result.population.codes, kind="stable")
    population, taxon = as_text(result.population.take(rows)), as_text(result.taxon.take(rows))
    ordered = Samples(
        result.id.take(rows), population, taxon, result.values[rows], result.characters
    )
    return ordered, as_text(classes)


def make_classifdata(
    result: Samples,
    classes: Factor,
    prob: Array,
    columns: tuple[str, ...],
    method: str,
    *,
    judged: bool,
    functions: Any = None,
    unmet: Any = (),
) -> Classifdata:
    index = result.index
    return Classifdata(
        id=defer_field(make_series, result.id.to_labels(), index),
        population=defer_field(result.population.to_series, index),
        taxon=defer_field(result.taxon.to_series, index),
        classif_funs=functions,
        classif=defer_field(classes.to_series, index),
        prob=defer_field(make_frame, round_as_r(prob, 4), index, columns),
        correct=defer_field(_mark_correct, result.taxon, classes, index) if judged else None,
        method=method,
        unmet_requirements=unmet or [],
    )


def _mark_correct(taxon: Factor, classes: Factor, index: pd.Index) -> pd.DataFrame:
    right = classes.replace_levels(taxon.levels).codes == taxon.codes
    known = pd.arrays.BooleanArray(right, classes.missing) if classes.missing.any() else right
    return pd.DataFrame({"correct": known}, index)


@register_port("MorphoTools2::classif.matrix")
def classif_matrix(
    result: Classifdata, level: Literal["taxon", "pop", "indiv"] = "taxon"
) -> pd.DataFrame:
    """Tabulate a classification. Counts are numbers, where R's are text.

    Parameters
    ----------
    result : Classifdata
        The classification.
    level : {"taxon", "pop", "indiv"}, default "taxon"
        The unit of each row of the table.

    Returns
    -------
    DataFrame
        The counts of each predicted taxon.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::classif.matrix`.

    Examples
    --------
    >>> from rparity.datasets import synthetic_centaurea
    >>> from rparity.morphotools import classif_lda, keep_character, morphodata
    >>> x = keep_character(morphodata(synthetic_centaurea()), ["SN", "LL", "IL"])
    >>> classif_matrix(classif_lda(x)).columns.tolist()
    ['Taxon', 'N', 'as.hybr', 'as.ph', 'as.ps', 'as.st', 'correct', 'correct[%]']
    """
    if not isinstance(result, Classifdata):
        raise InputError(f"'result' is not of class 'classifdata', but {type(result).__name__}")
    level = match_arg(level, LEVELS, "level")
    if level == "indiv":
        return _tabulate_by_sample(result)
    name, labels = (
        ("Taxon", result.taxon) if level == "taxon" else ("Population", result.population)
    )
    groups = as_factor(labels, name)
    rows = groups if level == "taxon" else groups.replace_levels(tuple(sort_text(groups.levels)))
    table: dict[str, Any] = {name: [*rows.levels, "Total"]}
    if level == "pop":
        first = np.unique(rows.codes, return_index=True)[1][int(rows.missing.any()) :]
        table["Taxon"] = [*result.taxon.iloc[first], ""]
    table |= _tabulate_counts(rows, as_factor(result.classif, "classif"))
    if result.correct is not None:
        right = _count_correct(rows, result.correct["correct"])
        if rows.levels != groups.levels:
            note_known_difference(
                "MorphoTools2 puts the counts of numbered populations beside the wrong rows"
            )
        table |= {"correct": right, "correct[%]": round_as_r(right / table["N"] * 100, 2)}
    return pd.DataFrame(table)


def _tabulate_by_sample(result: Classifdata) -> pd.DataFrame:
    labels = label_columns(result.id, result.population, result.taxon)
    prob = result.prob if result.method == "knn" else result.prob.add_prefix("as.")
    parts = [labels.assign(classification=result.classif.array), prob, result.correct]
    return pd.concat([part.reset_index(drop=True) for part in parts if part is not None], axis=1)


def _tabulate_counts(rows: Factor, classes: Factor) -> dict[str, Array]:
    counts = np.zeros((len(rows.levels) + 1, len(classes.levels)), int)
    counted = ~(rows.missing | classes.missing)
    np.add.at(counts, (rows.codes[counted], classes.codes[counted]), 1)
    counts[-1] = counts.sum(axis=0)
    names = [f"as.{name}" for name in make_names(classes.levels, unique=True)]
    return {"N": counts.sum(axis=1)} | dict(zip(names, counts.T, strict=True))


def _count_correct(groups: Factor, correct: pd.Series) -> Array:
    """Count correct classes per group, then in total; NaN if a sample is unclassified."""
    right = correct.to_numpy(float, na_value=np.nan)[~groups.missing]
    counts = np.bincount(groups.codes[~groups.missing], right, len(groups.levels))
    counts = np.append(counts, counts.sum())
    return counts if np.isnan(counts[-1]) else counts.astype(int)
