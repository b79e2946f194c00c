"""Distances, standardisations and permutation tests on community data."""

import numpy as np
import pandas as pd

from benchmarks.external_peers import ExternalPeer, prepare_distance_test
from benchmarks.workload import Workload, make_community
from rparity import stats, vegan

TABLE_ROWS = (40, 2_000)
TEST_ROWS = (40, 1_000)


def make_counts(rng, rows):
    return {"x": make_community(rng, rows)}


def make_cover(rng, rows):
    """Return a community table of non-integer values, whose sums depend on summation order."""
    table = make_community(rng, rows)
    return {"x": table * rng.random(table.shape)}


def make_counts_with_missing(rng, rows):
    table = make_cover(rng, rows)["x"]
    return {"x": table.mask(rng.random(table.shape) < 0.02)}


def make_survey(rng, rows):
    habitat = {
        "group": pd.Categorical(rng.choice(["forest", "grass", "marsh"], rows)),
        "block": pd.Categorical(rng.permutation(np.arange(rows) % 4).astype(str)),
        "depth": rng.normal(size=rows),
    }
    return {"x": make_community(rng, rows, 50), "habitat": pd.DataFrame(habitat)}


def make_pdist_peer(metric):
    def prepare_peer(x):
        from scipy.spatial.distance import pdist

        return lambda: pdist(x, metric)

    return {"SciPy": prepare_peer}


def make_skbio_peer(test):
    def convert_inputs(x, habitat):
        distances = [d.square() for d in _make_distances(x, habitat)]
        return {"distances": distances, "groups": habitat["group"].to_numpy(str)}

    return {"scikit-bio": ExternalPeer(prepare_distance_test, convert_inputs, test=test)}


def _make_distances(x, habitat):
    return vegan.vegdist(x), stats.dist(habitat["depth"])


def make_table_workload(name, r, python, inputs=make_counts, **more):
    return Workload(
        name=name, inputs=inputs, rows=TABLE_ROWS, r=r, python=python, packages=("vegan",), **more
    )


def make_distance_workload(name, r, python, inputs=make_counts, **more):
    return make_table_workload(
        name, r, python, inputs, keep="c(value)", kept=np.asarray, quadratic=True, **more
    )


def make_vegdist_workload(method, inputs=make_counts, metric=None, target=25):
    return make_distance_workload(
        f"vegdist {method}, {inputs.__name__}",
        f'vegdist(x, "{method}", na.rm = {str(inputs is make_counts_with_missing).upper()})',
        lambda x: vegan.vegdist(x, method, na_rm=inputs is make_counts_with_missing),
        inputs,
        peers=make_pdist_peer(metric) if metric else {},
        target=target,
    )


def make_dist_workload(method, metric):
    return make_distance_workload(
        f"dist {method}",
        f'dist(x, "{method}")',
        lambda x: stats.dist(x, method),
        make_cover,
        peers=make_pdist_peer(metric),
    )


def make_distance_test(name, r, python, fit=None, prepare="", **more):
    """Return a workload that uses the precomputed distances `d` and `e` and result `fit`."""

    def prepare_python(x, habitat):
        d, e = _make_distances(x, habitat)
        return {"d": d, "e": e, "habitat": habitat, "fit": fit and fit(d, habitat["group"])}

    return Workload(
        name=name,
        inputs=make_survey,
        rows=TEST_ROWS,
        r=r,
        python=python,
        packages=("vegan",),
        prepare=f"d <- vegdist(x); e <- dist(habitat$depth); {prepare}",
        prepare_python=prepare_python,
        quadratic=True,
        **more,
    )


DISPERSION = {"keep": "value$distances", "kept": lambda fit: fit.distances}
CENTROIDS = {
    "fit": lambda d, group: vegan.betadisper(d, group, "centroid"),
    "prepare": 'fit <- betadisper(d, habitat$group, "centroid")',
}

WORKLOADS = [
    make_dist_workload("euclidean", "euclidean"),
    make_dist_workload("manhattan", "cityblock"),
    make_dist_workload("maximum", "chebyshev"),
    make_distance_workload(
        "as_dist",
        "as.dist(x)",
        lambda x: stats.as_dist(x),
        lambda rng, rows: {"x": rng.random((rows, rows))},
    ),
    make_vegdist_workload("bray", make_counts, "braycurtis"),
    make_vegdist_workload("bray", make_cover, "braycurtis"),
    make_vegdist_workload("euclidean", make_cover, "euclidean"),
    make_vegdist_workload("manhattan", make_cover, "cityblock"),
    *(
        make_vegdist_workload(method)
        for method in ("jaccard", "kulczynski", "horn", "gower", "canberra")
    ),
    *(make_vegdist_workload(method, target=2) for method in ("hellinger", "raup", "chao", "cao")),
    make_vegdist_workload("bray", make_counts_with_missing, target=2),
    make_table_workload(
        "decostand", 'decostand(x, "hellinger")', lambda x: vegan.decostand(x, "hellinger")
    ),
    make_table_workload(
        "wisconsin",
        "wisconsin(x, TRUE)",
        lambda x: vegan.wisconsin(x, True),
        make_counts_with_missing,
    ),
    make_table_workload("diversity", "diversity(x)", lambda x: vegan.diversity(x)),
    make_table_workload("specnumber", "specnumber(x)", lambda x: vegan.specnumber(x)),
    make_distance_test(
        "mrpp",
        "mrpp(d, habitat$group)",
        lambda d, habitat, **_: vegan.mrpp(d, habitat["group"]),
        target=80,
    ),
    make_distance_test(
        "mrpp with strata",
        "mrpp(d, habitat$group, strata = habitat$block)",
        lambda d, habitat, **_: vegan.mrpp(d, habitat["group"], strata=habitat["block"]),
    ),
    make_distance_test(
        "anosim",
        "anosim(d, habitat$group)",
        lambda d, habitat, **_: vegan.anosim(d, habitat["group"]),
        peers=make_skbio_peer("anosim"),
        target=50,
    ),
    make_distance_test(
        "adonis2",
        "adonis2(d ~ group, habitat)",
        lambda d, habitat, **_: vegan.adonis2(d, "~ group", habitat),
        peers=make_skbio_peer("permanova"),
        target=20,
    ),
    make_distance_test(
        "adonis2 by terms",
        'adonis2(d ~ group + depth, habitat, by = "terms")',
        lambda d, habitat, **_: vegan.adonis2(d, "~ group + depth", habitat, by="terms"),
        target=20,
    ),
    make_distance_test(
        "mantel",
        "mantel(d, e)",
        lambda d, e, **_: vegan.mantel(d, e),
        peers=make_skbio_peer("mantel"),
        target=20,
    ),
    make_distance_test(
        "meandist and summary",
        "summary(meandist(d, habitat$group))",
        lambda d, habitat, **_: vegan.meandist(d, habitat["group"]).summary(),
    ),
    make_distance_test(
        "betadisper",
        "betadisper(d, habitat$group)",
        lambda d, habitat, **_: vegan.betadisper(d, habitat["group"]),
        **DISPERSION,
    ),
    make_distance_test(
        "anova of betadisper", "anova(fit)", lambda fit, **_: fit.anova(), **CENTROIDS
    ),
    make_distance_test(
        "permutest",
        "permutest(fit, pairwise = TRUE)",
        lambda fit, **_: vegan.permutest(fit, pairwise=True),
        **CENTROIDS,
    ),
]
