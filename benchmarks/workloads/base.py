"""R's base functions, its random generators and its readers."""

import csv
import io

import numpy as np
import pandas as pd

from benchmarks.workload import Workload, make_measurements
from rparity import base
from rparity.stats import model_matrix, sd, var

_NUMPY = np.random.default_rng()


def _make_count(rng, rows):
    return {"n": rows}


def _make_numbers(rng, rows):
    return {"x": rng.lognormal(size=rows)}


def _make_words(rng, rows):
    return {"x": pd.Series(rng.choice([f"site {n}" for n in range(40)], rows))}


def _make_matrix(rng, rows):
    return {"d": make_measurements(rng, rows).drop(columns="y")}


def _make_mixed_table(rng, rows):
    return {"d": make_measurements(rng, rows, mixed_types=True)}


def _make_draw_workload(name, r, python, inputs=_make_count, rows=(200, 2_000_000), numpy=None):
    """Return a random sampling workload. The NumPy peer generates different values from R."""
    peers = {"NumPy": lambda n: lambda: numpy(n)} if numpy else {}
    return Workload(
        name=name,
        inputs=inputs,
        rows=rows,
        r=r,
        python=python,
        target=1,
        peers=peers,
        same_numbers=False,
    )


def _make_reader_workload(name, mixed_types, **layout):
    """Return a file-reading workload. pandas parses floats with different rounding from R."""

    def make_saved_table(rng, rows):
        table = make_measurements(rng, rows, mixed_types=mixed_types)
        return {"text": (table.round(3) if mixed_types else table).to_csv(index=False, **layout)}

    def prepare_pandas_reader(text):
        saved, dialect = text.encode(), {k: layout[k] for k in ("sep", "decimal") if k in layout}
        return lambda: pd.read_csv(io.BytesIO(saved), **dialect)

    read = getattr(base, name.replace(".", "_"))
    return Workload(
        name=f"{read.__name__}, {'messy' if mixed_types else 'clean'}",
        inputs=make_saved_table,
        rows=(200, 50_000),
        prepare="path <- tempfile(); cat(text, file = path)",
        r=f"{name}(path, header = TRUE)",
        prepare_python=lambda text: {"saved": text.encode()},
        python=lambda saved, **_: read(io.BytesIO(saved), header=True),
        target=1,
        peers={"pandas": prepare_pandas_reader},
        same_numbers=False,
    )


def _make_base_workload(name, inputs, r, python, large=2_000_000, **more):
    return Workload(name=name, inputs=inputs, rows=(200, large), r=r, python=python, **more)


WORKLOADS = [
    _make_draw_workload("runif", "runif(n)", lambda n: base.runif(n), numpy=_NUMPY.random),
    _make_draw_workload("rnorm", "rnorm(n)", lambda n: base.rnorm(n), numpy=_NUMPY.standard_normal),
    _make_draw_workload("sample", "sample(n)", lambda n: base.sample(n), numpy=_NUMPY.permutation),
    _make_draw_workload(
        "sample_int, replace", "sample.int(n, n, TRUE)", lambda n: base.sample_int(n, n, True)
    ),
    _make_draw_workload(
        "sample, prob and replace",
        "sample(x, replace = TRUE, prob = x)",
        lambda x: base.sample(x, replace=True, prob=x),
        _make_numbers,
    ),
    _make_draw_workload(
        "sample, prob",
        "sample(x, prob = x)",
        lambda x: base.sample(x, prob=x),
        _make_numbers,
        (200, 10_000),
    ),
    _make_draw_workload(
        "max_col", "max.col(d) - 1", lambda d: base.max_col(d), _make_matrix, (200, 200_000)
    ),
    _make_reader_workload("read.csv", mixed_types=False),
    _make_reader_workload("read.csv", mixed_types=True, quoting=csv.QUOTE_NONNUMERIC),
    _make_reader_workload("read.csv2", mixed_types=True, sep=";", decimal=","),
    _make_reader_workload("read.delim", mixed_types=True, sep="\t"),
    _make_reader_workload("read.delim2", mixed_types=True, sep="\t", decimal=","),
    _make_reader_workload("read.table", mixed_types=True, sep=" ", na_rep="NA"),
    _make_base_workload(
        "quantile",
        _make_numbers,
        "quantile(x)",
        lambda x: base.quantile(x),
        peers={"NumPy": lambda x: lambda: np.quantile(x, [0, 0.25, 0.5, 0.75, 1])},
    ),
    _make_base_workload("cut", _make_numbers, "cut(x, 10)", lambda x: base.cut(x, 10)),
    _make_base_workload("round", _make_numbers, "round(x, 2)", lambda x: base.round(x, 2)),
    _make_base_workload("factor", _make_words, "factor(x)", lambda x: base.factor(x)),
    _make_base_workload(
        "make_names", _make_words, "make.names(x, TRUE)", lambda x: base.make_names(x, True), 20_000
    ),
    _make_base_workload(
        "make_unique", _make_words, "make.unique(x)", lambda x: base.make_unique(x), 20_000
    ),
    _make_base_workload("var", _make_numbers, "var(x)", lambda x: var(x)),
    _make_base_workload("sd", _make_numbers, "sd(x)", lambda x: sd(x)),
    _make_base_workload(
        "table",
        _make_mixed_table,
        "table(d$x1, d$y)",
        lambda d: base.table(d["x1"], d["y"]),
        200_000,
        peers={"pandas": lambda d: lambda: pd.crosstab(d["x1"], d["y"])},
    ),
    _make_base_workload(
        "scale",
        _make_matrix,
        "scale(d)",
        lambda d: base.scale(d),
        200_000,
        peers={"pandas": lambda d: lambda: (d - d.mean()) / d.std()},
    ),
    _make_base_workload(
        "summary", _make_mixed_table, "summary(d)", lambda d: base.summary(d), 200_000
    ),
    _make_base_workload(
        "model_matrix",
        _make_mixed_table,
        "model.matrix(size ~ . + x1:x5, d)",
        lambda d: model_matrix("size ~ . + x1:x5", d),
        200_000,
    ),
]
