"""Centaurea: classify plants into taxa from morphological measurements.

    python centaurea.py [FOLDER]

FOLDER holds centaurea.txt, the data of Koutecký (2007) and Koutecký, Štěpánek and
Baďurová (2012); without it, the data are synthetic. centaurea.R is the R equivalent.
"""

import sys
import warnings
from pathlib import Path

from _page import Page

from rparity import datasets, set_seed
from rparity import morphotools as mt
from rparity.errors import RParityWarning

set_seed(1)
folder = Path(sys.argv[1]) if sys.argv[1:] else None
page = Page(
    "centaurea",
    "Centaurea",
    "Data: Koutecký (2007), Folia Geobotanica 42, 77-102; Koutecký, Štěpánek and Baďurová (2012), "
    "Preslia 84, 1-32."
    if folder
    else "The data are synthetic: nothing in them was measured.",
)

page.add_section("The data")

if folder is None:
    plants = mt.morphodata(datasets.synthetic_centaurea())
else:
    plants = mt.read_morphodata(folder / "centaurea.txt")
gaps = mt.missing_characters_table(plants, level="pop")
page.add_table("Plants and missing values in each population", gaps)

page.add_section("Fill gaps with the population's mean")

with warnings.catch_warnings(action="ignore", category=RParityWarning):
    plants = mt.na_mean_subst(plants)
incomplete = list(plants.population[plants.data.isna().any(axis=1).to_numpy()].unique())
plants = mt.remove_population(plants, incomplete)
page.add_text(f"Populations that lack a character altogether are dropped: {', '.join(incomplete)}.")

page.add_section("Keep the characters that a stepwise selection takes in at some point")

steps = mt.stepdisc_calc(plants)
informative = [name for name in steps["Entered"].unique() if name]
plants = mt.keep_character(plants, informative)
page.add_table("Stepwise discriminant analysis", steps)

page.add_section("A quadratic discriminant needs each character to vary within each taxon")

constant_in = {"LM": "hybr", "IV": "ph", "LBS": "st"}
for name in constant_in.keys() & informative:
    first = plants.data.index[plants.taxon == constant_in[name]][0]
    plants.data.loc[first, name] += 1e-6
components = mt.pca_calc(plants)
variance_shares = components.eigenvalues_as_percentages
page.add_text("Where one does not, a millionth is added to the taxon's first plant.")
page.add_figure("The prepared plants on their principal components", components.plot())

page.add_section("Discriminant functions, leaving out one plant at a time")

linear = mt.classif_lda(plants, crossval="indiv")
quadratic = mt.classif_qda(plants, crossval="indiv")
linear_functions = linear.classif_funs
page.add_table("Linear classification functions: the highest score wins", linear_functions, 7)

page.add_section("Nearest neighbours, leaving out one population at a time")

search = mt.knn_select(plants, crossval="pop")
nearest = mt.classif_knn(plants, k=12, crossval="pop")
page.add_figure("Correct classifications by the number of neighbours", search.plot())
page.add_text(
    f"The best number here is {search.best_k}. The published analysis takes 12, as we do."
)

page.add_section("The three classifications, by taxon")

lda_table = mt.classif_matrix(linear, level="taxon")
qda_table = mt.classif_matrix(quadratic, level="taxon")
knn_table = mt.classif_matrix(nearest, level="taxon")
page.add_table("Linear", lda_table)
page.add_table("Quadratic", qda_table)
page.add_table("Twelve nearest neighbours", knn_table)
page.add_figure("Where the linear discriminant goes wrong", linear.plot())
page.write()
