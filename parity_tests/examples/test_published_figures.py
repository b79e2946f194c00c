"""Tests of the published values that do not depend on a random seed.

Values of a single model are tested with its port: mrpp, lda, the tree, the forest, glm, multinom
and the Gentoo model's diagnostics. The centaurea publication reports no such values.
"""

import numpy as np
import pytest

from rparity import datasets
from rparity.base import quantile, table
from rparity.car import levene_test
from rparity.e1071 import svm
from rparity.mass import lda
from rparity.nnet import multinom
from rparity.stats import aov, lm, shapiro_test

PERFECT = np.diag([10, 15, 9]).tolist()
MEANS = {
    "Calanus sinicus": [0.0703, 0.0008, 0.0964],
    "Subeucalanus pileatus": [0.0000, 0.0071, 0.0146],
    "Subeucalanus subcrassus": [0.0000, 0.0014, 0.0155],
    "Acrocalanus gracilis": [0.0003, 0.0069, 0.0022],
    "Paracalanus serrulus": [0.0000, 0.0248, 0.0007],
    "Parvocalanus crassirostris": [0.0088, 0.1511, 0.0009],
    "Oithona similis": [0.0912, 0.0104, 0.0000],
    "Euterpina acutifrons": [0.0065, 0.0537, 0.0000],
    "Corycaeus (Ditrichocorycaeus) affinis": [0.1233, 0.0019, 0.0000],
    "Corycaeus (Ditrichocorycaeus) subtilis": [0.0007, 0.0053, 0.0006],
    "Corycaeus (Onychocorycaeus) giesbrechti": [0.0000, 0.0101, 0.0024],
    "Corycaeidae copepodid": [0.0160, 0.0000, 0.0000],
}


def select_taxa(survey, holds):
    """Return the numbers of the matching taxa, as the publication lists them."""
    return " ".join(str(n) for n, (_, x) in enumerate(survey.dominant.items(), 1) if holds(x))


def test_the_three_clusters(survey):
    assert survey.dominant.shape == (34, 43)
    assert table(survey.group).to_dict() == {"Spring": 10, "Summer": 15, "Winter": 9}


def test_the_taxa_with_unequal_variances(survey):
    result = select_taxa(survey, lambda x: levene_test(x, survey.group)["Pr(>F)"].iloc[0] <= 0.05)
    assert result == "3 4 6 10 12 13 15 20 22 23 24 25 26 27 31 32 33 35 36 37 39 40 43"


def test_no_taxon_is_normal(survey):
    result = select_taxa(survey, lambda x: shapiro_test(x).p_value <= 0.05)
    assert result == " ".join(map(str, range(1, 44)))


def test_the_taxa_without_a_group_effect(survey):
    def has_no_effect(x):
        return aov("x ~ group", {"x": x, "group": survey.group}).summary()["Pr(>F)"].iloc[0] > 0.05

    assert select_taxa(survey, has_no_effect) == "1 2 5 7 8 11 16 17 18 19 28 29 30 34 35 38 41 42"


def test_the_explained_variance_of_each_discriminant(survey):
    scores = lda(survey.selected, survey.group).predict().x
    fits = [lm("x ~ group", {"x": x, "group": survey.group}) for _, x in scores.items()]
    assert [round(fit.summary().adj_r_squared, 2) for fit in fits] == [0.91, 0.81]


def test_the_table_of_means(survey):
    means = lda(survey.selected, survey.group).means.round(4)
    assert {" ".join(name.split()): x.tolist() for name, x in means.items()} == MEANS


def test_the_confusion_table_of_the_multinomial_model(survey):
    fit = multinom("group ~ .", survey.selected, env={"group": survey.group})
    assert table(survey.group, fit.predict()).to_numpy().tolist() == PERFECT


def test_the_confusion_table_of_the_support_vector_machine(survey):
    data = survey.everything.assign(group=survey.group)
    fit = svm("group ~ .", data=data, type="C-classification")
    assert table(survey.group, fit.predict()).to_numpy().tolist() == PERFECT


@pytest.fixture
def birds():
    return datasets.penguins()


def test_the_overview_of_the_penguin_columns(birds):
    ranges = birds.select_dtypes("number").apply(quantile, probs=[0, 1], na_rm=True)

    assert birds.shape == (344, 8)
    assert birds.isna().sum().tolist() == [0, 0, 2, 2, 2, 2, 11, 0]
    assert birds.nunique().tolist() == [3, 3, 164, 80, 55, 94, 2, 3]
    assert ranges.to_numpy().tolist() == [
        [32.1, 13.1, 172, 2700, 2007],
        [59.6, 21.5, 231, 6300, 2009],
    ]


def test_the_penguin_count_tables(birds):
    def cross_tabulate(frame, *names):
        return table(frame[list(names)], use_na="always").to_numpy().tolist()

    adelie = birds[birds["species"] == "Adelie"]
    proportions = np.round(np.array(cross_tabulate(birds, "species")) / len(birds), 7)

    assert proportions.tolist() == [0.4418605, 0.1976744, 0.3604651, 0]
    assert cross_tabulate(birds, "species", "sex") == [
        [73, 73, 6],
        [34, 34, 0],
        [58, 61, 5],
        [0, 0, 0],
    ]
    assert cross_tabulate(adelie, "island", "sex") == [
        [22, 22, 0],
        [27, 28, 1],
        [24, 23, 5],
        [0, 0, 0],
    ]
    assert cross_tabulate(birds, "species", "island") == [
        [44, 56, 52, 0],
        [0, 68, 0, 0],
        [124, 0, 0, 0],
        [0, 0, 0, 0],
    ]
