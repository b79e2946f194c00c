"""Stepwise discriminant analysis."""

import numpy as np
import pandas as pd

from rparity.catalogue.cases.morphotools._reference import make_reference_suite, measured
from rparity.catalogue.data import noise
from rparity.morphotools import keep_taxon, morphodata, stepdisc_calc


def _add_linear_combination(plants: pd.DataFrame) -> pd.DataFrame:
    codes = np.unique(plants["Taxon"], return_inverse=True)[1]
    one, other, blur = noise(1, 3, len(plants))
    one, other = one + 2 * codes, other + 2 * codes
    return plants.assign(SN=one, LL=other, blend=one + other + blur * 1.25)


suite = make_reference_suite("stepdisc.calc")

suite.add_case(
    "all characters",
    "stepdisc.calc(morphodata(complete))",
    lambda complete: stepdisc_calc(morphodata(complete)),
)
suite.add_case(
    "strict thresholds",
    "stepdisc.calc(morphodata(complete), 1e-6, 1e-5)",
    lambda complete: stepdisc_calc(morphodata(complete), 1e-6, 1e-5),
)
suite.add_case(
    "two taxa",
    "stepdisc.calc(keepTaxon(morphodata(complete), c('ps', 'st')), 0.3, 0.3)",
    lambda complete: stepdisc_calc(keep_taxon(morphodata(complete), ["ps", "st"]), 0.3, 0.3),
)
suite.add_case(
    "nothing enters",
    "stepdisc.calc(morphodata(measured), 1e-99)",
    lambda measured: stepdisc_calc(morphodata(measured), 1e-99),
    expected_error="Unable to perform",
)
suite.add_case(
    "a blend enters first, and leaves once its parts are in",
    "stepdisc.calc(morphodata(blended))",
    lambda blended: stepdisc_calc(morphodata(blended)),
    inputs={"blended": _add_linear_combination(measured())},
)


suite.add_case(
    "the second of two characters is never tried",
    "stepdisc.calc(morphodata(measured[1:5]), 0.99, 0.99)",
    lambda measured: stepdisc_calc(morphodata(measured.iloc[:, :5]), 0.99, 0.99),
)


suite.add_case(
    "an invariant character",
    "stepdisc.calc(morphodata(transform(measured, flat = 0.1)))",
    lambda measured: stepdisc_calc(morphodata(measured.assign(flat=0.1))),
    expected_error="invariant",
)
