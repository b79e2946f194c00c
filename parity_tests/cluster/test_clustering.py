"""hclust, agnes, cutree and cophenetic."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

from rparity.cluster import agnes
from rparity.errors import InputError
from rparity.harness import compare
from rparity.stats import as_hclust, cophenetic, cutree, dist, hclust

HCLUST = ("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
AGNES = ("average", "single", "complete", "ward", "weighted", "gaverage")

points = st.builds(
    lambda seed, rows: np.random.default_rng(seed).normal(size=(rows, 3)),
    st.integers(0, 10**6),
    st.integers(2, 30),
)


@given(points, st.sampled_from([("ward", "ward.D2"), ("weighted", "mcquitty"), ("average",) * 2]))
def test_agnes_and_hclust_build_the_same_tree_without_ties(x, methods):
    trees = agnes(x, method=methods[0]), hclust(dist(x), methods[1])
    np.testing.assert_allclose(*map(cophenetic, trees))


@given(points)
def test_single_and_complete_linkage_bound_the_distances(x):
    d = dist(x)
    assert (cophenetic(hclust(d, "single")) <= d).all()
    assert (cophenetic(hclust(d, "complete")) >= d).all()


@given(points)
def test_cuts_are_nested_and_numbered_by_first_appearance(x):
    cuts = cutree(hclust(dist(x)), range(1, len(x) + 1))
    for count, (_, clusters) in enumerate(cuts.items(), 1):
        assert clusters.unique().tolist() == list(range(1, count + 1))
        assert cuts.iloc[:, :count].drop_duplicates().shape[0] == count


@given(points)
def test_scipy_reads_the_linkage_as_the_same_tree(x):
    tree = agnes(x)
    linkage = tree.to_linkage()
    assert hierarchy.is_valid_linkage(linkage)
    np.testing.assert_array_equal(hierarchy.leaves_list(linkage), tree.order)
    np.testing.assert_array_equal(hierarchy.cophenet(linkage), cophenetic(tree))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: hclust(dist([0, 1, np.inf])), "rows 0 and 2"),
        (lambda: hclust(dist([0, 1, 2]), members=[1, 2]), "members"),
        (lambda: hclust(dist([0, 1, 2]), "m"), "method"),
        (lambda: agnes([[1.0, 2.0]]), "n >= 2"),
        (lambda: agnes([0, 1, 2], method="flexible"), "par_method"),
        (lambda: cutree(hclust(dist([0, 1]))), "either"),
        (lambda: as_hclust("tree"), "str"),
    ],
)
def test_invalid_input_error_names_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_generated_trees_full_of_ties_equal_r(live_r):
    rng = np.random.default_rng(1)
    for _ in range(40):
        d = dist(rng.integers(0, rng.integers(2, 9), (rng.integers(2, 60), 3)), "manhattan")
        expected = live_r(
            "c(lapply(a, function(m) hclust(d, m)), lapply(b, function(m) agnes(d, method = m)))",
            packages=("cluster",),
            d=d,
            a=HCLUST,
            b=AGNES,
        )
        actual = [*(hclust(d, m) for m in HCLUST), *(agnes(d, method=m) for m in AGNES)]
        comparison = compare(actual, expected.value)
        assert comparison.ok, comparison
