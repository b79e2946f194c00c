"""Data model of R values, conversion to and from Python, and R's serialization format."""

from rparity._core.r_values._deserializer import unserialize
from rparity._core.r_values._files import read_r_file
from rparity._core.r_values._from_python import extract_fields, is_nested, to_r
from rparity._core.r_values._model import (
    MAX_DEPTH,
    NA_INTEGER,
    NA_REAL,
    NULL,
    RValue,
    RValueWrapper,
    is_na_real,
    make_character,
    make_integer,
    make_list,
    validate_attributes,
)
from rparity._core.r_values._serializer import serialize
from rparity._core.r_values._to_python import (
    convert_posixlt,
    flatten_columns,
    get_axis_labels,
    get_axis_names,
    get_flat_values,
    get_row_names,
    get_time_zone,
    has_digest,
    is_frame,
    to_python,
)

__all__ = [
    "MAX_DEPTH",
    "NA_INTEGER",
    "NA_REAL",
    "NULL",
    "RValue",
    "RValueWrapper",
    "convert_posixlt",
    "extract_fields",
    "flatten_columns",
    "get_axis_labels",
    "get_axis_names",
    "get_flat_values",
    "get_row_names",
    "get_time_zone",
    "has_digest",
    "is_frame",
    "is_na_real",
    "is_nested",
    "make_character",
    "make_integer",
    "make_list",
    "read_r_file",
    "serialize",
    "to_python",
    "to_r",
    "unserialize",
    "validate_attributes",
]
