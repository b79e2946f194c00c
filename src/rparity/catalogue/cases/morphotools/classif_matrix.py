"""Cases for `classif.matrix`: confusion matrices of classification results."""

import pandas as pd

from rparity.catalogue import KnownDifference
from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import classif_knn, classif_lda, classif_matrix, morphodata

suite = make_reference_suite("classif.matrix")

suite.add_case(
    "MT-1 by taxon",
    "classif.matrix(classif.lda(morphodata(numbered), 'pop'), 'taxon')",
    lambda numbered: classif_matrix(classif_lda(morphodata(numbered), "pop"), "taxon"),
)
suite.add_case(
    "MT-1 by pop",
    "classif.matrix(classif.lda(morphodata(numbered), 'pop'), 'pop')",
    lambda numbered: classif_matrix(classif_lda(morphodata(numbered), "pop"), "pop"),
)
suite.add_case(
    "MT-1 by indiv",
    "classif.matrix(classif.lda(morphodata(numbered), 'pop'), 'indiv')",
    lambda numbered: classif_matrix(classif_lda(morphodata(numbered), "pop"), "indiv"),
)
suite.add_case(
    "MT-2 a taxon never predicted loses its column",
    "classif.matrix(classif.knn(morphodata(lonely), 25, 'pop'))",
    lambda lonely: classif_matrix(classif_knn(morphodata(lonely), 25, "pop")),
)
suite.add_case(
    "a sample without a class",
    "classif.matrix(classif.lda(morphodata(stray)))",
    lambda stray: classif_matrix(classif_lda(morphodata(stray))),
)


_PLANTS = pd.DataFrame(
    {
        "ID": list("pqrstu"),
        "Population": [2, 2, 2, 2, 10, 10],
        "Taxon": list("aaaabb"),
        "x1": [0.1, 0.3, 0.8, 1.5, 7.0, 7.4],
        "x2": [1.0, 1.2, 0.7, 0.4, 5.0, 5.5],
    }
)


suite.add_case(
    "numbered populations",
    "classif.matrix(classif.knn(morphodata(d), 1), 'pop')",
    lambda d: classif_matrix(classif_knn(morphodata(d), 1), "pop"),
    inputs={"d": _PLANTS},
    known_difference=KnownDifference(
        reason="MorphoTools2 puts the counts of numbered populations beside the wrong rows.",
        instead="d$Population <- "
        "as.character(d$Population)\nclassif.matrix(classif.knn(morphodata(d), 1), 'pop')",
    ),
)
