"""Formula functions that create factors or modify their levels."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rparity import base
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_factor
from rparity._core.data.recoding import recode
from rparity._core.numerics.arithmetic import compute_r_mean
from rparity._formula.values import Value, check_vector_length, to_numbers, to_scalar, to_strings
from rparity.errors import FormulaError


def _as_factor(x: Value) -> Factor:
    return as_factor(x, "a factor")


def _evaluate_factor(
    x: Value, levels: Any = None, labels: Any = None, exclude: Any = math.nan, ordered: Any = None
) -> Value:
    return recode(_as_factor(x), levels, labels, exclude, ordered)


def _as_ordered(x: Value) -> Value:
    return x if isinstance(x, Factor) and x.ordered else _evaluate_factor(x, ordered=True)


def _add_na(x: Value, ifany: Any = False) -> Value:
    factor = _as_factor(x)
    if ifany and not factor.missing.any():
        return factor
    return recode(factor, [*factor.levels, None], exclude=None)


def _evaluate_relevel(x: Value, ref: Value) -> Value:
    if not isinstance(x, Factor) or x.ordered:
        raise FormulaError("'relevel' only for unordered factors; wrap text in factor()")
    first = to_scalar(ref)
    if not isinstance(first, str) and first in range(1, len(x.levels) + 1):
        first = x.levels[int(first) - 1]
    if first not in x.levels:
        raise FormulaError(f"{first!r} must be an existing level")
    return x.replace_levels((first, *(level for level in x.levels if level != first)))


def _evaluate_reorder(groups: Value, by: Value, *, decreasing: Any = False) -> Value:
    """Return `groups` as a factor whose levels are sorted by the group means of `by`."""
    factor, values = _as_factor(groups), to_numbers(by)
    means = np.array(
        [compute_r_mean(values[factor.codes == code]) for code in range(len(factor.levels))]
    )
    order = np.argsort(-means if decreasing else means, kind="stable")
    return factor.replace_levels(tuple(factor.levels[code] for code in order))


@functools.wraps(base.cut)
def _evaluate_cut(*unnamed: Any, **named: Any) -> Any:
    return base.cut(
        *map(to_scalar, unnamed), **{name: to_scalar(value) for name, value in named.items()}
    )


def _evaluate_gl(
    n: Any, k: Any, length: Any = None, labels: Any = None, ordered: Any = False
) -> Value:
    count, run = int(to_scalar(n)), int(to_scalar(k))
    size = count * run if length is None else int(to_scalar(length))
    check_vector_length(max(size, 100 * count))
    if min(count, run) < 1:
        raise FormulaError("'n' and 'k' must be at least 1")
    levels = tuple(to_strings(np.arange(1, count + 1) if labels is None else labels))
    if len(set(levels)) < max(count, len(levels)):
        raise FormulaError(f"{count} distinct labels are needed")
    return Factor(np.arange(size) // run % count, levels, bool(ordered))


def _evaluate_interaction(
    *values: Value, drop: Any = False, sep: Any = ".", lex_order: Any = False
) -> Value:
    """Return the interaction factor of `values`; the first varies fastest unless `lex_order`."""
    factors = list(map(_as_factor, values))
    if drop:
        factors = [factor.drop_unused() for factor in factors]
    check_vector_length(100 * math.prod(len(factor.levels) for factor in factors))
    joined = functools.reduce(
        lambda a, b: cross_factors(a, b, to_scalar(sep), bool(lex_order)), factors
    )
    return Factor(joined.codes, joined.levels).drop_unused() if drop else joined


def cross_factors(left: Factor, right: Factor, sep: str, right_fastest: bool) -> Factor:
    """Return a factor with one level per pair of levels. Pairs with the same label are merged."""
    check_vector_length(100 * len(left.levels) * len(right.levels))
    if right_fastest:
        codes = left.codes * len(right.levels) + right.codes
        levels = tuple(f"{a}{sep}{b}" for a in left.levels for b in right.levels)
    else:
        codes = right.codes * len(left.levels) + left.codes
        levels = tuple(f"{a}{sep}{b}" for b in right.levels for a in left.levels)
    pairs = Factor(np.where(left.missing | right.missing, -1, codes), levels)
    return pairs.replace_levels(tuple(dict.fromkeys(levels)))


FACTOR_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "addNA": _add_na,
    "as.factor": _as_factor,
    "as.ordered": _as_ordered,
    "cut": _evaluate_cut,
    "droplevels": lambda x: x.drop_unused(),
    "factor": _evaluate_factor,
    "gl": _evaluate_gl,
    "interaction": _evaluate_interaction,
    "levels": lambda x: np.array(x.levels, dtype=object),
    "nlevels": lambda x: np.array([len(x.levels) if isinstance(x, Factor) else 0]),
    "ordered": functools.partial(_evaluate_factor, ordered=True),
    "relevel": _evaluate_relevel,
    "reorder": _evaluate_reorder,
}
