"""Discriminant analysis, logistic regression and nearest neighbours."""

from typing import Any, ClassVar

from rparity._core.random.generator import RRandom
from rparity.class_ import knn
from rparity.errors import InputError
from rparity.estimators._base import Classifier, ProbabilisticClassifier, Weighted
from rparity.stats import binomial


class _Discriminant(ProbabilisticClassifier):
    prior: Any = None
    method: str = "moment"
    nu: float = 5
    random_state: Any = None


class LdaClassifier(_Discriminant):
    """Classifier that wraps `rparity.mass.lda`. `prior` is in R's level order.

    >>> LdaClassifier().fit([[1], [2], [3], [7], [8], [9]], list("aaabbb")).predict([[4]]).tolist()
    ['a']
    """

    tol: float = 1e-4

    _port_name: ClassVar[str] = "lda"


class QdaClassifier(_Discriminant):
    """Classifier that wraps `rparity.mass.qda`, which rejects singular class covariances like R."""

    _port_name: ClassVar[str] = "qda"


class MultinomClassifier(Weighted, ProbabilisticClassifier):
    """Classifier that wraps `rparity.nnet.multinom`.

    The optimiser uses R's stopping criteria, so scale the columns before fitting.
    """

    decay: float = 0
    maxit: int = 100
    abstol: float = 1e-4
    reltol: float = 1e-8
    random_state: Any = None

    _port_name: ClassVar[str] = "multinom"


class GlmClassifier(Weighted, ProbabilisticClassifier):
    """Binary classifier that wraps `rparity.stats.glm`, with a probability threshold of 0.5."""

    link: str = "logit"
    epsilon: float = 1e-8
    maxit: int = 25
    _port_name: ClassVar[str] = "glm"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _fit_port(self, call: dict[str, Any], response: Any, rng: RRandom) -> Any:
        if len(response.levels) > 2:
            raise InputError(
                f"Only binary classification is supported. y has {len(response.levels)} classes: "
                "use MultinomClassifier"
            )
        family = binomial(call.pop("link"))
        return super()._fit_port(call | {"family": family}, response, rng)


class KnnClassifier(Classifier):
    """Classifier that wraps `rparity.class_.knn`, for numeric columns only.

    `model_` holds the arguments for `knn`. There is no `predict_proba`, because R returns only the
    vote proportion of the predicted class.
    """

    k: int = 1
    use_all: bool = True
    random_state: Any = None

    _allows_factors: ClassVar[bool] = False

    def _fit_port(self, call: dict[str, Any], response: Any, rng: RRandom) -> Any:
        return {"train": call["data"], "cl": response, "k": self.k, "use_all": self.use_all}

    def _predict_classes(self, X: Any) -> Any:
        return knn(test=self._read_newdata(X), **self.model_, rng=self._copy_rng()).class_
