"""Every frame type gives the same result as pandas."""

import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest

from rparity._core.data.arrays import make_frame
from rparity._core.data.inputs import as_factor, as_matrix, as_numbers
from rparity.base import summary, table
from rparity.errors import InputError
from rparity.stats import model_matrix

COLUMNS = {
    "x": [1.5, None, 3.0, 4.0, 5.5, 6.0, 7.0],
    "n": [1, 2, None, 4, 5, 6, 7],
    "s": ["b", "A", "a", None, "b", "a", "A"],
    "l": [True, False, True, True, None, False, True],
}
PLAIN = pd.DataFrame(COLUMNS)
FRAMES = {
    "dict": lambda: COLUMNS,
    "objects": lambda: PLAIN.astype(object),
    "nullable": lambda: PLAIN.convert_dtypes(),
    "pandas on Arrow": lambda: PLAIN.convert_dtypes(dtype_backend="pyarrow"),
    "float32": lambda: PLAIN.astype({"x": "float32"}),
    "Polars": lambda: polars.DataFrame(COLUMNS),
    "Polars, lazy": lambda: polars.LazyFrame(COLUMNS),
    "Polars, categorical": lambda: polars.DataFrame(COLUMNS).cast({"s": polars.Categorical}),
    "Arrow": lambda: pyarrow.table(COLUMNS),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_a_design_is_the_same_from_any_frame(kind):
    design = model_matrix("~ .", FRAMES[kind]())
    assert design.columns.tolist() == ["(Intercept)", "x", "n", "sA", "sb", "lTRUE"]
    assert design.to_numpy().tolist() == [
        [1, 1.5, 1, 0, 1, 1],
        [1, 6, 6, 0, 0, 0],
        [1, 7, 7, 1, 0, 1],
    ]


@pytest.mark.parametrize("kind", [kind for kind in FRAMES if "lazy" not in kind])
def test_a_column_is_the_same_from_any_frame(kind):
    frame = FRAMES[kind]()
    assert table(frame["s"], use_na="ifany").to_dict() == {"a": 2, "A": 2, "b": 2, None: 1}
    assert summary(frame["n"])["NA's"] == 1
    np.testing.assert_array_equal(as_numbers(frame["l"], "l"), [1, 0, 1, 1, np.nan, 0, 1])


def test_a_declared_order_of_levels_is_kept():
    levels = ["z", "unused", "a"]
    for column in (
        pd.Categorical(["a", "z"], levels),
        polars.Series(["a", "z"], dtype=polars.Enum(levels)),
    ):
        assert as_factor(column, "x").levels == tuple(levels)


def test_masked_cells_are_missing():
    masked = np.ma.array([[1, 2], [3, 4]], mask=[[0, 1], [0, 0]])
    np.testing.assert_array_equal(as_matrix(masked, "x").values, [[1, np.nan], [3, 4]])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([[1, 2], [3]], "differ in length"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
        (pd.DataFrame({"mass": [1, "n/a"]}), "'mass'.*'n/a' at 1"),
        (pd.DataFrame({"day": pd.to_datetime(["2020-01-01"])}), "dates"),
        ([1j], "complex"),
        (None, "NoneType"),
    ],
)
def test_non_numeric_matrix_error_names_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        as_matrix(data, "x")


def test_results_share_no_labels():
    one, other = (make_frame(np.eye(2), None, ("a", "b")) for _ in range(2))
    one.columns.name = "changed"

    assert other.columns.name is None
    assert not np.shares_memory(np.asarray(one.columns), np.asarray(other.columns))
