"""Generalised linear regression."""

from typing import Any, ClassVar

from rparity.estimators._base import Regressor, Weighted


class GlmRegressor(Weighted, Regressor):
    """Regressor that wraps `rparity.stats.glm` and predicts on the response scale.

    >>> model = GlmRegressor(family="poisson").fit([[0], [1], [2]], [1, 2, 4])
    >>> model.predict([[3]]).round(6).tolist()
    [8.0]
    """

    family: Any = "gaussian"
    epsilon: float = 1e-8
    maxit: int = 25

    _port_name: ClassVar[str] = "glm"
