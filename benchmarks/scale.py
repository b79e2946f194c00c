"""Peak memory on very large inputs, as a multiple of the size of the method's data."""

import time

import numpy as np

from benchmarks.measuring import measure_peak_bytes
from benchmarks.thresholds import Figure
from benchmarks.workload import make_community, make_measurements
from rparity.class_ import knn_cv
from rparity.stats import glm
from rparity.vegan import mrpp


def _measure_time_and_memory(name, work, unit, unit_bytes, limit):
    start = time.perf_counter()
    peak = measure_peak_bytes(work)
    yield Figure(f"{name}: time", time.perf_counter() - start, "s")
    yield Figure(f"{name}: peak memory, to {unit}", peak / unit_bytes, "x", limit)


def measure_figures():
    rng = np.random.default_rng()
    sites = make_community(rng, 20_000, 50)
    groups = rng.integers(3, size=len(sites))
    yield from _measure_time_and_memory(
        "mrpp from the counts at 20,000 sites",
        lambda: mrpp(sites, groups, distance="bray"),
        "the condensed distances",
        4 * len(sites) * (len(sites) - 1),
        1.5,
    )
    table = make_measurements(rng, 2_000_000, classes=2).drop(columns="size")
    yield from _measure_time_and_memory(
        "glm, 2,000,000 x 20",
        lambda: glm("y ~ .", "binomial", table).summary(),
        "its data",
        table.memory_usage().sum(),
        3,
    )
    points, classes = table.iloc[:100_000, :20], table["y"][:100_000]
    yield from _measure_time_and_memory(
        "knn_cv, 100,000 x 20",
        lambda: knn_cv(points, classes, k=5),
        "its data",
        points.memory_usage().sum(),
        None,
    )
