"""Ports of R's cluster package."""

lazy from rparity.cluster._agnes import Agnes, agnes

__all__ = ["Agnes", "agnes"]
