"""Copepod communities: cluster the stations into three groups, test them, and fit classifiers.

    python copepod.py [FOLDER]

FOLDER holds the survey of Hsieh, Chen and Chiu (2005); without it, the data are synthetic.
The environment variable REPEATS sets the cross-validation repeat count. copepod.R is the R
equivalent.
"""

import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from _page import Page

from rparity import datasets, plots, set_seed
from rparity.base import factor, make_names, read_table, sample, table
from rparity.car import levene_test
from rparity.cluster import agnes
from rparity.e1071 import svm
from rparity.mass import lda
from rparity.nnet import multinom
from rparity.randomforest import random_forest
from rparity.rpart import rpart, rpart_control
from rparity.stats import aov, cophenetic, cor, cutree, lm, shapiro_test
from rparity.validation import cross_validate, guess
from rparity.vegan import mrpp, vegdist

set_seed(1)
repeats = int(os.environ.get("REPEATS", "100"))
folder = Path(sys.argv[1]) if sys.argv[1:] else None
page = Page(
    "copepod",
    "Copepod communities",
    "Data: Hsieh, Chen and Chiu (2005), Marine and Freshwater Research 56, 153-161."
    if folder
    else "The data are synthetic: nothing in them was measured.",
)

page.add_section("The data: taxa that make up 2% of some station's catch")

if folder is None:
    percent = datasets.synthetic_copepods()
    habitat = datasets.synthetic_stations().iloc[:, 1:]
else:
    percent = read_table(folder / "copepod_composition.txt", header=True).T
    habitat = read_table(folder / "enviANDdensity.txt", header=True, row_names=1)
    percent.columns = read_table(folder / "copepodSPlist.txt", sep="\t")["V1"].tolist()
    percent.index = habitat.index
shares = percent / 100
dominant = shares.loc[:, shares.max() >= 0.02]
page.add_text(f"Of {shares.shape[1]} taxa at {len(shares)} stations, {dominant.shape[1]} are kept.")

page.add_section("Three groups of stations")

jaccard = vegdist(dominant, method="jaccard")
ward = agnes(jaccard, method="ward")
group = factor(cutree(ward, 3), labels=["Spring", "Summer", "Winter"])
sizes = table(group)
tree_quality = pd.Series({"agglomerative": ward.ac, "cophenetic": cor(jaccard, cophenetic(ward))})
page.add_table("Stations in each group", sizes)
page.add_table("Agglomerative coefficient and cophenetic correlation", tree_quality)
page.add_figure("Ward's linkage of Jaccard distances", plots.dendrogram(ward, group))

page.add_section("Are stations closer within groups than by chance?")

square = jaccard.square()


def compute_mean_within(labels):
    together = np.equal.outer(labels.to_numpy(), labels.to_numpy())
    return np.mean((square * together).sum(axis=1) / (together.sum(axis=1) - 1))


observed = compute_mean_within(group)
shuffled = np.array([compute_mean_within(sample(group)) for _ in range(999)])
permutation_test = mrpp(jaccard, group)
mrpp_table = pd.DataFrame(
    {
        "delta": [observed, permutation_test.delta],
        "expected": [shuffled.mean(), permutation_test.e_delta],
        "A": [1 - observed / shuffled.mean(), permutation_test.a],
        "p": [(1 + sum(shuffled <= observed)) / 1000, permutation_test.pvalue],
    },
    index=["definition", "mrpp"],
)
page.add_printed("The multi-response permutation procedure", permutation_test)
page.add_table("From its definition, and by the port, each with its own shuffles", mrpp_table)
page.add_figure("The observed delta among the shuffled ones", permutation_test.plot())

page.add_section("Which taxa suit a discriminant analysis?")


def compute_anova_p(taxon):
    return aov("taxon ~ group", {"taxon": taxon, "group": group}).summary()["Pr(>F)"].iloc[0]


p_values = pd.DataFrame(
    {
        "levene": dominant.apply(lambda taxon: levene_test(taxon, group)["Pr(>F)"].iloc[0]),
        "shapiro": dominant.apply(lambda taxon: shapiro_test(taxon).p_value),
        "anova": dominant.apply(compute_anova_p),
    }
)
unequal_variance = np.flatnonzero(p_values["levene"] <= 0.05) + 1
not_normal = np.flatnonzero(p_values["shapiro"] <= 0.05) + 1
no_group_effect = np.flatnonzero(p_values["anova"] > 0.05) + 1
correlations = abs(cor(dominant))
page.add_table("P-values", p_values.rename(lambda n: f"{dominant.columns.get_loc(n) + 1}. {n}"), 2)
page.add_text(f"Unequal variances at the 5% level: taxa {unequal_variance.tolist()}.")
page.add_text(f"Not normal: taxa {not_normal.tolist()}.")
page.add_text(f"No effect of the group: taxa {no_group_effect.tolist()}.")
page.add_figure(
    "Absolute correlations, in 11 clusters", plots.correlations(correlations, addrect=11)
)

# The twelve published taxa were selected manually from the tests and the correlations.
chosen = np.array([3, 9, 10, 15, 22, 23, 31, 32, 33, 36, 37, 39])
if folder is None:
    chosen = np.sort(np.argsort(p_values["anova"])[:12]) + 1
selected = dominant.iloc[:, chosen - 1]

page.add_section("Linear discriminants")

discriminants = lda(selected, grouping=group)
lda_prediction = discriminants.predict()
axes = pd.DataFrame(
    {
        "percent": 100 * discriminants.svd**2 / sum(discriminants.svd**2),
        "adjusted_r2": lda_prediction.x.apply(
            lambda axis: lm("axis ~ group", {"axis": axis, "group": group}).summary().adj_r_squared
        ),
    }
)
group_means = discriminants.means.T
lda_table = table(group=group, predicted=lda_prediction.class_)
page.add_table("Each axis's share of the separation, and how much of it the groups explain", axes)
page.add_figure("The stations on both axes", discriminants.plot())
page.add_table("Coefficients", discriminants.scaling, 7)
page.add_table("Mean share of the catch", group_means.round(4))
page.add_table("The stations that it was fitted to", lda_table)

page.add_section("A classification tree, which may also use the habitat")

everything = dominant.set_axis(make_names(dominant.columns), axis=1).join(habitat)
tree = rpart("group ~ .", everything, control=rpart_control(minsplit=5), env={"group": group})
tree_table = table(group=group, predicted=tree.predict(type="class"))
page.add_figure("The tree", tree.plot())
page.add_figure("Its cross-validated error by size", plots.cp_table(tree))
page.add_table("The stations that it was fitted to", tree_table)

page.add_section("Ten-fold cross-validation of both, and guessing")

runs = {}
runs["lda"] = cross_validate(lda, selected, group, folds=10, repeats=repeats)
runs["rpart"] = cross_validate(rpart, everything, group, folds=10, repeats=repeats)
runs["guess"] = guess(group, repeats)
page.add_figure(f"Accuracy in {repeats} repeats", plots.accuracy_densities(runs))

page.add_section("Three more classifiers")

forest = random_forest(everything, group, importance=True, proximity=True)
forest_table = table(group=group, predicted=forest.predict())
runs["forest"] = cross_validate(random_forest, everything, group, folds=10, repeats=repeats)
page.add_table("Random forest, out of bag", forest_table)
page.add_figure("The variables that the forest relies on", plots.importance(forest, n_var=15))

logit = multinom("group ~ .", everything.iloc[:, chosen - 1], env={"group": group})
logit_table = table(group=group, predicted=logit.predict())
runs["multinom"] = cross_validate(multinom, selected, group, folds=10, repeats=repeats)
page.add_table("Multinomial regression, on the stations that it was fitted to", logit_table)

machine = svm("group ~ .", data=everything, type="C-classification", env={"group": group})
svm_table = table(group=group, predicted=machine.predict())
runs["svm"] = cross_validate(svm, everything, group, folds=10, repeats=repeats, kernel="linear")
page.add_table("Support vector machine, on the stations that it was fitted to", svm_table)

page.add_section("All of them together")

accuracies = {name: run.accuracies for name, run in runs.items()}
comparison = pd.DataFrame({name: run.summary for name, run in runs.items()}).T
page.add_table(f"Accuracy in {repeats} repeats", comparison)
page.add_figure("The same, as densities", plots.accuracy_densities(runs))
page.write()
