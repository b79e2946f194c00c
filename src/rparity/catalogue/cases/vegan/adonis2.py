"""Permutational multivariate analysis of variance."""

from typing import Any

from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue.cases.vegan._inputs import SHARED
from rparity.vegan import adonis2, vegdist

suite = Suite(
    "vegan::adonis2",
    data=SHARED,
    setup="""
bare <- function(test) structure(test, Random.seed = NULL, control = NULL, heading = NULL)
without_call <- function(lines) lines[!startsWith(lines, "adonis2(")]
""",
)


def _add_case(name: str, right: str, r: str = "", **given: Any) -> None:
    suite.add_case(
        name,
        f"bare(adonis2(counts ~ {right}, habitat, 19{r}))",
        lambda counts, habitat: adonis2(counts, f"~ {right}", habitat, 19, **given),
    )


_add_case("one factor", "season")
_add_case("one number", "log(Depth)")
_add_case("the whole of several terms", "season + Depth")
_add_case("by terms", "season * Depth + transect", ', by = "terms"', by="terms")
_add_case("by margin", "season * Depth + transect", ', by = "margin"', by="margin")
_add_case("by margin of one factor", "season", ', by = "margin"', by="margin")
_add_case("by single columns", "season + poly(Depth, 2)", ', by = "onedf"', by="onedf")
_add_case("every column", ".", ', by = "term"', by="term")
_add_case("an aliased term", "Depth + I(2 * Depth) + season", ', by = "terms"', by="terms")
_add_case("no intercept", "0 + season + Depth")
_add_case("no terms", "Depth - Depth")
_add_case("binary jaccard", "season", ', "jaccard", binary = TRUE', method="jaccard", binary=True)
_add_case("roots of distances", "season", ", sqrt.dist = TRUE", sqrt_dist=True)
_add_case("Lingoes", "season", ", add = TRUE", add=True)
_add_case("Cailliez", "Depth", ', add = "cailliez"', add="cailliez")
_add_case("strata", "Depth", ", strata = habitat$transect", strata="transect")

suite.add_case(
    "copepods",
    'bare(adonis2(copepods ~ season + Temperature, stations, 199, by = "terms"))',
    lambda copepods, stations: adonis2(
        copepods, "~ season + Temperature", data=stations, permutations=199, by="terms"
    ),
)
suite.add_case(
    "centaurea, with the distances named in the formula",
    'd <- vegdist(plants[1:5], "gower"); bare(adonis2(d ~ Taxon + AL, plants, 19, by = "margin"))',
    lambda plants: adonis2(
        "d ~ Taxon + AL",
        plants,
        permutations=19,
        by="margin",
        env={"d": vegdist(plants.iloc[:, :5], "gower")},
    ),
)
suite.add_case(
    "variables from outside a frame, enumerated",
    "y <- sites[3:7, ]; g <- halves[3:7]; bare(adonis2(y ~ g))",
    lambda sites, halves: adonis2(formula="y ~ g", env={"y": sites[2:7], "g": halves[2:7]}),
)
suite.add_case(
    "penguins of unknown sex are omitted",
    """p <- penguins[5:40, ]
    bare(adonis2(p[3:5] ~ sex + island, p, 19, "gower", by = "terms", na.action = na.omit))""",
    lambda penguins: adonis2(
        (p := penguins.iloc[4:40]).iloc[:, 2:5],
        "~ sex + island",
        p,
        19,
        "gower",
        by="terms",
        na_action="na.omit",
    ),
)
suite.add_case(
    "penguins of unknown sex",
    "p <- penguins[5:40, ]; adonis2(p[3:5] ~ sex, p)",
    lambda penguins: adonis2((p := penguins.iloc[4:40]).iloc[:, 2:5], "~ sex", p),
    expected_error="missing values",
)
suite.add_case(
    "no residual",
    "g <- letters[1:8]; bare(adonis2(sites ~ g, permutations = 9))",
    lambda sites: adonis2(sites, "~ g", {"g": list("abcdefgh")}, 9),
)
suite.add_case(
    "printed",
    'without_call(printed(adonis2(counts ~ season + Depth, habitat, 99, by = "margin")))',
    lambda counts, habitat: get_printed_lines(
        adonis2(counts, "~ season + Depth", habitat, 99, by="margin")
    ),
)


suite.add_case(
    "single columns of an interaction that is written first",
    'rownames(adonis2(dozen["y"] ~ a:x + x, dozen, 9, by = "onedf"))',
    lambda dozen: list(adonis2(dozen[["y"]], "~ a:x + x", dozen, 9, by="onedf").table.index),
)
