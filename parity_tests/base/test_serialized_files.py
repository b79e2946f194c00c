"""`read_rds` and `load`, on files that R writes and on corrupted copies of them."""

import contextlib
import datetime
import random

import pytest

from rparity._core.r_values import read_r_file
from rparity.base import load, read_rds
from rparity.errors import InputError, RParityError
from rparity.harness import compare

pytestmark = pytest.mark.live

VALUES = """list(
  fit = glm(am ~ wt + I(hp / 100), binomial, mtcars), f = compiler::cmpfun(function(x) x + 1),
  builtin = sum, e = list2env(list(a = 1)), raw = as.raw(c(0, 255)), z = c(1 + 2i, 3i),
  text = c("a b", "\\u0160\\\\?\\n", NA, ""),
  sequence = 1:10, reals = as.numeric(5:1), sorted = sort(c(3, 1, 2)),
  thirds = as.character(c(1 / 3, 1e5, 123456, 1e-20, NA, NaN)),
  integers = as.character(c(100000L, NA)),
  day = as.Date("2020-03-01"), time = as.POSIXlt("2020-07-01 12:00", tz = "Europe/Prague"),
  table = iris[49:52, ]
)"""


@pytest.mark.parametrize(
    "options",
    [
        "",
        "compress = FALSE",
        "compress = 'bzip2'",
        "compress = 'xz'",
        "compress = 'zstd'",
        "version = 2",
        "ascii = TRUE",
    ],
)
def test_files_hold_what_r_saved(live_r, tmp_path, options):
    paths = {"rds": str(tmp_path / "a.rds"), "rda": str(tmp_path / "a.rda")}
    arguments = options and f", {options}"
    code = f"x <- {VALUES}; saveRDS(x, rds{arguments}); save(x, file = rda{arguments}); x"
    expected = live_r(code, **paths)
    assert compare(read_r_file(paths["rds"]).value, expected, strict=True).digits >= (
        15 if "ascii" in options else 16
    )
    for value in (read_rds(paths["rds"]), load(paths["rda"])["x"]):
        assert compare(
            value["fit"]["coefficients"],
            expected.value.get_element("fit").get_element("coefficients"),
        ).ok
        assert value["fit"]["formula"] == "am ~ wt + I(hp/100)"
        assert value["day"] == datetime.date(2020, 3, 1)
    with pytest.raises(InputError, match=r"load\(\)"):
        read_rds(paths["rda"])


def test_unmarked_latin1_and_many_variables(live_r, tmp_path):
    code = """e <- list2env(setNames(as.list(1:1500), paste0("v", 1:1500)))
    e$name <- rawToChar(as.raw(c(0x8a, 0xe9))); save(list = ls(e), envir = e, file = path)"""
    live_r(code, path=str(tmp_path / "a.rda"))
    variables = load(tmp_path / "a.rda")
    assert (len(variables), variables["v1500"], variables["name"]) == (1501, 1500, "Šé")


@pytest.mark.parametrize(
    "options", ["compress = FALSE", "compress = FALSE, ascii = TRUE", "compress = TRUE"]
)
def test_corrupted_files_are_read_or_refused(live_r, tmp_path, options):
    path, rng, refused_count = tmp_path / "a.rds", random.Random(1), 0
    live_r(f"saveRDS({VALUES}[-1], path, {options})", path=str(path))
    original = path.read_bytes()
    for _ in range(1500):
        content = bytearray(original)
        for _ in range(rng.randint(1, 3)):
            content[rng.randrange(len(content))] = rng.choice(
                [0, 1, 2, 16, 19, 48, 238, 255, rng.randrange(256)]
            )
        path.write_bytes(content[: rng.choice([None, None, rng.randrange(len(content))])])
        refused_count += 1
        with contextlib.suppress(RParityError):
            read_rds(path)
            refused_count -= 1
    assert refused_count > 500
