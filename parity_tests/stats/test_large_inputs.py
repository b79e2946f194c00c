"""Sizes at which the ports switch algorithm: blocks, threads, bins and deferred searches."""

import numpy as np
import pandas as pd
import pytest
import threadpoolctl
from hypothesis import given
from hypothesis import strategies as st

from rparity import base
from rparity._core.jit.threads import map_threaded
from rparity._core.numerics.order_statistics import select_order_statistics
from rparity.cluster import agnes
from rparity.harness import assert_parity
from rparity.stats import cophenetic, cor, cov, dist, hclust, prcomp, var

SHAPES = {
    "bell": lambda x: x,
    "ties": np.round,
    "mostly zero": lambda x: np.where(x > 2.5, x, 0),
    "far from zero": lambda x: x + 1e12,
    "tails": lambda x: np.sinh(200 * x.clip(-3, 3)),
    "infinite": lambda x: np.where(abs(x) > 3, np.copysign(np.inf, x), x),
    "sorted": np.sort,
}


@pytest.fixture(scope="module")
def table():
    x = np.random.default_rng(1).normal(size=(250_000, 4)) @ np.triu(np.full((4, 4), 2.0))
    return pd.DataFrame(x + np.array([0, 5, -300, 1e4]), columns=list("abcd")).round(3)


@pytest.mark.parametrize("shape", SHAPES)
@given(st.integers(0, 10**6))
def test_order_statistics_are_those_of_a_full_sort(shape, seed):
    rng = np.random.default_rng(seed)
    values = SHAPES[shape](rng.normal(size=rng.integers(10_000, 60_000)))
    positions = np.array([-1, 0, *rng.integers(len(values), size=9), len(values)])
    with np.errstate(all="ignore"):
        result = select_order_statistics(values, positions)
    assert result.tolist() == np.sort(values).take(positions, mode="clip").tolist()


@pytest.mark.parametrize(
    ("code", "port"),
    [
        (
            "quantile(d$c, 0:20 / 20, type = 8)",
            lambda d: base.quantile(d.c, np.arange(21) / 20, type=8),
        ),
        ("scale(d)", base.scale),
        ("round(d, 2)", lambda d: base.round(d, 2)),
        ("var(d$d)", lambda d: var(d.d)),
        ("cov(d)", cov),
        ("cor(d, method = 'spearman')", lambda d: cor(d, method="spearman")),
        ("prcomp(d)", prcomp),
        ("prcomp(d, scale. = TRUE)", lambda d: prcomp(d, scale=True)),
    ],
)
def test_a_tall_table_matches_r(live_r, table, code, port):
    assert_parity(port(table), live_r(code, d=table))


@pytest.mark.parametrize("decimals", [0, 1, 15])
def test_trees_of_many_tied_objects_are_rs(live_r, decimals):
    d = dist(np.random.default_rng(decimals).normal(size=(600, 4)).round(decimals), "manhattan")
    methods = [
        "ward.D",
        "ward.D2",
        "single",
        "complete",
        "average",
        "mcquitty",
        "median",
        "centroid",
    ]
    expected = live_r("lapply(m, function(m) hclust(d, m)$merge)", d=d, m=methods)
    assert_parity([hclust(d, method).merge for method in methods], expected)
    methods = ["average", "single", "complete", "ward", "weighted"]
    expected = live_r("lapply(m, function(m) cluster::agnes(d, method = m)$merge)", d=d, m=methods)
    assert_parity([agnes(d, method=method).merge for method in methods], expected)
    assert_parity(cophenetic(hclust(d)).values, live_r("c(cophenetic(hclust(d)))", d=d))


@pytest.mark.parametrize("port", [cov, lambda d: prcomp(d).x, lambda d: base.scale(d).values])
def test_the_number_of_threads_changes_no_bit(table, port, monkeypatch):
    results = []
    for threads in "13":
        monkeypatch.setenv("RPARITY_THREADS", threads)
        results.append(port(table))
    assert results[0].equals(results[1])


def test_blas_thread_count_is_restored_even_after_an_error():
    def get_blas_thread_counts(_=None):
        return {
            lib["num_threads"]
            for lib in threadpoolctl.threadpool_info()
            if lib["user_api"] == "blas"
        }

    with threadpoolctl.threadpool_limits(2, "blas"):
        before = get_blas_thread_counts()
        with pytest.raises(ZeroDivisionError):
            map_threaded(lambda number: 1 / number, [1, 0])
        assert get_blas_thread_counts() == before
