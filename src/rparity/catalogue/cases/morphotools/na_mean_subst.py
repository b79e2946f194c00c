"""Cases for `naMeanSubst`, which imputes missing values with population means."""

from rparity.catalogue.cases.morphotools._reference import make_reference_suite
from rparity.morphotools import morphodata, na_mean_subst

suite = make_reference_suite("naMeanSubst")

suite.add_case(
    "a population that lacks two characters",
    "naMeanSubst(morphodata(centaurea))$data[c('LW', 'ML', 'AL', 'AW')]",
    lambda centaurea: na_mean_subst(morphodata(centaurea)).data[["LW", "ML", "AL", "AW"]],
)
suite.add_case(
    "every value is rounded",
    "naMeanSubst(morphodata(transform(measured, SN = SN / 7)))",
    lambda measured: na_mean_subst(morphodata(measured.assign(SN=measured["SN"] / 7))),
)
