"""Model comparison and selection on the real copepod survey, compared with live R."""

import pytest

from rparity.harness import assert_parity
from rparity.mass import glm_nb, step_aic, theta_ml
from rparity.nnet import multinom
from rparity.stats import add1, aic, anova, aov, bic, drop1, extract_aic, glm, lm, step, update

TERMS = "season + Depth + Temperature + Salinity + Fluorescence + DissolvedOxygen"
FITS = {
    "lm(log(CopepodDensity) ~ {}, d)": lambda d: lm(f"log(CopepodDensity) ~ {TERMS}", d),
    "aov(log(FishDensity + 1) ~ {}, d)": lambda d: aov(f"log(FishDensity + 1) ~ {TERMS}", d),
    "glm(taxa ~ {}, poisson, d)": lambda d: glm(f"taxa ~ {TERMS}", "poisson", d),
    "glm.nb(CopepodDensity ~ {}, d)": lambda d: glm_nb(f"CopepodDensity ~ {TERMS}", d),
}


@pytest.fixture(scope="module")
def stations(survey):
    taxa = (survey.dominant > 0).sum(axis=1)
    return survey.habitat.assign(season=survey.group.array, taxa=taxa)


def describe_fit(fit):
    smaller = update(fit, "~ . - Depth - Salinity")
    paths = [search(fit, "~ . + maxT + maxF") for search in (step, step_aic)]
    return [
        anova(smaller, fit),
        drop1(fit),
        add1(fit, "~ . + maxT + maxF"),
        [*extract_aic(fit), fit.log_lik(), aic(fit), bic(fit)],
        *([best.anova, best.formula, best.deviance] for best in paths),
    ]


DESCRIBED = """
    trace <- FALSE
    paths <- list(step(f, ~ . + maxT + maxF), stepAIC(f, ~ . + maxT + maxF))
    c(list(anova(update(f, ~ . - Depth - Salinity), f), drop1(f), add1(f, ~ . + maxT + maxF),
           c(extractAIC(f), logLik(f), AIC(f), BIC(f))),
      lapply(paths, function(best) list(best$anova, deparse1(formula(best)), deviance(best))))
"""


@pytest.mark.parametrize("code", FITS)
@pytest.mark.filterwarnings("ignore:tests made without")
def test_linear_models(code, stations, live_r):
    fit, created = FITS[code](stations), f"f <- {code.format(TERMS)}\n"
    answer = live_r(created + DESCRIBED, packages=("MASS",), d=stations)
    assert_parity(describe_fit(fit), answer.value)
    tests = "list(anova(f), drop1(f, test = 'Chisq'), coef(step(f)))"
    python_value = [fit.anova(), drop1(fit, test="Chisq"), step(fit).coefficients]
    assert_parity(python_value, live_r(created + tests, packages=("MASS",), d=stations).value)


def test_multinomial_model(stations, live_r):
    formula = "season ~ Depth + Salinity + Fluorescence + FishDensity"
    code = f"f <- multinom({formula}, d)\n{DESCRIBED}"
    answer = live_r(code, packages=("MASS", "nnet"), d=stations)
    assert_parity(describe_fit(multinom(formula, stations)), answer.value)


def test_negative_binomial(stations, live_r):
    fit = glm_nb(f"CopepodDensity ~ {TERMS}", stations)
    code = f"f <- glm.nb(CopepodDensity ~ {TERMS}, d); list(f, summary(f), theta.ml(f))"
    answer = live_r(code, packages=("MASS",), d=stations)
    assert_parity([fit, fit.summary(), theta_ml(fit)], answer.value)
