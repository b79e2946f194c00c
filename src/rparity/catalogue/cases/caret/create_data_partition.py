"""Cases for training sets and bootstrap samples. The R code subtracts 1 for 0-based indices."""

from rparity.base import factor
from rparity.caret import create_data_partition, create_resample
from rparity.catalogue import Suite

suite = Suite("caret::createDataPartition")

suite.add_case(
    "penguin sex, with gaps",
    "createDataPartition(penguins$sex, p = 0.7)[[1]] - 1L",
    lambda penguins: create_data_partition(penguins["sex"], p=0.7)["Resample1"],
)
suite.add_case(
    "copepod temperatures as a table",
    "createDataPartition(stations$Temperature, 3, list = FALSE, groups = 4) - 1L",
    lambda stations: create_data_partition(stations["Temperature"], 3, list=False, groups=4),
)
suite.add_case(
    "centaurea populations as text",
    "lapply(createDataPartition(centaurea$Population, 2, 0.1), `-`, 1L)",
    lambda centaurea: create_data_partition(centaurea["Population"], 2, 0.1),
)
suite.add_case(
    "empty and single classes",
    "createDataPartition(factor(c(3, 3, 3, 2, 1, 1), 4:1), list = FALSE) - 1L",
    lambda: create_data_partition(factor([3, 3, 3, 2, 1, 1], [4, 3, 2, 1]), list=False),
)
suite.add_case(
    "one row",
    "createDataPartition(1)",
    lambda: create_data_partition([1]),
    expected_error="at least 2",
)
suite.add_case(
    "bootstrap",
    "createResample(dozen$y, list = FALSE) - 1L",
    lambda dozen: create_resample(dozen["y"], list=False),
)
