"""The kinds of call that vegan's help pages show, on its own data sets, compared with live R."""

from types import SimpleNamespace

import pytest

from rparity import vegan
from rparity._core.random.generator import compute_stream_fingerprint, shared_stream
from rparity.base import scale
from rparity.harness import Request, assert_parity, to_python

LOAD = """data(dune, dune.env, varespec, varechem, BCI, BCI.env, envir = environment())
grazing <- gl(2, 16, 24); lichens <- vegdist(varespec)
"""


def analyse_dispersion(d, kind):
    fit = vegan.betadisper(d.lichens, d.grazing, kind, bias_adjust=True)
    return [fit.eig, fit.distances, fit.anova(), vegan.permutest(fit, True, 99)]


SPREAD = """fit <- betadisper(lichens, grazing, "{}", bias.adjust = TRUE)
list(fit$eig, fit$distances, anova(fit), permutest(fit, TRUE, 99))"""
CALLS = {
    'vegdist(decostand(varespec, "log"), "altGower")': lambda d: vegan.vegdist(
        vegan.decostand(d.varespec, "log"), "altGower"
    ),
    'vegdist(varespec, "robust.aitchison")': lambda d: vegan.vegdist(d.varespec, "robust"),
    'decostand(varespec, "alr", pseudocount = 1, reference = 1)': lambda d: vegan.decostand(
        d.varespec, "alr", pseudocount=1, reference=1
    ),
    "wisconsin(varespec)": lambda d: vegan.wisconsin(d.varespec),
    "mrpp(dune, dune.env$Management)": lambda d: vegan.mrpp(d.dune, d.farms["Management"]),
    "meandist(vegdist(dune), dune.env$Management)": lambda d: vegan.meandist(
        vegan.vegdist(d.dune), d.farms["Management"]
    ),
    "anosim(dune, dune.env$Management)": lambda d: vegan.anosim(d.dune, d.farms["Management"]),
    'adonis2(dune ~ Management * A1, dune.env, by = "terms")': lambda d: vegan.adonis2(
        "dune ~ Management * A1", d.farms, by="terms", env={"dune": d.dune}
    ),
    'mantel(lichens, vegdist(scale(varechem), "euclid"), "spear")': lambda d: vegan.mantel(
        d.lichens, vegan.vegdist(scale(d.varechem), "euclid"), "spear"
    ),
    SPREAD.format("centroid"): lambda d: analyse_dispersion(d, "centroid"),
    'diversity(BCI, "inv")': lambda d: vegan.diversity(d.BCI, "inv"),
    "diversity(BCI, groups = BCI.env$Habitat)": lambda d: vegan.diversity(d.BCI, groups=d.habitat),
    "specnumber(BCI, BCI.env$Habitat)": lambda d: vegan.specnumber(d.BCI, d.habitat),
}


@pytest.fixture(scope="module")
def data(live_r):
    requested = """c(mget(c("dune", "varespec", "varechem", "BCI", "grazing", "lichens")),
      list(farms = dune.env, habitat = BCI.env$Habitat))"""
    return SimpleNamespace(**to_python(live_r(LOAD + requested, packages=("vegan",)).value))


@pytest.mark.filterwarnings("ignore:non-integer data")
@pytest.mark.parametrize("code", CALLS)
def test_call_agrees(live_r, data, code):
    answer = live_r(LOAD + code, packages=("vegan",))
    assert_parity(CALLS[code](data), answer.value)
    assert compute_stream_fingerprint(shared_stream().to_random_seed()) == answer.stream


def test_spatial_medians_agree_to_the_stable_digits(oracle, data):
    inputs = {"lichens": data.lichens, "grazing": data.grazing}
    request = Request(
        code=SPREAD.format("median"), inputs=inputs, seed=1, packages=("vegan",), measure_floor=True
    )
    answer = oracle.ask(request)
    assert_parity(analyse_dispersion(data, "median"), answer.value, floor=answer.floor)
