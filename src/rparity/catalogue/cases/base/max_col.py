"""Cases for `max.col`, the column index of each row's maximum. The port's indices are 0-based."""

import numpy as np

from rparity._core.data.arrays import Array
from rparity.base import max_col
from rparity.catalogue import Suite


def near_ties() -> Array:
    rows = [[1, 1 + 1e-6, 0], [1, 1 + 1e-4, 0], [0, 0, 1], [1, 0, 0], [2, np.nan, 1], [3, 3, 3]]
    return np.array(rows * 3)


suite = Suite("base::max.col", data=[near_ties])


def _add_method_case(method: str) -> None:
    suite.add_case(
        f"RNG-3 near ties and a gap, {method}",
        f'max.col(near_ties, "{method}") - 1',
        lambda near_ties: max_col(near_ties, method),
    )


for _method in ("random", "first", "last"):
    _add_method_case(_method)

suite.add_case(
    "RNG-3 tied losers draw", "max.col(rbind(c(0, 0, 1))) - 1", lambda: max_col([[0, 0, 1]])
)
suite.add_case("dominant taxa", "max.col(copepods) - 1", lambda copepods: max_col(copepods))
