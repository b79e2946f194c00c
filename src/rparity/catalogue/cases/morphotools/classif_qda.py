"""Cross-validated quadratic discriminant analysis."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import classif_matrix, classif_qda, morphodata

suite = make_reference_suite("classif.qda")

suite.add_case(
    "by sample",
    "classif.qda(morphodata(measured))",
    lambda measured: classif_qda(morphodata(measured)),
)
suite.add_case(
    "by population",
    "classif.qda(morphodata(measured), 'pop')",
    lambda measured: classif_qda(morphodata(measured), "pop"),
)
suite.add_case(
    "eleven characters",
    "classif.matrix(classif.qda(morphodata(complete[1:14])))",
    lambda complete: classif_matrix(classif_qda(morphodata(complete.iloc[:, :14]))),
)
suite.add_case(
    "QDA-1 a character invariant in a taxon",
    "classif.qda(morphodata(complete))",
    lambda complete: classif_qda(morphodata(complete)),
    expected_error="rank deficiency in group hybr",
)
suite.add_case(
    "QDA-1 a taxon with few samples",
    "classif.qda(morphodata(stray))",
    lambda stray: classif_qda(morphodata(stray)),
    expected_error="some group is too small",
)
