"""Ports of R's e1071 package."""

lazy from rparity.e1071._results import Svm, SvmPrediction, SvmSummary
lazy from rparity.e1071._svm import svm

__all__ = ["Svm", "SvmPrediction", "SvmSummary", "svm"]
