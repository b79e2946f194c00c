"""Inputs and helper functions for the model comparison and model selection cases."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rparity.catalogue import KnownDifference, Suite, get_printed_lines
from rparity.catalogue import _linear_cases as linear_cases
from rparity.catalogue.data import noise
from rparity.mass import glm_nb, negative_binomial
from rparity.nnet import multinom
from rparity.stats import aov, gamma, glm, lm


def hauls() -> pd.DataFrame:
    """Return 40 rows of overdispersed counts and candidate predictors."""
    x, z, u, e, f = noise(21, 5, 40)
    net, zone = np.resize(["fine", "wide"], 40), np.repeat(["bay", "open", "reef", "shelf"], 10)
    signal = 0.7 * x + 0.9 * (zone == "open") + 0.6 * x * (net == "fine")
    return pd.DataFrame(
        {
            "count": np.floor(np.square(np.maximum(2.2 + signal + e, 0)) + 0.001),
            "size": np.round(6 + signal + f, 2),
            "seen": (signal + 1.5 * f > 0.001).astype(float),
            "stage": pd.cut(
                signal + 1.5 * e, [-9, -0.501, 0.801, 9], labels=["I", "II", "III"]
            ).as_unordered(),
            "x": x,
            "z": z,
            "u": u,
            "s": x + z,
            "gap": np.where(np.arange(40) % 9, np.round(e + u, 2), np.nan),
            "net": pd.Categorical(net),
            "zone": pd.Categorical(zone),
            "volume": np.resize([1.0, 2, 4, 3, 2], 40),
            "w0": np.resize([1.0, 2, 0, 3, 1, 2, 1], 40),
        }
    )


INPUTS = (*linear_cases.INPUTS, hauls)
# R's `drop1` and `add1` methods for `multinom` look up `trace` in the calling environment.
SETUP = "trace <- FALSE\n"
PACKAGES = ("MASS", "nnet")

# R code that fits a model to the data frame `d`, and the equivalent Python function.
Model = tuple[str, Callable[[pd.DataFrame], Any]]


def make_model(fit: Callable[..., Any], formula: str, r: str = "", **python: Any) -> Model:
    """Return a `Model`; `r` and `python` are extra arguments of `fit` in each language."""
    r = "trace = FALSE" if fit is multinom else r
    code = f"{fit.__name__.replace('_', '.')}({formula}, data = d{r and ', '}{r})"
    return code, lambda d: fit(formula, data=d, **python)


def make_glm(formula: str, family: str) -> Model:
    return make_model(glm, formula, f"family = {family}", family=family)


LINEAR = make_model(lm, "size ~ x * net + zone + z + u")
WEIGHTED = make_model(lm, "size ~ x + zone + z + offset(u / 4)", "weights = w0", weights="w0")
ALIASED = make_model(aov, "size ~ x + z + s + zone")
POISSON = make_glm("count ~ x * net + zone + z + offset(log(volume))", "poisson")
QUASI = make_glm("count ~ x + zone + z", "quasipoisson")
GAUSSIAN = make_glm("size ~ x + zone + z", "gaussian")
LOGISTIC = make_glm("seen ~ x + zone + z + u", "binomial")
TRIALS = make_model(
    glm,
    "cbind(count, volume) ~ x + net + z",
    "family = binomial, weights = volume",
    family="binomial",
    weights="volume",
)
GAMMA = make_model(glm, "size ~ x + zone + u", "family = Gamma('log')", family=gamma("log"))
KNOWN_THETA = make_model(
    glm, "count ~ x + zone + u", "family = negative.binomial(2)", family=negative_binomial(2)
)
NEGBIN = make_model(glm_nb, "count ~ x * net + zone + z + u")
MULTINOM = make_model(multinom, "stage ~ x + net + z + u")
BIRDS = make_model(
    lm, "body_mass_g ~ species * sex + island + bill_length_mm + bill_depth_mm + year"
)
PLANTS = make_model(multinom, "Taxon ~ SN + LL + IL + IW")
SURVEY = make_glm("richness ~ season * top", "poisson")
TALL = make_model(lm, "e ~ u + v + factor(u %% 3)")


def get_table_and_print(table: Any) -> list[Any]:
    return [table, get_printed_lines(table)]


def get_path_and_fit(fit: Any) -> list[Any]:
    return [fit.anova, fit.formula, fit.deviance, get_printed_lines(fit.anova)]


TABLE = "list(t, printed(t))", get_table_and_print
PATH = "list(t$anova, deparse1(formula(t)), deviance(t), printed(t$anova))", get_path_and_fit
LOST_INTERACTION = "R's add1 loses an interaction when the added terms reorder its variables."
ITSELF = "t", lambda value: value


def make_generic_case_adder(
    suite: Suite, verb: Callable[..., Any], usual: tuple[str, Callable[[Any], Any]]
) -> Callable[..., None]:
    """Return a function that adds cases which apply the suite's function to one or more fits."""

    def add_generic_case(
        name: str,
        models: Model | list[Model],
        r: str = "",
        python: dict[str, Any] | None = None,
        data: str = "hauls",
        shown: tuple[str, Callable[[Any], Any]] = usual,
        known_difference: tuple[str, str] | None = None,
        **options: Any,
    ) -> None:
        """Add a case; `r` and `python` are extra arguments of the generic in each language.

        `known_difference` is a pair: the reason why R's result is incorrect, and R code that
        assigns the expected result to `t`.
        """
        fits = models if isinstance(models, list) else [models]

        def run_generic(**inputs: pd.DataFrame) -> Any:
            return shown[1](verb(*(fit(inputs[data]) for _, fit in fits), **(python or {})))

        parameter = inspect.Parameter(data, inspect.Parameter.KEYWORD_ONLY)
        run_generic.__signature__ = inspect.Signature([parameter])  # type: ignore[attr-defined]
        call = f"{suite.function}({', '.join(code for code, _ in fits)}{r and ', '}{r})"
        if known_difference is not None:
            instead = f"d <- {data}\n{known_difference[1]}\n{shown[0]}"
            options["known_difference"] = KnownDifference(
                reason=known_difference[0], instead=instead
            )
        suite.add_case(name, f"d <- {data}\nt <- {call}\n{shown[0]}", run_generic, **options)

    return add_generic_case


def make_selection_suite(r_function: str) -> Suite:
    return Suite(r_function, data=INPUTS, packages=PACKAGES, setup=SETUP)


def add_search_cases(suite: Suite, search: Callable[..., Any]) -> None:
    """Add the cases that `step` and `stepAIC` share to `suite`."""
    add = make_generic_case_adder(suite, search, PATH)

    def add_case(name: str, fit: Model, r: str = "", python: Any = None, **options: Any) -> None:
        add(name, fit, f"{r}{r and ', '}trace = 0", python, **options)

    null, wide = make_model(lm, "size ~ 1"), "~ x * net * zone + z + u"
    add_case("penguins", BIRDS, data="birds")
    add_case("copepods", SURVEY, data="survey")
    add_case("centaurea", PLANTS, "~ . + ML + AL", {"scope": "~ . + ML + AL"}, data="plants")
    add_case("backward", LINEAR)
    add_case("from the null model", null, wide, {"scope": wide})
    forward = {"scope": "~ .^2", "direction": "forward"}
    add_case(
        "forward", make_model(lm, "size ~ x + net + z"), "~ .^2, direction = 'forward'", forward
    )
    add_case("both ways without a scope", LINEAR, "direction = 'both'", {"direction": "both"})
    bounds = {"scope": {"lower": "~ z", "upper": "~ .^2"}, "k": 3.7}
    add_case("bounds and k", LINEAR, "list(lower = ~ z, upper = ~ .^2), k = 3.7", bounds)
    add_case("Cp", LINEAR, "scale = 1.1", {"scale": 1.1})
    add_case("one step", LINEAR, "steps = 1", {"steps": 1})
    add_case("no step", null)
    add_case("zero weights and an offset", WEIGHTED)
    path = "list(t$anova, deparse1(formula(t)))", lambda fit: [fit.anova, fit.formula]
    add_case("aliased terms go first", make_model(aov, "size ~ x + z + s + u"), shown=path)
    add_case("poisson", POISSON, "~ .^2", {"scope": "~ .^2"})
    add_case("logistic", LOGISTIC)
    add_case("weighted trials", TRIALS, "~ . + u + zone", {"scope": "~ . + u + zone"})
    add_case("Gamma", GAMMA, "~ . * net", {"scope": "~ . * net"})
    add_case("negative binomial", NEGBIN, "~ . + volume", {"scope": "~ . + volume"})
    # `stepAIC` has neither of these bugs of `step`, so it provides the expected result.
    is_step = suite.function == "step"
    final = "deviance(t)", lambda fit: fit.deviance
    ignores_k = (
        "R's step ignores 'k' for a multinom.",
        f"t <- stepAIC({MULTINOM[0]}, ~ . + zone, k = 4, trace = 0)",
    )
    with_k = {"scope": "~ . + zone", "k": 4}
    add_case(
        "multinom and k",
        MULTINOM,
        "~ . + zone, k = 4",
        with_k,
        shown=final if is_step else PATH,
        known_difference=ignores_k if is_step else None,
    )
    add_case("multinom forward", make_model(multinom, "stage ~ 1"), "~ x + z", {"scope": "~ x + z"})
    gaps = {"scope": "~ x + zone + gap", "steps": 1}
    add_case("unused candidate with gaps", null, "~ x + zone + gap, steps = 1", gaps)
    reordered = {"scope": "~ . + x + zone", "steps": 1}
    add_case(
        "an interaction whose variables are reordered",
        make_model(lm, "size ~ net:x + z"),
        "~ . + x + zone, steps = 1",
        reordered,
    )
    add_case(
        "rows that return",
        make_model(lm, "size ~ x + zone + gap"),
        expected_error="number of rows in use",
    )
    add_case("no AIC", QUASI, expected_error="AIC is not defined")
    unmatched = {"scope": {"lower": "~ volume"}}
    add_case(
        "a stray lower bound",
        LINEAR,
        "list(lower = ~ volume)",
        unmatched,
        expected_error="lower scope",
    )
    add_case(
        "the final fit and what was kept",
        make_model(lm, "size ~ x + z + u"),
        "keep = function(fit, aic) list(rank = fit$rank, aic = aic)",
        {"keep": lambda fit, aic: {"rank": fit.rank, "aic": aic}},
        shown=(
            "kept <- matrix(unlist(t$keep), 2, dimnames = dimnames(t$keep))\n"
            "list(summary(t), anova(t), kept)",
            lambda fit: [fit.summary(), fit.anova(), fit.keep],
        ),
    )
    add_case("every field", make_model(lm, "size ~ x + z"), shown=ITSELF)
