"""Classifier validation that R analyses usually code inline. It is not a port of an R package."""

lazy from rparity.validation._accuracies import Accuracies, guess
lazy from rparity.validation._cross_validation import cross_validate
lazy from rparity.validation._goodness import HosmerLemeshow, hosmer_lemeshow, nagelkerke_r2

__all__ = [
    "Accuracies",
    "HosmerLemeshow",
    "cross_validate",
    "guess",
    "hosmer_lemeshow",
    "nagelkerke_r2",
]
