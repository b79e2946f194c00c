"""Cases for `extractAIC` (the stepwise selection criterion), the log-likelihood, AIC and BIC."""

from typing import Any

from rparity.catalogue import _selection_cases as s
from rparity.stats import aic, bic, extract_aic

suite = s.make_selection_suite("stats::extractAIC")
case = s.make_generic_case_adder(suite, extract_aic, s.ITSELF)

FITS = {
    "lm": s.LINEAR,
    "zero weights": s.WEIGHTED,
    "aliased aov": s.ALIASED,
    "poisson": s.POISSON,
    "known theta": s.KNOWN_THETA,
    "negative binomial": s.NEGBIN,
    "multinom": s.MULTINOM,
}


def _get_criteria(fit: Any) -> list[float]:
    likelihood = fit.log_lik()
    return [*extract_aic(fit, k=3), likelihood, likelihood.df, aic(fit), bic(fit)]


for name, (code, make) in FITS.items():
    suite.add_case(
        name,
        f"d <- hauls; f <- {code}\n"
        "c(extractAIC(f, k = 3), logLik(f), attr(logLik(f), 'df'), AIC(f), BIC(f))",
        lambda hauls, make=make: _get_criteria(make(hauls)),
    )
case("a known scale", s.LINEAR, "scale = 1.5", {"scale": 1.5})
suite.add_case(
    "several kinds of fit",
    f"d <- hauls; a <- {s.POISSON[0]}; b <- {s.NEGBIN[0]}; m <- {s.MULTINOM[0]}\n"
    "lapply(list(AIC(a, b, m), BIC(a, b, m)), `rownames<-`, NULL)",
    lambda hauls: [
        criterion(*(make(hauls) for _, make in (s.POISSON, s.NEGBIN, s.MULTINOM)))
        for criterion in (aic, bic)
    ],
)
