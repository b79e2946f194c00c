"""Cases for `knn.select`, which selects the neighbour count `k` by cross-validation."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import knn_select, morphodata

suite = make_reference_suite("knn.select")

suite.add_case(
    "by sample",
    "knn.select(morphodata(complete))",
    lambda complete: knn_select(morphodata(complete)),
)
suite.add_case(
    "by population",
    "knn.select(morphodata(complete), 'pop')",
    lambda complete: knn_select(morphodata(complete), "pop"),
)
suite.add_case(
    "MT-2 a taxon with one population",
    "knn.select(morphodata(lonely), 'pop')",
    lambda lonely: knn_select(morphodata(lonely), "pop"),
)
suite.add_case(
    "fewer samples than the largest k",
    "knn.select(morphodata(measured[1:29, ]))",
    lambda measured: knn_select(morphodata(measured[:29])),
)
