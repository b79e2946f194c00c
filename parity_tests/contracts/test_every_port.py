"""Contracts of every port. Ports are discovered from their declarations, so none is omitted."""

import copy
import dataclasses
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from parity_tests.contracts.port_calls import FUNCTIONS, assert_same, get_clean_calls, get_contents
from rparity._core.data.dist import Dist
from rparity._core.results import Result
from rparity.errors import RParityError

pytestmark = pytest.mark.filterwarnings("ignore::rparity.errors.RParityWarning")
MARKUP = "<script>alert(1)</script>"


@pytest.fixture(params=FUNCTIONS, ids=FUNCTIONS.get)
def calls(request):
    if request.param not in get_clean_calls():
        pytest.fail("no generator in rparity.fuzz.targets calls this port")
    return get_clean_calls()[request.param]


def map_by_column(change):
    """Apply a Series transformation to each column of a frame, a matrix or a `Dist`."""

    def transform_data(data):
        if isinstance(data, pd.Series):
            return change(data)
        if isinstance(data, pd.DataFrame):
            return pd.DataFrame({name: change(column) for name, column in data.items()})
        if isinstance(data, Dist):
            values = change(pd.Series(data.values))
            return Dist.from_condensed(values.to_numpy(), None, "") if is_float(values) else values
        return transform_data(pd.DataFrame(data)).to_numpy()

    return transform_data


def select_by_rows(rows):
    def transform_data(data):
        if isinstance(data, Dist):
            kept = np.asarray(data.as_matrix())[rows, rows]
            return Dist.from_condensed(kept[np.triu_indices(len(kept), 1)], None, "")
        return data[rows]

    return transform_data


def is_float(column):
    return column.dtype.kind == "f"


def replace_first_cell(cell):
    return map_by_column(
        lambda c: c.astype(type(cell)).mask(np.arange(len(c)) == 0, cell) if is_float(c) else c
    )


def duplicate_columns(data):
    return pd.concat([data, data], axis=1) if isinstance(data, pd.DataFrame) else data


INVALID_INPUT_TRANSFORMS = {
    "empty": select_by_rows(slice(0)),
    "one row": select_by_rows(slice(1)),
    "one row fewer": select_by_rows(slice(-1)),
    "no columns": lambda data: data.iloc[:, :0] if isinstance(data, pd.DataFrame) else [],
    "all missing": map_by_column(lambda column: column.mask(np.full(len(column), True))),
    "infinite": replace_first_cell(np.inf),
    "all infinite": map_by_column(
        lambda column: column * 0 - np.inf if is_float(column) else column
    ),
    "text": map_by_column(
        lambda column: column.astype(object).mask(np.arange(len(column)) == 0, "n/a")
    ),
    "duplicate names": duplicate_columns,
}


def reindex_with(make):
    def transform_data(data):
        labelled = isinstance(data, pd.DataFrame | pd.Series)
        return data.set_axis(make(len(data))) if labelled else data

    return transform_data


def apply_to_pandas(change):
    return lambda data: change(data) if isinstance(data, pd.DataFrame | pd.Series) else data


def to_polars(data):
    if isinstance(data, pd.DataFrame):
        return pl.DataFrame([to_polars(column) for _, column in data.items()])
    levels = data.cat.categories.tolist() if data.dtype == "category" else None
    return pl.Series(data.name, data.tolist(), levels and pl.Enum(levels))


def convert_dtypes(backend):
    def change(column):
        if is_float(column):
            return column.astype("Float64" if "numpy" in backend else pd.ArrowDtype(pa.float64()))
        return column.convert_dtypes(dtype_backend=backend)

    return apply_to_pandas(map_by_column(change))


EQUIVALENT = {
    "a reversed index": reindex_with(lambda rows: np.arange(rows)[::-1] + 3),
    "a duplicate index": reindex_with(lambda rows: np.arange(rows) // 2),
    "nullable dtypes": convert_dtypes("numpy_nullable"),
    "Arrow dtypes": convert_dtypes("pyarrow"),
    "Polars": apply_to_pandas(to_polars),
}


def iterate_variants(call, change):
    """Yield the arguments with `change` applied to each one separately, and to all."""
    data = call.data
    alone = [{key: change(copy.deepcopy(value))} for key, value in data.items()]
    return alone + [{key: part[key] for part in alone for key in part}] * (len(alone) > 1)


def take_snapshot(arguments):
    return {
        key: (get_contents(value), repr(getattr(value, "axes", "")))
        for key, value in arguments.items()
    }


def test_invalid_input_returns_a_result_or_raises_rparity_error(calls):
    failures = []
    for call in calls:
        for name, corrupt in INVALID_INPUT_TRANSFORMS.items():
            for changed in iterate_variants(call, corrupt):
                before = repr(take_snapshot(changed))
                try:
                    result = call.run(changed)
                    get_contents(result, methods=True)
                    repr(result)
                except RParityError:
                    pass
                except Exception as error:
                    failures.append(f"{name} in {list(changed)}: {error!r}")
                assert repr(take_snapshot(changed)) == before, name
    assert not failures, "\n".join(failures)


def test_other_indexes_and_containers_give_the_clean_result(calls):
    for call in calls:
        expected = get_contents(call.run())
        for name, change in EQUIVALENT.items():
            # Index changes are also applied to each argument separately, to test mismatched
            # indices.
            for changed in iterate_variants(call, change)[0 if "index" in name else -1 :]:
                try:
                    assert_same(get_contents(call.run(changed)), expected)
                except Exception as error:
                    error.add_note(f"with {name} in {list(changed)}")
                    raise


def overwrite_values(data):
    if len(data) < 2:
        return
    if isinstance(data, pd.DataFrame):
        for index in range(data.shape[1]):
            data.iloc[:, index] = data.iloc[::-1, index].to_numpy().copy()
    elif not isinstance(data, Dist):
        data[:] = np.asarray(data)[::-1].copy()


def as_array(data):
    numeric = isinstance(data, pd.Series) and is_float(data)
    return data.to_numpy().copy() if numeric else data


def test_inputs_stay_unchanged_and_results_are_independent_of_them(calls):
    for call in calls:
        for convert in (lambda data: data, as_array):
            own_values = {key: convert(value) for key, value in call.copy_data().items()}
            before = repr(take_snapshot(own_values))
            expected = get_contents(call.run(own_values), methods=True)
            result = call.run(own_values)
            assert repr(take_snapshot(own_values)) == before
            for data in own_values.values():
                overwrite_values(data)
            assert_same(get_contents(result, methods=True), expected)


def test_results_are_frozen_and_pickle(calls):
    for call in calls:
        result = call.run()
        restored = pickle.loads(pickle.dumps(result))
        assert_same(get_contents(restored, methods=True), get_contents(result, methods=True))
        assert repr(restored) == repr(result)
        if isinstance(result, Result):
            assert repr(result).strip()
            with pytest.raises(dataclasses.FrozenInstanceError):
                setattr(result, dataclasses.fields(result)[0].name, None)


def add_markup(data):
    def relabel_column(column):
        if column.dtype == "category":
            return column.cat.rename_categories(lambda level: level + MARKUP)
        return column + MARKUP if pd.api.types.is_string_dtype(column) else column

    return reindex_with(lambda rows: [f"{MARKUP}{row}" for row in range(rows)])(
        apply_to_pandas(map_by_column(relabel_column))(data)
    )


def test_html_escapes_users_text(calls):
    for call in calls:
        try:
            result = call.run({key: add_markup(value) for key, value in call.data.items()})
        except RParityError:  # the new levels are absent from the training data
            result = call.run()
        if isinstance(result, Result):
            page = result._repr_html_()
            assert page
            assert "<script" not in page
