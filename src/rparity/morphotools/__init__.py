"""Ports of MorphoTools2 1.0.2.1: Šlenker, Koutecký and Marhold (2022), Bioinformatics 38(10)."""

lazy from rparity.morphotools._classifdata import Classifdata, classif_matrix
lazy from rparity.morphotools._data import (
    Morphodata,
    characters,
    morphodata,
    populations,
    samples,
    taxa,
)
lazy from rparity.morphotools._discriminant import (
    classif_lda,
    classif_qda,
    classif_sample_lda,
    classif_sample_qda,
)
lazy from rparity.morphotools._editing import (
    keep_character,
    keep_population,
    keep_sample,
    keep_taxon,
    remove_character,
    remove_population,
    remove_sample,
    remove_taxon,
    transform_character,
)
lazy from rparity.morphotools._export import export_res
lazy from rparity.morphotools._means import na_mean_subst, popul_otu
lazy from rparity.morphotools._missing import missing_characters_table, missing_samples_table
lazy from rparity.morphotools._neighbours import (
    KnnSelection,
    classif_knn,
    classif_sample_knn,
    knn_select,
)
lazy from rparity.morphotools._ordination import Cdadata, Ordination, Pcadata, cda_calc, pca_calc
lazy from rparity.morphotools._reading import read_morphodata
lazy from rparity.morphotools._stepdisc import stepdisc_calc

__all__ = [
    "Cdadata",
    "Classifdata",
    "KnnSelection",
    "Morphodata",
    "Ordination",
    "Pcadata",
    "cda_calc",
    "characters",
    "classif_knn",
    "classif_lda",
    "classif_matrix",
    "classif_qda",
    "classif_sample_knn",
    "classif_sample_lda",
    "classif_sample_qda",
    "export_res",
    "keep_character",
    "keep_population",
    "keep_sample",
    "keep_taxon",
    "knn_select",
    "missing_characters_table",
    "missing_samples_table",
    "morphodata",
    "na_mean_subst",
    "pca_calc",
    "popul_otu",
    "populations",
    "read_morphodata",
    "remove_character",
    "remove_population",
    "remove_sample",
    "remove_taxon",
    "samples",
    "stepdisc_calc",
    "taxa",
    "transform_character",
]
