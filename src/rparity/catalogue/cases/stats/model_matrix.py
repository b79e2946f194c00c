"""Formulas and their design matrices."""

import re
from typing import Any

import numpy as np
import pandas as pd

from rparity._formula import build_design_matrix, build_model_frame
from rparity.catalogue import Suite
from rparity.catalogue.data import dozen
from rparity.stats import model_matrix


def mixed() -> pd.DataFrame:
    """Return `dozen` plus every variable type, unusual column names and missing values."""
    rows = dozen()
    return rows.assign(
        o=rows["b"].cat.as_ordered(),
        l=rows["x"] > 6,
        s=["beta", "Alpha", "alpha"] * 4,
        gap=rows["z"].where(rows["x"] != 2),
        **{"a b": rows["z"] / 2, "n.dots": range(12)},
    )


suite = Suite("stats::model.matrix", data=[mixed])


def _add_formula_case(name: str) -> None:
    """Add a case whose formula is `name` without its optional trap ID prefix, such as "MM-1"."""
    formula = re.sub(r"^MM-\d ", "", name)
    suite.add_case(
        name, f"model.matrix({formula}, mixed)", lambda mixed: model_matrix(formula, mixed)
    )


for _formula in (
    "MM-1 ~ z:a + x + b",
    "~ a * b",
    "~ b:a + a",
    "MM-2 ~ a / b",
    "~ (a + x) / b",
    "MM-2 ~ a + b %in% a",
    "~ x %in% a",
    "MM-2 ~ a:b",
    "~ 0 + a:b + x",
    "~ 0 + x:a + a:b",
    "MM-2 ~ 0 + a + b",
    "~ 0 + x + b + a",
    "~ -1 + l",
    "MM-3 ~ o + l + s",
    "~ o * x",
    "MM-4 ~ x^2",
    "~ (x + z + a)^2 + I(x^2)",
    "~ (x + z + a + b)^3 - x:z",
    "MM-4 ~ x - 1 + 1",
    "MM-4 log(y) ~ .",
    "MM-4 y ~ . - z + offset(z)",
    "MM-4 ~ `a b` * n.dots",
    "~ x + gap",
    "MM-5 ~ log(x - 1.5) + log(z, 2) + log(z, base = 3)",
    "~ poly(x, 3) + poly(z, degree = 2, raw = TRUE) + poly(y, 1)",
    "~ cbind(x, z) + cbind(u = y, y^2)",
    "~ factor(z) + relevel(b, 'w')",
    "~ factor(k, labels = c('no', 'yes')) + ordered(z)",
    "~ I(x > 3 & z <= 5 | a == 'q') + I(!l) + I(o >= 'v') + I(gap > 2 | x < 3)",
    "~ pmin(x, 5) + pmax(x, z, 4) + ifelse(x > 3, z, -1) + ifelse(l, 'hi', 'lo')",
    "~ I(x/2 + 1e5) + I(x %% 3) + I(x %/% 2L) + I(-x^-1) + I(b %in% c('u', 'w'))",
    "~ I(x - mean(x)) + sqrt(abs(z)) + exp(-x) + round(y / 3, 1) + as.numeric(b)",
    "~ interaction(a, b) + x[12:1]",
    "MM-3 ~ I(x > 0)",
    "MM-5 ~ x + gap - gap",
    "~ C(b, sum) + C(o, contr.poly, 1) + C(factor(s), base = 2)",
    "~ C(b, contr.treatment(3, base = 3)) + C(o, c(1, 0, -1)) + C(a, SAS)",
    "~ poly(x, z, degree = 2) + polym(y, k, degree = 1, raw = TRUE)",
    "~ gl(2, 6) + gl(3, 1, 12, labels = c('i', 'j', 'k')) + rep(c('m', 'n'), c(5, 7))",
    "~ seq(1, 23, by = 2) + seq(0, 1, length = 12) + seq_along(x) + rep(1:3, each = 4)",
    "~ cut(x, 3) + cut(z, quantile(z), include.lowest = TRUE) + cut(y, 2, labels = FALSE)",
    "~ scale(x) + scale(cbind(y, gap), center = FALSE)",
    "~ reorder(b, -z) + unclass(o) + addNA(factor(gap > 3)) + paste(a, k)",
    "~ rank(gap) + cumsum(z) + rev(x) + rowSums(cbind(x, z)) + log(base = 2, x)",
    "~ ifelse(l, z > 4, NA) + as.numeric(as.character(factor(z)))",
):
    _add_formula_case(_formula)

suite.add_case(
    "sum and Helmert contrasts",
    'model.matrix(~ b * s, mixed, list(b = "contr.sum", s = "contr.helmert"))',
    lambda mixed: model_matrix("~ b * s", mixed, {"b": "contr.sum", "s": "contr.helmert"}),
)
suite.add_case(
    "FAC-3 one level",
    'model.matrix(~ s, mixed[mixed$s == "beta", ])',
    lambda mixed: model_matrix("~ s", mixed[mixed["s"] == "beta"]),
    expected_error="2 or more levels",
)
suite.add_case(
    "FAC-3 unused levels keep their columns",
    "model.matrix(~ b, mixed[1:6, ])",
    lambda mixed: model_matrix("~ b", mixed[:6]),
)
suite.add_case(
    "a matrix of contrasts is used whole",
    "model.matrix(~ a + b, mixed, list(a = diag(2), b = cbind(trend = -1:1)))",
    lambda mixed: model_matrix(
        "~ a + b", mixed, {"a": np.eye(2), "b": pd.DataFrame({"trend": [-1, 0, 1]})}
    ),
)
suite.add_case(
    "a variable from outside the frame",
    "shift <- 2; model.matrix(~ I(x - shift), mixed)",
    lambda mixed: model_matrix("~ I(x - shift)", mixed, env={"shift": 2}),
)


def _add_subset_case(name: str, subset: str) -> None:
    def describe_rows(mixed: pd.DataFrame) -> dict[str, Any]:
        frame = build_model_frame("y ~ b", mixed, subset=subset, drop_unused_levels=True)
        design = build_design_matrix(frame)
        return {
            "y": frame.response,
            "columns": design.columns,
            "lost": len(frame.all_rows) - len(frame),
        }

    suite.add_case(
        name,
        f"""
        frame <- model.frame(y ~ b, mixed, subset = {subset}, drop.unused.levels = TRUE)
        columns <- colnames(model.matrix(y ~ b, frame))
        list(y = frame$y, columns = columns, lost = length(attr(frame, "na.action")))
        """,
        describe_rows,
    )


_add_subset_case("FAC-3 a subset changes the reference level", "x > 4")
_add_subset_case("an NA condition is a missing row", "gap > 2")
_add_subset_case("an R expression counts rows from 1", "-c(1, 12)")


def _add_prediction_case(name: str, formula: str, fitted: int, expected_error: str = "") -> None:
    def build_new_design(mixed: pd.DataFrame) -> Any:
        frame = build_model_frame(formula, mixed[:fitted], drop_unused_levels=True)
        return build_design_matrix(
            frame.frame_spec.build_frame(mixed[8:]), build_design_matrix(frame).contrasts
        ).values

    suite.add_case(
        name,
        f"""
        fit <- lm({formula}, mixed[1:{fitted}, ])
        new <- model.frame(delete.response(terms(fit)), mixed[9:12, ], xlev = fit$xlevels)
        unname(model.matrix(attr(new, "terms"), new, fit$contrasts))
        """,
        build_new_design,
        expected_error=expected_error,
    )


_add_prediction_case(
    "MM-6 scale and poly remember", "y ~ scale(x) + poly(z, 2) + I(x - mean(x))", 9
)
_add_prediction_case("MM-6 levels and contrasts are kept", "y ~ b + o + poly(x, z, degree = 1)", 10)
_add_prediction_case("MM-6 an unseen level", "y ~ b", 8, expected_error="new level")
