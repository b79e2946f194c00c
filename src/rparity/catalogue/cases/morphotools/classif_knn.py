"""Cases for cross-validated k-nearest-neighbour classification."""

from rparity.catalogue import get_printed_lines
from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import classif_knn, classif_matrix, morphodata

suite = make_reference_suite("classif.knn")

suite.add_case(
    "MT-3 standardised once",
    "classif.knn(morphodata(measured), 4)",
    lambda measured: classif_knn(morphodata(measured), 4),
)
suite.add_case(
    "by population",
    "classif.knn(morphodata(measured), 6, 'pop')",
    lambda measured: classif_knn(morphodata(measured), 6, "pop"),
)
suite.add_case(
    "all characters",
    "classif.matrix(classif.knn(morphodata(complete), 12, 'pop'), 'pop')",
    lambda complete: classif_matrix(classif_knn(morphodata(complete), 12, "pop"), "pop"),
)
suite.add_case(
    "MT-2 a taxon with one population is misclassified",
    "classif.knn(morphodata(lonely), 4, 'pop')",
    lambda lonely: classif_knn(morphodata(lonely), 4, "pop"),
)
suite.add_case(
    "MT-3 a constant character",
    "classif.knn(morphodata(transform(measured, flat = 0.1)), 2)$classif",
    lambda measured: classif_knn(morphodata(measured.assign(flat=0.1)), 2).classif,
)
suite.add_case(
    "k beyond the other populations",
    "classif.knn(morphodata(measured), 60, 'pop')$prob",
    lambda measured: classif_knn(morphodata(measured), 60, "pop").prob,
)
suite.add_case(
    "printed",
    "printed(classif.matrix(classif.knn(morphodata(measured), 3), 'indiv'))",
    lambda measured: get_printed_lines(classif_knn(morphodata(measured), 3)),
)
