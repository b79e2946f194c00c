"""Ports of R's pROC package."""

lazy from rparity.proc._roc import Roc, auc, roc

__all__ = ["Roc", "auc", "roc"]
