"""Cases for `knn.cv`: leave-one-out nearest-neighbour classification."""

from rparity.catalogue import Suite
from rparity.catalogue.cases.class_.knn import lattice
from rparity.catalogue.data import noise
from rparity.class_ import knn_cv

suite = Suite("class::knn.cv", data=[lattice])


def _add_lattice_case(k: int, least: int, use_all: bool) -> None:
    suite.add_case(
        f"KNN-1 near-ties, k = {k}, l = {least}, use.all = {use_all}",
        f"knn.cv(lattice[1:2], lattice$cl, {k}, {least}, TRUE, {str(use_all).upper()})",
        lambda lattice: knn_cv(lattice[["u", "v"]], lattice["cl"], k, least, True, use_all),
    )


def _add_plants_case(k: int) -> None:
    suite.add_case(
        f"plants, k = {k}",
        f"knn.cv(plants[1:6], plants$Taxon, k = {k}, prob = TRUE)",
        lambda plants: knn_cv(plants.iloc[:, :6], plants["Taxon"], k=k, prob=True),
    )


for _k, _least in ((1, 0), (3, 2), (12, 0)):
    _add_lattice_case(_k, _least, True)
    _add_lattice_case(_k, _least, False)
for _k in (1, 4, 12):
    _add_plants_case(_k)

suite.add_case(
    "penguins, unscaled",
    "knn.cv(birds[3:6], birds$species, k = 6, prob = TRUE)",
    lambda birds: knn_cv(birds.iloc[:, 2:6], birds["species"], k=6, prob=True),
)
suite.add_case(
    "copepods",
    "knn.cv(copepods, stations$season, k = 2, prob = TRUE)",
    lambda copepods, stations: knn_cv(copepods, stations["season"], k=2, prob=True),
)
suite.add_case(
    "several blocks of rows, far from zero",
    "knn.cv(x + 1e7, rep(1:3, 100), k = 4, prob = TRUE)",
    lambda x: knn_cv(x + 1e7, [1, 2, 3] * 100, k=4, prob=True),
    inputs={"x": noise(3, 300, 2, decimals=1)},
)
suite.add_case(
    "KNN-3 k is cut down",
    "knn.cv(dozen[2:3], dozen$b, k = 12, prob = TRUE)",
    lambda dozen: knn_cv(dozen[["x", "z"]], dozen["b"], k=12, prob=True),
)
suite.add_case(
    "k below 1",
    "knn.cv(dozen[2:3], dozen$b, k = 0)",
    lambda dozen: knn_cv(dozen[["x", "z"]], dozen["b"], k=0),
    expected_error="must be at least 1",
)
suite.add_case(
    "too few classes for the rows",
    "knn.cv(dozen[2:3], dozen$b[-1])",
    lambda dozen: knn_cv(dozen[["x", "z"]], dozen["b"][1:]),
    expected_error="different lengths",
)
