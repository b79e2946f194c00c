"""Writing data and results as delimited text."""

import numbers
import os
import re
import sys
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import is_default_index
from rparity._core.data.inputs import as_frame, to_pandas
from rparity._core.printing.numbers import as_character
from rparity._core.results import Result
from rparity._registry.ports import register_port
from rparity.errors import InputError, UnsupportedError
from rparity.morphotools._classifdata import Classifdata, classif_matrix
from rparity.morphotools._data import Morphodata
from rparity.typing import MatrixLike

# The positions at which a formula could start, for any separator that a spreadsheet assumes.
_FORMULA_START = re.compile(r"""(?:^|(?<=[,;\t\r\n]))(?=[\s"]*[-+=@])""")


@register_port("MorphoTools2::exportRes", role="none")
def export_res(
    object: Morphodata | Classifdata | MatrixLike,
    file: str | os.PathLike[str] | IO[str] = "",
    dec: str = ".",
    sep: str = "\t",
    row_names: bool = False,
    col_names: bool = True,
) -> None:
    """Write data, a classification, a table or a vector as UTF-8 text.

    Parameters
    ----------
    object : Morphodata or Classifdata or MatrixLike
        What to write.
    file : str or os.PathLike[str] or IO[str], default ""
        The path or open file. By default, standard output.
    dec : str, default "."
        The decimal mark.
    sep : str, default "\\t"
        The field separator.
    row_names : bool, default False
        Whether to write the row labels.
    col_names : bool, default True
        Whether to write the header.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::exportRes`.

    A table of numbers with labelled rows is R's matrix, and gets its labels in a first column,
    "character". Text that a spreadsheet would run as a formula gets an apostrophe in front, and a
    cell that holds the separator, a quote or a line break is quoted.

    Examples
    --------
    >>> export_res(pd.DataFrame({"Taxon": ["=1+1"], "N": [2.5]}), dec=",", sep=";")
    Taxon;N
    '=1+1;2,5
    """
    if dec not in (".", ",") or not isinstance(sep, str) or not sep:
        raise InputError(f"'dec' must be '.' or ',' and 'sep' some text, not {dec!r} and {sep!r}")
    if isinstance(file, str) and re.fullmatch(r"clipboard(-\d+)?", file):
        raise UnsupportedError(
            "file='clipboard' is not supported: write to a file, or call .to_clipboard() on a table"
        )
    argument = to_pandas(object)
    table = _as_table(argument, row_names)
    if getattr(argument, "ndim", 2) == 1 or pd.api.types.is_scalar(argument):
        row_names = col_names = False
    columns = [_format_cells(column, dec, sep) for _, column in table.items()]
    if row_names:
        labels = table.index + 1 if is_default_index(table.index) else table.index
        columns.insert(0, _format_cells(labels, dec, sep))
    header = [_format_cells(table.columns, dec, sep)] if col_names else []
    text = "".join(sep.join(row) + "\n" for row in [*header, *zip(*columns, strict=True)])
    if isinstance(file, str | os.PathLike) and file:
        Path(file).write_text(text, encoding="utf-8", newline="")
    else:
        (sys.stdout if isinstance(file, str | os.PathLike) else file).write(text)


def _as_table(argument: Any, row_names: bool) -> pd.DataFrame:
    if isinstance(argument, Morphodata):
        return argument.to_frame().set_axis(argument.data.index)
    if isinstance(argument, Classifdata):
        return classif_matrix(argument, "indiv")
    if isinstance(argument, Result):
        raise InputError(f"export one of the tables in a {type(argument).__name__}, not the whole")
    table = as_frame(argument, "object")
    is_matrix = isinstance(argument, pd.DataFrame) and all(
        kind.kind == "f" for kind in table.dtypes
    )
    if is_matrix and table.index.dtype.kind not in "iu" and not row_names:
        return table.rename_axis("character").reset_index(allow_duplicates=True)
    return table


def _format_cells(values: pd.Series | pd.Index, dec: str, sep: str) -> list[str]:
    codes, distinct = pd.factorize(values)
    texts = [_format_cell(value, dec) for value in distinct.tolist()]
    needs_quotes = re.compile(f'["\r\n]|{re.escape(sep)}').search
    if needs_quotes("".join(texts)):
        texts = ['"' + t.replace('"', '""') + '"' if needs_quotes(t) else t for t in texts]
    cells: list[str] = np.array([*texts, ""], dtype=object)[codes].tolist()
    return cells


def _format_cell(value: Any, dec: str) -> str:
    # In this range R's fixed notation is never the wider one.
    if isinstance(value, float) and 1e-3 <= abs(value) < 99_999:
        return f"{value:.15g}".replace(".", dec)
    if isinstance(value, str) or not isinstance(value, numbers.Real):
        return _FORMULA_START.sub("'", as_character(value))
    return as_character(value).replace(".", dec)
