"""Ports of R's stats package."""

lazy from rparity._models.anova_table import AnovaTable
lazy from rparity._models.families import Family
lazy from rparity._models.likelihood import LogLik
lazy from rparity._models.links import Link, make_link, power
lazy from rparity._models.step_path import StepPath
lazy from rparity.stats._glm.family_functions import (
    binomial,
    gamma,
    gaussian,
    inverse_gaussian,
    poisson,
    quasi,
    quasibinomial,
    quasipoisson,
)
lazy from rparity.stats._glm.glm import glm
lazy from rparity.stats._glm.irls import glm_control
lazy from rparity.stats._glm.model import Glm, SteppedGlm
lazy from rparity.stats._glm.summary import GlmSummary
lazy from rparity.stats._hypothesis.shapiro import HypothesisTest, shapiro_test
lazy from rparity.stats._linear.anova import anova
lazy from rparity.stats._linear.aov import Aov, Maov, SteppedAov, aov
lazy from rparity.stats._linear.lm import lm
lazy from rparity.stats._linear.model import Lm, SteppedLm
lazy from rparity.stats._linear.model_matrix import model_matrix
lazy from rparity.stats._linear.multiple_response import Mlm
lazy from rparity.stats._linear.prediction import Prediction
lazy from rparity.stats._linear.summary import LmSummary, ModelSummary
lazy from rparity.stats._multivariate.cmdscale import Cmdscale, cmdscale
lazy from rparity.stats._multivariate.cophenetic import cophenetic
lazy from rparity.stats._multivariate.cor import cor, cov, sd, var
lazy from rparity.stats._multivariate.cutree import cutree
lazy from rparity.stats._multivariate.dist import as_dist, dist
lazy from rparity.stats._multivariate.hclust import Hclust, as_hclust, hclust
lazy from rparity.stats._multivariate.prcomp import Prcomp, PrcompSummary, prcomp
lazy from rparity.stats._selection.criteria import aic, bic
lazy from rparity.stats._selection.single_terms import add1, drop1, extract_aic
lazy from rparity.stats._selection.step import step
lazy from rparity.stats._selection.update import update

__all__ = [
    "AnovaTable",
    "Aov",
    "Cmdscale",
    "Family",
    "Glm",
    "GlmSummary",
    "Hclust",
    "HypothesisTest",
    "Link",
    "Lm",
    "LmSummary",
    "LogLik",
    "Maov",
    "Mlm",
    "ModelSummary",
    "Prcomp",
    "PrcompSummary",
    "Prediction",
    "StepPath",
    "SteppedAov",
    "SteppedGlm",
    "SteppedLm",
    "add1",
    "aic",
    "anova",
    "aov",
    "as_dist",
    "as_hclust",
    "bic",
    "binomial",
    "cmdscale",
    "cophenetic",
    "cor",
    "cov",
    "cutree",
    "dist",
    "drop1",
    "extract_aic",
    "gamma",
    "gaussian",
    "glm",
    "glm_control",
    "hclust",
    "inverse_gaussian",
    "lm",
    "make_link",
    "model_matrix",
    "poisson",
    "power",
    "prcomp",
    "quasi",
    "quasibinomial",
    "quasipoisson",
    "sd",
    "shapiro_test",
    "step",
    "update",
    "var",
]
