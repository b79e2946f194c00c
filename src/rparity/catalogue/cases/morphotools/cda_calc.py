"""Cases for canonical discriminant analysis, ignoring axis signs (rounding-dependent in R)."""

import dataclasses

import numpy as np

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import Cdadata, cda_calc, keep_taxon, morphodata

suite = make_reference_suite("cda.calc")


def orient_axes(result: Cdadata) -> Cdadata:
    """Return `result` with axis signs that make the first character's coefficients positive."""
    signs = np.sign(result.coeffs_raw.iloc[0])
    return dataclasses.replace(
        result,
        objects=result.objects | {"scores": result.objects["scores"] * signs},
        group_means=result.group_means.assign(**(result.group_means[signs.index] * signs)),
        coeffs_raw=result.coeffs_raw * signs,
        coeffs_std=result.coeffs_std * signs,
        total_canonical_structure=result.total_canonical_structure * signs,
    )


suite.add_case(
    "all characters",
    "cda.calc(morphodata(complete))",
    lambda complete: orient_axes(cda_calc(morphodata(complete))),
)
suite.add_case(
    "passive taxon and population",
    "cda.calc(morphodata(measured), c('hybr', 'st2'))",
    lambda measured: orient_axes(cda_calc(morphodata(measured), ["hybr", "st2"])),
)
suite.add_case(
    "two taxa",
    "cda.calc(keepTaxon(morphodata(measured), c('st', 'ph')))",
    lambda measured: orient_axes(cda_calc(keep_taxon(morphodata(measured), ["st", "ph"]))),
)
suite.add_case(
    "fewer characters than taxa",
    "cda.calc(morphodata(measured[1:5]))",
    lambda measured: orient_axes(cda_calc(morphodata(measured.iloc[:, :5]))),
)
suite.add_case(
    "an invariant character",
    "cda.calc(keepTaxon(morphodata(complete), 'ph'))",
    lambda complete: cda_calc(keep_taxon(morphodata(complete), "ph")),
    expected_error="are invariant",
)
