"""Text formatting of trees in R's layout."""

import string
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from rparity._core.conditions import warn
from rparity._core.data.collation import sort_text
from rparity._core.numerics.arithmetic import compute_r_sum, round_as_r
from rparity._core.printing.numbers import format_numbers
from rparity._core.printing.tables import lay_out_table, print_unnamed, print_vector
from rparity.rpart._abbreviation import abbreviate_names
from rparity.rpart._labelling import LEAF, Fit, build_cp_table, compute_importance
from rparity.rpart._structures import LEFT, RIGHT

_MAX_ALIGNED_CUT_LENGTH = 24


def _pad_cells(texts: Iterable[str], justify: Any = str.rjust) -> list[str]:
    cells = list(texts)
    width = max(map(len, cells), default=0)
    return [justify(cell, width) for cell in cells]


def _format_column(values: Any, digits: int) -> list[str]:
    """Format `values` as R's `format(signif(values, digits))` does."""
    values = np.atleast_1d(values)
    scales = 10.0 ** (digits - 1 - np.floor(np.log10(np.abs(values))))
    usable = np.isfinite(scales) & (scales > 0) & (digits <= 15)
    return _format_values(np.where(usable, np.rint(values * scales) / scales, values))


def _format_values(values: Any, digits: int = 7, nsmall: int = 0) -> list[str]:
    # A NaN here comes from 0 / 0, which R prints as NaN rather than NA.
    return _pad_cells(cell.replace("NA", "NaN") for cell in format_numbers(values, digits, nsmall))


def _format_as_sprintf(layout: str, value: float) -> str:
    return format(value, layout).replace("nan", "NaN").replace("inf", "Inf")


def _format_row_count(fit: Fit) -> str:
    size, dropped = fit.tree.nodes["size"][0], fit.row_mask.dropped_count
    if not dropped:
        return f"n= {size} "
    return f"n={size} ({dropped} observation{'s' * (dropped > 1)} deleted due to missingness)"


def format_branch_labels(fit: Fit, digits: int, minlength: int) -> list[tuple[str, str]]:
    """Return each node's left and right branch conditions, without the variable name."""
    return [
        _format_conditions(fit, first, digits, minlength) if left else (LEAF, LEAF)
        for first, left in fit.tree.nodes[["first_split", "left"]].tolist()
    ]


def _format_conditions(fit: Fit, place: int, digits: int, minlength: int) -> tuple[str, str]:
    split, levels = fit.tree.splits[place], fit.get_predictor(place).levels
    if not levels:
        cut = _format_as_sprintf(f".{digits}g", split["cut"])
        return (f"< {cut}", f">={cut}") if split["below"] == LEFT else (f">={cut}", f"< {cut}")
    if minlength == 1:
        if len(levels) > len(string.ascii_letters):
            warn("more than 52 levels in a predicting factor, truncated for printout")
        names = list(string.ascii_letters.ljust(len(levels), "Z"))
    else:
        names = abbreviate_names(levels, minlength) if minlength else list(levels)
    pairs, comma = (
        list(zip(names, fit.get_level_sides(place), strict=False)),
        "," * (minlength != 1),
    )
    left, right = (
        comma.join(n for n, side in pairs if side == direction) for direction in (LEFT, RIGHT)
    )
    return left, right


def format_node_labels(fit: Fit, digits: int, minlength: int) -> list[str]:
    """Return the split condition that leads to each node."""
    labels = ["root"] * len(fit.tree.nodes)
    for node, pair in zip(
        fit.tree.nodes, format_branch_labels(fit, digits, minlength), strict=True
    ):
        if node["left"]:
            predictor = fit.get_predictor(node["first_split"])
            subject = predictor.name + "=" * bool(predictor.levels)
            labels[node["left"]], labels[node["right"]] = subject + pair[0], subject + pair[1]
    return labels


@np.errstate(all="ignore")
def format_tree(fit: Fit, minlength: int, spaces: int, digits: int, nsmall: int) -> str:
    nodes, classes = fit.tree.nodes, bool(fit.response.levels)
    numbers = nodes["number"].tolist()
    columns = (
        [
            " " * spaces * (number.bit_length() - 1) + cell + ")"
            for number, cell in zip(numbers, _format_values(numbers), strict=True)
        ],
        format_node_labels(fit, digits, minlength),
        map(str, nodes["size"]),
        _format_column(nodes["risk"], digits),
        _format_class_cells(fit, digits, nsmall)
        if classes
        else _format_column(nodes["value"], digits),
        np.where(nodes["left"], " ", "*"),
    )
    legend = "node), split, n, " + ("loss, yval, (yprob)" if classes else "deviance, yval")
    lines = map(" ".join, zip(*columns, strict=True))
    return "\n".join(
        [_format_row_count(fit), "", legend, "      * denotes terminal node", "", *lines]
    )


def _get_class_names(fit: Fit) -> list[str]:
    return [fit.response.levels[int(value) - 1] for value in fit.tree.nodes["value"]]


def _format_class_cells(fit: Fit, digits: int, nsmall: int) -> list[str]:
    count, flat = fit.probabilities.shape[1], fit.probabilities.ravel()
    cells = (
        _format_values(flat, digits, nsmall)
        if count < 5
        else [_format_as_sprintf(".2g", p) for p in flat]
    )
    return [
        f"{name} ({' '.join(cells[index * count : (index + 1) * count])})"
        for index, name in enumerate(_get_class_names(fit))
    ]


def _format_subtrees(fit: Fit, digits: int) -> str:
    table = build_cp_table(fit)
    columns = [_format_values(column, digits) for column in fit.cptable.T]
    return lay_out_table(list(map(str, table.index)), list(table.columns), columns)


def format_cp_table(fit: Fit, digits: int) -> str:
    nodes = fit.tree.nodes
    used = sort_text({fit.get_predictor(f).name for f in nodes["first_split"][nodes["left"] > 0]})
    risk, size = nodes["risk"][0], nodes["size"][0]
    error = (
        f"{_format_values([risk], digits)[0]}/{size} = {_format_values([risk / size], digits)[0]}"
    )
    paragraphs = [
        "\nClassification tree:" if fit.response.levels else "\nRegression tree:",
        "Variables actually used in tree construction:\n"
        + (print_unnamed(_pad_cells(used, str.ljust)) if used else "character(0)"),
        f"Root node error: {error}",
        _format_row_count(fit),
        _format_subtrees(fit, digits),
    ]
    return "\n\n".join(paragraphs)


@np.errstate(all="ignore")
def format_summary(fit: Fit, cp: float, digits: int) -> str:
    paragraphs = ["  " + _format_row_count(fit), _format_subtrees(fit, digits)]
    if (scores := compute_importance(fit)) is not None:
        percents = (100 * scores / compute_r_sum(scores.to_numpy())).round()
        if (percents > 0).any():
            paragraphs.append("Variable importance\n" + print_vector(percents[percents > 0]))
    nodes, complexities = fit.tree.nodes, fit.complexities
    displayed = np.flatnonzero(complexities[np.maximum(nodes["parent"], 0)] > cp)
    indices = displayed[np.argsort(nodes["number"][displayed])].tolist() or [0]
    cuts = _cut_phrases(fit, digits)
    for index, contents in zip(indices, _format_node_contents(fit, indices, digits), strict=True):
        node = nodes[index]
        heading = f"Node number {node['number']}: {node['size']} observations"
        if node["left"] and complexities[index] >= cp:
            heading += f",    complexity param={_format_column(complexities[index], digits)[0]}"
        lines = [heading, contents]
        if node["left"] and complexities[index] > cp:
            lines += _split_account(fit, node, cuts, digits)
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)


def _format_node_contents(fit: Fit, places: list[int], digits: int) -> Iterator[str]:
    nodes, layout = fit.tree.nodes[places], f".{digits}g"
    if not fit.response.levels:
        for mean, error in zip(nodes["value"], nodes["risk"] / nodes["weight"], strict=True):
            mean_text, error_text = (_format_as_sprintf(layout, value) for value in (mean, error))
            yield f"  mean={mean_text}, MSE={error_text}"
        return
    names, reached = _get_class_names(fit), fit.yval2[:, -1]
    for index, name in zip(places, _pad_cells((names[p] for p in places), str.ljust), strict=True):
        loss = fit.tree.nodes["risk"][index] / (nodes["weight"][0] * reached[index])
        yield (
            f"  predicted class={name}  expected loss={_format_as_sprintf(layout, loss)}"
            f"  P(node) ={_format_as_sprintf(layout, reached[index])}\n    class counts: "
            + " ".join(_format_as_sprintf("5g", count) for count in fit.tree.class_counts[index])
            + "\n   probabilities: "
            + " ".join(
                _format_as_sprintf("5.3f", proportion) for proportion in fit.probabilities[index]
            )
        )


def _cut_phrases(fit: Fit, digits: int) -> dict[int, str]:
    splits = fit.tree.splits
    numeric = [index for index in fit.listed_splits if not fit.get_predictor(index).levels]
    cuts = _pad_cells(
        (f"< {_format_column(splits['cut'][p], digits)[0]}" for p in numeric), str.ljust
    )
    phrases = {
        index: cut + (" to the left, " if splits["below"][index] == LEFT else " to the right,")
        for index, cut in zip(numeric, cuts, strict=True)
    }
    for position in fit.factor_splits:
        letters = "".join("L-R"[side + 1] for side in fit.get_level_sides(position))
        phrases[position] = f"splits as  {letters},"
    return phrases


def _split_account(fit: Fit, node: Any, cuts: dict[int, str], digits: int) -> Iterator[str]:
    left, right = fit.tree.nodes[node["left"]], fit.tree.nodes[node["right"]]
    remaining = node["size"] - left["size"] - right["size"]
    rest = {0: "", 1: ", 1 observation remains"}.get(
        remaining, f", {remaining} observations remain"
    )
    yield (
        f"  left son={left['number']} ({left['size']} obs)"
        f" right son={right['number']} ({right['size']} obs){rest}"
    )
    first = node["first_split"] + node["primaries"]
    indices = range(node["first_split"], first)
    splits = fit.tree.splits[indices]
    yield "  Primary splits:"
    columns = (
        _split_names(fit, indices, cuts),
        _format_column(splits["quality"], digits),
        splits["count"],
    )
    for name, gain, count in zip(*columns, strict=True):
        yield f"{name} improve={gain}, ({node['size'] - count} missing)"
    if indices := range(first, first + node["surrogates"]):
        splits = fit.tree.splits[indices]
        yield "  Surrogate splits:"
        proportions = (
            _format_values(round_as_r(splits[field], 3)) for field in ("quality", "adjusted")
        )
        lines = zip(_split_names(fit, indices, cuts), *proportions, splits["count"], strict=True)
        for name, agreement, adjusted, count in lines:
            yield f"{name} agree={agreement}, adj={adjusted}, ({count} split)"


def _split_names(fit: Fit, places: Sequence[int], cuts: dict[int, str]) -> list[str]:
    phrases = [cuts[index] for index in places]
    if max(map(len, phrases)) <= _MAX_ALIGNED_CUT_LENGTH:
        phrases = _pad_cells(phrases, str.ljust)
    names = _pad_cells((fit.get_predictor(index).name for index in places), str.ljust)
    return [f"      {name} {phrase}" for name, phrase in zip(names, phrases, strict=True)]
