"""Base classes that adapt a port to scikit-learn's conventions for data, classes and RNG state."""

import dataclasses
from typing import Any, ClassVar, Self, cast, dataclass_transform

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    validate_data,
)

from rparity._compat.sklearn_internals import check_sample_weight
from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_factor, as_vector, is_text, to_pandas
from rparity._core.random.generator import RRandom, resolve_rng, shared_stream
from rparity._models.specification import ModelSpecification, Predict, find_specification
from rparity.errors import InputError
from rparity.typing import MatrixLike, VectorLike

_RESPONSE = "(response)"


def resolve_random_state(random_state: Any) -> RRandom:
    """Return the generator for `random_state`.

    An `RRandom` is copied, since parameters must not be mutated.
    """
    if isinstance(random_state, np.random.RandomState):
        return RRandom(random_state.randint(2**31 - 1))
    return random_state.copy() if isinstance(random_state, RRandom) else resolve_rng(random_state)


@dataclass_transform(kw_only_default=True, eq_default=False)
class Estimator(BaseEstimator):  # type: ignore[misc]
    """Base estimator whose annotated attributes are passed to the port as keyword arguments."""

    _port_name: ClassVar[str]
    _allows_missing: ClassVar[bool] = False
    _allows_factors: ClassVar[bool] = True
    _draws_in_fit: ClassVar[bool] = False

    def __init_subclass__(cls, **options: Any) -> None:
        dataclasses.dataclass(kw_only=True, eq=False, repr=False)(cls)
        super().__init_subclass__(**options)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._allows_missing
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def fit(self, X: MatrixLike, y: VectorLike) -> Self:
        """Fit the port to all columns of `X`, and keep its result as `model_`.

        Parameters
        ----------
        X : MatrixLike
            The predictors.
        y : VectorLike
            The response.

        Returns
        -------
        Self
            The estimator.
        """
        return self._fit(X, y)

    def _fit(self, X: Any, y: Any, weights: Any = None) -> Self:
        self.__dict__.pop("model_", None)
        checked = validate_data(self, y=y, y_numeric=isinstance(self, RegressorMixin))
        table = self._read_table(X, reset=True)
        check_consistent_length(table, checked)
        if len(table) < 2:
            raise InputError("one sample is too few to fit a model to")
        response, arguments = (
            self._read_response(checked, to_pandas(y)),
            self.get_params(deep=False),
        )
        rng = resolve_random_state(arguments.pop("random_state", None))
        if weights is not None:
            arguments["weights"] = check_sample_weight(weights, table)
        column = response.to_series() if isinstance(response, Factor) else response
        call = {"formula": f"`{_RESPONSE}` ~ .", "data": table, "env": {_RESPONSE: column}}
        self.model_ = self._fit_port(call | arguments, response, rng)
        self._rng = None if rng is shared_stream() else rng
        return self

    def _read_response(self, checked: Array, argument: Any) -> Any:
        return checked.astype(float)

    @property
    def _specification(self) -> ModelSpecification:
        specification = find_specification(self._port_name)
        assert specification is not None
        return specification

    def _fit_port(self, call: dict[str, Any], response: Any, rng: RRandom) -> Any:
        """Fit the port. `call` holds a formula, its data and the parameters."""
        fit = self._specification.fit
        return fit(**call, rng=rng) if self._draws_in_fit else fit(**call)

    def _predict_with(self, predict: Predict | None, X: Any) -> Any:
        assert predict is not None
        newdata = self._read_newdata(X)
        return predict(self.model_, newdata, self._copy_rng())

    def _read_newdata(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return self._read_table(X, reset=False)

    def _copy_rng(self) -> RRandom:
        """Return a copy of the post-fit generator, so that predictions are repeatable."""
        return resolve_random_state(self._rng)

    def _read_table(self, X: Any, reset: bool) -> pd.DataFrame:
        """Validate `X` and return a frame of floats; categorical and text columns keep their type.

        The port encodes those columns as R factors.
        """
        finite = "allow-nan" if self._allows_missing else True
        table = to_pandas(X) if hasattr(X, "columns") else X
        kinds = table.dtypes.tolist() if isinstance(table, pd.DataFrame) else []
        factors = _find_factor_columns(table, kinds) if self._allows_factors else []
        plain = bool(kinds) and all(kind == np.float64 or kind == np.int64 for kind in set(kinds))
        if not (factors or plain):
            values = validate_data(self, X, reset=reset, dtype=float, ensure_all_finite=finite)
            return pd.DataFrame(values, columns=self._get_column_names(), copy=True)
        validate_data(self, X, reset=reset, skip_check_array=True)
        if plain:  # scikit-learn checks an array much faster than a frame
            values = check_array(table.to_numpy(float), ensure_all_finite=finite, input_name="X")
            return pd.DataFrame(values, columns=self._get_column_names(), copy=True)
        table = table.set_axis(self._get_column_names(), axis=1).reset_index(drop=True)
        numeric = table.columns.delete(factors)
        if len(numeric):
            table[numeric] = check_array(table[numeric], dtype=float, ensure_all_finite=finite)
        if not self._allows_missing and (missing_mask := table.isna().any()).any():
            raise InputError(f"Input X contains NaN, in the column '{missing_mask.idxmax()}'")
        return cast("pd.DataFrame", table)

    def _get_column_names(self) -> list[str]:
        unnamed = (f"V{index + 1}" for index in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", unnamed))


def _find_factor_columns(table: Any, kinds: list[Any]) -> list[int]:
    return [
        index
        for index, kind in enumerate(kinds)
        if kind.kind == "O"
        and (kind == "category" or is_text(as_vector(table.iloc[:, index], "X")))
    ]


class Weighted(Estimator):
    """Base class for ports whose weights are frequency weights, as `sample_weight` requires."""

    def fit(self, X: MatrixLike, y: VectorLike, sample_weight: VectorLike | None = None) -> Self:
        """Fit the port to all columns of `X`.

        `sample_weight` is R's `weights`.

        Parameters
        ----------
        X : MatrixLike
            The predictors.
        y : VectorLike
            The response.
        sample_weight : VectorLike, optional
            The weight of each row.

        Returns
        -------
        Self
            The estimator.
        """
        return self._fit(X, y, sample_weight)


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """Base classifier that maps between R's and scikit-learn's class orders.

    The port receives R's level order, which determines its random draws and tie-breaking.
    `classes_` and the probability columns use scikit-learn's sorted order.
    """

    def _read_response(self, checked: Array, argument: Any) -> Factor:
        # Skip `check_classification_targets` for strings: they are always valid targets, and
        # sorting them takes longer than the fit.
        if pd.api.types.infer_dtype(checked) != "string":
            check_classification_targets(checked)
        labelled = isinstance(argument, pd.Series | pd.DataFrame | pd.Categorical)
        classes = as_factor(argument if labelled else checked, "y").drop_unused()
        if len(classes.levels) < 2:
            raise InputError(f"a classifier needs more than one class, and y is all {checked[0]}")
        examples = checked[np.unique(classes.codes, return_index=True)[1]]
        self._levels, self._level_of_class = classes.levels, np.argsort(examples)
        self.classes_ = examples[self._level_of_class]
        return classes

    def predict(self, X: MatrixLike) -> Array:
        """Return the predicted class for each row of `X`.

        Parameters
        ----------
        X : MatrixLike
            The predictors.

        Returns
        -------
        ndarray
            One prediction per row.
        """
        result = as_factor(self._predict_classes(X), "classes").replace_levels(self._levels)
        if result.missing.any():
            raise InputError(f"the model gives no class for row {result.missing.argmax()} of X")
        predicted: Array = self.classes_[np.argsort(self._level_of_class)[result.codes]]
        return predicted

    def _predict_classes(self, X: Any) -> Any:
        return self._predict_with(self._specification.predict_classes, X)


class ProbabilisticClassifier(Classifier):
    def predict_proba(self, X: MatrixLike) -> Array:
        """Return the predicted probabilities, with one column per element of `classes_`.

        Parameters
        ----------
        X : MatrixLike
            The predictors.

        Returns
        -------
        ndarray
            One row per row of `X`.
        """
        proportions = np.column_stack(
            [self._predict_with(self._specification.predict_probabilities, X)]
        )
        if proportions.shape[1] == 1:  # for two classes, R returns only the second column
            proportions = np.hstack([1 - proportions, proportions])
        return proportions[:, self._level_of_class]


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    def predict(self, X: MatrixLike) -> Array:
        """Return the predicted mean response for each row of `X`.

        Parameters
        ----------
        X : MatrixLike
            The predictors.

        Returns
        -------
        ndarray
            One prediction per row.
        """
        return np.array(self._predict_with(self._specification.predict_means, X), float)
