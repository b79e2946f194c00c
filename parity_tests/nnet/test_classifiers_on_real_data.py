"""knn, multinom and svm against live R on the real copepod and centaurea files."""

import numpy as np
import pandas as pd
import pytest

from rparity._core.random.generator import compute_stream_fingerprint, shared_stream
from rparity.class_ import knn_cv
from rparity.e1071 import svm
from rparity.harness import assert_parity
from rparity.nnet import multinom

PACKAGES = ("class", "nnet", "e1071")


@pytest.fixture(scope="module")
def copepods(survey):
    return survey.dominant.assign(group=survey.group).reset_index(drop=True)


@pytest.fixture(scope="module")
def centaurea(real_data):
    table = pd.read_csv(real_data / "centaurea" / "centaurea.txt", sep="\t")
    return table.iloc[:, 3:].assign(group=pd.Categorical(table["Taxon"]))


@pytest.fixture(params=["copepods", "centaurea"])
def d(request):
    return request.getfixturevalue(request.param)


def assert_same(actual, answer):
    assert_parity(actual, answer.value, strict=True)
    assert compute_stream_fingerprint(shared_stream().to_random_seed()) == answer.stream


@pytest.mark.parametrize("k", [1, 2, 12])
def test_knn_cv(live_r, d, k):
    d = d.dropna()
    expected = live_r(f"knn.cv(d[-ncol(d)], d$group, {k}, prob = TRUE)", packages=PACKAGES, d=d)
    assert_same(knn_cv(d.iloc[:, :-1], d["group"], k, prob=True), expected)


def test_multinom(live_r, d):
    code = "fit <- multinom(group ~ ., d, trace = FALSE); list(fit, predict(fit, d))"
    fit = multinom("group ~ .", d)
    assert_same([fit, fit.predict(d)], live_r(code, packages=PACKAGES, d=d))


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "radial", "sigmoid"])
def test_svm(live_r, d, kernel):
    code = f"""fit <- svm(group ~ ., d, kernel = "{kernel}", cross = 5, probability = TRUE)
    list(fit, predict(fit, d, TRUE, TRUE))"""
    fit = svm("group ~ .", d, kernel=kernel, cross=5, probability=True)
    assert_same([fit, fit.predict(d, True, True)], live_r(code, packages=PACKAGES, d=d))


@pytest.mark.filterwarnings("ignore:Variable")
def test_many_copepod_folds(live_r, copepods):
    folds = np.random.default_rng(1).permuted(np.tile(np.arange(1, 35), (60, 1)), axis=1)[:, :4]
    x, group = copepods.iloc[:, :-1], copepods["group"]
    code = """apply(folds, 1, function(i) list(
      predict(multinom(group[-i] ~ ., x[-i, 1:12], trace = FALSE), x[i, ]),
      predict(svm(group[-i] ~ ., x[-i, ], kernel = "linear"), x[i, ], TRUE)))"""
    actual = []
    for i in folds:
        kept, new, env = x.drop(index=i - 1), x.iloc[i - 1], {"group": group, "i": i}
        logit = multinom("group[-i] ~ .", kept.iloc[:, :12], env=env)
        machine = svm("group[-i] ~ .", kept, kernel="linear", env=env)
        actual.append([logit.predict(new), machine.predict(new, True)])
    assert_same(actual, live_r(code, packages=PACKAGES, x=x, group=group, folds=folds))
