"""Cases for `multinom` and its methods; the port must reproduce the iterates of R's optimiser."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity.catalogue import KnownDifference, Suite, get_printed_lines
from rparity.catalogue.data import dozen
from rparity.nnet import multinom

CHOSEN = "species ~ bill_length_mm + flipper_length_mm + body_mass_g"


def rows() -> pd.DataFrame:
    """Return `dozen` plus counts, weights, text, a logical column and a missing value."""
    table = dozen()
    return table.assign(
        n1=table["z"] - 1,
        n2=table["x"] % 4,
        n3=table["k"] + 1,
        w=np.tile([1, 0.5, 2, 0], 3),
        text=["beta", "Alpha", "alpha"] * 4,
        high=table["z"] > 3,
        gap=table["z"].where(table["x"] != 2),
    )


suite = Suite("nnet::multinom", data=[rows])


def _add_case(
    name: str,
    formula: str,
    r_arguments: str = "",
    then: tuple[str, Callable[[Any], Any]] = ("fit", lambda fit: fit),
    expected_error: str = "",
    **arguments: Any,
) -> None:
    """Add a case that fits `rows` and applies `then` in R and in Python."""
    suite.add_case(
        name,
        f"fit <- multinom({formula}, rows, trace = FALSE{r_arguments})\n{then[0]}",
        lambda rows: then[1](multinom(formula, rows, **arguments)),
        expected_error=expected_error,
    )


_add_case("three classes", "b ~ z")
_add_case("MN-3 two classes", "a ~ z + y")
_add_case("a 0/1 response", "k ~ x")
_add_case("a logical response", "high ~ y")
_add_case("text, in R's order", "text ~ z + high")
_add_case("factors and an interaction", "b ~ a * z")
_add_case("no intercept", "b ~ 0 + a + z")
_add_case("intercept only", "b ~ 1")
_add_case("separated classes", "b ~ x")
_add_case("two separated classes", "high ~ z")
_add_case("MN-4 collinear columns", "b ~ z + I(2 * z)")
_add_case("counts", "cbind(n1, n2, n3) ~ y")
_add_case("two columns of counts", "cbind(n1, n3) ~ y")
_add_case("weighted counts", "cbind(n1, n2, n3) ~ y", ", weights = w", weights="w")
_add_case("weights", "text ~ z", ", weights = w", weights="w")
_add_case("an offset", "a ~ z + offset(y / 9)")
_add_case("a matrix of offsets", "b ~ z + offset(cbind(k, w, -k))")
_add_case("decay", "b ~ x + z", ", decay = 0.1", decay=0.1)
_add_case("decay and an offset", "a ~ z + offset(k)", ", decay = 0.3", decay=0.3)
_add_case("decay and offsets", "b ~ z + offset(cbind(k, w, -k))", ", decay = 0.3", decay=0.3)
for _limit in (0, 1, 5):
    _add_case(f"MN-1 maxit = {_limit}", "b ~ z + y", f", maxit = {_limit}", maxit=_limit)
_add_case("a loose reltol", "b ~ z", ", reltol = 1e-3", reltol=1e-3)
_add_case("reltol = 0", "b ~ z", ", reltol = 0", reltol=0)
_add_case("abstol", "b ~ x", ", abstol = 2", abstol=2)
_add_case("subset", "a ~ z", ", subset = x > 2", subset="x > 2")
_add_case("MN-3 an empty class", "b ~ z", ", subset = x < 9", subset="x < 9")
_add_case("a missing value", "b ~ gap")
_add_case("Hess", "b ~ z", ", Hess = TRUE", hess=True)
_add_case("Hess for two classes", "a ~ z", ", Hess = TRUE", hess=True)
_SUMS: dict[str, Any] = {"contrasts": {"b": "contr.sum"}}
_add_case("contrasts", "text ~ b", ', contrasts = list(b = "contr.sum")', **_SUMS)
_add_case(
    "one class", "a ~ z", ", subset = x == 1", expected_error="two or more classes", subset="x == 1"
)
_add_case(
    "na.fail", "b ~ gap", ", na.action = na.fail", expected_error="missing", na_action="na.fail"
)
_add_case(
    "negative weights", "b ~ z", ", weights = -w", expected_error="invalid weights", weights="-w"
)
_add_case("a row without counts", "cbind(n2, k) ~ z", expected_error="no observations")
_add_case("too few offsets", "b ~ z + offset(cbind(k, w))", expected_error="ncol(offset) is wrong")

_METHODS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "print": ("printed(fit)", get_printed_lines),
    "summary": ("summary(fit, TRUE, Wald.ratios = TRUE)", lambda f: f.summary(True, 7, True)),
    "printed summary": ("printed(summary(fit))", lambda fit: get_printed_lines(fit.summary())),
    "printed summary with correlations": (
        "printed(summary(fit, TRUE, 4, TRUE))",
        lambda fit: get_printed_lines(fit.summary(True, 4, True)),
    ),
    "vcov": ("vcov(fit)", lambda fit: fit.vcov()),
    "MN-3 tidy": ("broom::tidy(fit)", lambda fit: fit.tidy()),
    "tidy with odds ratios": (
        "broom::tidy(fit, TRUE, 0.9, TRUE)",
        lambda fit: fit.tidy(True, 0.9, True),
    ),
    "glance": ("broom::glance(fit)", lambda fit: fit.glance()),
    "logLik": ("c(logLik(fit))", lambda fit: fit.log_lik()),
    "fitted classes": ("predict(fit)", lambda fit: fit.predict()),
    "MN-3 an incomplete new row": (
        "predict(fit, data.frame(z = c(1, NA, 40)))",
        lambda fit: fit.predict({"z": [1, None, 40]}),
    ),
    "new probabilities": (
        'predict(fit, data.frame(z = c(1, NA, 40)), "probs")',
        lambda fit: fit.predict({"z": [1, None, 40]}, "probs"),
    ),
}
for _name, _then in _METHODS.items():
    _add_case(f"{_name}, three classes", "b ~ z", then=_then)
    _add_case(f"{_name}, two classes", "a ~ z", then=_then)
_add_case("tidy of counts", "cbind(n1, n2, n3) ~ y", then=_METHODS["MN-3 tidy"])
_add_case("classes of counts", "cbind(n1, n2, n3) ~ y", then=_METHODS["fitted classes"])
_add_case("RNG-4 tied classes draw", "b ~ 1", then=_METHODS["fitted classes"])
_PSEUDO = (
    "R's pseudo-inverse of the Hessian drops directions, so its standard errors are too small."
)
_add_case(
    "MN-2 the pseudo-inverse", "k ~ I(x + 500)", then=_METHODS["vcov"], hessian_inverse="pseudo"
)
suite.add_case(
    "MN-2 a predictor far from zero",
    "vcov(multinom(k ~ I(x + 500), rows, trace = FALSE))",
    lambda rows: multinom("k ~ I(x + 500)", rows).vcov(),
    known_difference=KnownDifference(
        reason=_PSEUDO,
        instead="solve(multinom(k ~ I(x + 500), rows, trace = FALSE, Hess = TRUE)$Hessian)",
    ),
)
_CONTRASTED = 'multinom(text ~ b, rows, trace = FALSE, contrasts = list(b = "contr.sum")'
suite.add_case(
    "vcov under other contrasts",
    f"unname(diag(vcov({_CONTRASTED}))))",
    lambda rows: np.diagonal(multinom("text ~ b", rows, **_SUMS).vcov()),
    known_difference=KnownDifference(
        reason="R's vcov rebuilds the design without the contrasts that the model was fitted with.",
        instead=f"unname(diag(vcov({_CONTRASTED}, Hess = TRUE))))",
    ),
)
_add_case("confint, two classes", "a ~ z", then=("confint(fit)", lambda fit: fit.confint()))
_add_case(
    "confint of one column",
    "b ~ z",
    then=(
        'unname(t(confint(fit, "z", 0.8)[1, , ]))',
        lambda fit: fit.confint("z", 0.8).to_numpy(),
    ),
)
_add_case(
    "na.exclude pads predictions",
    "b ~ gap",
    ", na.action = na.exclude",
    ('predict(fit, type = "probs")', lambda fit: fit.predict(type="probs")),
    na_action="na.exclude",
)
_add_case(
    "MN-3 one new row",
    "b ~ z",
    then=('predict(fit, list(z = 2), "probs")', lambda fit: fit.predict({"z": [2]}, "probs")),
)
_add_case(
    "a new level",
    "b ~ a",
    then=('predict(fit, data.frame(a = "r"))', lambda fit: fit.predict({"a": ["r"]})),
    expected_error="new level",
)

suite.add_case(
    "MN-1 the published penguin model",
    f"multinom({CHOSEN}, penguins, trace = FALSE)",
    lambda penguins: multinom(CHOSEN, penguins),
)
suite.add_case(
    "MN-2 the published standard errors",
    f"summary(multinom({CHOSEN}, penguins, trace = FALSE))",
    lambda penguins: multinom(CHOSEN, penguins).summary(hessian_inverse="pseudo"),
    measure_floor=True,
)
suite.add_case(
    "RNG-4 penguin classes",
    f"predict(multinom({CHOSEN}, penguins, trace = FALSE), penguins)",
    lambda penguins: multinom(CHOSEN, penguins).predict(penguins),
)
suite.add_case(
    "MN-1 a tight tolerance goes further",
    f"coef(multinom({CHOSEN}, penguins, maxit = 5000, reltol = 1e-14, trace = FALSE))",
    lambda penguins: multinom(CHOSEN, penguins, maxit=5000, reltol=1e-14).coefficients,
)
suite.add_case(
    "MN-1 no convergence on all four measurements",
    f"""fit <- multinom({CHOSEN} + bill_depth_mm, penguins, trace = FALSE)
    list(coef(fit), fit$deviance, fit$convergence)""",
    lambda penguins: [
        (fit := multinom(f"{CHOSEN} + bill_depth_mm", penguins)).coefficients,
        fit.deviance,
        fit.convergence,
    ],
)
suite.add_case(
    "centaurea",
    "multinom(Taxon ~ ., plants, trace = FALSE)",
    lambda plants: multinom("Taxon ~ .", plants),
)
suite.add_case(
    "copepods, one fold",
    """group <- factor(stations$season); i <- c(2, 12, 30)
    predict(multinom(group[-i] ~ ., copepods[-i, 1:6], trace = FALSE), copepods[i, ], "probs")""",
    lambda copepods, stations: multinom(
        "group[-i] ~ .",
        copepods.iloc[~np.isin(range(34), [1, 11, 29]), :6],
        env={"group": stations["season"], "i": [2, 12, 30]},
    ).predict(copepods.iloc[[1, 11, 29]], "probs"),
)
suite.add_case(
    "MN-4 more than 1000 weights",
    """x <- outer(1:104, 1:38, function(i, j) (i * j) %% 11 / 8)
    multinom(gl(26, 4) ~ x, maxit = 8, MaxNWts = 2000, trace = FALSE)$deviance""",
    lambda: (
        multinom(
            "y ~ x",
            {"y": np.arange(104) // 4, "x": np.outer(range(1, 105), range(1, 39)) % 11 / 8},
            maxit=8,
        ).deviance
    ),
)
