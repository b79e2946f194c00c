"""Cases for linear discriminant classification of new samples from a training set."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import (
    classif_matrix,
    classif_sample_lda,
    keep_population,
    keep_taxon,
    morphodata,
    remove_population,
    remove_taxon,
)

suite = make_reference_suite("classifSample.lda")

suite.add_case(
    "two populations against the rest",
    """
    x <- morphodata(measured)
    new <- c('st2', 'hybr1')
    classifSample.lda(keepPopulation(x, new), removePopulation(x, new))
    """,
    lambda measured: classif_sample_lda(
        keep_population(x := morphodata(measured), ["st2", "hybr1"]),
        remove_population(x, ["st2", "hybr1"]),
    ),
)
suite.add_case(
    "a taxon that training lacks, as tables",
    """
    x <- morphodata(numbered)
    r <- classifSample.lda(keepTaxon(x, 'Ps'), removeTaxon(x, 'Ps'))
    lapply(c('taxon', 'pop', 'indiv'), classif.matrix, result = r)
    """,
    lambda numbered: [
        classif_matrix(
            r := classif_sample_lda(
                keep_taxon(x := morphodata(numbered), "Ps"), remove_taxon(x, "Ps")
            )
        ),
        classif_matrix(r, "pop"),
        classif_matrix(r, "indiv"),
    ],
)
