"""Benchmarks of each command's run time, including interpreter start-up."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.thresholds import RPARITY, Figure, time_process
from benchmarks.workload import make_measurements

EXAMPLES = Path(__file__).parents[1] / "scripts" / "examples"


def measure_figures():
    with tempfile.TemporaryDirectory() as directory:

        def time_command(name, *arguments, limit=None, **variables):
            seconds = time_process(*RPARITY, *arguments, folder=directory, **variables)
            return Figure(name, seconds, "s", limit)

        empty_cache = {"NUMBA_CACHE_DIR": str(Path(directory, "numba"))}
        yield time_command("The first `check`, which compiles", "check", limit=120, **empty_cache)
        yield time_command("A later `check`", "check", limit=20, **empty_cache)
        yield time_command("`check mrpp`", "check", "mrpp", **empty_cache)
        yield time_command("`doctor`", "doctor")
        yield time_command("`fuzz mrpp`, 100 examples", "fuzz", "mrpp", **empty_cache)

        pair = [EXAMPLES / f"centaurea.{suffix}" for suffix in ("R", "py")]
        recording = ["--recording", "centaurea.json"]
        for mode in ("record", "replay"):
            line = ["compare", *pair, *recording, "--r-mode", mode]
            yield time_command(f"`compare` of the centaurea scripts, {mode}", *line, **empty_cache)
        for rows in (200, 100_000):
            make_measurements(np.random.default_rng(), rows).to_csv(
                Path(directory, "a.csv"), index=False
            )
            yield time_command(
                f"`compare` of two CSV files, {rows:,} x 22", "compare", "a.csv", "a.csv"
            )
