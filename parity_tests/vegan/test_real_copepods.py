"""The published copepod analysis, and every function compared with live R on the same survey."""

import numpy as np
import pytest

from rparity import set_seed, vegan
from rparity._core.random.generator import compute_stream_fingerprint, shared_stream
from rparity.base import sample
from rparity.harness import Request, assert_parity
from rparity.stats import dist
from rparity.vegan._indices import INDICES


@pytest.fixture(scope="module")
def dominant(survey):
    return survey.dominant


@pytest.fixture(scope="module")
def jaccard(survey):
    return survey.jaccard


@pytest.fixture(scope="module")
def habitat(survey):
    return survey.habitat.assign(season=survey.group)


@pytest.fixture
def assert_matches_r(live_r, dominant, habitat):
    def assert_code_matches(code, ours):
        code = f'd <- vegdist(x, "jaccard"); {code}'
        answer = live_r(code, packages=("vegan",), x=dominant, habitat=habitat)
        set_seed(1)
        assert_parity(ours(), answer.value)
        assert compute_stream_fingerprint(shared_stream().to_random_seed()) == answer.stream

    return assert_code_matches


def test_published_mrpp(jaccard, habitat):
    test = vegan.mrpp(jaccard, habitat["season"])
    assert test.classdelta.round(3).tolist() == [0.593, 0.679, 0.661]
    assert (round(test.delta, 3), round(test.a, 3), test.pvalue) == (0.649, 0.166, 0.001)


def test_mrpp_of_shuffled_groups_has_all_of_rs_permuted_deltas(assert_matches_r, jaccard, habitat):
    def run_in_python():
        test = vegan.mrpp(jaccard, sample(habitat["season"]))
        assert len(test.boot_deltas) == 999
        return test

    assert_matches_r("mrpp(d, sample(habitat$season))", run_in_python)


@pytest.mark.filterwarnings("ignore::rparity.errors.RParityWarning")
@pytest.mark.parametrize("method", sorted(INDICES.keys() - {"aitchison"}))
def test_vegdist(assert_matches_r, dominant, method):
    assert_matches_r(
        f'vegdist(round(x * 500), "{method}")',
        lambda: vegan.vegdist((dominant * 500).round(), method),
    )


@pytest.mark.parametrize(
    "method",
    ["manhattan", "euclidean", "canberra", "bray", "jaccard", "kulczynski", "gower", "horn"],
)
def test_distances_have_rs_bits(live_r, dominant, method):
    answer = live_r(f'c(vegdist(x, "{method}"))', packages=("vegan",), x=dominant)
    assert np.array_equal(vegan.vegdist(dominant, method).values, answer.value.values)


def test_anosim(assert_matches_r, jaccard, habitat):
    assert_matches_r("anosim(d, habitat$season)", lambda: vegan.anosim(jaccard, habitat["season"]))


@pytest.mark.parametrize("by", [None, "terms", "margin", "onedf"])
def test_adonis2(assert_matches_r, dominant, habitat, by):
    right = "~ season * Depth + Temperature"
    assert_matches_r(
        f"adonis2(x {right}, habitat, by = {repr(by) if by else 'NULL'})",
        lambda: vegan.adonis2(dominant, right, data=habitat, by=by),
    )


def test_adonis2_within_strata(assert_matches_r, jaccard, habitat):
    assert_matches_r(
        "adonis2(d ~ Salinity, habitat, strata = habitat$season)",
        lambda: vegan.adonis2(jaccard, "~ Salinity", habitat, strata=habitat["season"]),
    )


def test_betadisper_about_centroids_and_its_tests(assert_matches_r, jaccard, habitat):
    def run_in_python():
        fit = vegan.betadisper(jaccard, habitat["season"], "centroid")
        return [fit.eig, fit.distances, fit.anova(), vegan.permutest(fit, pairwise=True)]

    assert_matches_r(
        """fit <- betadisper(d, habitat$season, "centroid")
        list(fit$eig, fit$distances, anova(fit), permutest(fit, pairwise = TRUE))""",
        run_in_python,
    )


@pytest.mark.live
def test_betadisper_about_medians_to_the_stable_digits(oracle, dominant, jaccard, habitat):
    fit = vegan.betadisper(jaccard, habitat["season"])
    test = vegan.permutest(fit, permutations=99)
    request = Request(
        code="""fit <- betadisper(vegdist(x, "jaccard"), season)
        test <- permutest(fit, permutations = 99)
        list(distances = fit$distances, tab = test$tab, perm = unname(test$perm))""",
        inputs={"x": dominant, "season": habitat["season"]},
        seed=1,
        packages=("vegan",),
        measure_floor=True,
    )
    answer = oracle.ask(request)
    python_value = {"distances": fit.distances, "tab": test.tab, "perm": test.perm}
    assert_parity(python_value, answer.value, floor=answer.floor)


@pytest.mark.parametrize(
    ("method", "times"), [("pearson", 999), ("spearman", 999), ("kendall", 99)]
)
def test_mantel(assert_matches_r, jaccard, habitat, method, times):
    assert_matches_r(
        f'mantel(d, dist(habitat$Temperature), "{method}", {times})',
        lambda: vegan.mantel(jaccard, dist(habitat["Temperature"]), method, times),
    )


def test_summaries_and_standardisations(assert_matches_r, dominant, jaccard, habitat):
    methods = ("total", "max", "frequency", "normalize", "range", "rank", "rrank", "standardize")
    methods += ("pa", "chi.square", "hellinger", "rclr")
    assert_matches_r(
        f"""m <- meandist(d, habitat$season)
        c(list(m, summary(m), wisconsin(x), diversity(x), specnumber(x, habitat$season)),
          lapply(c{methods}, decostand, x = x))""",
        lambda: [
            means := vegan.meandist(jaccard, habitat["season"]),
            means.summary(),
            vegan.wisconsin(dominant),
            vegan.diversity(dominant),
            vegan.specnumber(dominant, habitat["season"]),
            *(vegan.decostand(dominant, method) for method in methods),
        ],
    )
