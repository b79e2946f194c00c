"""Cases for stratified folds. The R code subtracts 1 to get 0-based indices."""

from rparity.base import factor
from rparity.caret import create_folds, create_multi_folds
from rparity.catalogue import Suite

suite = Suite("caret::createFolds", setup="from0 <- function(folds) lapply(folds, `-`, 1L)")

suite.add_case(
    "copepod seasons",
    "from0(createFolds(stations$season))",
    lambda stations: create_folds(stations["season"]),
)
suite.add_case(
    "penguin sex, with gaps",
    "createFolds(penguins$sex, 5, list = FALSE)",
    lambda penguins: create_folds(penguins["sex"], 5, list=False),
)
suite.add_case(
    "centaurea measurements, training rows",
    "from0(createFolds(plants$SN, 4, returnTrain = TRUE))",
    lambda plants: create_folds(plants["SN"], 4, return_train=True),
)
suite.add_case(
    "repeated",
    "from0(createMultiFolds(dozen$b, 3, 10))",
    lambda dozen: create_multi_folds(dozen["b"], 3, 10),
)
suite.add_case(
    "CAR-1 fewer folds than asked",
    "from0(createFolds(letters[1:12], 10))",
    lambda: create_folds(list("abcdefghijkl"), 10),
)
suite.add_case(
    "CAR-1 leave one out",
    "from0(createFolds(dozen$a, 12))",
    lambda dozen: create_folds(dozen["a"], 12),
)
suite.add_case(
    "CAR-1 the level order is ignored",
    "from0(createFolds(factor(dozen$b, c('w', 'v', 'u')), 3))",
    lambda dozen: create_folds(factor(dozen["b"], ["w", "v", "u"]), 3),
)
suite.add_case(
    "CAR-1 numbers against their factor",
    "lapply(list(dozen$k, factor(dozen$k)), createFolds, 3, FALSE)",
    lambda dozen: [create_folds(y, 3, False) for y in (dozen["k"], factor(dozen["k"]))],
)
suite.add_case(
    "numbers with gaps",
    "createFolds(penguins$body_mass_g)",
    lambda penguins: create_folds(penguins["body_mass_g"]),
    expected_error="missing values",
)
