"""Tables in the formats that spreadsheets and editors produce."""

import io

import openpyxl
import pandas as pd
import pytest

from rparity._core.data.sheets import read_sheet
from rparity.errors import InputError

TABLE = pd.DataFrame({"ID": ["a", "b c", "d"], "x": [1.5, -0.25, None], "n": [1.0, 2.0, 30.0]})
CLEAN = "ID,x,n\na,1.5,1\nb c,-0.25,2\nd,NA,30\n"
SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "byte-order mark": "\ufeff" + CLEAN,
    "CR": CLEAN.replace("\n", "\r"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "title": "Results, spring\n\n" + CLEAN,
    "padded title": "Results,,\n" + CLEAN,
    "padded cells": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces": '"ID" "x" "n"\n"a" 1.5 1\n"b c" -0.25 2\n"d" NA 30\n',
}


def read_table_file(source, **options):
    sheet = read_sheet(source, **options)
    columns = sheet.cells.items()
    return pd.DataFrame(
        {n: sheet.parse_numbers(n) if sheet.is_numeric(n) else list(c) for n, c in columns}
    )


@pytest.mark.parametrize("expected", [(), ("ID",)])
@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_table(form, expected):
    table = read_table_file(io.BytesIO(SAVED[form].encode()), expected=expected)
    pd.testing.assert_frame_equal(table, TABLE)


def test_a_workbook_with_a_title_a_margin_and_headers_in_another_case(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["notes"])
    page = book.create_sheet("data")
    for row in (["Title"], [], ["id", "x", "n"], ["a", 1.5, 1], ["b c", -0.25, 2], ["d", None, 30]):
        page.append([None, *row])
    book.save(path := tmp_path / "book.xlsx")
    pd.testing.assert_frame_equal(read_table_file(path, expected=["ID"]), TABLE)
    with pytest.raises(InputError, match="sheets 'Sheet', 'data'"):
        read_table_file(path)


def test_row_names_that_the_header_leaves_out():
    table = read_table_file(io.StringIO('"x"\t"y"\n"a"\t1\t2\n"b"\t3\t4\n'))
    assert table.to_dict("list") == {"": ["a", "b"], "x": [1, 3], "y": [2, 4]}


def test_a_missing_value_in_a_single_column_keeps_its_row():
    table = read_table_file(io.StringIO('x\n1\n""\n\n3\n'))
    assert table["x"].isna().tolist() == [False, True, False]


def test_a_non_numeric_cell_is_reported_by_row_and_column():
    sheet = read_sheet(io.StringIO("Title\n\nID,x\na,1\nb,broken\n"), expected=["ID"])
    with pytest.raises(InputError, match="row 5, column 'x': 'broken'"):
        sheet.parse_numbers("x")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a\tb\n1,234\t2\n", "decimals or thousands"),
        (b"a;b\n1.234;2,5\n", "decimals or thousands"),
        (b"a;b\n1.5;1\n2,5;1\n", "decimals or thousands"),
        (b"x\n1,5\n2,5\n", "decimal comma"),
        (b"a,b\n1,2\n3\n4,5\n", "row 3: 1 cells"),
        (b"a,b\n1,2\n3,4\n4,5,6\n", "row 4: 3 cells"),
        (b"a,a\n1,2\n", "more than one column named 'a'"),
        ("a,b\n\xe9,1\n".encode("cp1252"), "encoding"),
        (b"\n\n", "empty"),
        (b"PK\x03\x04 cut short", "workbook"),
    ],
)
def test_an_ambiguous_file_names_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table_file(io.BytesIO(content))
