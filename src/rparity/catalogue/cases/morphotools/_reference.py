"""Shared inputs of the MorphoTools2 cases, which use this project's `reference.R` in R."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rparity.catalogue import Suite
from rparity.catalogue.data import centaurea

REFERENCE = (Path(__file__).parent / "reference.R").read_text(encoding="utf-8")
_LABEL = "# Run by rparity's own reference script, not by MorphoTools2\n"
_LABELS = ["ID", "Population", "Taxon"]


def complete() -> pd.DataFrame:
    """Return the rows with all 14 characters; three characters are constant in one taxon each."""
    return centaurea().dropna().reset_index(drop=True)


def measured() -> pd.DataFrame:
    """Return every third row of `complete` with four characters; populations are unsorted."""
    return complete()[[*_LABELS, "SN", "LL", "IL", "MF"]].iloc[::-3].reset_index(drop=True)


def gappy() -> pd.DataFrame:
    """Return every fifth row of `centaurea` with the characters that have missing values."""
    return centaurea()[[*_LABELS, "ILW", "ML", "AL", "AW"]].iloc[::-5].reset_index(drop=True)


def numbered() -> pd.DataFrame:
    """Return `measured` with unusual taxon names and integer population labels.

    The labels sort differently as numbers and as strings.
    """
    plants = measured()
    names = {"hybr": "C. x hybr", "ph": "2n", "ps": "Ps", "st": "ab"}
    return plants.assign(
        Population=np.unique(plants["Population"], return_inverse=True)[1] + 1,
        Taxon=plants["Taxon"].map(names),
    )


def lonely() -> pd.DataFrame:
    """Return a subset of `measured` in which the first taxon has a single population."""
    plants = measured()
    return plants[~plants["Population"].isin(["hybr2", "hybr3", "hybr4"])].reset_index(drop=True)


def stray() -> pd.DataFrame:
    """Return `measured` with the first row assigned to a taxon that has no other row."""
    plants = measured()
    plants.loc[0, ["Population", "Taxon"]] = "x1", "x"
    return plants


class _LabelledSuite(Suite):
    def add_case(self, name: str, r: str, python: Callable[..., Any], **options: Any) -> None:
        super().add_case(name, _LABEL + inspect.cleandoc(r), python, **options)


def make_reference_suite(function: str) -> Suite:
    """Return a suite whose R code starts with a comment that names the reference script."""
    return _LabelledSuite(
        f"MorphoTools2::{function}",
        data=[complete, gappy, lonely, measured, numbered, stray],
        packages=("MASS", "class"),
        setup=REFERENCE,
    )
