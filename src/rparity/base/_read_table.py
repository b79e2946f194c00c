"""`read.table` and its variants."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol, cast

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names, match_arg, warn
from rparity._core.data.inputs import as_count, as_number, as_vector, is_logical, is_text
from rparity._core.data.recoding import to_strings
from rparity._core.data.sheets import Source
from rparity._core.known_differences import note_known_difference
from rparity._registry.ports import register_port
from rparity.base._column_types import Conversion, convert_columns
from rparity.base._fields import Dialect, split_lines
from rparity.base._names import repair_names
from rparity.base._records import HEAD_LINES, find_shape, split_records, warn_of_commented_rows
from rparity.base._text_source import read_source, suggest_separator
from rparity.errors import AdvisoryWarning, InputError, UnsupportedError
from rparity.typing import Scalar, VectorLike

_NOT_GIVEN: Any = ()


@register_port("utils::read.table", role="everyday")
def read_table(
    file: Source | None = None,
    header: bool | None = None,
    sep: str = "",
    quote: str | None = "\"'",
    dec: str = ".",
    numerals: Literal["allow.loss", "warn.loss", "no.loss"] = "allow.loss",
    row_names: object = _NOT_GIVEN,
    col_names: VectorLike | None = None,
    as_is: bool | Scalar | VectorLike | None = None,
    try_logical: bool = True,
    na_strings: VectorLike = "NA",
    col_classes: VectorLike | Mapping[str, str] | None = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool | None = None,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
    allow_escapes: bool = False,
    flush: bool = False,
    strings_as_factors: bool = False,
    file_encoding: str = "",
    encoding: str = "unknown",
    text: str | Sequence[str] | None = None,
    skip_nul: bool = False,
) -> pd.DataFrame:
    """Read a delimited text file into a DataFrame, with R's column types and doubles.

    Parameters
    ----------
    file : Source, optional
        A path, which may end in .gz, .bz2 or .xz, or an open file.
    header : bool, optional
        Whether the first line holds the column names. By default, only if it is one field short.
    sep : str, default ""
        The field separator. An empty string stands for any whitespace.
    quote : str, default '"\\''
        The quote characters.
    dec : str, default "."
        The decimal mark.
    numerals : {"allow.loss", "warn.loss", "no.loss"}, default "allow.loss"
        How to treat numbers that a double cannot hold exactly.
    row_names : object, optional
        The row names, or the column that holds them: its name, or its number from 1.
    col_names : VectorLike, optional
        The column names.
    as_is : bool or Scalar or VectorLike, optional
        The text columns that do not become factors. Numbers count from 1.
    try_logical : bool, default True
        Whether T, F, true and false are read as logicals.
    na_strings : VectorLike, default "NA"
        The strings that stand for missing values.
    col_classes : VectorLike or Mapping[str, str], optional
        R's class of each column, in order or by name.
    nrows : int, default -1
        The maximum number of rows. A negative value reads all.
    skip : int, default 0
        The number of lines to skip.
    check_names : bool, default True
        Whether to make the column names valid and unique.
    fill : bool, optional
        Whether to pad short rows.
    strip_white : bool, default False
        Whether to strip whitespace from unquoted text.
    blank_lines_skip : bool, default True
        Whether to skip blank lines.
    comment_char : str, default "#"
        The character that starts a comment.
    allow_escapes : bool, default False
        Whether to interpret backslash escapes.
    flush : bool, default False
        Whether to discard fields after the last column.
    strings_as_factors : bool, default False
        Whether text columns become factors.
    file_encoding : str, default ""
        The encoding of the file.
    encoding : str, default "unknown"
        The encoding of the text: "UTF-8" or "latin1".
    text : str or Sequence[str], optional
        The content, instead of `file`.
    skip_nul : bool, default False
        Whether to skip NUL bytes.

    Returns
    -------
    DataFrame
        The table. An integer column with missing values is float, and complex numbers stay text.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `utils::read.table`.

    Unlike in R, an apostrophe inside a word is text, and a stray quote that would merge rows is
    refused. A warning says when the separator is evidently another, or lines and rows do not match
    up.

    Examples
    --------
    >>> read_table(text="size sex\\nO'Neil 007 F\\nDay 1e2 T").to_dict("index")
    {"O'Neil": {'size': 7.0, 'sex': False}, 'Day': {'size': 100.0, 'sex': True}}
    """
    if allow_escapes:
        raise UnsupportedError("allow_escapes=True is not supported")
    dialect = Dialect(
        sep=_encode_delimiters(sep, "sep", range(2)),
        quotes=_encode_delimiters(quote, "quote", range(128)),
        comment=_encode_delimiters(comment_char, "comment_char", range(2)),
        strip_white=bool(strip_white),
    )
    _encode_delimiters(dec, "dec", range(1, 2))
    numerals = match_arg(numerals, ("allow.loss", "warn.loss", "no.loss"), "numerals")
    skip, maximum = as_count(skip, "skip"), int(np.clip(as_number(nrows, "nrows"), -1, 2**53))
    # R converts text that is marked as Latin-1 as Windows-1252 (see ?Encoding).
    data = read_source(
        file, text, file_encoding or ("cp1252" if encoding == "latin1" else encoding), skip_nul
    )
    data = b"".join(data.split(b"\n", skip)[skip:]) if skip else data
    unfinished = data[-1:] not in b"\n"
    advice = suggest_separator(data, dialect.sep)
    if advice:
        warn(advice, AdvisoryWarning)

    lines = split_lines(data + b"\n" * unfinished, dialect, bool(header), skip)
    empty = (lines.counts == 1) & (lines.cells.lengths[lines.firsts] == 0)
    if dialect.sep and b'"' in dialect.quotes and b'\n""\n' in data and lines.counts.max() == 1:
        # This is how pandas and R write an empty cell in a table of one column.
        note_known_difference('R skips a line that holds only "", and so loses a row')
        is_quoted = np.array([line == b'""' for line in data.split(b"\n")[: len(empty)]])
        empty &= ~is_quoted
    used = np.flatnonzero(~empty) if blank_lines_skip else np.arange(len(empty))
    head = used[: HEAD_LINES if maximum < 0 else min(HEAD_LINES, bool(header) + maximum)]
    if unfinished and len(head) and head[-1] == len(empty) - 1:
        warn("incomplete final line found by readTableHeader")
    shape = find_shape(lines, head, header, None if col_names is None else _to_strings(col_names))
    records = split_records(
        lines,
        used[int(bool(header) or shape.has_row_names) :],
        shape.width,
        fill=not blank_lines_skip if fill is None else fill,
        flush=flush,
        skip_blank=blank_lines_skip,
        most=maximum,
    )
    warn_of_commented_rows(data, lines, dialect, shape.width)

    names = shape.names or [f"V{number + 1}" for number in range(shape.width)]
    names = ["row.names"] * shape.has_row_names + (repair_names(names) if check_names else names)
    classes = _resolve_column_classes(col_classes, names)
    if shape.has_row_names:
        classes[0] = classes[0] or "character"
    kept = [index for index, requested in enumerate(classes) if requested != "NULL"]
    stays_text = _resolve_as_is(not strings_as_factors if as_is is None else as_is, names)

    def describe_cell(row: int, column: int) -> str:
        line_number = lines.get_line_number(records.lines[row])
        return f"on line {line_number}, in column '{names[kept[column]]}'"

    columns = convert_columns(
        records.cells if len(kept) == len(names) else records.cells[kept],
        [classes[index] for index in kept],
        [stays_text[index] for index in kept],
        Conversion(dec, _to_strings(na_strings), numerals, try_logical, describe_cell),
    )
    if row_names is _NOT_GIVEN:
        row_names = 1 if shape.has_row_names else None
    return _make_data_frame(
        dict(zip(kept, columns, strict=True)), names, row_names, len(records.lines)
    )


class _Reader(Protocol):
    def __call__(
        self,
        file: Source | None = None,
        header: bool = True,
        sep: str = ...,
        quote: str | None = '"',
        dec: str = ...,
        fill: bool = True,
        comment_char: str = "",
        **more: object,
    ) -> pd.DataFrame: ...


_VARIANT_DOCSTRING = """Read a file as `read_table` does, with the defaults of R's `{name}`.

Parameters
----------
file : Source, optional
    A path, which may end in .gz, .bz2 or .xz, or an open file.
header : bool, default True
    Whether the first line holds the column names.
sep : str, default {sep!r}
    The field separator.
quote : str, default '"'
    The quote characters.
dec : str, default {dec!r}
    The decimal mark.
fill : bool, default True
    Whether to pad short rows.
comment_char : str, default ""
    The character that starts a comment.
**more : object
    Further arguments of `read_table`.

Returns
-------
DataFrame
    The table.

Examples
--------
>>> table = {function}(text={text!r})
"""


def _make_reader_variant(name: str, usual_sep: str, usual_dec: str) -> _Reader:
    def read(
        file: Source | None = None,
        header: bool = True,
        sep: str = usual_sep,
        quote: str | None = '"',
        dec: str = usual_dec,
        fill: bool = True,
        comment_char: str = "",
        **more: Any,
    ) -> pd.DataFrame:
        return read_table(
            file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **more
        )

    read.__name__ = read.__qualname__ = name.replace(".", "_")
    text = f"x{usual_sep}y\n1{usual_dec}5{usual_sep}2"
    read.__doc__ = _VARIANT_DOCSTRING.format(
        name=name, function=read.__name__, sep=usual_sep, dec=usual_dec, text=text
    )
    return register_port(f"utils::{name}")(read)


read_csv = _make_reader_variant("read.csv", ",", ".")
read_csv2 = _make_reader_variant("read.csv2", ";", ",")
read_delim = _make_reader_variant("read.delim", "\t", ".")
read_delim2 = _make_reader_variant("read.delim2", "\t", ",")


def _encode_delimiters(value: Any, name: str, lengths: range) -> bytes:
    text = "" if value is None else value
    if not isinstance(text, str) or len(text) not in lengths or not text.isascii() or "\0" in text:
        requested = "ASCII characters" if name == "quote" else "one byte"
        raise InputError(f"invalid '{name}' value {value!r}: must be {requested}")
    return b"" if text == "\n" and name != "sep" else text.encode()


def _to_strings(values: Any) -> list[str]:
    if isinstance(values, str):
        return [values]
    return ["NA" if text is None else text for text in to_strings(values, "a list of names")]


def _resolve_column_classes(argument: Any, names: list[str]) -> list[Any]:
    if isinstance(argument, pd.Series) and argument.index.dtype.kind not in "iu":
        argument = argument.to_dict()
    if not isinstance(argument, Mapping):
        classes = to_strings(argument, "col_classes") or [None]
        return [classes[index % len(classes)] for index in range(len(names))]
    if absent := [name for name in argument if name not in names]:
        warn(f"not all columns named in 'colClasses' exist: {format_names(absent)}")
    return [None if pd.isna(argument.get(name)) else argument[name] for name in names]


def _resolve_as_is(as_is: Any, names: list[str]) -> list[bool]:
    if isinstance(as_is, bool):
        return [as_is] * len(names)
    selected = as_vector(as_is, "as_is")
    if is_logical(selected):
        return list(map(bool, np.resize(np.asarray(selected), len(names))))
    listed = set(np.asarray(selected).tolist())
    if is_text(selected):
        if absent := listed.difference(names):
            warn(f"not all columns named in 'as.is' exist: {format_names(absent)}")
        return [name in listed for name in names]
    if not listed.issubset(range(1, len(names) + 1)):
        raise InputError(f"invalid numeric 'as.is' expression: columns are 1 to {len(names)}")
    return [index + 1 in listed for index in range(len(names))]


def _make_data_frame(
    columns: dict[int, Any], names: list[str], row_names: Any, rows: int
) -> pd.DataFrame:
    index = pd.RangeIndex(rows)
    if row_names is not None:
        if np.ndim(row_names) == 0:
            position = names.index(row_names) + 1 if row_names in names else row_names
            if position not in [kept + 1 for kept in columns]:
                raise InputError(
                    f"invalid 'row.names' specification {row_names!r}: give a column's name or, "
                    f"as in R, its number from 1. The columns are {format_names(names)}"
                )
            row_names = columns.pop(int(position) - 1)
        index = _make_row_index(row_names, rows)
    named = {names[index]: column for index, column in columns.items()}
    if len(named) == len(columns):
        return pd.DataFrame(named, index=index)
    return pd.DataFrame(columns, index=index).set_axis([names[index] for index in columns], axis=1)


def _make_row_index(labels: Any, rows: int) -> pd.Index:
    vector = as_vector(labels, "row_names")
    index = pd.Index(np.asarray(vector) if is_text(vector) else to_strings(vector, "row_names"))
    if len(index) != rows:
        raise InputError(f"invalid 'row.names' length: {len(index)} for {rows} rows")
    if not index.is_unique:
        repeated = format_names(index[index.duplicated()].unique())
        raise InputError(f"duplicate 'row.names' are not allowed: {repeated}")
    if index.hasnans:
        raise InputError("missing values in 'row.names' are not allowed")
    return cast("pd.Index", index)
