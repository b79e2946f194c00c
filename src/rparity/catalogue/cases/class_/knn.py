"""Cases for `knn`: the distance tolerance, ties and random tie-breaking."""

import numpy as np
import pandas as pd

from rparity.catalogue import KnownDifference, Suite, get_printed_lines
from rparity.catalogue.data import noise
from rparity.class_ import knn


def lattice() -> pd.DataFrame:
    """Return grid points with exact and within-tolerance distance ties; level "a" is unused."""
    points = np.round(noise(1, 90, 2)) + 2e-5 * np.round(noise(2, 90, 2))
    classes = pd.Categorical(list("bcd" * 30), categories=list("abcde"))
    return pd.DataFrame(points, columns=["u", "v"]).assign(cl=classes)


suite = Suite("class::knn", data=[lattice])


def _add_plants_case(k: int, least: int) -> None:
    suite.add_case(
        f"plants, k = {k}, l = {least}",
        f"""odd <- c(TRUE, FALSE)
        knn(plants[odd, 1:6], plants[!odd, 1:6], plants$Taxon[odd], {k}, {least}, prob = TRUE)""",
        lambda plants: knn(
            plants.iloc[::2, :6],
            plants.iloc[1::2, :6],
            plants["Taxon"].iloc[::2],
            k,
            least,
            prob=True,
        ),
    )


def _add_lattice_case(k: int, least: int, use_all: bool) -> None:
    suite.add_case(
        f"KNN-1 near-ties, k = {k}, l = {least}, use.all = {use_all}",
        f"""knn(lattice[1:2], round(lattice[1:40, 1:2]), lattice$cl, {k}, {least},
            prob = TRUE, use.all = {str(use_all).upper()})""",
        lambda lattice: knn(
            lattice[["u", "v"]],
            lattice[["u", "v"]][:40].round(),
            lattice["cl"],
            k,
            least,
            True,
            use_all,
        ),
    )


def _add_line_case(name: str, points: list[float], classes: str, k: int = 1, seed: int = 1) -> None:
    suite.add_case(
        name,
        f"knn(cbind(x), 0, cl, k = {k}, prob = TRUE)",
        lambda x, cl: knn(x, 0, cl, k, prob=True),
        inputs={"x": np.array(points, float), "cl": list(classes)},
        seed=seed,
    )


for _k, _least in ((1, 0), (2, 0), (6, 0), (5, 4)):
    _add_plants_case(_k, _least)
for _k, _least in ((1, 0), (4, 0), (4, 2), (15, 0)):
    _add_lattice_case(_k, _least, True)
    _add_lattice_case(_k, _least, False)
_add_line_case("KNN-1 all tied points vote", [1, -1, -1, 5], "abba")
_add_line_case("KNN-1 a near-tie alone", [1, 1.00004], "ab")
_add_line_case("KNN-1 a near-tie after a tie", [5, 5, 1, 1.00004], "abcd")
_add_line_case("KNN-1 a near-tie before a tie", [1, 1.00004, 5, 5], "abcd")
_add_line_case("KNN-1 just outside the fuzz", [5, 5, 1, 1.00006], "abcd")
_add_line_case("KNN-2 a tied vote", [1, 2, 3, 9], "abba", k=2)
_add_line_case("KNN-2 a tied vote, another seed", [1, 2, 3, 9], "abba", k=2, seed=4)
_add_line_case("KNN-2 losers tie before the winner", [1, 2, 3, 4, 5], "abccc", k=5)
_add_line_case("KNN-2 losers tie after the winner", [1, 2, 3, 4, 5], "bcaaa", k=5)
_add_line_case("KNN-3 k is cut down", [1, 2, 3], "aab", k=20)

suite.add_case(
    "penguins",
    """train <- seq_len(nrow(birds)) %% 3 > 0
    knn(birds[train, 3:4], birds[!train, 3:4], birds$species[train], k = 4, prob = TRUE)""",
    lambda birds: knn(
        birds.iloc[:, 2:4][birds.index % 3 < 2],
        birds.iloc[2::3, 2:4],
        birds["species"][birds.index % 3 < 2],
        k=4,
        prob=True,
    ),
)
suite.add_case(
    "copepods, with numbers as classes",
    "knn(copepods[1:24, ], copepods[25:34, ], rep(c(10, 9, 2), 8), k = 3, prob = TRUE)",
    lambda copepods: knn(copepods[:24], copepods[24:], [10, 9, 2] * 8, k=3, prob=True),
)
suite.add_case(
    "KNN-3 998 equidistant points",
    "knn(cbind(rep(1, 998)), 0, gl(2, 499), prob = TRUE)",
    lambda: knn(np.ones(998), 0, np.repeat([1, 2], 499), prob=True),
)
suite.add_case(
    "KNN-3 a vector is one case, and l is unmet",
    "knn(dozen[2:3], c(5, 5), dozen$b, k = 5, l = 5, prob = TRUE)",
    lambda dozen: knn(dozen[["x", "z"]], [5, 5], dozen["b"], k=5, l=5, prob=True),
)
suite.add_case(
    "print",
    "printed(knn(dozen[2:3], dozen[1:2], dozen$b, k = 3, prob = TRUE))",
    lambda dozen: get_printed_lines(
        knn(dozen[["x", "z"]], dozen[["y", "x"]].to_numpy(), dozen["b"], k=3, prob=True)
    ),
)
suite.add_case(
    "without prob",
    "knn(dozen[2:3], dozen[1:2], dozen$b, k = 2)",
    lambda dozen: knn(dozen[["x", "z"]], dozen[["y", "x"]].to_numpy(), dozen["b"], k=2),
)
suite.add_case(
    "KNN-3 a missing value",
    "knn(dozen[2:3], c(1, NA), dozen$b)",
    lambda dozen: knn(dozen[["x", "z"]], [1, None], dozen["b"]),
    expected_error="no missing values are allowed",
)
suite.add_case(
    "KNN-3 a vector is not a column",
    "knn(cbind(1:4), c(1, 4), gl(2, 2))",
    lambda: knn([1, 2, 3, 4], [1, 4], [1, 1, 2, 2]),
    expected_error="dims of 'test' and 'train' differ",
)


suite.add_case(
    "reordered columns",
    "knn(dozen[2:3], dozen[3:2], dozen$b)",
    lambda dozen: knn(dozen[["x", "z"]], dozen[["z", "x"]], dozen["b"]),
    known_difference=KnownDifference(
        reason="R pairs reordered columns by position, whatever their names.",
        instead="knn(dozen[2:3], dozen[2:3], dozen$b)",
    ),
)
