"""Seeded tables with ties, missing values, unusual levels and extreme scales."""

import random
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity.fuzz._calls import Columns, Formula

T = TypeVar("T")

_PLAIN_LEVELS = tuple("abcdefghijkl")
_ODD_LEVELS = (
    ("b", "A", "a", "B", "Z", "c"),
    ("été", "Ete", "zèbre", "Ölig", "ober", "ñu"),
    ("10", "9", "1", "2.5", "-1", "01"),
    ("C. x hybr", "a:b", "<low>", "it's", "_x", "2n"),
    ("TRUE", "no", "Yes", "(all)", "a b", "a.b"),
)


class Draw:
    """The seeded random generator of the data and arguments of one example.

    Each example has its own rate of edge cases, so that some are clean, most have one or two, and a
    few have many.
    """

    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.noise = np.random.default_rng(self.random.getrandbits(64))
        self.edge_case_rate = self.pick(0.0, 0.5, 1.0, 1.0, 2.5)
        self.tables: dict[str, pd.DataFrame] = {}
        self.measures: tuple[str, ...] = ()

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def pick_integer(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def flip_coin(self, probability: float) -> bool:
        return self.random.random() < probability

    def flip_edge_case(self, probability: float = 0.08) -> bool:
        return self.flip_coin(probability * self.edge_case_rate)

    def pick_options(self, rate: float = 0.25, /, **choices: Sequence[Any]) -> dict[str, Any]:
        """Select each argument in `choices` with probability `rate`, and a random value for it."""
        return {
            name: self.pick(*values) for name, values in choices.items() if self.flip_coin(rate)
        }

    def pick_subset(self, choices: Sequence[T], most: int) -> tuple[T, ...]:
        return tuple(self.random.sample(choices, self.pick_integer(1, min(most, len(choices)))))

    def make_proportions(self, count: int) -> list[float]:
        """Return `count` random multiples of 1/16, which sum to exactly 1 if `count` <= 16."""
        parts = 1 + self.noise.multinomial(max(16 - count, 0), np.ones(count) / count)
        return [part / 16 for part in parts.tolist()]

    def make_numbers(self, rows: int, signal: Array | float = 0.0) -> Array:
        values: Array = self.noise.normal(size=rows) + signal
        if self.flip_edge_case(0.04):
            return np.full(rows, self.pick(0.0, 1.0, 0.1, 7.0))
        if self.flip_edge_case():
            values = np.maximum(values, 0)
        if self.flip_edge_case(0.04):
            values[self.pick_integer(0, rows - 1)] *= 1000
        values = np.round(values + self.pick(0, 0, 5), self.pick(0, 1, 1, 2, 3, 15)) + 0.0
        if self.flip_edge_case():
            values *= self.pick(1e-9, 1e-4, 1e3, 1e6, 1e10)
        return np.asarray(values + 1e6 * self.flip_edge_case(0.02))

    def make_counts(self, rows: int, signal: Array | float = 0.0) -> Array:
        mean = self.pick(0.4, 2, 2, 30) * np.exp(np.clip(signal, -2, 2) / 2)
        present = self.noise.random(rows) < self.pick(1.0, 0.8, 0.5)
        return np.asarray(self.noise.poisson(mean, rows) * present, dtype=np.int64)

    def make_codes(self, rows: int, levels: int) -> Array:
        codes = self.noise.permutation(np.arange(rows) % levels)
        if self.flip_coin(0.4):
            codes = self.noise.choice(levels, rows, p=self.noise.dirichlet(np.full(levels, 6)))
        if self.flip_edge_case():
            codes[codes == levels - 1] = 0
            codes[self.pick_integer(0, rows - 1)] = levels - 1
        return np.sort(codes) if self.flip_coin(0.2) else codes

    def label_codes(self, codes: Array, levels: int, text: bool = True) -> Any:
        names = (
            self.pick(*_ODD_LEVELS) if levels < 6 and self.flip_edge_case(0.3) else _PLAIN_LEVELS
        )
        names = tuple(self.random.sample(names, len(names))) if self.flip_edge_case(0.3) else names
        unused = self.flip_edge_case() and levels < len(names)
        shift = unused and self.flip_coin(0.5)
        gaps = self.noise.random(len(codes)) < 0.1 * self.flip_edge_case(0.03)
        values = pd.Categorical.from_codes(
            np.where(gaps, -1, codes + shift),
            pd.Index(names[: levels + unused]),
            self.flip_edge_case(),
        )
        return np.asarray(values, dtype=object) if text and self.flip_coin(0.2) else values

    def insert_missing(self, values: Array, probability: float = 0.04) -> Array:
        if not self.flip_edge_case(probability):
            return values
        return np.where(self.noise.random(len(values)) < self.pick(0.05, 0.2), np.nan, values)

    def make_measurements(self, rows: int, count: int, groups: Array) -> dict[str, Array]:
        separation = self.pick(0, 0.5, 1, 1, 2) + 20 * self.flip_edge_case()
        columns: list[Array] = []
        for _ in range(count):
            if columns and self.flip_edge_case(0.05):
                columns.append(self.pick(1, 2) * columns[0] + self.pick(0, 1) * columns[-1])
            else:
                centres = separation * self.noise.normal(size=groups.max() + 1)
                columns.append(self.make_numbers(rows, centres[groups]))
        if self.flip_edge_case():
            twins = self.noise.integers(rows, size=rows)
            columns = [values[np.minimum(twins, np.arange(rows))] for values in columns]
        return {f"x{index}": values for index, values in enumerate(columns, 1)}

    def pick_size(self, most_rows: int, most_columns: int) -> tuple[int, int]:
        if self.flip_edge_case():
            rows = self.pick_integer(1, 6)
            return rows, self.pick_integer(1, rows + 2)
        return self.pick_integer(most_rows // 3, most_rows), self.pick_integer(1, most_columns)

    def make_table(self, rows: int = 40, columns: int = 4, *, text: bool = True) -> pd.DataFrame:
        """Generate and return the table `d`, and store 1 to 5 additional rows as the table `new`.

        Measurements x1, x2...; factors f and h; the responses g (classes), y (a number), k (a
        count) and b (0 or 1); weights w, trials n and a logical s.
        """
        kept, columns = self.pick_size(rows, columns)
        rows = kept + self.pick_integer(1, 5)
        classes, levels = (
            self.pick(2, 2, 3, 3, 4),
            self.pick(2, 3, 3, 5, 11 if self.flip_edge_case(1) else 4),
        )
        groups, kinds = self.make_codes(rows, classes), self.make_codes(rows, levels)
        measures = self.make_measurements(rows, columns, groups)
        first = measures["x1"] - measures["x1"].mean()
        signal = first / (first.std() or 1) * self.pick(0, 1, 1, 3) + kinds % 2
        successes = self.make_counts(rows, signal)
        weights = self.noise.choice(self.pick([1.0, 2, 3], [0.3, 1.1, 2.5]), rows)
        whole = pd.DataFrame(
            {
                **{name: self.insert_missing(values) for name, values in measures.items()},
                "f": self.label_codes(kinds, levels, text),
                "h": self.label_codes(self.make_codes(rows, 2), 2, text),
                "g": self.label_codes(groups, classes, text),
                "y": self.insert_missing(self.make_numbers(rows, signal)),
                "k": successes,
                "n": successes + self.make_counts(rows) + (not self.flip_edge_case()),
                "b": (signal + self.noise.logistic(size=rows) * (not self.flip_edge_case()) > 0.5)
                * 1,
                "w": weights * (self.noise.random(rows) > 0.2 * self.flip_edge_case(0.2)),
                "s": self.noise.random(rows) < 0.8,
            }
        )
        self.measures = tuple(measures)
        self.tables = {"d": whole[:kept], "new": whole[kept:].reset_index(drop=True)}
        return self.tables["d"]

    def make_community(self, rows: int = 16, columns: int = 7) -> pd.DataFrame:
        """Generate and return `d`, with abundances x1, x2..., groups g, blocks h and gradient y."""
        rows, columns = self.pick_size(rows, columns)
        classes = self.pick(2, 2, 3, 4)
        groups = self.make_codes(rows, classes)
        unit = self.pick(1, 1, 1, 0.1, 0.37) * (
            self.pick(1e-6, 1e6) if self.flip_edge_case() else 1
        )
        taxa = {
            f"x{index}": self.insert_missing(
                unit * 1.0 * self.make_counts(rows, groups - 1.0), 0.01
            )
            for index in range(1, columns + 2)
        }
        if not self.flip_edge_case(0.3):
            taxa["x1"] = taxa["x1"] + unit
        if self.flip_edge_case():
            taxa["x2"] = self.make_numbers(rows)
        self.measures = tuple(taxa)
        self.tables["d"] = pd.DataFrame(
            {
                **taxa,
                "g": self.label_codes(groups, classes),
                "h": self.label_codes(self.make_codes(rows, 2), 2),
                "y": self.insert_missing(self.make_numbers(rows)),
            }
        )
        return self.tables["d"]

    def get_matrix(self) -> Columns:
        """Return an expression for the measurement columns of `d`, as a data frame or a matrix."""
        return Columns(self.measures, matrix=self.flip_coin(0.2))

    def make_formula(self, response: str, *others: str) -> Formula:
        """Return a formula for `response` on a random subset of the measurements and `others`."""
        terms = [name for name in self.measures if self.flip_coin(0.8)]
        terms += [term for term in others if self.flip_coin(min(0.4, 1.3 / len(others)))]
        self.random.shuffle(terms)
        return Formula(response, tuple(terms or ["x1"]))
