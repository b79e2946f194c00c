"""Fuzz targets for random sampling, summaries, table readers, resampling and classifier metrics."""

from rparity.fuzz._calls import Columns, Expression, call, make_code, make_column, make_printed
from rparity.fuzz._data_generation import Draw
from rparity.fuzz._examples import register_target

_CELLS = ("1", "2.5", "-3e2", "NA", "", "a", "été", "T", "FALSE", " 7 ", '"x y"', "0x1F", "1,5")
_NAMES = ("a", "a", "A b", "1st", "_x", ".2", "if", "", "été", "a.1", "x-y", "TRUE", "...", "NA")


@register_target("base::sample")
def _generate_sample(draw: Draw, name: str) -> Expression:
    rows = len(draw.make_table(30, 1))
    options = draw.pick_options(
        0.5, size=[0, 1, rows // 2, rows + 1], replace=[True], prob=[make_column("w")]
    )
    drawn = call(name, draw.pick(rows, make_column("y"), make_column("k")), **options)
    return make_code("{}", "np.asarray({})", drawn)


@register_target("base::sample.int")
def _sample_int(draw: Draw, name: str) -> Expression:
    count = draw.pick(1, 7, 300, 2**16 + 1, 10**7 + 1, 2**33)
    return call(name, count, draw.pick_integer(0, 9), **draw.pick_options(0.5, replace=[True]))


@register_target("stats::runif", "stats::rnorm")
def _generate_distribution(draw: Draw, name: str) -> Expression:
    draw.make_table(9, 1)
    parameters = (
        draw.pick(0, 1, -2.5, make_column("y"), make_column("w"))
        for _ in range(draw.pick_integer(0, 2))
    )
    return call(name, draw.pick_integer(0, 12), *parameters)


@register_target("base::max.col")
def _generate_max_col(draw: Draw, name: str) -> Expression:
    draw.pick(draw.make_table, draw.make_community)(12)
    return call(name, draw.get_matrix(), **draw.pick_options(0.4, ties__method=["first", "last"]))


@register_target("stats::quantile")
def _generate_quantile(draw: Draw, name: str) -> Expression:
    draw.make_table(30, 1)
    probabilities = [0.1, 0.9], [0.025, 0.333, 1], [draw.pick_integer(0, 100) / 100, 0.5]
    options = draw.pick_options(0.7, probs=probabilities, type=range(1, 10), na__rm=[True])
    return call(name, make_column(draw.pick("y", "k")), **options)


@register_target("base::cut")
def _generate_cut(draw: Draw, name: str) -> Expression:
    draw.make_table(15, 1)
    breaks = draw.pick(2, 3, 7, [-1, 0, 1, 5], [5, 0.1234, 0.1235, -float("inf")])
    options = draw.pick_options(include__lowest=[True], right=[False], dig__lab=[1, 5])
    return call(name, make_column(draw.pick("y", "k")), breaks, **options)


@register_target("base::round")
def _generate_round(draw: Draw, name: str) -> Expression:
    draw.make_table(30, 1)
    return call(name, make_column("y"), draw.pick(0, 1, 2, 2, 5, 12, -1, -3))


@register_target("base::scale")
def _generate_scale(draw: Draw, name: str) -> Expression:
    draw.make_table(12)
    return call(name, draw.get_matrix(), **draw.pick_options(center=[False], scale=[False]))


@register_target("base::factor")
def _generate_factor(draw: Draw, name: str) -> Expression:
    draw.make_table(15, 1)
    return call(
        name,
        make_column(draw.pick(*"fgyks")),
        **draw.pick_options(ordered=[True], exclude=["a", 0]),
    )


@register_target("base::table")
def _generate_table(draw: Draw, name: str) -> Expression:
    draw.make_table(20, 1)
    factors = map(make_column, draw.pick_subset("fghyks", 2))
    return call(name, *factors, **draw.pick_options(0.4, useNA=["ifany", "always"]))


@register_target("base::summary")
def _generate_summary(draw: Draw, name: str) -> Expression:
    draw.make_table(20, 1)
    if draw.flip_coin(0.5):
        return call(name, make_column(draw.pick(*"fgyyks")))
    return make_printed(call(name, Columns(draw.pick_subset(["x1", *"fgyks"], 4))))


@register_target("base::make.names", "base::make.unique")
def _generate_names(draw: Draw, name: str) -> Expression:
    names = [draw.pick(*_NAMES) for _ in range(draw.pick_integer(2, 7))]
    return call(
        name, names, **(draw.pick_options(0.5, unique=[True]) if name.endswith("names") else {})
    )


@register_target(*(f"utils::read.{kind}" for kind in ("table", "csv", "csv2", "delim", "delim2")))
def _generate_reader(draw: Draw, name: str) -> Expression:
    separator = {"table": " ", "csv": ",", "csv2": ";"}.get(name.partition(".")[2], "\t")
    kinds = [draw.pick_subset(_CELLS, 3) for _ in range(draw.pick_integer(2, 4))]
    rows = [[draw.pick(*_NAMES) for _ in kinds]]
    rows += [[draw.pick(*cells) for cells in kinds] for _ in range(draw.pick_integer(1, 7))]
    text = "".join(
        separator.join(row[draw.flip_edge_case(0.05) :]) + "\n" * (1 + draw.flip_edge_case())
        for row in rows
    )
    options = draw.pick_options(
        0.15,
        header=[True, False],
        na__strings=["", "a"],
        check__names=[False],
        strip__white=[True],
        stringsAsFactors=[True],
        fill=[True, False],
        skip=[1],
        nrows=[2],
    )
    return call(name, text=text, **options)


@register_target(
    *("stats::cor", "stats::cov", "stats::var"),
    known_differences={
        "R cannot rank a single column pair by pair": "pairwise.*R stopped: non-conform"
    },
)
def _generate_association(draw: Draw, name: str) -> Expression:
    draw.make_table(20)
    choices: list[list[Expression]] = [[draw.get_matrix()], [make_column("x1"), make_column("y")]]
    operands = draw.pick(*choices)
    options = draw.pick_options(
        0.5, use=["complete.obs", "pairwise.complete.obs", "na.or.complete"]
    )
    if name != "stats::var":
        options |= draw.pick_options(0.5, method=["spearman", "kendall"])
    return call(name, *operands, **options)


@register_target("stats::sd", "stats::shapiro.test")
def _generate_one_sample(draw: Draw, name: str) -> Expression:
    draw.make_table(draw.pick(9, 60), 1)
    options = draw.pick_options(na__rm=[True]) if name == "stats::sd" else {}
    return call(name, make_column(draw.pick("y", "y", "k")), **options)


@register_target("caret::createFolds", "caret::createMultiFolds")
def _generate_folds(draw: Draw, name: str) -> Expression:
    draw.make_table(40, 1)
    options = (
        {"times": 2} if "Multi" in name else draw.pick_options(list=[False], returnTrain=[True])
    )
    folds = call(name, make_column(draw.pick(*"ggyk")), k=draw.pick(2, 3, 5, 10), **options)
    # With `list = FALSE`, the values are 1-based fold numbers, not row indices.
    return make_code("{} + 1L", "{}", folds) if "list" in options else folds


@register_target(
    "caret::createDataPartition",
    "caret::createResample",
    known_differences={
        "R merges the resamples of a single row": "createResample.*only Python has 'Resample2'"
    },
)
def _generate_partition(draw: Draw, name: str) -> Expression:
    draw.make_table(40, 1)
    options = draw.pick_options(0.5, p=[0.1, 0.7, 1], groups=[2, 3]) if "Partition" in name else {}
    return call(name, make_column(draw.pick(*"ggyk")), draw.pick_integer(1, 3), **options)


@register_target("caret::confusionMatrix")
def _generate_confusion_matrix(draw: Draw, name: str) -> Expression:
    table = draw.make_table(30, 1, text=False)
    guesses = table["g"].where(table["s"], draw.noise.permutation(table["g"].to_numpy()))
    draw.tables["d"] = table.assign(guess=guesses)
    return call(
        name, make_column("guess"), make_column("g"), **draw.pick_options(mode=["everything"])
    )


@register_target(
    "pROC::roc",
    "pROC::auc",
    setup="curve <- function(x) { x$auc <- c(x$auc); x }\n",
    known_differences={
        "R gives a bare NA for a curve with missing values": r"na.rm = FALSE.*R stopped: \$ op"
    },
)
def _generate_roc(draw: Draw, name: str) -> Expression:
    draw.make_table(30, 1)
    options = draw.pick_options(direction=["<", ">"], percent=[True], na__rm=[False])
    if "percent" not in options:
        options |= draw.pick_options(
            partial__auc=[[1, 0.8], [0.3, 0.6]], partial__auc__correct=[True]
        )
    operands = make_column(draw.pick(*"bbhg")), make_column(draw.pick("x1", "y", "k"))
    result = call(name, *operands, quiet=True, **options)
    return make_code("curve({})" if name == "pROC::roc" else "c({})", "{}", result)
