"""R's base functions, including those that R keeps in stats and utils."""

lazy from rparity.base._cut import cut
lazy from rparity.base._distributions import rnorm, runif
lazy from rparity.base._factor import factor
lazy from rparity.base._max_col import max_col
lazy from rparity.base._names import make_names, make_unique
lazy from rparity.base._quantile import quantile
lazy from rparity.base._read_table import read_csv, read_csv2, read_delim, read_delim2, read_table
lazy from rparity.base._round import round
lazy from rparity.base._sample import sample, sample_int
lazy from rparity.base._scale import Scaled, scale
lazy from rparity.base._serialized_files import load, read_rds
lazy from rparity.base._summary import FrameSummary, summary
lazy from rparity.base._table import table

__all__ = [
    "FrameSummary",
    "Scaled",
    "cut",
    "factor",
    "load",
    "make_names",
    "make_unique",
    "max_col",
    "quantile",
    "read_csv",
    "read_csv2",
    "read_delim",
    "read_delim2",
    "read_rds",
    "read_table",
    "rnorm",
    "round",
    "runif",
    "sample",
    "sample_int",
    "scale",
    "summary",
    "table",
]
