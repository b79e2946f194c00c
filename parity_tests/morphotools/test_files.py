"""Reading morphological data in common file formats, and exporting it safely."""

import io

import pandas as pd
import pytest

from rparity import morphotools as mt
from rparity.errors import InputError, UnsupportedError

CLEAN = "ID\tPopulation\tTaxon\tLL\tLW\nA1\tA\tps\t1.5\t20\nA2\tA\tps\tNA\t3.25\n"
WANT = {"LL": {"A1": 1.5, "A2": None}, "LW": {"A1": 20, "A2": 3.25}}


def read_text(text):
    return mt.read_morphodata(io.BytesIO(text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", ";").replace(".", ","),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "Leaves, 2024\n\n" + CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\t", " \t ").replace("NA", ""),
        CLEAN.replace("ID\tPopulation\tTaxon", "id\tPOPULATION\ttaxon"),
        "\t" + CLEAN.replace("\nA", "\n7\tA"),
    ],
)
def test_files_in_common_formats(text):
    result = read_text(text)
    pd.testing.assert_frame_equal(result.data, pd.DataFrame(WANT, dtype=float))
    assert result.taxon.tolist() == ["ps", "ps"]


def test_a_non_numeric_cell_is_reported_with_its_row_and_column():
    with pytest.raises(InputError, match="row 3, column 'LW': 'torn' is not a number"):
        read_text(CLEAN.replace("3.25", "torn"))


def test_a_row_of_totals_is_not_a_sample():
    with pytest.raises(InputError, match="row 4 has no Population or Taxon"):
        read_text(CLEAN + "Total\t\t\t1.5\t23.25\n")


def test_numbered_labels_sort_as_numbers_and_never_merge():
    result = read_text("ID,Population,Taxon,x\n1.1,10,t,1\n1.10,9,t,2\n")
    assert (mt.samples(result), mt.populations(result)) == (["1.1", "1.10"], ["9", "10"])


@pytest.mark.parametrize("options", [{}, {"sep": ";", "dec": ","}, {"sep": ",", "dec": ","}])
def test_exported_data_read_back(tmp_path, options):
    x = read_text(CLEAN.replace("ps", "C. jacea; s.l."))
    mt.export_res(x, tmp_path / "out.txt", **options)
    pd.testing.assert_frame_equal(mt.read_morphodata(tmp_path / "out.txt").to_frame(), x.to_frame())


def test_exported_text_is_never_a_formula(capsys):
    texts = ["=1+1", " @A1", "-x", "a\t+1", "b;=2"]
    mt.export_res(pd.DataFrame({"=head": texts, "n": -1.5}))
    cells = ["'=1+1", "' @A1", "'-x", '"a\t\'+1"', "b;'=2"]
    assert capsys.readouterr().out.splitlines() == ["'=head\tn", *(f"{c}\t-1.5" for c in cells)]


def test_a_matrix_keeps_its_row_labels(capsys):
    mt.export_res(pd.DataFrame({"PC1": [0.5]}, index=["LL"]))
    assert capsys.readouterr().out == "character\tPC1\nLL\t0.5\n"


def test_ditto_marks_are_refused():
    text = 'ID,Population,Taxon,x\n1,A,t,1\n2,",t,2\n3,B,t,3\n4,",t,4\n5,C,t,5\n'
    with pytest.raises(InputError, match=r"row 3.*ditto"):
        mt.read_morphodata(io.StringIO(text))


def test_a_formula_without_a_stored_value_is_refused(tmp_path):
    pd.DataFrame({"ID": [1, 2], "Population": "A", "Taxon": "t", "x": [1, "=D2*2"]}).to_excel(
        tmp_path / "a.xlsx", index=False
    )
    with pytest.raises(InputError, match="cell D3: the formula has no stored value"):
        mt.read_morphodata(tmp_path / "a.xlsx")


def test_clipboard_is_not_taken_for_a_file_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UnsupportedError, match="clipboard"):
        mt.export_res(pd.DataFrame({"x": [1]}), file="clipboard")
    assert not any(tmp_path.iterdir())
