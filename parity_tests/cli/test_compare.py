"""`rparity compare`, on scripts and on saved results."""

import shlex
from pathlib import Path

import pandas as pd
import pytest

R_TABLE = '"","Estimate","group","ok"\n"a",1.5,"u",TRUE\n"b",NA,"v",FALSE\n"c",-2.25,"u",TRUE\n'
TABLE = ",Estimate,group,ok\nc,-2.25,u,True\na,1.5,u,True\nb,,v,False\n"
R_SCRIPT = """d <- read.csv(file.path(Sys.getenv("DATA"), "d.csv"))
draws <- runif(as.integer(commandArgs(TRUE)[1]))
x.spread <- sd(d$x); fit <- lm(x ~ 1, d); later <- 5
"""
PYTHON_SCRIPT = """import os, sys
import pandas as pd
from rparity import shared_stream
d = pd.read_csv(os.path.join(os.environ["DATA"], "d.csv"))
draws = shared_stream().uniform(int(sys.argv[1]))
x_spread = d.x.std(); fit = object()
"""


@pytest.mark.parametrize(
    "saved",
    [
        TABLE,
        TABLE.replace(",", "\t").replace("\n", "\r"),
        "\ufeff" + TABLE.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        "Results of the fit\n\n" + TABLE.replace(",", " , ").replace("\n", "\n\n"),
        TABLE.replace("Estimate", "ESTIMATE"),
        "term" + TABLE,
    ],
)
def test_a_table_in_common_formats(rparity, saved):
    assert rparity("compare r.csv p.csv", {"r.csv": R_TABLE, "p.csv": saved}).exit_code == 0
    assert rparity("compare p.csv r.csv").exit_code == 0
    assert rparity("compare r.csv p.csv", {"p.csv": saved.replace("25", "26")}).exit_code == 1


def test_a_workbook_and_json_against_a_table(rparity):
    Path("r.csv").write_text(R_TABLE)
    table = pd.read_csv("r.csv", index_col=0)
    table.to_excel("p.xlsx", startrow=2)
    table.rename_axis("_row").reset_index().to_json("p.json", orient="records")
    assert [rparity(f"compare r.csv p.{kind}").exit_code for kind in ("xlsx", "json")] == [0, 0]


def test_vectors_as_write_csv_and_pandas_save_them(rparity):
    files = {"r.csv": '"","x"\n"1",0.5\n"2",1.5\n', "p.csv": ",0\n0,0.5\n1,1.5\n"}
    assert rparity("compare r.csv p.csv", files).exit_code == 0
    assert rparity("compare r.csv p.csv", {"p.csv": "x\n0.5\n1.5\n"}).exit_code == 0


def test_keep_digits_and_rules(rparity):
    files = {
        "r.json": '{"a": [1.5, 2], "b": 1.0, "c": "NA"}',
        "p.json": '{"a": [-1.5, -2], "b": 1.001}',
    }
    assert set(rparity("compare r.json p.json", files).statuses.values()) == {"differs"}
    assert list(rparity("compare r.json p.json --drop a").statuses) == ["b", "c"]
    assert rparity("compare r.json p.json --drop typo").exit_code == 2
    result = rparity("compare r.json p.json --keep a,b --digits 2 --rule a=up_to_sign")
    assert (result.exit_code, result.statuses) == (0, {"a": "agrees", "b": "agrees"})
    result = rparity("""compare r.json p.json --keep b --rule "b=known_difference('x = 1')" """)
    assert (result.exit_code, result.statuses) == (0, {"b": "known-difference"})


@pytest.mark.parametrize(
    ("line", "files", "expected_message"),
    [
        ("r.csv p.csv", {"p.csv": TABLE.replace("1.5", "n/a")}, "row 3, column 'Estimate': 'n/a'"),
        ("r.csv p.csv", {"p.csv": TABLE.replace("1.5", '"1,500"')}, "decimals or thousands"),
        ("r.csv p.csv", {}, "no file p.csv"),
        ("r.csv p.doc", {"p.doc": ""}, "must end in"),
        ("p.rds r.csv", {"p.rds": "junk"}, "not a readable R data file"),
        ("r.csv p.json", {"p.json": "[" * 5000}, "cannot be read as JSON"),
        ("p.json p.json", {"p.json": '{"a": []}'}, "nothing to compare"),
        ("r.csv r.csv --keep z", {}, "no column 'z'"),
        ("r.csv r.csv --rule x=print(1)", {}, "no rule 'print'"),
        ("r.csv r.csv --rule x=digits(open)", {}, "cannot read the rule"),
        ("a.R r.csv", {"a.R": "x <- 1"}, "`rparity compare a.R r.csv --r-mode record`"),
        ("a.R r.csv --r-mode live", {"a.R": "x <- 1"}, "Install R"),
        ("r.csv a.py", {"a.py": "x = 1\n1 / 0"}, "ZeroDivisionError at line 2"),
        ("r.csv a.py", {"a.py": "import os; os._exit(0)"}, "ended or crashed"),
        ("r.csv a.py --timeout 0.1", {"a.py": "while True: pass"}, "within 0.1 s"),
    ],
)
def test_invalid_input_exits_with_2_and_names_the_cause(
    rparity, without_r, line, files, expected_message
):
    result = rparity(f"compare {line}", {"r.csv": R_TABLE} | files)
    assert result.exit_code == 2
    assert expected_message in result.output


@pytest.mark.live
def test_two_scripts_recorded_then_replayed(rparity, monkeypatch):
    Path("data").mkdir()
    files = {"a.R": R_SCRIPT, "a.py": PYTHON_SCRIPT, "data/d.csv": "x\n1.5\n2\n4\n"}
    line = "compare a.R a.py --seed 3 --arg 2 --env DATA=data --recording kept/a.json"
    remedy = rparity(line, files).output.split("`")[1]
    assert shlex.split(remedy) == ["rparity", *shlex.split(line), "--r-mode", "record"]
    result = rparity(remedy.removeprefix("rparity"))
    agreeing = dict.fromkeys(["d", "draws", "x.spread", "random stream"], "agrees")
    assert (result.exit_code, result.statuses) == (2, agreeing | {"fit": "unsupported"})
    assert "Could not check everything (4 of 5 checked)" in result.output
    assert rparity(f"{line} --allow-unchecked").exit_code == 0
    assert "only R has data named 'later'" in result.output

    monkeypatch.setenv("RPARITY_RSCRIPT", "no-such-program")
    faulty = PYTHON_SCRIPT.replace("std()", "std(ddof=0); shared_stream().uniform(1)")
    result = rparity(line, {"a.py": faulty})
    assert result.exit_code == 1
    assert result.statuses["random stream"] == result.statuses["x.spread"] == "differs"
    assert "with n = 3" in result.output
    result = rparity(line, {"a.py": PYTHON_SCRIPT + "later = 6", "data/d.csv": "x\n1\n"})
    assert result.exit_code == 2
    assert "'$DATA/d.csv' and the list of kept variables changed" in result.output


@pytest.mark.live
@pytest.mark.parametrize(
    ("code", "expected_message"),
    [
        ("x <- 1\nstop('boom')", "R stopped in a.R: boom (line 2)"),
        ("library(nosuchpackage)", "install.packages"),
        ("x <- 1; quit()", "R quit before"),
        ("y <- 1", "share no variable"),
    ],
)
def test_a_failing_r_script_exits_with_2(rparity, code, expected_message):
    result = rparity("compare a.R p.json --r-mode live", {"a.R": code, "p.json": '{"x": 1}'})
    assert result.exit_code == 2
    assert expected_message in result.output
