"""Nagelkerke's R², against this project's plain R code."""

from rparity.catalogue.cases.validation._reference import make_reference_suite
from rparity.stats import binomial, glm
from rparity.validation import nagelkerke_r2

suite = make_reference_suite("nagelkerke_r2")

GENTOO = "species == 'Gentoo' ~ bill_length_mm + flipper_length_mm + body_mass_g"

suite.add_case(
    "gentoo penguins, without and with the incomplete rows",
    f"sapply(c(342, 344), nagelkerke_r2, model = glm({GENTOO}, binomial, penguins))",
    lambda penguins: [nagelkerke_r2(glm(GENTOO, binomial, penguins), n) for n in (None, 344)],
)
suite.add_case(
    "counts equal one row for each trial",
    """single <- with(doses, data.frame(
      dose = rep(c(dose, dose), c(dead, alive)), died = rep(1:0, c(sum(dead), sum(alive)))))
    nagelkerke_r2(glm(died ~ dose, binomial, single, epsilon = 1e-13))""",
    lambda doses: nagelkerke_r2(glm("cbind(dead, alive) ~ dose", binomial, doses, epsilon=1e-13)),
)
suite.add_case(
    "an offset",
    "nagelkerke_r2(glm(k ~ x + offset(z / 10), binomial, dozen))",
    lambda dozen: nagelkerke_r2(glm("k ~ x + offset(z / 10)", binomial, dozen)),
)
