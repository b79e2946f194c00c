"""The published copepod tree, and generated trees compared with live R."""

import pytest

from parity_tests.rpart.generated import R_FIT, generate_tree_arguments
from rparity import set_seed
from rparity.harness import assert_parity
from rparity.rpart import rpart, rpart_control


def fit_copepod_tree(data, group):
    return rpart("group ~ .", data, control=rpart_control(minsplit=5), env={"group": group})


def test_the_published_copepod_tree(survey):
    data, group = survey.everything, survey.group
    tree = fit_copepod_tree(data, group)

    inner = tree.frame[tree.frame["var"] != "<leaf>"]
    second = 1 + inner["ncompete"].iloc[0] + inner["nsurrogate"].iloc[0]
    assert inner["var"].tolist() == ["DissolvedOxygen", "Subeucalanus.pileatus"]
    assert tree.splits["index"].iloc[[0, second]].tolist() == pytest.approx([6.81005, 0.00095])
    assert tree.predict(type="class").tolist() == list(group)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_copepod_tree_and_its_cross_validation_are_rs(survey, live_r, seed):
    data, group = survey.everything, survey.group
    code = "rpart(group ~ ., d, control = rpart.control(minsplit = 5))"
    answer = live_r(code, seed=seed, packages=("rpart",), d=data, group=group)
    set_seed(seed)
    tree = fit_copepod_tree(data, group)

    assert list(tree.cptable.columns[-2:]) == ["xerror", "xstd"]
    assert_parity(tree, answer.value)


@pytest.mark.parametrize(("count", "rows"), [(200, (25, 250)), (6, (5_000, 6_000))])
def test_generated_trees_are_rs(live_r, count, rows):
    splits = 0
    for seed in range(count):
        data, arguments = generate_tree_arguments(seed, rows)
        code = f"fit <- {R_FIT}; fit$call <- fit$terms <- fit$functions <- NULL; fit"
        answer = live_r(code, seed=seed, packages=("rpart",), d=data, arguments=arguments)
        tree = rpart("y ~ .", data, rng=seed, **arguments)
        assert_parity(tree, answer.value)
        splits += len(tree.frame) // 2
    assert splits > 2 * count
