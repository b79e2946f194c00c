"""Linear and generalised linear models."""

import functools
from dataclasses import replace
from typing import Any

from rparity.fuzz._calls import (
    DATA,
    FIT,
    NEW,
    Call,
    Expression,
    Fitted,
    Formula,
    call,
    make_code,
    make_column,
    make_printed,
    make_variable,
)
from rparity.fuzz._data_generation import Draw
from rparity.fuzz._examples import register_target

_model = functools.partial(register_target, smooth=True)
_TERMS = ("f", "f", "h", "s", "x1:h", "f:h", "I(x1^2)", "poly(x1, 2)", "log(w)", "offset(w)", "0")
# Each entry is a family name, its candidate responses and its candidate link functions.
_FAMILIES: tuple[tuple[str, list[str], list[Any]], ...] = (
    ("binomial", ["b", "b", "h", "cbind(k, n - k)"], ["logit", "logit", "probit", "cloglog"]),
    ("binomial", ["b", "g", "s"], ["logit", "logit", "logit", "cauchit", "log"]),
    ("poisson", ["k"], ["log", "log", "log", "sqrt", "identity"]),
    ("gaussian", ["y", "n"], ["identity", "identity", "log"]),
    ("Gamma", ["n", "abs(y)"], ["inverse", "log"]),
    ("inverse.gaussian", ["n"], ["1/mu^2", "log"]),
    ("quasibinomial", ["b", "cbind(k, n - k)"], ["logit"]),
    ("quasipoisson", ["k"], ["log"]),
    ("quasi", ["n"], ["log", call("stats::power", 0.5)]),
)


def _generate_row_options(draw: Draw) -> dict[str, Any]:
    return draw.pick_options(
        0.2, weights=[make_variable("w")], subset=[make_variable("s")], na__action=["na.exclude"]
    )


def _generate_shared_uses(draw: Draw, kind: str) -> list[Expression]:
    plain = ("summary", "vcov", "rstandard", "rstudent", "cooks.distance")
    residuals = draw.pick("deviance", "pearson", "working", "response", "partial")
    return [
        *(call(f"stats::{generic}.{kind}", FIT) for generic in plain),
        call(f"stats::residuals.{kind}", FIT, type=residuals),
        call("stats::hatvalues.lm", FIT),
        call(f"stats::{draw.pick('AIC', 'BIC', 'nobs.lm', 'fitted.default')}", FIT),
        make_code("c({})", "float({})", call(f"stats::logLik.{kind}", FIT)),
        call("stats::model.matrix.lm", FIT),
        call(f"broom::tidy.{kind}", FIT),
        call(f"broom::glance.{kind}", FIT),
        make_printed(FIT),
    ]


_R_ERRORS = {
    "R cannot pad influence measures when weights are zero": r"na.exclude.*R stopped: 'names' attr"
}


@_model("stats::lm", known_differences=_R_ERRORS)
def _generate_lm(draw: Draw, name: str) -> Expression:
    draw.make_table(30, 3)
    if draw.flip_coin(0.15):
        model = call(name, draw.make_formula("cbind(y, k)", *_TERMS), DATA)
        use = draw.pick(
            "stats::summary", "stats::vcov", "stats::predict", "stats::anova", "broom::tidy"
        )
        return Fitted(model, (call(f"{use}.mlm", FIT, *[NEW] * ("predict" in use)),))
    model = call(
        name,
        draw.make_formula(draw.pick("y", "y", "k"), *_TERMS),
        DATA,
        **_generate_row_options(draw),
    )
    how = draw.pick_options(0.4, se__fit=[True], interval=["confidence", "prediction"], level=[0.8])
    prediction = call("stats::predict.lm", FIT, NEW, **how)
    uses = (
        *_generate_shared_uses(draw, "lm"),
        prediction,
        prediction,
        call("stats::confint.lm", FIT),
    )
    return Fitted(model, (draw.pick(*uses),))


@_model(
    "stats::glm",
    known_differences={
        **_R_ERRORS,
        "R sizes an empty model's standard errors by the old rows": r"~ 0,.*se.fit: \d+ elements",
        "LM-3 a gaussian AIC with zero weights": r"gaussian\(.*weights = w.*aic: [^\n]*R has inf",
    },
)
def _generate_glm(draw: Draw, name: str) -> Expression:
    draw.make_table(45, 3)
    kind, responses, links = draw.pick(*_FAMILIES)
    response = draw.pick(*responses)
    formula = draw.make_formula(
        response, *(term for term in _TERMS if response not in term.split(":"))
    )
    control = call(
        "stats::glm.control", **draw.pick_options(0.6, maxit=[2, 100], epsilon=[1e-4, 1e-12])
    )
    options = _generate_row_options(draw) | draw.pick_options(0.1, control=[control])
    variance = {"variance": "mu"} if kind == "quasi" else {}
    family = call(f"stats::{kind}", draw.pick(*links), **variance)
    model = call(name, formula, family, DATA, **options)
    prediction = call(
        "stats::predict.glm", FIT, NEW, **draw.pick_options(0.5, type=["response"], se__fit=[True])
    )
    intervals = call("stats::confint.glm", FIT), call("stats::confint.default", FIT)
    uses = *_generate_shared_uses(draw, "glm"), prediction, prediction, *intervals
    return Fitted(model, (draw.pick(*uses),))


def _generate_candidate(draw: Draw, *others: str) -> Call:
    """Generate a table and return a model-fitting call to use for term selection."""
    draw.make_table(45, 3)
    kind = draw.pick("stats::lm", "stats::glm", *others)
    formula = draw.make_formula(
        {"stats::lm": "y", "stats::glm": "b"}.get(kind, "g"), "f", "h", "x1:h"
    )
    if kind == "stats::glm":
        return call(kind, formula, call("stats::binomial"), DATA)
    return call(kind, formula, DATA, **({"trace": False} if kind in others else {}))


@_model("stats::step", "MASS::stepAIC")
def _generate_stepwise(draw: Draw, name: str) -> Expression:
    model = _generate_candidate(draw)
    options = draw.pick_options(0.4, k=[0, 3.5], direction=["backward", "both"])
    return make_code("{}$anova", "{}.anova", call(name, model, trace=0, **options))


@_model("stats::drop1", "stats::add1", "stats::extractAIC", "stats::update")
def _generate_one_change(draw: Draw, name: str) -> Expression:
    model = _generate_candidate(draw)
    scope = [Formula(".", (".", draw.pick("w", "s")))] if name[-4:] in ("add1", "date") else []
    options = draw.pick_options(0.5, test=["Chisq", "F"]) if name.endswith("1") else {}
    return call(name, model, *scope, **options)


@_model("stats::anova")
def _generate_anova(draw: Draw, name: str) -> Expression:
    model = _generate_candidate(draw, "nnet::multinom")
    formula, *rest = model.operands
    larger = replace(model, operands=(replace(formula, terms=(*formula.terms, "w")), *rest))
    others = [larger] if model.r_name == "nnet::multinom" or draw.flip_coin(0.5) else []
    method = model.r_name.replace("::", "::anova.")
    return Fitted(model, (call(draw.pick(name, method), FIT, *others),))


@_model("MASS::glm.nb")
def _generate_negative_binomial(draw: Draw, name: str) -> Expression:
    draw.make_table(45, 2)
    formula = draw.make_formula("k", "f", "h")
    uses = (
        *(call(f"MASS::{generic}.negbin", FIT) for generic in ("summary", "vcov", "anova")),
        make_code("c({})", "float({})", call("MASS::logLik.negbin", FIT)),
        call("stats::glm", formula, call("MASS::negative.binomial", 1.5), DATA),
        make_code("c({})", "float({})", call("MASS::theta.ml", make_column("k"), make_column("w"))),
    )
    return Fitted(call(name, formula, DATA, **_generate_row_options(draw)), (draw.pick(*uses),))


@_model("stats::aov")
def _generate_aov(draw: Draw, name: str) -> Expression:
    draw.make_table(30, 1)
    model = call(
        name, draw.make_formula("y", "f", "g", "h", "g:h"), DATA, **_generate_row_options(draw)
    )
    table = make_code("{}[[1]]", "{}", call("stats::summary.aov", FIT))
    use = call(draw.pick("broom::tidy.aov", "broom::glance.aov", "stats::vcov.aov"), FIT)
    return Fitted(model, (draw.pick(table, use, use, make_printed(FIT)),))


@register_target("stats::model.matrix")
def _generate_model_matrix(draw: Draw, name: str) -> Expression:
    draw.make_table(15, 2)
    others = "g/h", "f * x1", "(g + h + s)^2", "scale(x1)", "factor(b)", "cut(y, 3)", "g:f"
    return call(name, draw.make_formula("", *_TERMS, *others), DATA)


@_model("car::leveneTest", warns={"coerced to factor": "coerced to factor"})
def _generate_levene(draw: Draw, name: str) -> Expression:
    draw.make_table(30, 1)
    options = draw.pick_options(center=["mean"])
    if draw.flip_coin(0.5):
        return call(name, make_column("y"), make_column("g"), **options)
    return call(name, Formula("y", (draw.pick("g", "g * h"),)), data=DATA, **options)
