"""Invalid input gives a result or an RParityError that names the cause."""

import contextlib
import warnings

import numpy as np
import pandas as pd
import pytest

from rparity import vegan
from rparity.catalogue.data import sites
from rparity.errors import InputError, LimitError, RParityError, UnsupportedError
from rparity.stats import as_dist, dist
from rparity.vegan._decostand import _METHODS
from rparity.vegan._indices import INDICES

pytestmark = pytest.mark.filterwarnings(
    "ignore::rparity.errors.RParityWarning", "error::RuntimeWarning"
)

X, G = sites(), list("aaaabbbb")
EDGE_CASE_VALUES = {
    "no rows": np.empty((0, 3)),
    "no columns": np.empty((4, 0)),
    "one row": X[:1],
    "one cell": X[:1, :1],
    "two rows": X[:2],
    "all missing": np.full((4, 3), np.nan),
    "all zero": np.zeros((4, 3)),
    "infinite": np.where(X == 7, np.inf, X),
    "huge": X * 1e200,
    "text": pd.DataFrame({"a": [1, 2, 3], "b": ["x", "y", "z"]}),
    "ragged": [[1, 2], [3]],
    "nothing": None,
}


def iterate_calls(x):
    count = 0 if x is None else len(x)
    g = (["a", "b"] * 4)[:count]
    yield from (lambda m=m: vegan.vegdist(x, m, na_rm=True) for m in INDICES)
    yield from (lambda m=m: vegan.decostand(x, m, na_rm=True) for m in _METHODS)
    yield from (lambda m=m: dist(x, m, p=3) for m in ("euc", "max", "can", "bin", "min"))
    yield from (lambda f=f: f(x) for f in (as_dist, vegan.wisconsin, vegan.diversity))
    yield lambda: vegan.specnumber(x, g)
    yield lambda: vegan.mrpp(x, g, 9)
    yield lambda: vegan.anosim(dist(x), g, 9).summary()
    yield lambda: vegan.mantel(dist(x), dist(x), permutations=9)
    yield lambda: vegan.adonis2(dist(x), "~ g", {"g": g}, 9, add=True)
    yield lambda: vegan.adonis2(dist(x), "~ u", {"u": np.arange(count)}, 9, by="margin")
    yield lambda: vegan.meandist(dist(x), g).summary()
    yield lambda: vegan.permutest(vegan.betadisper(dist(x), g), True, 9)


@pytest.mark.parametrize("name", EDGE_CASE_VALUES)
def test_degenerate_data_return_a_printable_result_or_raise_rparity_error(name):
    for call in iterate_calls(EDGE_CASE_VALUES[name]):
        with contextlib.suppress(RParityError):
            assert repr(call())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: vegan.vegdist(pd.DataFrame({"sp": [1, None]}, ["p", "q"])), "row q, column 'sp'"),
        (lambda: vegan.vegdist([[1, np.inf], [np.nan, 2]], na_rm=True), "infinite"),
        (lambda: vegan.mrpp(dist([1, 2, None, 4]), G[2:6]), "rows 0 and 2 is missing"),
        (lambda: vegan.mrpp(X, G, -1), "'permutations'"),
        (lambda: vegan.mrpp(X, G, "many"), "'permutations'"),
        (lambda: vegan.mrpp(X, G, [[0, 0, 1, 2, 3, 4, 5, 6]]), "row 0 does not"),
        (lambda: vegan.mrpp(X, G, [range(8), range(1, 9)]), "row 1 does not"),
        (lambda: vegan.mrpp(X, G, [range(8), range(7)]), "differ in length"),
        (lambda: vegan.mrpp(X, G, weight_type=4), "weight_type"),
        (lambda: vegan.mrpp(X, G, strata=[1, 2]), "8 against 2"),
        (lambda: vegan.mrpp(X, G, strata=[*G[1:], None]), "missing in row 7"),
        (lambda: vegan.adonis2(X, "~ g", {"g": G[1:]}), "8 rows, but the data have 7"),
        (lambda: vegan.adonis2(X, "y ~ g", {"g": G}), "community once"),
        (lambda: vegan.adonis2("~ g", {"g": G}), "community once"),
        (lambda: vegan.adonis2(X, data={"g": G}), "formula"),
        (lambda: vegan.adonis2(X, "~ log(u)", {"u": range(8)}), "Inf"),
        (lambda: vegan.decostand(X, "total", 0), "1 for rows or 2 for columns"),
        (lambda: vegan.decostand(X, "range", range_global=X[:, :2]), "does not match"),
        (lambda: vegan.permutest(dist(X)), "betadisper"),
        (lambda: as_dist(dist(X).values), "from_condensed"),
    ],
)
def test_errors_name_their_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: vegan.how(plots="grid"),
        lambda: vegan.vegdist(X, pseudocount=1),
        lambda: vegan.decostand(X, "total", pseudocount=1),
        lambda: vegan.adonis2(dist(X), "~ g", {"g": G}, typo=1),
        lambda: vegan.adonis2(X, "~ 0 + g", {"g": G}, by="terms"),
    ],
)
def test_unsupported_arguments_are_never_ignored(call):
    with pytest.raises(UnsupportedError):
        call()


def test_impossible_sizes_are_refused():
    with pytest.raises(LimitError):
        dist(np.zeros((2_000_000, 1)))
    with pytest.raises(LimitError):
        vegan.mrpp(np.arange(40.0), G * 5, 10**13)


def test_the_last_pair_is_reported():
    d = as_dist(np.array([[0, 0, 0], [1, 0, 0], [2, -1, 0.0]]))
    with pytest.raises(InputError, match="rows 1 and 2"):
        vegan.mrpp(d, list("aab"))


def test_a_distance_of_zero_is_not_negative():
    with warnings.catch_warnings(action="error"):
        assert vegan.anosim(dist([1, 1, 5, 7]), list("aabb"), 0).statistic == 1
