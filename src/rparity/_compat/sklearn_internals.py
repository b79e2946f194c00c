"""scikit-learn's private interfaces."""

from typing import Any

lazy from sklearn.svm import _libsvm
lazy from sklearn.utils.validation import _check_sample_weight


def fit_libsvm(x: Any, y: Any, **parameters: Any) -> tuple[Any, ...]:
    """Call the solver behind `SVC`, whose input checks take ten times as long as a small fit."""
    _libsvm.set_verbosity_wrap(0)
    return tuple(_libsvm.fit(x, y, **parameters))


def check_sample_weight(weights: Any, x: Any) -> Any:
    """Validate weights with the errors that `check_estimator` expects."""
    return _check_sample_weight(weights, x, ensure_non_negative=True)
