"""Cases for `read.table` and its variants."""

from typing import Any

import numpy as np

from rparity import base
from rparity._core.random.generator import RRandom
from rparity.catalogue import KnownDifference, Suite

suite = Suite("utils::read.table")


def _add_case(
    name: str, reader: str, lines: str, r: str = "", expected_error: str = "", **options: Any
) -> None:
    """Add a case for `reader`; `r` is the R source of the arguments in `options`."""
    read = getattr(base, reader.replace(".", "_"))
    suite.add_case(
        name,
        f"{reader}(text = lines{', ' * bool(r)}{r})",
        lambda lines: read(text=lines, **options),
        inputs={"lines": lines},
        expected_error=expected_error,
    )


_add_case("READ-1 a hash starts a comment", "read.table", "# title\n1 site#4\n2 'a # b' # note")
_add_case("READ-1 neither in a CSV file", "read.csv", "n,who\n1,site#4\n2,O'Neil\n3,'t Hooft")
_add_case("READ-2 a short header gives row names", "read.table", "x y\nr1 1 2\n007 3 4")
_add_case("READ-2 names are repaired", "read.csv", "1st,if,G (s) sp,a b,a-b,a.b,\n1,2,3,4,5,6,7")
_add_case("READ-3 logicals", "read.csv", "sex,word,gaps\nF,true,T\nF,false,\nT,true,NA")
_add_case("READ-3 numbers", "read.csv", "a,b,c,d,e\n007,0x1A,1e2,Inf,3000000000\n 8,2,.5,nan,1 ")
_add_case("READ-3 only NA is missing", "read.csv", 'a,b\nNA,1\n,\nNone,NA\nN/A,2\nnull,3\n"NA",4')
_add_case("quotes", "read.csv", 'a,b\n"x, y","1"\n"say ""hi""",2\n"two\nlines",3\nin"si"de,4')
_add_case("escapes between spaces", "read.table", '"a \\" b" 1\n\'c d\'\t\t2\n  ""  3  ')
_add_case("decimal commas", "read.csv2", "a;b\n1,5;2.5\n-3e-2;4")
_add_case("tabs", "read.delim", " a \tb\n x y \t1\n\n\t2")
_add_case("tabs and decimal commas", "read.delim2", "a\tb\n1,5\t2\n,25\t")
_add_case("short lines are filled", "read.csv", "a,b,c\n1\n2,x\n3,y,4")
_add_case("a separator ends a line", "read.csv", "a,b\n1,2\n1,2\n1,2\n1,2\n6,7,")
_add_case("a header alone", "read.csv", "a,b")
_add_case("a short line", "read.table", "1 2\n3", expected_error="did not have 2 elements")
_add_case(
    "too many columns", "read.csv", "a\n1,2,3", expected_error="more columns than column names"
)
_add_case("no lines", "read.table", "# only this", expected_error="no lines available")
_add_case("repeated row names", "read.csv", "a\nx,1\nx,2", expected_error="duplicate 'row.names'")

_PLOTS = "id,site,n\n7, a ,1\n8,B,-\n9,a,3"
_add_case("row names by number", "read.csv", _PLOTS, "row.names = 1", row_names=1)
_add_case("row names by name", "read.csv", _PLOTS, 'row.names = "id"', row_names="id")
_add_case("row names refused", "read.table", "x\nr 1\ns 2", "row.names = NULL", row_names=None)
_add_case(
    "stripped, as factors, with another NA",
    "read.csv",
    _PLOTS,
    'strip.white = TRUE, stringsAsFactors = TRUE, na.strings = "-"',
    strip_white=True,
    strings_as_factors=True,
    na_strings="-",
)
_add_case("some as they are", "read.csv", _PLOTS, 'as.is = "n"', as_is="n")
_add_case(
    "part of a file, under other names",
    "read.csv",
    _PLOTS,
    'header = FALSE, skip = 1, nrows = 2, col.names = c("a b", "c", "c"), check.names = TRUE',
    header=False,
    skip=1,
    nrows=2,
    col_names=["a b", "c", "c"],
    check_names=True,
)
_add_case("names as they are", "read.csv", "a b,1\n1,2", "check.names = FALSE", check_names=False)
_add_case(
    "classes by place",
    "read.csv",
    "a,b,c,d,e\n007,1,x, true,2 \n008,2,y,F, NA",
    'colClasses = c("character", "factor", "NULL", "logical", "integer")',
    col_classes=["character", "factor", "NULL", "logical", "integer"],
)
_add_case(
    "classes by name",
    "read.csv",
    _PLOTS,
    'colClasses = c(id = "character", absent = "factor")',
    col_classes={"id": "character", "absent": "factor"},
)
_add_case(
    "a word among numbers",
    "read.csv",
    _PLOTS,
    'colClasses = c(n = "numeric")',
    expected_error="expected 'a real'",
    col_classes={"n": "numeric"},
)
_add_case("no logicals", "read.csv", "sex\nF\nF", "tryLogical = FALSE", try_logical=False)
_add_case(
    "blank lines", "read.table", "1 2\n\n3 4", "blank.lines.skip = FALSE", blank_lines_skip=False
)
_add_case("flush", "read.table", "1\n2\n3\n4\n5\n6 and a note", "flush = TRUE", flush=True)
_LONG = "id\n12345678901234567890\n1"
_add_case("digits kept", "read.csv", _LONG, 'numerals = "no.loss"', numerals="no.loss")
_add_case("digits lost", "read.csv", _LONG, 'numerals = "warn.loss"', numerals="warn.loss")

suite.add_case(
    "READ-1 apostrophes inside words",
    'read.table(text = lines, sep = ",")',
    lambda lines: base.read_table(text=lines, sep=","),
    inputs={"lines": "1,Ash\n2,O'Neil\n3,Day\n4,D'Arcy\n5,Fox\n6,Lee\n7,Ng\n8,Roe\n9,Wu"},
    known_difference=KnownDifference(
        reason="R takes an apostrophe inside a word for a quote, and loses rows without a warning.",
        instead='read.table(text = lines, sep = ",", quote = "")',
    ),
)
suite.add_case(
    "READ-1 a stray quote",
    "read.csv(text = lines)",
    lambda lines: base.read_csv(text=lines),
    inputs={"lines": 'n,size\n1,5" pot\n2,tray\n3,7" pot\n4,tray\n5,tray\n6,tray\n7,tray'},
    known_difference=KnownDifference(
        reason="R joins the rows between two stray quotes without a warning.", refuses="stray quote"
    ),
)
suite.add_case(
    "a long line",
    "read.csv(text = lines)",
    lambda lines: base.read_csv(text=lines),
    inputs={"lines": "a,b\n1,2\n1,2\n1,2\n1,2\n3,4,5"},
    known_difference=KnownDifference(
        reason="R makes a row of its own from the surplus fields of a long line.",
        refuses="line 6 has 3 fields",
    ),
)
suite.add_case(
    "ditto marks",
    "read.csv(text = lines)",
    lambda lines: base.read_csv(text=lines),
    inputs={"lines": 'a,b\n1,x\n2,"\n3,y\n4,"\n5,z\n6,z\n7,z'},
    known_difference=KnownDifference(
        reason="R joins the rows between two stray quotes without a warning.", refuses="stray quote"
    ),
)
suite.add_case(
    "an empty cell in a single column",
    "read.csv(text = lines)",
    lambda lines: base.read_csv(text=lines),
    inputs={"lines": 'a\nx\n""\ny'},
    known_difference=KnownDifference(
        reason='R skips a line that holds only "", and so loses a row.',
        instead="read.csv(text = lines, blank.lines.skip = FALSE)",
    ),
)


def _make_decimals() -> str:
    draws = RRandom(4).uniform(6000).tolist()
    return "\n".join(["0.624778", *(f"{u:.6f}\n{u * 1e-5:.19e}" for u in draws)])


# R's parsed doubles depend on the width of `long double`; this case assumes the x86 width.
suite.add_case(
    "NUM-4 R's decimal parser is not correctly rounded",
    "which(read.table(text = lines)$V1 != nearest) - 1",
    lambda lines, nearest: np.flatnonzero(base.read_table(text=lines)["V1"] != nearest),
    inputs={"lines": _make_decimals(), "nearest": np.array(_make_decimals().split(), dtype=float)},
)
