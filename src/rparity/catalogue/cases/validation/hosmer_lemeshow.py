"""The Hosmer-Lemeshow test, against this project's plain R code."""

from rparity.catalogue.cases.validation._reference import make_reference_suite
from rparity.stats import binomial, glm
from rparity.validation import hosmer_lemeshow

suite = make_reference_suite("hosmer_lemeshow")

GENTOO = "species == 'Gentoo' ~ bill_length_mm + flipper_length_mm + body_mass_g"

suite.add_case(
    "gentoo penguins",
    f"hosmer_lemeshow(glm({GENTOO}, binomial, penguins))",
    lambda penguins: hosmer_lemeshow(glm(GENTOO, binomial, penguins)),
)
suite.add_case(
    "the wrong class on the published buckets",
    f"hosmer_lemeshow(glm({GENTOO}, binomial, penguins), wrong = TRUE, lowest = FALSE, df = 11)",
    lambda penguins: hosmer_lemeshow(
        glm(GENTOO, binomial, penguins), success=False, include_lowest=False, df=11
    ),
)
suite.add_case(
    "a factor's second level, probit",
    "hosmer_lemeshow(glm(sex ~ bill_length_mm + bill_depth_mm, binomial('probit'), birds), 5)",
    lambda birds: hosmer_lemeshow(
        glm("sex ~ bill_length_mm + bill_depth_mm", binomial("probit"), birds), 5, success="male"
    ),
)
suite.add_case(
    "centaurea",
    "hosmer_lemeshow(glm(Taxon == 'ph' ~ LL + IW, binomial, plants))",
    lambda plants: hosmer_lemeshow(glm("Taxon == 'ph' ~ LL + IW", binomial, plants)),
)
suite.add_case(
    "counts, and a row without trials",
    "hosmer_lemeshow(glm(cbind(dead, alive) ~ dose, binomial, doses), 4)",
    lambda doses: hosmer_lemeshow(glm("cbind(dead, alive) ~ dose", binomial, doses), 4),
)
