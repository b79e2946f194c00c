"""Multivariate dispersions, and their analysis of variance."""

import dataclasses
from typing import Any

import numpy as np

from rparity._core.data.dist import Dist
from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue.cases.vegan._inputs import SHARED
from rparity.stats import dist
from rparity.vegan import betadisper, vegdist

# R's axis signs depend on the processor and on 1-ulp changes in the distances.
suite = Suite(
    "vegan::betadisper",
    data=SHARED,
    setup="""
oriented <- function(fit) {
  signs <- sign(fit$vectors[1, ])
  fit$vectors <- sweep(fit$vectors, 2, signs, "*")
  fit$centroids <- sweep(fit$centroids, 2, signs, "*")
  fit
}
""",
)


def _orient_axes(fit: Any) -> Any:
    signs = np.sign(fit.vectors.iloc[0])
    return dataclasses.replace(fit, vectors=fit.vectors * signs, centroids=fit.centroids * signs)


def _add_case(name: str, r: str = "", **given: Any) -> None:
    suite.add_case(
        name,
        f"oriented(betadisper(vegdist(counts), habitat$season{r}))",
        lambda counts, habitat: _orient_axes(
            betadisper(vegdist(counts), habitat["season"], **given)
        ),
        measure_floor="type" not in given,  # the spatial median amplifies rounding error
    )


def _insert_missing(d: Dist) -> Dist:
    return Dist.from_condensed(np.where(np.arange(len(d)) == 3, np.nan, d.values), d.labels, "bray")


_add_case("median")
_add_case("centroid", ', "centroid"', type="centroid")
_add_case("adjusted for bias", ', "centroid", TRUE', type="centroid", bias_adjust=True)
_add_case("roots of distances", ', "centroid", sqrt.dist = TRUE', type="centroid", sqrt_dist=True)
_add_case("Lingoes", ', "centroid", add = TRUE', type="centroid", add=True)
_add_case("Cailliez", ', "centroid", add = "cailliez"', type="centroid", add="cailliez")

suite.add_case(
    "copepods",
    "betadisper(vegdist(copepods), stations$season)$distances",
    lambda copepods, stations: betadisper(vegdist(copepods), stations["season"]).distances,
    measure_floor=True,
)
suite.add_case(
    "anova on centaurea",
    "anova(betadisper(dist(plants[1:6]), plants$Taxon))",
    lambda plants: betadisper(dist(plants.iloc[:, :6]), plants["Taxon"]).anova(),
)
suite.add_case(
    "penguins",
    "oriented(betadisper(dist(birds[3:5]), birds$species))",
    lambda birds: _orient_axes(betadisper(dist(birds.iloc[:, 2:5]), birds["species"])),
    measure_floor=True,
)
suite.add_case(
    "a missing group and a missing distance",
    """d <- vegdist(counts); d[4] <- NA
    oriented(betadisper(d, c(1, NA, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2), "centroid"))""",
    lambda counts: _orient_axes(
        betadisper(_insert_missing(vegdist(counts)), [1, None, *[1] * 4, *[2] * 6], "centroid")
    ),
)
suite.add_case(
    "a group of one",
    "oriented(betadisper(dist(sites), c(1, 1, 1, 2, 3, 3, 3, 3)))",
    lambda sites: _orient_axes(betadisper(dist(sites), [1, 1, 1, 2, 3, 3, 3, 3])),
)
suite.add_case(
    "anova of one group",
    "anova(betadisper(dist(sites), rep(1, 8)))",
    lambda sites: betadisper(dist(sites), [1] * 8).anova(),
    expected_error="two or more groups",
)
suite.add_case(
    "printed",
    "fit <- betadisper(vegdist(counts), habitat$season); c(printed(fit), printed(anova(fit)))",
    lambda counts, habitat: [
        *get_printed_lines(fit := betadisper(vegdist(counts), habitat["season"])),
        *get_printed_lines(fit.anova()),
    ],
)
suite.add_case(
    "data in place of distances",
    "betadisper(sites, halves)",
    lambda sites, halves: betadisper(sites, halves),
    expected_error="must be a 'dist'",
)
