"""Cross-validation, against this project's plain R loop over caret's folds and R's classifiers."""

from typing import Any

from rparity.catalogue.cases.validation._reference import make_reference_suite
from rparity.class_ import knn
from rparity.e1071 import svm
from rparity.mass import lda, qda
from rparity.nnet import multinom
from rparity.randomforest import random_forest
from rparity.rpart import rpart
from rparity.stats import glm
from rparity.validation import cross_validate

suite = make_reference_suite(
    "cross_validate", "caret", "MASS", "rpart", "nnet", "e1071", "randomForest", "class"
)

BRIEF: dict[str, Any] = {"folds": 3, "repeats": 2}
MIXED = "sex ~ species + scale(body_mass_g) + bill_depth_mm"

arguments: dict[str, Any]
for name, fit, r, arguments in (
    ("lda", lda, "predict(lda(x[-i, ], y[-i], tol = 1e-6), x[i, ])$class", {"tol": 1e-6}),
    ("qda", qda, "predict(qda(x[-i, ], y[-i]), x[i, ])$class", {}),
    ("rpart", rpart, "predict(rpart(y[-i] ~ ., x[-i, ]), x[i, ], 'class')", {}),
    ("multinom", multinom, "predict(multinom(y[-i] ~ ., x[-i, ], trace = FALSE), x[i, ])", {}),
    ("svm", svm, "predict(svm(x[-i, ], y[-i], cost = 3), x[i, ])", {"cost": 3}),
    (
        "forest",
        random_forest,
        "predict(randomForest(x[-i, ], y[-i], ntree = 6), x[i, ])",
        {"ntree": 6},
    ),
    ("knn", knn, "knn(x[-i, ], x[i, ], y[-i], 2)", {"k": 2}),
):
    suite.add_case(
        f"{name} of centaurea",
        f"x <- plants[1:6]; y <- plants$Taxon; cross_validate(y, function(i) {r})",
        lambda plants, fit=fit, arguments=arguments: cross_validate(
            fit, plants.iloc[:, :6], plants["Taxon"], **BRIEF, **arguments
        ),
    )

for name, r, arguments in (
    ("lda", "predict(lda(f, d), new)$class", {}),
    ("rpart", "predict(rpart(f, d, minsplit = 5, xval = 0), new, 'c')", {"minsplit": 5, "xval": 0}),
    ("multinom", "predict(multinom(f, d, decay = 0.1, trace = FALSE), new)", {"decay": 0.1}),
    ("svm", "predict(svm(f, d, kernel = 'linear'), new)", {"kernel": "linear"}),
):
    suite.add_case(
        f"{name} of a formula with a factor",
        f"""f <- {MIXED}
        cross_validate(birds$sex, function(i) {{ d <- birds[-i, ]; new <- birds[i, ]; {r} }})""",
        lambda birds, name=name, arguments=arguments: cross_validate(
            name, MIXED, birds, **BRIEF, **arguments
        ),
    )

suite.add_case(
    "copepod seasons from outside the data, in ten folds",
    """y <- stations$season
    cross_validate(y, function(i) {
      predict(rpart(y[-i] ~ ., copepods[-i, ]), copepods[i, ], "class")
    }, folds = 10)""",
    lambda copepods, stations: cross_validate(
        rpart, "season ~ .", copepods, env={"season": stations["season"]}, repeats=2
    ),
)
suite.add_case(
    "glm with weights, where rows with gaps get no class",
    """cross_validate(penguins$island == "Dream", function(i) {
      fit <- glm(island == "Dream" ~ body_mass_g + sex, binomial, penguins[-i, ], year - 2006)
      predict(fit, penguins[i, ], "response") > 0.5
    })""",
    lambda penguins: cross_validate(
        glm,
        "island == 'Dream' ~ body_mass_g + sex",
        penguins,
        weights=penguins["year"] - 2006,
        **BRIEF,
    ),
)
suite.add_case(
    "CAR-1 numbers as classes are folded by quantile",
    """cross_validate(dozen$k, function(i) {
      predict(rpart(factor(k) ~ x + b, dozen[-i, ], minsplit = 2), dozen[i, ], "class")
    })""",
    lambda dozen: cross_validate(rpart, "k ~ x + b", dozen, minsplit=2, **BRIEF),
)
suite.add_case(
    "CAR-1 leave one out",
    "cross_validate(dozen$b, function(i) knn(dozen[-i, 1:2], dozen[i, 1:2], dozen$b[-i], 2), 20)",
    lambda dozen: cross_validate(knn, "b ~ y + x", dozen, k=2, folds=20, repeats=2),
)
suite.add_case(
    "CAR-1 fewer folds than asked",
    """y <- factor(rep(letters[1:6], each = 2))
    cross_validate(y, function(i) knn(dozen[-i, 1:2], dozen[i, 1:2], y[-i]), 10, 4)""",
    lambda dozen: cross_validate(knn, dozen[["y", "x"]], list("aabbccddeeff"), repeats=4),
)
suite.add_case(
    "a fit function of the user's",
    """cross_validate(birds$species, function(i) {
      predict(prune(rpart(species ~ ., birds[-i, ], minsplit = 2), 0.1), birds[i, ], "class")
    })""",
    lambda birds: cross_validate(
        lambda formula, data: rpart(formula, data, minsplit=2).prune(0.1),
        "species ~ .",
        birds,
        **BRIEF,
    ),
)
