"""Invalid `rpart` input raises an error that names the cause."""

import numpy as np
import pandas as pd
import pytest

from rparity.catalogue.data import dozen
from rparity.errors import InputError, LimitError, UnsupportedError
from rparity.rpart import printcp, rpart


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        ("y ~ 1", {}, "needs a predictor"),
        ("~ x", {}, "no response"),
        ("y ~ x", {"subset": "x > 99"}, "no rows"),
        ("I(y * NA) ~ x", {}, "no rows"),
        ("y ~ I(x * NA)", {}, "no rows"),
        ("ifelse(x > 3, y, NA) ~ x", {"na_action": "na.pass"}, "missing in row 0"),
        ("y ~ x", {"weights": [1, 2]}, "lengths differ"),
        ("y ~ x", {"weights": [np.nan] + [1] * 11}, "missing or infinite weights"),
        ("y ~ x", {"method": "forest"}, "'method' should be one of"),
        ("as.character(a) ~ x", {"method": "anova"}, "must be numeric"),
        ("cbind(y, z) ~ x", {"method": "anova"}, "one column"),
        ("y ~ x", {"cp": "small"}, "'cp' must be a number"),
        ("y ~ x", {"minsplit": np.inf}, "'minsplit' must be a count"),
        ("y ~ x", {"xval": [1, np.nan] * 6}, "'xval' has missing"),
        ("y ~ x", {"control": {"min_split": 3}}, "'min_split'"),
        ("y ~ x", {"control": 3}, "must be a dict"),
        ("y ~ x", {"cost": [0]}, "must be positive"),
        ("a ~ x", {"parms": "gini"}, "give 'parms' a dict"),
        ("a ~ x", {"parms": {"weights": 1}}, "'parms' should be one of"),
        ("a ~ x", {"parms": {"split": "entropy"}}, "'split' should be one of"),
        ("a ~ x", {"parms": {"prior": [0.25, 0.25, 0.5]}}, "3 for 2 classes"),
        ("a ~ x", {"parms": {"prior": [1.5, -0.5]}}, ">= 0"),
        ("a ~ x", {"parms": {"loss": [0, 1, 1]}}, "3 cells for 2 classes"),
        ("a ~ x", {"parms": {"loss": np.ones((2, 2))}}, "zero on diagonals"),
        ("a ~ x", {"parms": {"loss": [[0, -1], [1, 0]]}}, "negative"),
        ("a ~ x", {"parms": {"loss": [[0, 0], [1, 0]]}}, "row of zeros"),
    ],
)
def test_refusals(formula, options, cause):
    with pytest.raises(InputError, match=cause):
        rpart(formula, dozen(), **options)


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ x", {"method": "poisson"}),
        ("y ~ x", {"method": "exp"}),
        ("y ~ x", {"method": {"split": max}}),
        ("cbind(y, k) ~ x", {}),
        ("y ~ x", {"min_split": 2}),
    ],
)
def test_unsupported(formula, options):
    with pytest.raises(UnsupportedError):
        rpart(formula, dozen(), **options)


def test_many_levels_are_refused_only_where_every_grouping_is_tried():
    rows = np.arange(260)
    data = pd.DataFrame({"site": (rows % 26).astype(str), "y": rows % 26 % 3})
    with pytest.raises(LimitError, match="'site' has 26 levels"):
        rpart("factor(y) ~ site", data)
    for formula in ("y ~ site", "factor(y > 0) ~ site"):
        assert rpart(formula, data).cptable["rel error"].iloc[-1] == 0


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ x", {"subset": [0]}),
        ("I(0 * y) ~ x", {}),
        ("I(y / (x - 1)) ~ x", {}),
        ("y ~ I(x / 0)", {}),
        ("y ~ x", {"weights": "0 * x"}),
        ("b ~ x", {"weights": "0 * x"}),
    ],
)
def test_degenerate_data_give_a_root_that_prints(formula, options, capsys):
    tree = rpart(formula, dozen(), minsplit=2, **options)
    assert tree.labels() == ["root"]
    assert "1) root" in repr(tree)
    assert "Node number 1" in repr(tree.summary())
    assert printcp(tree) is tree.cptable
    assert "Root node error" in capsys.readouterr().out


def test_new_data():
    tree = rpart("a ~ x + b", dozen(), minsplit=2)
    assert tree.predict(dozen()[:0]).shape == (0, 2)
    with pytest.raises(InputError, match="'b' not found"):
        tree.predict(dozen()[["x"]])
    with pytest.raises(InputError, match="'x' was fitted with type"):
        tree.predict(dozen().assign(x="many"))
