"""The ports as scikit-learn estimators, and caret's folds as a splitter."""

lazy from rparity.estimators._classifiers import (
    GlmClassifier,
    KnnClassifier,
    LdaClassifier,
    MultinomClassifier,
    QdaClassifier,
)
lazy from rparity.estimators._folds import CaretFolds
lazy from rparity.estimators._regressors import GlmRegressor
lazy from rparity.estimators._trees import (
    ForestClassifier,
    ForestRegressor,
    RpartClassifier,
    RpartRegressor,
)

__all__ = [
    "CaretFolds",
    "ForestClassifier",
    "ForestRegressor",
    "GlmClassifier",
    "GlmRegressor",
    "KnnClassifier",
    "LdaClassifier",
    "MultinomClassifier",
    "QdaClassifier",
    "RpartClassifier",
    "RpartRegressor",
]
