"""Benchmark the workloads, start-up, commands, harness, audit and peak memory.

Each workload is timed against R and its Python peers. The output is Markdown tables.
"""

import argparse
import dataclasses
import importlib
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import thresholds
from benchmarks.measuring import measure_workload
from rparity.harness import RWorker

PARTS = ("startup", "commands", "harness", "audit", "scale")


def find_workloads(patterns):
    for path in sorted((Path(__file__).parent / "workloads").glob("[!_]*.py")):
        for workload in importlib.import_module(f"benchmarks.workloads.{path.stem}").WORKLOADS:
            name = f"{path.stem}/{workload.name}".lower()
            if not patterns or any(pattern.lower() in name for pattern in patterns):
                yield workload


def get_row_count(workload, size, rng):
    """Return the row count of `workload` for the size name `size`.

    The "small" and "huge" counts are randomised, so that code cannot be tuned to them.
    """
    small, large = workload.rows
    if size == "large":
        return large
    nominal = small if size == "small" else large * (3 if workload.quadratic else 10)
    return round(nominal * rng.uniform(0.9, 1.1))


def format_duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3)
    return f"{seconds * scale:.3g} {unit}"


def format_cell(found):
    """Format the measurement `found`, in bold if it misses its performance target."""
    parts = [
        f"{found.rows:,}: {format_duration(found.python)}",
        f"{format_ratio(found.r / found.python)} R",
    ]
    if peer := found.fastest_peer:
        parts.append(f"{format_ratio(found.peers[peer] / found.python)} {peer}")
    text = ", ".join(parts) + ", DIFFERS" * bool(found.differences)
    return text if found.meets_goal else f"**{text}**"


def format_ratio(value):
    return f"{value:,.{0 if value >= 100 else 1 if value >= 0.1 else 2}f}x"


def format_header(sizes):
    names = ["Work", *map(str.title, sizes), "Peak MiB", "Digits"]
    return f"| {' | '.join(names)} |\n|{'---|' * len(names)}"


def format_table_row(by_size):
    peak, digits = max(m.peak_bytes for m in by_size), min(m.digits for m in by_size)
    cells = [by_size[0].name, *map(format_cell, by_size), f"{peak / 2**20:,.1f}", f"{digits:.0f}"]
    return f"| {' | '.join(cells)} |"


def measure_workloads(chosen, sizes, rng):
    if chosen:
        print(format_header(sizes))
    with RWorker("rscript") as worker:
        for work in chosen:
            by_size = [
                measure_workload(work, s, get_row_count(work, s, rng), rng, worker) for s in sizes
            ]
            print(format_table_row(by_size), flush=True)
            for result in by_size:
                for difference in result.differences:
                    print(f"{result.name}: {difference}", file=sys.stderr)
            yield from by_size


def write_csv(measurements, path):
    rows = [
        {
            "work": m.name,
            "size": m.size,
            "rows": m.rows,
            "seconds": m.python,
            "speedup_over_r": m.r / m.python,
            "fastest_peer": m.fastest_peer,
            "speedup_over_peer": m.peers.get(m.fastest_peer, np.nan) / m.python,
            "meets_goal": m.meets_goal,
            "differs": bool(m.differences),
            "peak_mib": m.peak_bytes / 2**20,
            "digits": m.digits,
        }
        for m in measurements
    ]
    pd.DataFrame(rows).to_csv(path, index=False, float_format="%.3g")


def main():
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument(
        "patterns", nargs="*", help=f"parts of package/workload, such as mrpp; or one of {PARTS}"
    )
    parser.add_argument(
        "--size",
        action="append",
        choices=["small", "large", "huge"],
        help="default: small and large; huge is 10 times large, 3 if quadratic",
    )
    parser.add_argument("--seed", type=int, help="default: fresh inputs on every run")
    parser.add_argument("--json", type=Path, help="also write the measurements here")
    parser.add_argument("--csv", type=Path, help="also write one row per workload and size here")
    options = parser.parse_args()

    patterns = [pattern for pattern in options.patterns if pattern not in PARTS]
    selected = list(find_workloads(patterns)) if patterns or not options.patterns else []
    if patterns and not selected:
        parser.error(f"no workload matches {', '.join(patterns)}")
    rng = np.random.default_rng(options.seed)
    measurements = list(measure_workloads(selected, options.size or ["small", "large"], rng))
    if parts := [part for part in PARTS if part in options.patterns or not options.patterns]:
        print(f"\n{thresholds.HEADER}")
    for part in parts:
        for figure in importlib.import_module(f"benchmarks.{part}").measure_figures():
            print(figure, flush=True)
    if options.csv:
        write_csv(measurements, options.csv)
    if options.json:
        options.json.write_text(json.dumps([dataclasses.asdict(m) for m in measurements]))
    return any(result.differences for result in measurements)


if __name__ == "__main__":
    sys.exit(main())
