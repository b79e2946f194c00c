"""The overhead of the harness."""

import importlib.util
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.thresholds import Figure
from rparity.datasets import penguins
from rparity.harness import Oracle, RecordingFile, RSession, RWorker, assert_parity


def measure_median_seconds(work, repeats):
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def run_small_test(r, birds):
    """Send a frame to R and compare the named vector that it returns."""
    expected = r.run("coef(lm(body_mass_g ~ bill_length_mm, d))", inputs={"d": birds})
    x, y = birds["bill_length_mm"].to_numpy(), birds["body_mass_g"].to_numpy()
    assert_parity(np.polyfit(x, y, 1)[::-1], expected)


def replay_seconds(birds):
    """Time the `r` fixture's work for one test, including opening its recording."""
    with tempfile.TemporaryDirectory() as directory:

        def run_test(oracle):
            run_small_test(RSession(oracle, RecordingFile(Path(directory, "test.json"), "")), birds)

        with Oracle("record") as recording, Oracle("replay") as replaying:
            run_test(recording)
            return measure_median_seconds(lambda: run_test(replaying), 200)


def round_trip_seconds(r):
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(100_000, 20))).add_prefix("x")
    returned = []
    seconds = measure_median_seconds(
        lambda: returned.append(r.run("d", inputs={"d": table}).value), 3
    )
    if returned[-1].to_numpy().tobytes() != table.to_numpy().tobytes():
        sys.exit("the frame did not return bit for bit")
    return seconds


def measure_figures():
    birds = penguins().dropna()
    yield Figure("Replay of a small test", 1e3 * replay_seconds(birds), "ms", 5)
    has_rpy2 = "RPARITY_RPY2_PYTHON" in os.environ or importlib.util.find_spec("rpy2")
    for transport in ("rscript", "rpy2") if has_rpy2 else ("rscript",):
        with Oracle("live", RWorker(transport)) as oracle:
            r = RSession(oracle)
            warm = measure_median_seconds(lambda r=r: run_small_test(r, birds), 200)
            yield Figure(f"A warm live call, {transport}", 1e3 * warm, "ms", 10)
            yield Figure(f"100,000 x 20 to R and back, {transport}", round_trip_seconds(r), "s", 2)
