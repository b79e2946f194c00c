"""Ports of R's car package."""

lazy from rparity.car._levene import levene_test

__all__ = ["levene_test"]
