"""The internals of linear models that other port packages build on. Not a user interface."""

lazy from rparity.stats._glm.glm import build_glm, fit_glm_call
lazy from rparity.stats._glm.irls import GlmFit, GlmProblem
lazy from rparity.stats._linear.base import LinearModel
lazy from rparity.stats._linear.inference import Inference

__all__ = ["GlmFit", "GlmProblem", "Inference", "LinearModel", "build_glm", "fit_glm_call"]
