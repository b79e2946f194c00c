"""Clustering, correlation, ordination and the Shapiro-Wilk test."""

import numpy as np

from benchmarks.external_peers import ExternalPeer, prepare_pcoa
from benchmarks.workload import Workload, make_measurements
from rparity.cluster import agnes
from rparity.stats import cmdscale, cophenetic, cor, cov, cutree, dist, hclust, prcomp, shapiro_test


def make_table(rng, rows):
    return {"x": make_measurements(rng, rows).iloc[:, :20]}


def make_distances(rng, rows):
    return {"d": dist(make_table(rng, rows)["x"])}


def prepare_linkage(method):
    def prepare_peer(d):
        from scipy.cluster.hierarchy import linkage

        return lambda: linkage(d.values, method)

    return {"SciPy": prepare_peer}


def prepare_on_linkage(use):
    def prepare_peer(d):
        from scipy.cluster import hierarchy

        tree = hierarchy.linkage(d.values, "complete")
        return lambda: use(hierarchy, tree)

    return {"SciPy": prepare_peer}


def prepare_pca(x):
    from sklearn.decomposition import PCA

    return lambda: PCA().fit_transform(x)


def prepare_shapiro(x):
    from scipy.stats import shapiro

    return lambda: shapiro(x)


def _make_hclust(method, scipy_method):
    return Workload(
        name=f"hclust, {method}",
        inputs=make_distances,
        rows=(200, 2000),
        r=f"hclust(d, '{method}')",
        python=lambda d: hclust(d, method),
        peers=prepare_linkage(scipy_method),
        quadratic=True,
    )


# The noise axes have nearly equal eigenvalues, so R's scores near zero have few stable digits.
_SQUARES = {"keep": "colSums(value^2)", "kept": lambda scores: (scores**2).sum()}
_ON_A_TREE = {
    "inputs": make_distances,
    "rows": (200, 2000),
    "prepare": "tree <- hclust(d)",
    "prepare_python": lambda d: {"tree": hclust(d)},
    "quadratic": True,
}

WORKLOADS = [
    _make_hclust("complete", "complete"),
    _make_hclust("ward.D2", "ward"),
    _make_hclust("single", "single"),
    Workload(
        name="agnes",
        inputs=make_distances,
        rows=(200, 2000),
        r="agnes(d)",
        python=lambda d: agnes(d),
        packages=("cluster",),
        peers=prepare_linkage("average"),
        target=30,
        quadratic=True,
    ),
    Workload(
        name="cutree",
        r="cutree(tree, 5)",
        python=lambda tree: cutree(tree, 5),
        peers=prepare_on_linkage(lambda hierarchy, tree: hierarchy.fcluster(tree, 5, "maxclust")),
        **_ON_A_TREE,
    ),
    Workload(
        name="cophenetic",
        r="cophenetic(tree)",
        python=lambda tree: cophenetic(tree),
        peers=prepare_on_linkage(lambda hierarchy, tree: hierarchy.cophenet(tree)),
        **_ON_A_TREE,
    ),
    Workload(
        name="cor",
        inputs=make_table,
        rows=(200, 200_000),
        r="cor(x)",
        python=lambda x: cor(x),
        peers={"NumPy": lambda x: lambda: np.corrcoef(x, rowvar=False)},
    ),
    Workload(
        name="cov",
        inputs=make_table,
        rows=(200, 200_000),
        r="cov(x)",
        python=lambda x: cov(x),
        peers={"NumPy": lambda x: lambda: np.cov(x, rowvar=False)},
    ),
    Workload(
        name="cor, Spearman",
        inputs=make_table,
        rows=(200, 50_000),
        r="cor(x, method = 'spearman')",
        python=lambda x: cor(x, method="spearman"),
        peers={"pandas": lambda x: lambda: x.corr("spearman")},
    ),
    Workload(
        name="prcomp",
        inputs=make_table,
        rows=(200, 200_000),
        r="prcomp(x)$x",
        python=lambda x: prcomp(x).x,
        peers={"scikit-learn": prepare_pca},
        **_SQUARES,
    ),
    *(
        Workload(
            name=f"prcomp {name}",
            inputs=make_table,
            rows=(200, 200_000),
            prepare="fit <- prcomp(x, scale. = TRUE)",
            prepare_python=lambda x: {"x": x, "fit": prcomp(x, scale=True)},
            r=r,
            python=python,
            **kept,
        )
        for name, r, python, kept in (
            ("predict", "predict(fit, x)", lambda x, fit: fit.predict(x), _SQUARES),
            ("summary", "summary(fit)$importance", lambda x, fit: fit.summary().importance, {}),
        )
    ),
    Workload(
        name="cmdscale",
        inputs=make_distances,
        rows=(100, 1000),
        r="cmdscale(d)",
        python=lambda d: cmdscale(d),
        keep="abs(value)",  # the signs of R's axes depend on rounding error
        kept=abs,
        peers={"scikit-bio": ExternalPeer(prepare_pcoa, lambda d: {"distances": d.values})},
        quadratic=True,
    ),
    Workload(
        name="shapiro_test",
        inputs=lambda rng, rows: {"x": rng.normal(size=min(rows, 5000))},
        rows=(200, 5000),
        r="shapiro.test(x)",
        python=lambda x: shapiro_test(x),
        peers={"SciPy": prepare_shapiro},
    ),
]
