"""Palmer penguins: logistic models for Gentoo against the rest, then for all three species.

    python penguins.py [FOLDER]

FOLDER holds a penguins.csv; the bundled one is the real data of Gorman, Williams and
Fraser (2014). penguins.R is the R equivalent.
"""

import itertools
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from _page import Page
from scipy.special import chdtrc

from rparity import datasets, plots, set_seed
from rparity.base import factor, quantile, read_csv, table
from rparity.caret import confusion_matrix
from rparity.errors import RParityWarning
from rparity.faraway import halfnorm
from rparity.nnet import multinom
from rparity.proc import roc
from rparity.stats import glm
from rparity.validation import hosmer_lemeshow, nagelkerke_r2

set_seed(1)
folder = Path(sys.argv[1]) if sys.argv[1:] else None
page = Page(
    "penguins",
    "Palmer penguins",
    "Data: Gorman, Williams and Fraser (2014), PLoS ONE 9(3), e90081; Palmer Station LTER.",
)

page.add_section("The data")

if folder is None:
    birds = datasets.penguins()
else:
    birds = read_csv(folder / "penguins.csv", na_strings=["NA", ""], strings_as_factors=True)
measures = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
columns = pd.DataFrame({"missing": birds.isna().sum(), "distinct": birds.nunique()})
ranges = birds[[*measures, "year"]].apply(quantile, probs=[0, 1], na_rm=True).T
page.add_table(f"The columns of {len(birds)} birds", columns)
page.add_table("Least and greatest values", ranges)

page.add_section("Who lives where")

adelie = birds[birds["species"] == "Adelie"]
species_shares = table(birds["species"]) / len(birds)
species_by_sex = table(birds[["species", "sex"]], use_na="always")
species_by_island = table(birds[["species", "island"]], use_na="always")
adelie_by_island = table(adelie[["island", "sex"]], use_na="always")
page.add_table("Share of each species", species_shares, 7)
page.add_table("Species by sex", species_by_sex)
page.add_table("Species by island", species_by_island)
page.add_table("Adelie, the only species on all three islands", adelie_by_island)
page.add_figure(
    "Adelie by island", plots.densities(adelie.dropna()[[*measures, "island"]], "island")
)
page.add_figure("The four measures", plots.pairs(birds.dropna()[[*measures, "species"]], "species"))

page.add_section("Gentoo or not, from every subset of the four measures")

birds["gentoo"] = birds["species"] == "Gentoo"
subsets = [
    " + ".join(itertools.compress(measures, used)) or "1"
    for used in itertools.product([True, False], repeat=4)
]


def get_scores(converged, deviance, aic):
    """Return a model's scores. A fit that did not converge has no meaningful deviance."""
    if not converged:
        deviance = aic = np.nan
    return {"converged": converged, "deviance": deviance, "aic": aic}


def get_logistic_scores(terms):
    with warnings.catch_warnings(action="ignore", category=RParityWarning):
        fit = glm(f"gentoo ~ {terms}", family="binomial", data=birds)
    return get_scores(fit.converged, fit.deviance, fit.aic)


logistic_search = pd.DataFrame(map(get_logistic_scores, subsets), index=subsets)
page.add_table("Sixteen models", logistic_search)
page.add_text("Where measures separate the Gentoo completely, no finite coefficients are best.")

page.add_section("The two best; the second has gentler slopes")

bill_model = glm("gentoo ~ bill_length_mm + bill_depth_mm", family="binomial", data=birds)
size_model = glm(
    "gentoo ~ bill_length_mm + flipper_length_mm + body_mass_g", family="binomial", data=birds
)
bill_terms = bill_model.tidy()
size_terms = size_model.tidy()
with warnings.catch_warnings(action="ignore", category=RParityWarning):
    intervals = size_model.confint()
odds_ratios = np.exp(size_model.coefficients)
page.add_table("From the bill alone", bill_terms)
page.add_table("From bill length, flipper and mass", size_terms)
page.add_table("Its profile-likelihood intervals", intervals)
page.add_table("Its odds ratios", odds_ratios)

page.add_section("How well it classifies")

chance = size_model.predict(type="response")
actual = factor(size_model.y == 1, levels=[True, False])
predicted = factor(chance > 0.5, levels=[True, False])
confusion = confusion_matrix(predicted, actual, positive="TRUE")
curve = roc(actual, chance, quiet=True)
leverage = size_model.hatvalues()
explained = size_model.null_deviance - size_model.deviance
quality = pd.Series(
    {
        "auc": curve.auc,
        "accuracy": confusion.overall["Accuracy"],
        "sensitivity": confusion.by_class["Sensitivity"],
        "specificity": confusion.by_class["Specificity"],
        "false_positive_rate": 1 - confusion.by_class["Specificity"],
        "false_negative_rate": 1 - confusion.by_class["Sensitivity"],
        "nagelkerke_r2": nagelkerke_r2(size_model),
    }
)
against_null = chdtrc(size_model.df_null - size_model.df_residual, explained)
page.add_printed("Calling a bird Gentoo where its chance is over a half", confusion)
page.add_table("In brief", quality.to_frame("value"), 7)
page.add_text(f"Against a model with no measures, p = {against_null:.2g}.")
page.add_figure("ROC curve", curve.plot())
page.add_figure("Leverages against half-normal quantiles", halfnorm(leverage).plot())

page.add_section("Calibration")

# By default, R's `cut` excludes the lowest fitted value from the 11 bins; it forms a 12th bin.
right = hosmer_lemeshow(size_model, 11, include_lowest=False, success=True)
mistaken = hosmer_lemeshow(size_model, 11, include_lowest=False, success=False)
counting_gentoo = pd.Series({"statistic": right.statistic, "p": right.p_value})
counting_others = pd.Series({"statistic": mistaken.statistic, "p": mistaken.p_value})
page.add_text(
    f"Counting Gentoo, the Hosmer-Lemeshow statistic is {right.statistic:.3f} "
    f"(p = {right.p_value:.2f}): each bucket holds about as many as the model expects."
)
page.add_table("Gentoo observed and expected", right.table)
page.add_figure("Counting Gentoo", right.plot())
page.add_text(
    f"The published statistic is {mistaken.statistic:.6g}. It took the codes of a factor, less "
    "one, as successes. TRUE is that factor's first level, so it counted the other species against "
    "the chances of being a Gentoo. The better the model, the larger that number."
)
page.add_figure("Counting the other species, by mistake", mistaken.plot())

page.add_section("All three species, from every subset again")


def get_multinomial_scores(terms):
    fit = multinom(f"species ~ {terms}", data=birds)
    return get_scores(fit.convergence == 0, fit.deviance, fit.aic)


multinomial_search = pd.DataFrame(map(get_multinomial_scores, subsets), index=subsets)
page.add_table("Sixteen models", multinomial_search)

shape_multinomial = multinom("species ~ bill_length_mm + bill_depth_mm + flipper_length_mm", birds)
size_multinomial = multinom("species ~ bill_length_mm + flipper_length_mm + body_mass_g", birds)
shape_coefficients = shape_multinomial.coefficients
species_terms = size_multinomial.tidy(hessian_inverse="pseudo")
species_table = table(actual=birds["species"], predicted=size_multinomial.predict(birds))
page.add_table("The best by AIC has steep slopes", shape_coefficients)
page.add_table("The second best, with the measures of the Gentoo model", species_terms)
page.add_text(
    "R's standard errors come from a pseudo-inverse that drops the least certain directions, so "
    "they are far too small here. By default, rparity inverts the whole Hessian."
)
page.add_table("The same model, with the default standard errors", size_multinomial.tidy())
page.add_table("The birds that it was fitted to", species_table)
page.write()
