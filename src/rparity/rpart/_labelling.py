"""Conversion of a fitted tree to R's labelled tables."""

import dataclasses
import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, make_frame, make_series
from rparity._core.data.collation import sort_text
from rparity._core.numerics.arithmetic import compute_r_sum, compute_r_sums
from rparity._formula import ModelFrameSpec
from rparity._models.model_call import ModelCall
from rparity._models.rows import RowMask
from rparity.rpart._predictors import Predictor
from rparity.rpart._pruning import collapse_nodes, find_surviving_nodes
from rparity.rpart._responses import Response
from rparity.rpart._structures import Tree

LEAF = "<leaf>"


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    """The data from which a result is built.

    `node_indices` holds a node number for each row. `grown` is the tree before pruning, and None if
    it was not pruned.
    """

    tree: Tree
    grown: Tree | None = None
    node_indices: Array
    cptable: Array
    predictors: tuple[Predictor, ...]
    response: Response
    total_weight: float
    control: dict[str, Any]
    frame_spec: ModelFrameSpec
    row_mask: RowMask
    call: ModelCall

    def prune(self, cp: float) -> Fit:
        collapsing = (self.complexities <= cp) & (self.tree.nodes["left"] > 0)
        if not collapsing.any():
            return self
        cptable = self.cptable[: np.count_nonzero(self.cptable[:, 0] > cp) + 1].copy()
        cptable[-1, 0] = cp
        tree, grown = collapse_nodes(self.tree, collapsing), self.grown or self.tree
        return dataclasses.replace(self, tree=tree, grown=grown, cptable=cptable)

    @property
    def complexities(self) -> Array:
        """Return each node's complexity divided by the root's risk, the scale of `cp`."""
        with np.errstate(all="ignore"):
            return np.asarray(self.tree.nodes["complexity"] * (1 / self.tree.nodes["risk"][0]))

    @functools.cached_property
    def where(self) -> Array:
        return find_surviving_nodes(self.tree, self.node_indices)

    @functools.cached_property
    def probabilities(self) -> Array:
        """Return each node's class probabilities under the priors."""
        response = self.response
        mass = self.tree.class_counts * (response.prior / np.maximum(response.totals, 1))
        with np.errstate(all="ignore"):
            return np.asarray(mass / compute_r_sums(mass, 1)[:, None])

    @property
    def yval2(self) -> Array:
        """Return each node's class, class counts, class probabilities and node probability."""
        nodes = self.tree.nodes
        with np.errstate(all="ignore"):
            reached = nodes["prior_weight"] / self.total_weight
        parts = nodes["value"], self.tree.class_counts, self.probabilities, reached
        return np.column_stack(parts)

    @functools.cached_property
    def routing_tree(self) -> Tree:
        """Return the tree for prediction, with ordered-factor cuts moved between level codes.

        R predicts by groups of ordered levels, so a level code equal to a cut is grouped with the
        lower levels.
        """
        ordered = np.array([predictor.ordered for predictor in self.predictors])
        if not ordered.any():
            return self.tree
        splits = self.tree.splits.copy()
        on_levels = ordered[splits["variable"]]
        splits["cut"][on_levels] = np.floor(splits["cut"][on_levels]) + 0.5
        return self.tree._replace(splits=splits)

    def get_predictor(self, place: int) -> Predictor:
        return self.predictors[int(self.tree.splits["variable"][place])]

    def get_level_sides(self, place: int) -> Array:
        """Return the side of each level for the factor split at index `place`."""
        predictor, split = self.get_predictor(place), self.tree.splits[place]
        if not predictor.ordered:
            return np.array(self.tree.sides[place, : len(predictor.levels)], int)
        codes = np.arange(1, len(predictor.levels) + 1)
        return np.asarray(np.where(codes <= split["cut"], split["below"], -split["below"]))

    @functools.cached_property
    def listed_splits(self) -> list[int]:
        """Return the index in `tree.splits` of each row of R's `splits`."""
        spans = self.tree.nodes[["first_split", "primaries", "surrogates"]].tolist()
        return [index for first, *counts in spans for index in range(first, first + sum(counts))]

    @functools.cached_property
    def factor_splits(self) -> list[int]:
        """Return the index in `tree.splits` of each row of R's `csplit`.

        As in R, splits of ordered factors come last unless the tree has been pruned.
        """
        indices = [index for index in self.listed_splits if self.get_predictor(index).levels]
        return (
            indices if self.grown else sorted(indices, key=lambda p: self.get_predictor(p).ordered)
        )


def build_node_table(fit: Fit) -> pd.DataFrame:
    """Build R's `frame`, with the matrix `yval2` expanded into columns as R prints it."""
    nodes = fit.tree.nodes
    firsts = nodes[["first_split", "left"]].tolist()
    columns = {
        "var": [fit.get_predictor(first).name if left else LEAF for first, left in firsts],
        "n": nodes["size"],
        "wt": nodes["weight"],
        "dev": nodes["risk"],
        "yval": nodes["value"],
        "complexity": fit.complexities,
        "ncompete": np.maximum(nodes["primaries"] - 1, 0),
        "nsurrogate": nodes["surrogates"],
    }
    if fit.response.levels:
        *numbered, reached = fit.yval2.T
        columns |= {f"yval2.V{number}": column for number, column in enumerate(numbered, 1)}
        columns["yval2.nodeprob"] = reached
    return pd.DataFrame(columns, index=nodes["number"].copy())


def split_table(fit: Fit) -> pd.DataFrame | None:
    if not len(fit.tree.splits):
        return None
    splits = fit.tree.splits[fit.listed_splits]
    predictors = [fit.get_predictor(index) for index in fit.listed_splits]
    levels = np.array([len(predictor.levels) for predictor in predictors], int)
    line_of = {index: line for line, index in enumerate(fit.factor_splits, 1)}
    lines = [line_of.get(index, 0) for index in fit.listed_splits]
    columns = {
        "count": splits["count"],
        "ncat": np.where(levels, levels, splits["below"]),
        "improve": splits["quality"],
        "index": np.where(levels, lines, splits["cut"]),
        "adj": splits["adjusted"],
    }
    return pd.DataFrame(columns, index=[predictor.name for predictor in predictors])


def build_level_table(fit: Fit) -> pd.DataFrame | None:
    """Build R's `csplit`, which codes each level as 1 (left), 3 (right) or 2 (absent)."""
    if not fit.factor_splits:
        return None
    on_ordered = any(fit.predictors[v].ordered for v in fit.tree.splits["variable"].tolist())
    width = max(len(p.levels) if on_ordered else p.unordered_levels for p in fit.predictors)
    table = np.full((len(fit.factor_splits), width), 2)
    for line, index in zip(table, fit.factor_splits, strict=True):
        sides = fit.get_level_sides(index)
        line[: len(sides)] += sides
    return make_frame(table)


def build_cp_table(fit: Fit) -> pd.DataFrame:
    names = ("CP", "nsplit", "rel error", "xerror", "xstd")
    columns = dict(zip(names, fit.cptable.T, strict=False))
    columns["nsplit"] = columns["nsplit"].astype(int)
    return pd.DataFrame(columns, index=pd.RangeIndex(1, len(fit.cptable) + 1))


def compute_importance(fit: Fit) -> pd.Series | None:
    """Return each predictor's importance in descending order, or None if there is no split.

    Importance is the sum of its gains as the primary split plus, where it is a surrogate, the
    primary's gain times the adjusted agreement.
    """
    inner, splits = fit.tree.nodes[fit.tree.nodes["left"] > 0], fit.tree.splits
    if not len(inner):
        return None
    gains = splits["quality"][inner["first_split"]] * (1 if fit.response.levels else inner["risk"])
    credits: dict[str, list[float]] = {}
    for node, gain in zip(inner, gains, strict=True):
        credits.setdefault(fit.get_predictor(node["first_split"]).name, []).append(gain)
    for node, gain in zip(inner, gains, strict=True):
        first = node["first_split"] + node["primaries"]
        for index in range(first, first + node["surrogates"]):
            proportion = gain * splits["adjusted"][index]
            credits.setdefault(fit.get_predictor(index).name, []).append(proportion)
    totals = {name: compute_r_sum(np.array(credits[name])) for name in sort_text(credits)}
    names = sorted(totals, key=lambda name: -totals[name])
    return make_series([totals[name] for name in names], names)


def get_parameters(fit: Fit) -> dict[str, Any] | None:
    """Return R's `parms`, in which `split` is 1 for the Gini index and 2 for information."""
    response = fit.response
    if not response.levels:
        return None
    prior = make_series(response.prior.copy(), [str(k + 1) for k in range(len(response.prior))])
    return {"prior": prior, "loss": make_frame(response.loss.copy()), "split": response.criterion}


def label_rows(fit: Fit, values: Array, start: int = 0) -> pd.Series:
    return make_series(values + start, fit.row_mask.kept_labels)


def label_where(fit: Fit) -> pd.Series:
    return label_rows(fit, fit.where, 1)


def get_ordered_flags(fit: Fit) -> pd.Series:
    """Return whether each term is an ordered factor, with one numbered entry per matrix column."""
    terms = fit.frame_spec.terms
    flags: dict[str, bool] = {}
    for (index,) in terms.terms:
        kind, _, width = fit.frame_spec.classes[index].partition(".")
        suffixes = range(1, int(width) + 1) if width not in ("", "1") else [""]
        flags |= {f"{terms.variable_names[index]}{s}": kind == "ordered" for s in suffixes}
    return make_series(flags)
