"""Cases for k-nearest-neighbour classification of new samples from a training set."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import (
    classif_matrix,
    classif_sample_knn,
    keep_population,
    keep_taxon,
    morphodata,
    remove_population,
    remove_taxon,
)

suite = make_reference_suite("classifSample.knn")

suite.add_case(
    "two populations against the rest",
    """
    x <- morphodata(measured)
    new <- c('st2', 'hybr1')
    classifSample.knn(keepPopulation(x, new), removePopulation(x, new), 4)
    """,
    lambda measured: classif_sample_knn(
        keep_population(x := morphodata(measured), ["st2", "hybr1"]),
        remove_population(x, ["st2", "hybr1"]),
        4,
    ),
)
suite.add_case(
    "a taxon that training lacks, as tables",
    """
    x <- morphodata(numbered)
    r <- classifSample.knn(keepTaxon(x, 'Ps'), removeTaxon(x, 'Ps'), 4)
    lapply(c('taxon', 'pop', 'indiv'), classif.matrix, result = r)
    """,
    lambda numbered: [
        classif_matrix(
            r := classif_sample_knn(
                keep_taxon(x := morphodata(numbered), "Ps"), remove_taxon(x, "Ps"), 4
            )
        ),
        classif_matrix(r, "pop"),
        classif_matrix(r, "indiv"),
    ],
)
