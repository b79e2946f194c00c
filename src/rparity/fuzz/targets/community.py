"""Distances, permutation tests, clustering and ordination."""

from typing import Any

from rparity.fuzz._calls import (
    DATA,
    FIT,
    Expression,
    Fitted,
    Formula,
    call,
    make_code,
    make_column,
    make_printed,
)
from rparity.fuzz._data_generation import Draw
from rparity.fuzz._examples import register_target

_USUAL_INDICES = ("bray", "bray", "jaccard", "euclidean", "manhattan", "gower", "horn")
_INDICES = (
    *("manhattan", "euclidean", "canberra", "clark", "bray", "kulczynski", "jaccard", "gower"),
    *("altGower", "morisita", "horn", "mountford", "raup", "binomial", "chao", "cao"),
    *("mahalanobis", "chisq", "chord", "hellinger", "aitchison", "robust.aitchison"),
)
_STANDARDISATIONS = (
    *("total", "max", "frequency", "normalize", "range", "rank", "rrank", "standardize", "pa"),
    *("chi.square", "hellinger", "log", "clr", "rclr", "alr"),
)
_METRICS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
_LINKAGES = ("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
_DEGENERATE = {
    "MRPP-3 a missing group": "raised InputError.* missing in row",
    "R cannot list a design with one permutation": "R stopped: argument must be coercible",
    "distances that are all zero": "there is no dispersion to measure",
    "a single object": "at least 2 (objects|sites)",
    "a single class": "raised InputError: there should be more than one class level",
}


def _generate_dissimilarities(draw: Draw) -> Expression:
    draw.make_community()
    return call("vegan::vegdist", draw.get_matrix(), draw.pick(*_USUAL_INDICES))


def _generate_distances(draw: Draw) -> Expression:
    draw.make_table(18)
    return call("stats::dist", draw.get_matrix(), draw.pick("euclidean", "manhattan"))


def _generate_permutations(draw: Draw) -> dict[str, Any]:
    count = draw.pick(0, 1) if draw.flip_edge_case() else draw.pick(9, 19, 49)
    if draw.flip_coin(0.1):
        return {"permutations": call("permute::how", blocks=make_column("h"), nperm=count)}
    return {"permutations": count, **draw.pick_options(0.15, strata=[make_column("h")])}


@register_target("vegan::mrpp", known_differences=_DEGENERATE)
def _generate_mrpp(draw: Draw, name: str) -> Expression:
    distances = _generate_dissimilarities(draw)
    options = draw.pick_options(
        0.4, distance=_USUAL_INDICES, weight__type=[1, 2, 3]
    ) | _generate_permutations(draw)
    return call(name, draw.pick(distances, draw.get_matrix()), make_column("g"), **options)


@register_target("vegan::vegdist", warns={"none in row(s)": "none in row(s)"})
def _generate_vegdist(draw: Draw, name: str) -> Expression:
    draw.make_community(10)
    method, options = draw.pick(*_INDICES), draw.pick_options(binary=[True], na__rm=[True])
    if method == "aitchison" and not draw.flip_edge_case():
        options["pseudocount"] = 0.5
    return call(name, draw.get_matrix(), method, **options)


@register_target("vegan::decostand")
def _generate_decostand(draw: Draw, name: str) -> Expression:
    draw.make_community(10)
    method = draw.pick(*_STANDARDISATIONS)
    options = draw.pick_options(MARGIN=[1, 2], na__rm=[True], logbase=[10])
    if method in ("clr", "alr") and not draw.flip_edge_case():
        options["pseudocount"] = 1
    if method == "rclr":
        options["impute"] = False
    return make_code(
        "structure({}, parameters = NULL)", "{}", call(name, draw.get_matrix(), method, **options)
    )


@register_target("vegan::wisconsin")
def _generate_wisconsin(draw: Draw, name: str) -> Expression:
    draw.make_community(10)
    return call(name, draw.get_matrix(), **draw.pick_options(na__rm=[True]))


@register_target("vegan::diversity", "vegan::specnumber")
def _generate_diversity(draw: Draw, name: str) -> Expression:
    draw.make_community(10)
    options: dict[str, Any] = draw.pick({}, {"MARGIN": 2}, {"groups": make_column("g")})
    if name == "vegan::diversity":
        options = options | draw.pick_options(0.5, index=["simpson", "invsimpson"], base=[2])
    return call(name, draw.get_matrix(), **options)


@register_target("vegan::anosim", known_differences=_DEGENERATE)
def _generate_anosim(draw: Draw, name: str) -> Expression:
    test = call(
        name, _generate_dissimilarities(draw), make_column("g"), **_generate_permutations(draw)
    )
    # Because of a bug, R names a single permuted statistic "TRUE".
    return make_code("(function(x) {{ x$perm <- unname(x$perm); x }})({})", "{}", test)


@register_target("vegan::meandist", known_differences=_DEGENERATE)
def _generate_meandist(draw: Draw, name: str) -> Expression:
    means = call(name, _generate_dissimilarities(draw), make_column("g"))
    return Fitted(means, draw.pick((), (call("vegan::summary.meandist", FIT),)))


@register_target("vegan::mantel", known_differences=_DEGENERATE)
def _generate_mantel(draw: Draw, name: str) -> Expression:
    distances = _generate_dissimilarities(draw), call("stats::dist", make_column("y"))
    options = draw.pick_options(0.4, method=["spearman", "kendall"], na__rm=[True])
    return call(name, *distances, **options, **_generate_permutations(draw))


@register_target("vegan::adonis2", known_differences=_DEGENERATE, smooth=True)
def _generate_adonis2(draw: Draw, name: str) -> Expression:
    distances = _generate_dissimilarities(draw)
    formula = Formula("", draw.pick_subset(["g", "y", "h", "g:y"], 3))
    options = draw.pick_options(
        by=["terms", "margin", "onedf"], sqrt__dist=[True], add=[True, "cailliez"]
    )
    # R takes the community data as the left-hand side of the formula.
    model = make_code("{} {}", "{}, {}", distances, formula)
    test = call(name, model, DATA, permutations=draw.pick(9, 19), **options)
    return make_code(
        "structure({}, Random.seed = NULL, control = NULL, heading = NULL)", "{}", test
    )


def _generate_dispersions(draw: Draw) -> Expression:
    options = draw.pick_options(
        type=["centroid"], bias__adjust=[True], sqrt__dist=[True], add=[True]
    )
    return call("vegan::betadisper", _generate_dissimilarities(draw), make_column("g"), **options)


@register_target("vegan::betadisper", known_differences=_DEGENERATE, smooth=True)
def _generate_betadisper(draw: Draw, _: str) -> Expression:
    return Fitted(
        _generate_dispersions(draw), draw.pick((), (call("vegan::anova.betadisper", FIT),))
    )


@register_target("vegan::permutest", known_differences=_DEGENERATE, smooth=True)
def _generate_permutest(draw: Draw, name: str) -> Expression:
    return call(
        name,
        _generate_dispersions(draw),
        permutations=19,
        **draw.pick_options(0.5, pairwise=[True]),
    )


@register_target("stats::dist")
def _generate_dist(draw: Draw, name: str) -> Expression:
    draw.make_table(10)
    distances = call(
        name, draw.get_matrix(), draw.pick(*_METRICS), **draw.pick_options(p=[0.5, 1, 3])
    )
    return Fitted(distances, draw.pick((), (make_printed(FIT),)))


def _generate_tree_uses(draw: Draw) -> tuple[Expression, ...]:
    cut: dict[str, Any] = draw.pick(
        {"k": draw.pick_integer(1, 5)}, {"k": [2, 3]}, {"h": draw.pick(0, 1, 2.5)}
    )
    return (draw.pick(call("stats::cutree", FIT, **cut), call("stats::cophenetic", FIT)),)


@register_target("stats::as.dist")
def _as_dist(draw: Draw, name: str) -> Expression:
    draw.make_table(20)
    return call(name, call("stats::cov", draw.get_matrix()))


@register_target("stats::hclust")
def _generate_hclust(draw: Draw, name: str) -> Expression:
    distances = draw.pick(_generate_distances, _generate_dissimilarities)(draw)
    return Fitted(call(name, distances, draw.pick(*_LINKAGES)), _generate_tree_uses(draw))


@register_target("cluster::agnes")
def _generate_agnes(draw: Draw, name: str) -> Expression:
    data = draw.pick(_generate_distances(draw), draw.get_matrix())
    methods = ["single", "complete", "ward", "weighted", "gaverage"]
    options = draw.pick_options(0.5, method=methods, metric=["manhattan"], stand=[True])
    uses = draw.pick(_generate_tree_uses(draw), (call("stats::as.hclust", FIT),))
    return Fitted(call(name, data, **options), uses)


@register_target("stats::cmdscale", smooth=True)
def _generate_cmdscale(draw: Draw, name: str) -> Expression:
    return call(
        name, _generate_distances(draw), **draw.pick_options(k=[1, 3], eig=[True], add=[True])
    )


@register_target(
    "stats::prcomp",
    smooth=True,
    known_differences={
        "R cannot label a fit without components": "tol = .*R stopped: length of 'dimn"
    },
)
def _generate_prcomp(draw: Draw, name: str) -> Expression:
    draw.make_table(20)
    options = draw.pick_options(center=[False], scale__=[True], tol=[0.1], rank__=[1, 2])
    uses = call("stats::summary.prcomp", FIT), call("stats::predict.prcomp", FIT), make_printed(FIT)
    return Fitted(call(name, draw.get_matrix(), **options), (draw.pick(*uses),))
