"""Property tests for vegan's ports. They need no R."""

import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from rparity import vegan
from rparity._core.data.dist import Dist
from rparity.stats import as_dist, dist

seeds = st.integers(0, 2**31 - 1)


def make_community(seed, sites=12, species=9):
    counts = np.random.default_rng(seed).negative_binomial(1, 0.3, (sites, species)).astype(float)
    counts[:, 0] += 2
    return counts


def make_groups(seed, sites=12):
    return np.random.default_rng(seed).permutation(np.arange(sites) % 3)


@given(seeds, st.integers(2, 200), st.integers(1, 11))
def test_distances_equal_scipys_at_any_shape(seed, rows, columns):
    x = np.random.default_rng(seed).random((rows, columns))
    for python_value, r_value in [("euclidean", "euclidean"), ("manhattan", "cityblock")]:
        np.testing.assert_allclose(dist(x, python_value).values, pdist(x, r_value), rtol=1e-12)
    np.testing.assert_allclose(vegan.vegdist(x).values, pdist(x, "braycurtis"), rtol=1e-12)


@given(
    seeds, st.sampled_from(["bray", "jaccard", "canberra", "kulczynski", "horn", "chao", "raup"])
)
def test_bounded_indices_follow_the_site_order(seed, method):
    x = make_community(seed) + np.eye(12, 9)
    order = np.random.default_rng(seed).permutation(12)
    d = vegan.vegdist(x, method)
    assert 0 <= d.values.min() <= d.values.max() <= d.maxdist
    moved = vegan.vegdist(x[order], method).square()
    np.testing.assert_allclose(moved, d.square()[np.ix_(order, order)], atol=1e-14)


@given(seeds, st.sampled_from(["bray", "kulczynski", "horn", "chord", "altGower", "mountford"]))
def test_a_species_that_is_always_missing_does_not_affect_results(seed, method):
    x = make_community(seed)
    padded = np.insert(x, 3, np.nan, axis=1)
    assert np.array_equal(vegan.vegdist(padded, method, na_rm=True), vegan.vegdist(x, method))


@given(seeds)
def test_square_and_condensed_forms_convert_both_ways(seed):
    d = dist(make_community(seed))
    assert np.array_equal(as_dist(d.as_matrix()), d)


@given(seeds, st.sampled_from([1, 2, 3]))
def test_mrpp_is_invariant_to_renaming_groups(seed, weight_type):
    x, labels = make_community(seed), make_groups(seed)
    renamed = np.array(["z", "a", "m"])[labels]
    one, other = (vegan.mrpp(x, g, 19, weight_type=weight_type, rng=1) for g in (labels, renamed))
    assert (one.delta, one.pvalue) == (other.delta, other.pvalue)
    assert np.array_equal(one.boot_deltas, other.boot_deltas)


@given(seeds)
def test_the_mean_of_all_permuted_deltas_is_the_expected_delta(seed):
    test = vegan.mrpp(make_community(seed, 5), [1, 1, 2, 2, 2])
    assert np.append(test.boot_deltas, test.delta).mean() == pytest.approx(test.e_delta)


@given(seeds)
def test_permuting_within_the_groups_themselves_does_not_affect_results(seed):
    test = vegan.mrpp(make_community(seed), make_groups(seed), 19, strata=make_groups(seed))
    assert (test.boot_deltas == test.delta).all()
    assert test.pvalue == 1


@given(seeds)
def test_meandist_gives_mrpps_agreement(seed):
    d, labels = vegan.vegdist(make_community(seed, 11)), make_groups(seed, 11)
    summary = vegan.meandist(d, labels).summary()
    agreements = [vegan.mrpp(d, labels, 1, weight_type=kind).a for kind in (1, 2, 3)]
    assert agreements == pytest.approx([summary.a1, summary.a2, summary.a3])


@given(seeds)
def test_anosim_depends_only_on_ranks(seed):
    d, labels = dist(make_community(seed), "manhattan"), make_groups(seed)
    one, other = (vegan.anosim(e, labels, 19, rng=1) for e in (d, Dist.from_condensed(d.values**3)))
    assert -1 <= one.statistic == other.statistic <= 1
    assert np.array_equal(one.perm, other.perm)


@given(seeds)
def test_adonis2_of_euclidean_distances_is_least_squares(seed):
    y, rng = make_community(seed), np.random.default_rng(seed)
    data = {"u": rng.normal(size=12), "v": rng.normal(size=12)}
    table = vegan.adonis2(y, "~ u + v", data, 9, "euclidean", by="terms").table
    residual = np.linalg.lstsq(np.column_stack([np.ones(12), *data.values()]), y)[1].sum()
    assert table.loc["Residual", "SumOfSqs"] == pytest.approx(residual)
    assert table["R2"].iloc[:-1].sum() == pytest.approx(1)


@given(seeds)
def test_adonis2_gives_a_factor_and_its_indicators_the_same_test(seed):
    y, labels = make_community(seed), make_groups(seed)
    data = {"g": labels.astype(str), "a": 1.0 * (labels == 0), "b": 1.0 * (labels == 1)}
    one, other = (vegan.adonis2(y, right, data, 19, rng=1) for right in ("~ g", "~ a + b"))
    np.testing.assert_allclose(one.f_perm, other.f_perm, atol=1e-10)


@given(seeds)
def test_mantel_correlates_the_reordered_distances(seed):
    x, y, order = (
        make_community(seed),
        make_community(seed + 1),
        np.random.default_rng(seed).permutation(12),
    )
    test = vegan.mantel(dist(x), dist(y), permutations=[order])
    assert test.perm[0] == pytest.approx(np.corrcoef(dist(x[order]), dist(y))[0, 1])


@given(seeds)
def test_betadisper_recovers_euclidean_distances_to_centroids(seed):
    x, labels = make_community(seed), make_groups(seed)
    centroids = np.array([x[labels == label].mean(axis=0) for label in range(3)])
    to_centroid, to_median = (vegan.betadisper(dist(x), labels, k) for k in ("centroid", "median"))
    np.testing.assert_allclose(to_centroid.distances, np.linalg.norm(x - centroids[labels], axis=1))
    assert (to_median.group_distances <= to_centroid.group_distances + 1e-3).all()


@given(seeds)
def test_standardisations_and_diversity_keep_their_identities(seed):
    x = make_community(seed) + np.eye(12, 9)
    np.testing.assert_allclose(vegan.wisconsin(x).sum(axis=1), 1)
    np.testing.assert_allclose(vegan.decostand(x, "clr", pseudocount=1).sum(axis=1), 0, atol=1e-12)
    np.testing.assert_allclose(dist(vegan.decostand(x, "hellinger")), vegan.vegdist(x, "hellinger"))
    effective = np.exp(vegan.diversity(x))
    assert (vegan.diversity(x, "invsimpson") <= effective + 1e-9).all()
    assert (effective <= vegan.specnumber(x) + 1e-9).all()


def run_all_analyses(sites):
    x, labels = make_community(1, sites), make_groups(1, sites)
    d = vegan.vegdist(x)
    return [
        d,
        vegan.mrpp(d, labels, 499, rng=1),
        anosim := vegan.anosim(d, labels, 499, rng=1),
        anosim.summary(),
        vegan.mantel(d, dist(x), permutations=499, rng=1),
        vegan.adonis2(d, "~ g", {"g": labels.astype(str)}, 499, rng=1),
        spread := vegan.betadisper(d, labels, "centroid"),
        vegan.permutest(spread, True, 499, rng=1),
        vegan.meandist(d, labels),
    ]


@pytest.mark.filterwarnings("ignore:some squared distances")
def test_results_do_not_depend_on_the_number_of_threads(monkeypatch):
    pickles = []
    for threads in ("1", "3"):
        monkeypatch.setenv("RPARITY_THREADS", threads)
        pickles.append(pickle.dumps(run_all_analyses(200)))
    assert pickles[0] == pickles[1]


def test_results_pickle_and_display():
    for result in run_all_analyses(12):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
        assert "<table" in result._repr_html_()


def test_mrpp_uses_little_memory_beyond_the_condensed_distances(monkeypatch):
    monkeypatch.setenv("RPARITY_THREADS", "2")
    x, labels = make_community(1, 4000), make_groups(1, 4000)
    vegan.mrpp(x[:300], labels[:300], 9)  # exclude JIT compilation from the measurement
    tracemalloc.start()
    vegan.mrpp(x, labels, 9)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * 8 * (4000 * 3999 / 2)
