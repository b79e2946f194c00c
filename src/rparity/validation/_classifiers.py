"""Fitting a classifier to the training rows of a fold, and predicting the test rows."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from rparity._core.conditions import format_names, match_arg
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_factor, as_frame
from rparity._core.random.generator import RRandom
from rparity._formula.parser import parse
from rparity._formula.tree import Call, deparse, find_variable_names
from rparity._formula.values import as_value
from rparity._models.specification import (
    ModelSpecification,
    find_result_specification,
    find_specification,
    load_model_names,
)
from rparity.errors import InputError
from rparity.validation._sample import Sample, has_rows, take_rows

# With these arguments, a formula cannot be replaced by a plain matrix.
_FORMULA_ARGUMENTS = frozenset({"na_action", "contrasts"})
_PER_ROW = ("weights", "offset", "strata", "etastart", "mustart", "xval", "sample_weight")


class FoldInputs(NamedTuple):
    """Functions that map row indices to the inputs of one fold.

    `training` returns the positional and keyword arguments of the fit function. `newdata` returns
    the data to predict.
    """

    training: Callable[[Array], tuple[tuple[Any, ...], dict[str, Any]]]
    newdata: Callable[[Array], Any]


class Classifier:
    """An adapter that fits a model and predicts classes for one fold.

    `classify(train, test)` fits to the row indices `train`, and returns class codes for `test`.
    """

    def __init__(
        self,
        fit: Any,
        sample: Sample,
        arguments: Mapping[str, Any],
        predict: Callable[[Any, Any], Any] | None,
        rng: RRandom,
    ) -> None:
        specification = _find_classifier(fit)
        self._fit = fit if specification is None else specification.fit
        self.name = (
            specification.name if specification else getattr(fit, "__name__", "the classifier")
        )
        self._levels = sample.classes.levels
        self._rng = rng
        self._predict = predict or self._predict_by_default
        defaults = specification.get_resampling_defaults(arguments) if specification else {}
        self._arguments = {**defaults, **arguments}
        if "rng" in inspect.signature(self._fit).parameters:
            self._arguments["rng"] = rng
        self._per_row = {
            key: self._arguments.pop(key)
            for key in _PER_ROW
            if has_rows(arguments.get(key), len(sample))
        }
        # A user's function must receive the data in the form that the user supplied.
        if specification is None or predict:
            self._fold_inputs = _build_unconverted_inputs(specification, sample)
        else:
            self._fold_inputs = _build_fold_inputs(specification, sample, arguments)

    def classify(self, train: Array, test: Array) -> Array:
        leading, named = self._fold_inputs.training(train)
        model = self._fit(*leading, **named, **take_rows(self._per_row, train), **self._arguments)
        prediction = self._predict(model, self._fold_inputs.newdata(test))
        result = as_factor(getattr(prediction, "class_", prediction), "the prediction")
        if len(result) != len(test):
            raise InputError(f"there are {len(result)} predictions for {len(test)} rows")
        known = result.replace_levels(self._levels)
        if (is_unknown := known.missing & ~result.missing).any():
            raise InputError(
                f"the prediction '{result.to_labels()[is_unknown][0]}' is none of the classes "
                f"{format_names(self._levels)}: pass a `predict` that gives classes"
            )
        return known.codes

    def _predict_by_default(self, model: Any, newdata: Any) -> Any:
        if specification := find_result_specification(model):
            return specification.predict_classes(model, newdata, self._rng)
        if not hasattr(model, "predict"):
            raise InputError(
                f"the fit function returned a {type(model).__name__}, which has no `predict`"
            )
        draws = _accepts_rng(model.__class__)
        return model.predict(newdata, rng=self._rng) if draws else model.predict(newdata)


def _find_classifier(fit: Callable[..., Any] | str) -> ModelSpecification | None:
    """Return the specification of a port, or None for a user's function."""
    if isinstance(fit, str):
        return find_specification(fit) or find_specification(
            match_arg(fit, load_model_names(), "fit")
        )
    if not callable(fit):
        raise InputError(f"'fit' must be a function of x and y, not {type(fit).__name__}")
    return find_specification(fit)


@functools.lru_cache(maxsize=32)
def _accepts_rng(kind: Any) -> bool:
    method = getattr(kind, "predict", None)
    return callable(method) and "rng" in inspect.signature(method).parameters


def _build_fold_inputs(
    specification: ModelSpecification, sample: Sample, arguments: Mapping[str, Any]
) -> FoldInputs:
    names_columns = any(isinstance(arguments.get(key), str) for key in _PER_ROW)
    if sample.plain and not (names_columns or _FORMULA_ARGUMENTS & arguments.keys()):
        return _build_matrix_inputs(specification, sample.plain, sample.classes)
    mentioned = (
        ["."] if sample.frame is None else find_variable_names(parse(sample.frame.terms.formula))
    )
    requested = None if names_columns or "." in mentioned else mentioned
    return _build_unconverted_inputs(
        specification, sample, functools.partial(_extract_columns, wanted=requested)
    )


def _extract_columns(data: Any, wanted: list[str] | None) -> Any:
    """Return the required columns as plain vectors, which are much faster to index than a frame."""
    if not isinstance(data, pd.DataFrame) or data.columns.has_duplicates:
        return data
    return {
        str(name): column if column.dtype == object else as_value(column, str(name))
        for name, column in data.items()
        if wanted is None or str(name) in wanted
    }


def _build_matrix_inputs(
    specification: ModelSpecification, x: Matrix, classes: Factor
) -> FoldInputs:
    """Build fold inputs from the numeric matrix `x`, to avoid per-fold evaluation of columns."""
    if specification.accepts_matrix:
        return FoldInputs(
            lambda rows: ((x.take(rows), classes.take(rows)), {}), x.values.__getitem__
        )
    data = {"y": classes, "x": Matrix(x.values)}
    return FoldInputs(
        lambda rows: (("y ~ x",), {"data": take_rows(data, rows)}),
        lambda rows: {"x": x.values[rows]},
    )


def _build_unconverted_inputs(
    specification: ModelSpecification | None,
    sample: Sample,
    read: Callable[[Any], Any] = lambda data: data,
) -> FoldInputs:
    data, count = sample.data, len(sample)
    if sample.frame is not None:
        formula = sample.frame.terms.formula
        if specification and not isinstance(sample.response, Factor):
            formula = _wrap_response_in_factor(formula)
        return _build_formula_inputs(
            formula, read(data), sample.frame.frame_spec.env, count, bool(specification)
        )
    if specification and not specification.accepts_matrix:
        env = {"(class)": sample.classes.to_series()}
        return _build_formula_inputs("`(class)` ~ .", read(as_frame(data, "x")), env, count, True)
    y = sample.classes if specification else sample.y
    return FoldInputs(
        lambda rows: ((take_rows(data, rows), take_rows(y, rows)), {}),
        functools.partial(take_rows, data),
    )


def _wrap_response_in_factor(formula: str) -> str:
    """Wrap the response of `formula` in `factor()`.

    Otherwise `rpart`, `random_forest` and `svm` would fit a regression to numeric class labels.
    """
    tree = parse(formula)
    assert isinstance(tree, Call)
    return deparse(Call("~", (Call("factor", tree.arguments[:1]), tree.arguments[1])))


def _build_formula_inputs(
    formula: str, data: Any, env: Mapping[str, Any], count: int, ours: bool
) -> FoldInputs:
    """Build fold inputs for `formula`, subsetting `data` and the per-row variables in `env`."""
    row_variables = {key: v for key, v in env.items() if has_rows(v, count)}
    tree = parse(formula)
    assert isinstance(tree, Call)
    predictors = {
        key: row_variables[key]
        for key in find_variable_names(tree.arguments[1])
        if key in row_variables
    }

    def get_training(rows: Array) -> tuple[tuple[Any, ...], dict[str, Any]]:
        env_kwargs = {"env": {**env, **take_rows(row_variables, rows)}} if env else {}
        part = take_rows(data, rows)
        return ((formula,), {"data": part} | env_kwargs) if ours else ((formula, part), env_kwargs)

    def get_newdata(rows: Array) -> Any:
        part = take_rows(data, rows)
        if not predictors:
            return part
        return {**({} if part is None else part), **take_rows(predictors, rows)}

    return FoldInputs(get_training, get_newdata)
