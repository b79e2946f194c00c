"""Dates convert to days and date-times to seconds, in every container type."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rparity.errors import FormulaError, InputError
from rparity.harness import assert_parity
from rparity.stats import lm

TIMES = pd.Series(pd.date_range("2020-01-01", periods=9))
Y = [1.5, 2.0, 4.5, 3.0, 6.5, 5.0, 9.5, 7.0, 8.5]
DATES = {
    "objects": TIMES.dt.date,
    "periods": TIMES.dt.to_period("D"),
    "Polars": pl.Series(TIMES.dt.date.tolist()),
    "Arrow": TIMES.dt.date.astype(pd.ArrowDtype(pa.date32())),
    "NumPy": TIMES.to_numpy().astype("datetime64[D]"),
}
DATE_TIMES = {
    "naive": TIMES,
    "zoned": TIMES.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
    "Polars times": pl.Series(TIMES.tolist()),
}
MODELS = [
    ("y ~ t", 't < "2020-01-05"'),
    ('y ~ I(t > "2020-01-03")', None),
    ("y ~ as.numeric(t - min(t))", '"2020-01-02" != t'),
    ('y ~ I(as.Date(t) >= as.Date("2020-01-04"))', None),
]


@pytest.mark.parametrize("name", [*DATES, *DATE_TIMES])
@pytest.mark.parametrize(("formula", "subset"), MODELS)
def test_models_of_dates_agree_with_r(live_r, name, formula, subset):
    column = (
        "as.Date('2020-01-01') + 0:8" if name in DATES else "as.POSIXct('2020-01-01') + 0:8 * 86400"
    )
    expected = live_r(
        f"Sys.setenv(TZ = 'UTC'); t <- {column}; coef(lm({formula}, subset = {subset or 'NULL'}))",
        y=Y,
    )
    if name == "zoned" and pd.Timestamp("2020-01-01").to_pydatetime().timestamp() % 86400:
        pytest.skip("text is read in the local time zone, which is not UTC here")
    assert_parity(
        lm(formula, {"y": Y, "t": (DATES | DATE_TIMES)[name]}, subset=subset).coefficients, expected
    )


def test_a_polars_frame_counts_days():
    fit = lm("y ~ t", pl.DataFrame({"y": np.arange(9) * 2.0, "t": DATES["Polars"]}))
    assert fit.coefficients["t"] == pytest.approx(2)


def test_ambiguous_dates_are_refused():
    with pytest.raises(FormulaError, match="standard unambiguous format"):
        lm("y ~ t", {"y": Y, "t": TIMES}, subset='t < "05/01/2020"')
    with pytest.raises(InputError, match="fitted as Date"):
        lm("y ~ t", {"y": Y, "t": DATES["objects"]}).predict({"t": TIMES})
