"""Ports of R's caret package: resampling and the confusion matrix."""

lazy from rparity.caret._confusion_matrix import ConfusionMatrix, confusion_matrix
lazy from rparity.caret._resampling import (
    create_data_partition,
    create_folds,
    create_multi_folds,
    create_resample,
)

__all__ = [
    "ConfusionMatrix",
    "confusion_matrix",
    "create_data_partition",
    "create_folds",
    "create_multi_folds",
    "create_resample",
]
