"""Ports of R's MASS package."""

lazy from rparity.mass._glm_nb import glm_nb
lazy from rparity.mass._lda import Lda, LdaPrediction, lda
lazy from rparity.mass._model import Discriminant
lazy from rparity.mass._negative_binomial import (
    NegativeBinomial,
    Theta,
    negative_binomial,
    theta_ml,
)
lazy from rparity.mass._negbin_model import Negbin, NegbinSummary, SteppedNegbin
lazy from rparity.mass._posterior import Classification
lazy from rparity.mass._qda import Qda, qda
lazy from rparity.mass._step_aic import step_aic

__all__ = [
    "Classification",
    "Discriminant",
    "Lda",
    "LdaPrediction",
    "NegativeBinomial",
    "Negbin",
    "NegbinSummary",
    "Qda",
    "SteppedNegbin",
    "Theta",
    "glm_nb",
    "lda",
    "negative_binomial",
    "qda",
    "step_aic",
    "theta_ml",
]
