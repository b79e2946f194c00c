"""Principal components."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import morphodata, pca_calc, popul_otu

suite = make_reference_suite("pca.calc")

suite.add_case(
    "four characters",
    "pca.calc(morphodata(measured))",
    lambda measured: pca_calc(morphodata(measured)),
)
suite.add_case(
    "all characters",
    "r <- pca.calc(morphodata(complete)); list(r$eigenvalues, r$eigenvectors, r$groupMeans)",
    lambda complete: [
        (r := pca_calc(morphodata(complete))).eigenvalues,
        r.eigenvectors,
        r.group_means,
    ],
)
suite.add_case(
    "population means",
    "pca.calc(populOTU(morphodata(measured)))",
    lambda measured: pca_calc(popul_otu(morphodata(measured))),
)
suite.add_case(
    "missing values",
    "pca.calc(morphodata(gappy))",
    lambda gappy: pca_calc(morphodata(gappy)),
    expected_error="NA values",
)
