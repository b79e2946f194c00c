"""Decision tree and random forest estimators."""

from typing import Any, ClassVar, Self

from rparity.estimators._base import Estimator, ProbabilisticClassifier, Regressor
from rparity.typing import MatrixLike, VectorLike


class _CaseWeighted(Estimator):
    def fit(self, X: MatrixLike, y: VectorLike, weights: VectorLike | None = None) -> Self:
        """Fit the port to all columns of `X`, and keep its result as `model_`.

        Unlike `sample_weight`, R's `weights` are not frequency weights: node sizes are unweighted
        row counts, and a forest samples rows with probability proportional to `weights`.

        Parameters
        ----------
        X : MatrixLike
            The predictors.
        y : VectorLike
            The response.
        weights : VectorLike, optional
            R's case weights.

        Returns
        -------
        Self
            The estimator.
        """
        return self._fit(X, y, weights)


class _Tree(_CaseWeighted):
    minsplit: float | None = None
    minbucket: float | None = None
    cp: float = 0.01
    maxcompete: int = 4
    maxsurrogate: int = 5
    usesurrogate: int = 2
    xval: int = 10
    surrogatestyle: int = 0
    maxdepth: int = 30
    cost: Any = None
    random_state: Any = None

    _allows_missing: ClassVar[bool] = True

    _port_name: ClassVar[str] = "rpart"
    _draws_in_fit: ClassVar[bool] = True


class RpartClassifier(_Tree, ProbabilisticClassifier):
    """Classification tree that wraps `rparity.rpart.rpart`.

    Missing values follow surrogate splits. `xval` only fills `model_.cptable`, so `xval=0` gives
    the same predictions faster.
    """

    parms: Any = None


class RpartRegressor(_Tree, Regressor):
    """Regression tree that wraps `rparity.rpart.rpart`. Missing values follow surrogate splits."""


class _Forest(_CaseWeighted):
    ntree: int = 500
    mtry: float | None = None
    replace: bool = True
    sampsize: Any = None
    nodesize: int | None = None
    maxnodes: int | None = None
    importance: bool = False
    random_state: Any = None

    _port_name: ClassVar[str] = "random_forest"
    _draws_in_fit: ClassVar[bool] = True


class ForestClassifier(_Forest, ProbabilisticClassifier):
    """Classification forest that wraps `rparity.randomforest.random_forest`.

    Probabilities are proportions of the votes.
    """

    classwt: Any = None
    cutoff: Any = None


class ForestRegressor(_Forest, Regressor):
    """Regression forest that wraps `rparity.randomforest.random_forest`."""

    corr_bias: bool = False
