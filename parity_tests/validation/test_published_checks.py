"""Tests of the copepod classifier comparison against live R, and of published penguin values."""

import os

import pytest

from rparity._core.random.generator import compute_stream_fingerprint, shared_stream
from rparity.base import factor
from rparity.caret import confusion_matrix
from rparity.datasets import penguins
from rparity.harness import to_python
from rparity.proc import roc
from rparity.stats import glm
from rparity.validation import cross_validate, guess, hosmer_lemeshow

# The published comparison uses 100 repeats, which take about a minute in R.
REPEATS = int(os.environ.get("RPARITY_REPEATS", 3))
COMPARISON = """
accuracies <- function(x, classify) replicate(repeats, {
  folds <- createFolds(group, 10)
  found <- lapply(folds, function(i) as.character(classify(x[-i, ], group[-i], x[i, ])))
  sum(unlist(found) == group[unlist(folds)]) / length(group)
})
list(
  lda = accuracies(few, function(x, y, new) predict(lda(x, y), new)$class),
  rpart = accuracies(all, function(x, y, new) predict(rpart(y ~ ., x), new, type = "class")),
  guess = replicate(repeats, sum(group == sample(group, replace = TRUE)) / length(group)),
  forest = accuracies(all, function(x, y, new) predict(randomForest(x, y), new)),
  multinom = accuracies(few, function(x, y, new) predict(multinom(y ~ ., x, trace = FALSE), new)),
  svm = accuracies(all, function(x, y, new) predict(svm(y ~ ., x, kernel = "linear"), new))
)"""


def compare_classifiers(few, all, group, repeats):
    results = {
        "lda": cross_validate("lda", few, group, repeats=repeats),
        "rpart": cross_validate("rpart", all, group, repeats=repeats),
        "guess": guess(group, repeats),
        "forest": cross_validate("random_forest", all, group, repeats=repeats),
        "multinom": cross_validate("multinom", few, group, repeats=repeats),
        "svm": cross_validate("svm", all, group, repeats=repeats, kernel="linear"),
    }
    return {name: result.accuracies.tolist() for name, result in results.items()}


@pytest.mark.filterwarnings("ignore:Variable")
def test_the_copepod_comparison_gives_exactly_the_accuracies_of_r(live_r, survey):
    packages = ("caret", "MASS", "rpart", "nnet", "e1071", "randomForest")
    inputs = {"few": survey.selected, "all": survey.everything, "group": survey.group}
    expected = live_r(COMPARISON, packages=packages, repeats=REPEATS, **inputs)
    actual = compare_classifiers(**inputs, repeats=REPEATS)
    assert actual == {name: list(values) for name, values in to_python(expected.value).items()}
    assert compute_stream_fingerprint(shared_stream().to_random_seed()) == expected.stream


@pytest.fixture(scope="module")
def gentoo_model():
    birds = penguins().assign(gentoo=lambda birds: birds["species"] == "Gentoo")
    return glm("gentoo ~ bill_length_mm + flipper_length_mm + body_mass_g", "binomial", birds)


def test_the_published_diagnostics(gentoo_model):
    probabilities = gentoo_model.predict(type="response")
    actual, called = (factor(v, [True, False]) for v in (gentoo_model.y == 1, probabilities > 0.5))
    matrix = confusion_matrix(called, actual, positive="TRUE")
    assert round(float(roc(actual, probabilities, quiet=True).auc), 7) == 0.9983666
    assert round(matrix.overall["Accuracy"], 7) == 0.9766082
    assert round(matrix.by_class["Sensitivity"], 7) == 0.9756098
    assert round(matrix.by_class["Specificity"], 7) == 0.9771689
    errors = 1 - matrix.by_class[["Specificity", "Sensitivity"]]
    assert errors.round(8).tolist() == [0.02283105, 0.02439024]


def test_the_published_hosmer_lemeshow_statistic_counts_the_wrong_class(gentoo_model):
    invalid = hosmer_lemeshow(gentoo_model, success=False, include_lowest=False)
    assert (f"{invalid.statistic:.6g}", invalid.p_value) == ("1.33466e+11", 0)
    assert round(hosmer_lemeshow(gentoo_model, include_lowest=False).statistic, 3) == 0.112
    assert round(hosmer_lemeshow(gentoo_model).statistic, 3) == 0.112
