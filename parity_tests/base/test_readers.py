"""read_table and its variants."""

import contextlib
import csv
import datetime
import gzip
import io
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rparity import base
from rparity.base import read_csv, read_delim, read_table
from rparity.errors import AdvisoryWarning, InputError, RParityWarning, UnsupportedError
from rparity.harness import assert_parity

CLEAN = "site,mass\nC\u00f4te,1.5\nBay,2\n"
CONTENTS = {"site": ["C\u00f4te", "Bay"], "mass": [1.5, 2]}


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_line_ends_and_a_byte_order_mark_do_not_affect_results(tmp_path, ending, mark):
    text = mark + CLEAN.replace("\n", ending)
    path = tmp_path / "saved.csv"
    path.write_bytes(text.encode())
    for source in (path, str(path), io.BytesIO(text.encode()), io.StringIO(text)):
        assert read_csv(source).to_dict("list") == CONTENTS
    assert read_csv(text=text).to_dict("list") == CONTENTS


@pytest.mark.parametrize("encoding", ["cp1252", "UTF-16", "UTF-16LE"])
def test_another_encoding_is_refused_until_it_is_named(encoding):
    saved = CLEAN.encode(encoding)
    with pytest.raises(InputError, match="file_encoding="):
        read_csv(io.BytesIO(saved))
    assert read_csv(io.BytesIO(saved), file_encoding=encoding).to_dict("list") == CONTENTS


@pytest.mark.parametrize(
    ("read", "text", "name"),
    [
        (read_csv, "a;b\n1,5;2\n2,5;3", "semicolons"),
        (read_csv, "a\tb\n1\t2", "tabs"),
        (read_delim, CLEAN, "commas"),
        (read_table, CLEAN, "commas"),
    ],
)
def test_an_evidently_different_separator_is_named(read, text, name):
    with pytest.warns(AdvisoryWarning, match=name):
        read(text=text)


def test_a_comment_that_looks_like_a_row_warns():
    with pytest.warns(AdvisoryWarning, match="line 4 is read as a comment"):
        assert len(read_table(text="#plot size\na 1\n# a note\n#4 2\nb 3")) == 2


def test_a_compressed_file_is_decompressed(tmp_path):
    path = tmp_path / "saved.csv.gz"
    path.write_bytes(gzip.compress(CLEAN.encode()))
    assert read_csv(path).to_dict("list") == CONTENTS
    path.write_bytes(path.read_bytes()[:20])
    with pytest.raises(InputError, match="cannot open"):
        read_csv(path)


def test_an_apostrophe_inside_a_word_is_text():
    names = ["O'Neil", "Day", "D'Arcy", "Jones'"]
    assert read_table(text=names)["V1"].tolist() == names
    assert read_table(text=[*names, "'O'Hara'"], sep=",")["V1"].tolist() == [*names, "O'Hara"]


def test_a_short_file_without_a_last_line_break_warns_as_in_r():
    with pytest.warns(RParityWarning, match="incomplete final line"):
        assert read_csv(io.StringIO(CLEAN.strip())).to_dict("list") == CONTENTS


def test_dates_are_read_on_request():
    read = read_csv(text="day,n\n2020-03-01,1\nNA,2", col_classes={"day": "Date"})
    assert read["day"][0] == datetime.date(2020, 3, 1)
    assert read["day"].isna().tolist() == [False, True]


cells = st.text("ab,;\"' \t#\u00e9", max_size=5).map("x{}".format)


@given(st.lists(st.tuples(cells, st.integers(-(2**31) + 1, 2**31 - 1), cells), min_size=1))
def test_csv_module_output_round_trips(rows):
    saved = io.StringIO()
    csv.writer(saved).writerows([("a", "b", "c"), *rows])
    assert list(read_csv(text=saved.getvalue()).itertuples(index=False, name=None)) == rows


@given(st.lists(st.floats(-1e300, 1e300), min_size=1))
def test_doubles_read_back_within_one_ulp(values):
    read = read_table(text=map(repr, values))["V1"].to_numpy()
    assert (np.abs(read - values) <= np.abs(np.spacing(values))).all()


@settings(max_examples=150)
@given(st.text("1a.e-,\t \n\r\"'#\\\u00e9", max_size=25), st.booleans(), st.booleans())
def test_any_text_is_read_or_refused(text, header, blanks):
    for sep in ("", ","):
        with warnings.catch_warnings(), contextlib.suppress(InputError):
            warnings.simplefilter("ignore", RParityWarning)
            read = read_table(io.StringIO(text), header, sep, blank_lines_skip=blanks)
            assert read.columns.is_unique


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: read_csv("no such file.csv"), "cannot open file"),
        (lambda: read_csv(CLEAN), "text="),
        (lambda: read_csv(), "path"),
        (lambda: read_csv(text='a,b\n1,2\n3,"x\n4,y'), "EOF within quoted string.*line 3"),
        (lambda: read_table(text="#\n\n1 '2\nb'\n3", skip=1), "line 5 did not have 2"),
        (lambda: read_csv(text=CLEAN, sep=", "), "sep"),
        (lambda: read_csv(text=CLEAN, row_names=0), "from 1"),
        (lambda: read_csv(text=CLEAN, row_names=["one"]), "length"),
        (lambda: read_csv(text=CLEAN, file_encoding="x", skip=-1), "skip"),
        (lambda: read_csv(text=CLEAN, col_classes="numeric"), "line 2, in column 'site'"),
    ],
)
def test_invalid_input_error_names_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("option", [{"allow_escapes": True}, {"col_classes": "raw"}, {"nrow": 1}])
def test_unsupported_arguments_are_refused(option):
    with pytest.raises(UnsupportedError):
        read_csv(text=CLEAN, **option)


@pytest.mark.parametrize(
    ("reader", "name", "header"),
    [
        ("read.table", "copepod/copepod_composition.txt", True),
        ("read.table", "copepod/enviANDdensity.txt", True),
        ("read.delim", "copepod/copepodSPlist.txt", False),
        ("read.delim", "centaurea/centaurea.txt", True),
        ("read.csv", "centaurea/expected/cda_coeffs_raw.csv", True),
    ],
)
def test_the_real_files_have_rs_bits(live_r, real_data, reader, name, header):
    path = str(real_data / name)
    expected = live_r(f"{reader}(path, header)", path=path, header=header).value
    actual = getattr(base, reader.replace(".", "_"))(path, header)
    assert_parity(actual, expected, digits=16, strict=True)


def test_decimals_of_every_length_and_size_have_rs_bits(live_r):
    rng = np.random.default_rng(1)
    shapes = zip(rng.random(30_000), rng.integers(1, 25, 30_000), strict=True)
    lines = [f"{u:.{digits}f}e{rng.integers(-330, 310)}" for u, digits in shapes]
    expected = live_r(
        "read.table(text = lines)$V1 == ours", lines=lines, ours=read_table(text=lines).V1
    )
    assert expected.value.values.all()


def test_latin1_is_decoded_as_r_decodes_it(live_r, tmp_path):
    (path := tmp_path / "a.csv").write_bytes("name\nŠkoda\nœuf\n".encode("cp1252"))
    expected = live_r(
        "enc2utf8(read.csv(path, encoding = 'latin1', colClasses = 'character')$name)",
        path=str(path),
    )
    assert read_csv(path, encoding="latin1")["name"].tolist() == expected.value.values
