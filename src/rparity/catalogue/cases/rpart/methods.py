"""Cases for the `predict`, `prune` and `print` methods of `rpart` trees."""

import contextlib
import io
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue.cases.rpart._inputs import levelled, lopsided, survey, twins
from rparity.rpart import Rpart, printcp, rpart

suite = Suite(
    "rpart::rpart",
    data=[survey, twins, lopsided, levelled],
    setup="""
        shown <- function(show, fit, ...) {
          fit$call <- NULL
          lines <- sub("\\\\s+$", "", capture.output(invisible(show(fit, ...))))
          lines[nzchar(lines)]
        }
    """,
)


def _get_nonblank_lines(value: Any) -> list[str]:
    return [line for line in get_printed_lines(value) if line]


def _capture_printcp(fit: Rpart, **options: Any) -> list[str]:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        printcp(fit, **options)
    return _get_nonblank_lines(output.getvalue())


def _add_case(
    name: str, response: str, r: str, use: Callable[[Rpart, Any], Any], expected_error: str = ""
) -> None:
    formula = f"{response} ~ u + v + soil + grade"
    suite.add_case(
        f"{name} of {response}",
        f"fit <- rpart({formula}, survey, minsplit = 12)\n{r}",
        lambda survey: use(rpart(formula, survey, minsplit=12), survey),
        expected_error=expected_error,
    )


for _y in ("size", "kind"):
    _add_case("fitted values", _y, "predict(fit)", lambda fit, _: fit.predict())
    _add_case("new rows", _y, "predict(fit, survey[1:20, ])", lambda fit, d: fit.predict(d[:20]))
    _add_case("matrix", _y, 'predict(fit, type = "matrix")', lambda f, _: f.predict(type="matrix"))
    _add_case("residuals", _y, "residuals(fit)", lambda fit, _: fit.residuals())
    _add_case("pruning", _y, "prune(fit, 0.08)", lambda fit, _: fit.prune(0.08))
    _add_case("pruning to the root", _y, "prune(fit, 1)", lambda fit, _: fit.prune(1))
    _add_case("print", _y, "printed(fit)", lambda fit, _: get_printed_lines(fit))
    _add_case(
        "print of the root",
        _y,
        "printed(prune(fit, 1))",
        lambda f, _: get_printed_lines(f.prune(1)),
    )
    _add_case("printcp", _y, "shown(printcp, fit)", lambda fit, _: _capture_printcp(fit))
    _add_case(
        "summary", _y, "shown(summary, fit)", lambda fit, _: _get_nonblank_lines(fit.summary())
    )
    _add_case(
        "a short summary",
        _y,
        "shown(summary, fit, cp = 0.1, digits = 3)",
        lambda fit, _: _get_nonblank_lines(fit.summary(cp=0.1, digits=3)),
    )
    _add_case(
        "print with options",
        _y,
        "printed(fit, minlength = 1, spaces = 4, digits = 3)",
        lambda fit, _: get_printed_lines(fit.to_string(minlength=1, spaces=4, digits=3)),
    )

_add_case("classes", "kind", 'predict(fit, survey, "class")', lambda f, d: f.predict(d, "class"))
_add_case("numbers", "kind", 'predict(fit, survey, "vector")', lambda f, d: f.predict(d, "vector"))
_add_case(
    "complete new rows",
    "kind",
    "predict(fit, survey, na.action = na.omit)",
    lambda fit, d: fit.predict(d, na_action="na.omit"),
)
_add_case(
    "classes",
    "size",
    'predict(fit, type = "class")',
    lambda fit, _: fit.predict(type="class"),
    expected_error="Invalid prediction",
)
_add_case(
    "Pearson residuals", "kind", 'residuals(fit, "pearson")', lambda f, _: f.residuals("pearson")
)
_add_case("deviances", "kind", 'residuals(fit, "deviance")', lambda f, _: f.residuals("deviance"))
_add_case("pruning nothing", "size", "prune(fit, 0)$cptable", lambda fit, _: fit.prune(0).cptable)
_add_case("labels", "size", "labels(fit)", lambda fit, _: fit.labels())
_add_case(
    "labels of branches",
    "size",
    "labels(fit, 2, 0, collapse = FALSE)",
    lambda fit, _: fit.labels(2, 0, collapse=False),
)
suite.add_case(
    "abbreviated labels",
    "labels(rpart(size ~ soil, survey, minsplit = 6), pretty = TRUE)",
    lambda survey: rpart("size ~ soil", survey, minsplit=6).labels(pretty=True),
)
suite.add_case(
    "excluded rows are padded",
    "fit <- rpart(size ~ u + v, survey, na.action = na.exclude)\n"
    "list(fitted = predict(fit), residuals = residuals(fit))",
    lambda survey: {
        "fitted": (fit := rpart("size ~ u + v", survey, na_action="na.exclude")).predict(),
        "residuals": fit.residuals(),
    },
)
suite.add_case(
    "print of penguins",
    "printed(rpart(sex ~ ., penguins))",
    lambda penguins: get_printed_lines(rpart("sex ~ .", penguins)),
)
suite.add_case(
    "probabilities with an unused last class",
    "predict(rpart(f ~ y, levelled))",
    lambda levelled: rpart("f ~ y", levelled).predict(),
    expected_error="subscript out of bounds",
)

suite.add_case(
    "RP-3 a value on the cut goes up, and infinities count",
    'predict(rpart(y ~ u + v, twins), new, "class")',
    lambda twins, new: rpart("y ~ u + v", twins).predict(new, "class"),
    inputs={"new": pd.DataFrame({"u": [10.5, np.inf, -np.inf], "v": [1.0, 1.0, 20.0]})},
)
suite.add_case(
    "RP-3 a tied leaf takes the first class",
    'predict(rpart(y ~ u, twins[9:12, ]), type = "class")',
    lambda twins: rpart("y ~ u", twins[8:12]).predict(type="class"),
)
_GAPS = {"new": pd.DataFrame({"u": [np.nan, np.nan, 3], "v": [24, np.nan, np.nan]})}
for _use in (0, 1, 2):
    suite.add_case(
        f"RP-4 missing values under usesurrogate = {_use}",
        f"predict(rpart(y ~ u + v, lopsided, usesurrogate = {_use}), new)",
        lambda lopsided, new, use=_use: rpart("y ~ u + v", lopsided, usesurrogate=use).predict(new),
        inputs=_GAPS,
    )
suite.add_case(
    "RP-4 equal children keep a row at their parent",
    "predict(rpart(y ~ u + v, lopsided[5:24, ]), new)",
    lambda lopsided, new: rpart("y ~ u + v", lopsided[4:]).predict(new),
    inputs=_GAPS,
)
for _name, _level, _stops in (("an absent", "d", ""), ("an undeclared", "e", "new level")):
    suite.add_case(
        f"RP-6 {_name} level in new data",
        'predict(rpart(y ~ f, levelled), new, "class")',
        lambda levelled, new: rpart("y ~ f", levelled).predict(new, "class"),
        inputs={"new": pd.DataFrame({"f": [_level]})},
        expected_error=_stops,
    )
