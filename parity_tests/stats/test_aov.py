import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.catalogue.data import dozen
from rparity.errors import UnsupportedError
from rparity.stats import aov, lm


@given(st.integers(0, 10_000))
def test_sums_of_squares_are_the_drops_in_residual_squares(seed):
    rng = np.random.default_rng(seed)
    data = {"y": rng.normal(size=40), "a": rng.choice(list("pq"), 40), "x": rng.normal(size=40)}
    left = [lm(f"y ~ {terms}", data).deviance for terms in ("1", "a", "a + x", "a * x")]
    table = aov("y ~ a * x", data).summary()
    np.testing.assert_allclose(table["Sum Sq"], -np.diff([*left, 0]), atol=1e-10)
    assert table["Df"].sum() == 39


def test_rows_are_found_with_or_without_padding():
    table = pickle.loads(pickle.dumps(aov("y ~ a + b", dozen()).summary()))
    assert isinstance(table, pd.DataFrame)
    assert list(map(str, table.index)) == ["a          ", "b          ", "Residuals  "]
    assert table.loc["b", "Df"] == table["Df"]["b"] == table.at[table.index[1], "Df"] == 2
    assert table.loc[["Residuals", "a"], "Df"].tolist() == [8, 1]
    assert table.drop("Residuals")["Df"].to_dict() == {"a": 1, "b": 2}
    assert "Signif. codes" in repr(table)


@pytest.mark.parametrize(
    "call",
    [
        lambda d: aov("y ~ a + Error(b)", d),
        lambda d: aov("y ~ a", d, projections=True),
        lambda d: aov("y ~ a * b", d).summary(split={"a": [1], "b": {"both": [1, 2]}}),
    ],
)
def test_unsupported(call):
    with pytest.raises(UnsupportedError):
        call(dozen())
