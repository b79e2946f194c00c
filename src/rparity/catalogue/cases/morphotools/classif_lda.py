"""Cross-validated linear discriminant analysis."""

from rparity.catalogue import KnownDifference
from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import classif_lda, classif_matrix, morphodata

suite = make_reference_suite("classif.lda")

suite.add_case(
    "MT-1 equal priors and rounded posteriors",
    "classif.lda(morphodata(measured))",
    lambda measured: classif_lda(morphodata(measured)),
)
suite.add_case(
    "MT-1 by population, in their order",
    "classif.lda(morphodata(measured), 'pop')",
    lambda measured: classif_lda(morphodata(measured), "pop"),
)
suite.add_case(
    "all characters",
    "r <- classif.lda(morphodata(complete)); list(classif.matrix(r), r$classif.funs)",
    lambda complete: [classif_matrix(r := classif_lda(morphodata(complete))), r.classif_funs],
)
suite.add_case(
    "all characters, by population",
    "r <- classif.lda(morphodata(complete), 'pop'); list(classif.matrix(r, 'pop'), r$classif.funs)",
    lambda complete: [
        classif_matrix(r := classif_lda(morphodata(complete), "pop"), "pop"),
        r.classif_funs,
    ],
)
suite.add_case(
    "numbered populations",
    "classif.lda(morphodata(numbered), 'pop')",
    lambda numbered: classif_lda(morphodata(numbered), "pop"),
)
suite.add_case(
    "a taxon of one sample gets no class",
    "classif.lda(morphodata(stray))",
    lambda stray: classif_lda(morphodata(stray)),
)
suite.add_case(
    "MT-2 a taxon with one population",
    "classif.lda(morphodata(lonely), 'pop')",
    lambda lonely: classif_lda(morphodata(lonely), "pop"),
    expected_error="'prior' is of incorrect length",
)
suite.add_case(
    "MT-4 missing values",
    "classif.lda(morphodata(gappy))",
    lambda gappy: classif_lda(morphodata(gappy)),
    expected_error="NA values",
)
suite.add_case(
    "MT-4 a single character",
    "classif.lda(morphodata(measured[1:4]))",
    lambda measured: classif_lda(morphodata(measured.iloc[:, :4])),
    expected_error="must have a positive length",
)
suite.add_case(
    "MT-4 a duplicated character",
    "classif.lda(morphodata(transform(measured, twin = SN)))",
    lambda measured: classif_lda(morphodata(measured.assign(twin=measured["SN"]))),
    expected_error="exactly singular",
)
suite.add_case(
    "MT-4 a character named i",
    "classif.lda(morphodata(transform(measured, i = SN / LL)))$prob",
    lambda measured: (
        classif_lda(morphodata(measured.assign(i=measured["SN"] / measured["LL"]))).prob
    ),
    known_difference=KnownDifference(
        reason="MorphoTools2 mistakes a character named i for its loop variable, and stops.",
        instead="classif.lda(morphodata(transform(measured, j = SN / LL)))$prob",
    ),
    expected_error="exactly singular",
)
suite.add_case(
    "MT-4 collinear characters warn, and classify",
    "classif.lda(morphodata(transform(measured, both = SN + LL)))$prob",
    lambda measured: (
        classif_lda(morphodata(measured.assign(both=measured["SN"] + measured["LL"]))).prob
    ),
)
suite.add_case(
    "MT-4 collinear characters have no classification functions",
    "dim(classif.lda(morphodata(transform(measured, both = SN + LL)))$classif.funs)",
    lambda measured: (
        classif_lda(morphodata(measured.assign(both=measured["SN"] + measured["LL"]))).classif_funs
    ),
    known_difference=KnownDifference(
        reason="MorphoTools2 inverts a singular matrix, and returns rounding noise.",
        refuses="collinear",
    ),
)
suite.add_case(
    "a character constant within taxa",
    "classif.lda(morphodata(transform(measured, n = nchar(Taxon))))",
    lambda measured: classif_lda(morphodata(measured.assign(n=measured["Taxon"].str.len()))),
    expected_error="constant within groups",
)
