"""`knn` and `knn.cv`."""

import functools
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, Matrix, make_series
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import (
    as_factor,
    as_matrix,
    as_number,
    as_row,
    require_finite,
    to_pandas,
)
from rparity._core.data.pairing import match_columns_by_name
from rparity._core.printing.numbers import as_character
from rparity._core.printing.tables import print_unnamed
from rparity._core.random.generator import Rng, RRandom, resolve_rng
from rparity._core.results import Prediction, declare_python_field, declare_r_field, defer_field
from rparity._formula import ModelFrameSpec, build_model_frame, build_predictor_matrix
from rparity._models.neighbours.search import iterate_candidate_blocks
from rparity._models.neighbours.voting import check_neighbour_count, choose_voters, count_votes
from rparity._models.specification import ModelSpecification, register_model
from rparity._models.training import resolve_formula_call
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.typing import MatrixLike, VectorLike


class Knn(Prediction):
    """The result of `knn` and `knn_cv`.

    Attributes
    ----------
    class_ : Series
        Each row's class.
    prob : Series
        The winning class's proportion of the votes.
    """

    class_: pd.Series = declare_r_field(location="itself")
    prob: pd.Series = declare_python_field()

    def __repr__(self) -> str:
        text = print_unnamed(self.class_)
        if "prob" in self.r_fields:
            text += f'\nattr(,"prob")\n{print_unnamed(self.prob)}'
        levels = " ".join(map(as_character, self.class_.cat.categories))
        return f"{text}\nLevels: {levels}"

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Votes": pd.DataFrame({"class": self.class_.array, "prob": self.prob})}


class KnnWithProb(Knn):
    """A `Knn` that was computed with `prob=True`.

    Attributes
    ----------
    prob : Series
        The winning class's proportion of the votes.
    """

    prob: pd.Series = declare_r_field(location="attribute")


@register_port("class::knn")
def knn(
    train: MatrixLike,
    test: MatrixLike,
    cl: VectorLike,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: bool = False,
    use_all: bool = True,
    *,
    rng: Rng = None,
) -> Knn:
    """Classify rows by the vote of their nearest training rows. Ties are broken at random.

    Parameters
    ----------
    train : MatrixLike
        The training rows.
    test : MatrixLike
        The rows to classify. Columns pair by name, or else by position. A vector is one row.
    cl : VectorLike
        The classes of the training rows.
    k : int, default 1
        The number of neighbours.
    l : int, default 0
        The minimum number of votes. A class with fewer gives a missing prediction.
    prob : bool, default False
        Whether `prob` is printed and compared. The field is always present.
    use_all : bool, default True
        Whether all rows whose squared distance is within 1e-4 of the k-th vote, or a random
        selection of them.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Knn
        The classes and the proportions of votes.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `class::knn`.

    References
    ----------
    Ripley (1996). Pattern Recognition and Neural Networks. Cambridge University Press.

    Examples
    --------
    >>> result = knn([[1], [-1], [-1], [5]], [0], ["a", "b", "b", "a"])
    >>> result.class_.tolist(), result.prob.round(2).tolist()
    (['b'], [0.67])
    """
    train_matrix, classes = _read_training_set(train, cl)
    test = to_pandas(test)
    cases = as_matrix(test, "test")
    if cases.values.shape[1] == 1 and not isinstance(test, dict | Matrix) and np.ndim(test) < 2:
        cases = as_row(test, "test")
    cases = match_columns_by_name(cases, train_matrix.columns, "test")
    _require_complete(cases, "test")
    count = check_neighbour_count(k, len(train_matrix))
    if cases.values.shape[1] != train_matrix.values.shape[1]:
        raise InputError(
            f"dims of 'test' and 'train' differ: {cases.values.shape[1]} columns "
            f"against {train_matrix.values.shape[1]}"
        )
    return _classify_rows(train_matrix, cases, classes, count, l, prob, use_all, resolve_rng(rng))


@register_port("class::knn.cv")
def knn_cv(
    train: MatrixLike,
    cl: VectorLike,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: bool = False,
    use_all: bool = True,
    *,
    rng: Rng = None,
) -> Knn:
    """Classify each row by its nearest neighbours among the other rows.

    Parameters
    ----------
    train : MatrixLike
        The training rows.
    cl : VectorLike
        The classes of the training rows.
    k : int, default 1
        The number of neighbours.
    l : int, default 0
        The minimum number of votes. A class with fewer gives a missing prediction.
    prob : bool, default False
        Whether `prob` is printed and compared. The field is always present.
    use_all : bool, default True
        Whether all rows whose squared distance is within 1e-4 of the k-th vote, or a random
        selection of them.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Knn
        The classes and the proportions of votes.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `class::knn.cv`.

    References
    ----------
    Ripley (1996). Pattern Recognition and Neural Networks. Cambridge University Press.

    Examples
    --------
    >>> knn_cv([1, 2, 3, 10, 11, 12], list("aaabbb"), k=2).class_.tolist()
    ['a', 'a', 'a', 'b', 'b', 'b']
    """
    matrix, classes = _read_training_set(train, cl)
    count, row_ids = check_neighbour_count(k, len(matrix) - 1), np.arange(len(matrix))
    excluded_groups = row_ids, row_ids
    return _classify_rows(
        matrix, matrix, classes, count, l, prob, use_all, resolve_rng(rng), excluded_groups
    )


def _read_training_set(train: Any, cl: Any) -> tuple[Matrix, Factor]:
    matrix, classes = as_matrix(train, "train"), as_factor(cl, "cl")
    _require_complete(matrix, "train")
    if classes.missing.any():
        raise InputError(f"no missing values are allowed: 'cl' at {classes.missing.argmax()}")
    if len(classes) != len(matrix):
        raise InputError(
            f"'train' and 'class' have different lengths: {len(matrix)} and {len(classes)}"
        )
    return matrix, classes


def _require_complete(matrix: Matrix, name: str) -> None:
    require_finite(matrix, f"no missing values are allowed, nor infinite ones, in '{name}'")


def _classify_rows(
    known: Matrix,
    cases: Matrix,
    classes: Factor,
    k: int,
    least: Any,
    prob: bool,
    use_all: bool,
    rng: RRandom,
    apart: tuple[Array, Array] | None = None,
) -> Knn:
    min_votes = int(min(max(as_number(least, "l"), 0), 2**31))
    predicted_classes, proportions = np.empty(len(cases), np.int64), np.empty(len(cases))
    offset = 0
    select_voters = functools.partial(choose_voters, k=k)
    for voters in iterate_candidate_blocks(known.values, cases.values, k, apart, select_voters):
        index = slice(offset, offset + len(voters.counts))
        predicted_classes[index], proportions[index] = count_votes(
            voters, classes.codes, rng, min_votes, bool(use_all)
        )
        offset = index.stop
    return (KnnWithProb if prob else Knn)(
        class_=defer_field(Factor(predicted_classes, classes.levels).to_class_series, cases.rows),
        prob=defer_field(make_series, proportions, cases.rows),
    )


@dataclass(frozen=True, eq=False)
class KnnModel:
    """The training data of `knn`, so that fitting and predicting are separate steps."""

    train: Any
    cl: Any
    frame_spec: ModelFrameSpec | None
    arguments: dict[str, Any]

    r_class: ClassVar[str] = "knn"

    def predict(self, newdata: Any, *, rng: Rng = None) -> Knn:
        test = (
            newdata
            if self.frame_spec is None
            else build_predictor_matrix(self.frame_spec.build_frame(newdata))
        )
        return knn(self.train, test, self.cl, **self.arguments, rng=rng)


def _fit_knn(
    x: Any = None,
    y: Any = None,
    formula: str | None = None,
    data: Any = None,
    env: Any = None,
    **arguments: Any,
) -> KnnModel:
    formula, data = resolve_formula_call(x, {"y": y}, data, formula, env=env)
    if formula is None:
        return KnnModel(x, y, None, arguments)
    frame = build_model_frame(formula, data, env=env, na_action="na.pass")
    return KnnModel(build_predictor_matrix(frame), frame.response, frame.frame_spec, arguments)


register_model(
    knn,
    "knn",
    ModelSpecification(
        name="knn",
        fit=_fit_knn,
        accepts_matrix=True,
        predict_classes=lambda fit, newdata, rng: fit.predict(newdata, rng=rng).class_,
    ),
)
