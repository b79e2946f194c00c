"""Ports of R's faraway package."""

lazy from rparity.faraway._halfnorm import Halfnorm, halfnorm

__all__ = ["Halfnorm", "halfnorm"]
