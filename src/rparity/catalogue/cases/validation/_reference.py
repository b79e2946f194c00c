"""Shared setup of the validation cases: no R package has them, so they use `reference.R`."""

from pathlib import Path

import numpy as np
import pandas as pd

from rparity.catalogue import Suite

_REFERENCE = (Path(__file__).parent / "reference.R").read_text(encoding="utf-8")


def doses() -> pd.DataFrame:
    """Return `dead` and `alive` counts at eight doses; both counts are 0 at one dose."""
    dead, alive = [1, 2, 4, 0, 6, 11, 9, 14], [9, 12, 6, 0, 5, 4, 1, 1]
    return pd.DataFrame({"dose": np.arange(1.0, 9.0), "dead": dead, "alive": alive})


def make_reference_suite(function: str, *packages: str) -> Suite:
    return Suite(f"reference::{function} (our own R code)", (doses,), packages, setup=_REFERENCE)
