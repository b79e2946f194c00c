"""Reading morphological data from delimited text or a workbook."""

import re

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array
from rparity._core.data.decimals import as_numeric
from rparity._core.data.inputs import as_factor
from rparity._core.data.sheets import Sheet, Source, read_sheet
from rparity._registry.ports import register_port
from rparity.base import make_names
from rparity.errors import InputError
from rparity.morphotools._data import LABELS, Morphodata, morphodata
from rparity.typing import VectorLike

_WHOLE = re.compile(r"[-+]?[0-9]{1,18}")


@register_port("MorphoTools2::read.morphodata")
def read_morphodata(
    file: Source,
    dec: str | None = None,
    sep: str | None = None,
    *,
    na_strings: VectorLike = "NA",
    file_encoding: str = "utf-8-sig",
    sheet: str | None = None,
) -> Morphodata:
    """Read ID, Population, Taxon and characters from a text file or an .xlsx workbook.

    Parameters
    ----------
    file : Source
        A path or an open file.
    dec : str, optional
        The decimal mark. By default it is detected.
    sep : str, optional
        The field separator. By default it is detected.
    na_strings : VectorLike, default "NA"
        The strings that stand for missing values.
    file_encoding : str, default "utf-8-sig"
        The encoding of a text file.
    sheet : str, optional
        The name of the worksheet.

    Returns
    -------
    Morphodata
        The data. Numbers are the doubles that R reads, and characters get valid R names.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `MorphoTools2::read.morphodata`.

    Titles, empty rows, padding and the letter case of the three label headers are ignored.

    Examples
    --------
    >>> import io
    >>> read_morphodata(io.StringIO("ID;Population;Taxon;leaf width\\nA1;A;ps;2,5")).data
        leaf.width
    A1         2.5
    """
    if dec not in (None, ".", ",") or not (sep is None or (isinstance(sep, str) and len(sep) < 2)):
        raise InputError(f"'dec' must be '.' or ',' and 'sep' one character, not {dec!r}, {sep!r}")
    table = read_sheet(
        file,
        expected=LABELS,
        sheet=sheet,
        separator=" " if sep == "" else sep,
        decimal=dec,
        missing=as_factor(na_strings, "na_strings").levels,
        encoding=file_encoding,
    )
    cells = table.cells
    _require_samples(table)
    # A first column without a name holds the row names that R and pandas write.
    names = [n for index, n in enumerate(cells.columns) if n not in LABELS and (n or index)]
    valid = make_names([*LABELS, *names], unique=True)[len(LABELS) :]
    labels = {name: _read_labels(cells[name]) for name in LABELS}
    values = {
        new: table.parse_numbers(name, _as_in_r) for name, new in zip(names, valid, strict=True)
    }
    return morphodata(pd.DataFrame(labels | values))


def _require_samples(table: Sheet) -> None:
    """Reject a row of units or totals, which is not a sample."""
    no_id = table.cells["ID"].isna()
    ungrouped = table.cells[["Population", "Taxon"]].isna().all(axis=1)
    for rows, lack in ((no_id, "ID"), (ungrouped & (not ungrouped.all()), "Population or Taxon")):
        if rows.any():
            raise InputError(
                f"{table.name}, row {rows.idxmax()} has no {lack}. "
                "Fill it in, or delete the row if it holds units, totals or a note."
            )


def _read_labels(cells: pd.Series) -> Array:
    """Parse labels.

    As in R, all-numeric labels sort as numbers, but distinct labels are never merged.
    """
    codes, distinct = pd.factorize(cells)
    texts = distinct.tolist()
    if as_numeric(texts[:1])[1].any():
        return np.asarray(cells)
    numbers, failed = as_numeric(texts)
    labels = list(map(int, texts)) if all(map(_WHOLE.fullmatch, texts)) else numbers.tolist()
    if failed.any() or np.isnan(numbers).any() or len(set(labels)) < len(texts):
        labels = texts
    result: Array = np.array([*labels, None], dtype=object)[codes]
    return result


def _as_in_r(texts: list[str]) -> Array:
    return as_numeric(texts)[0]
