"""Measurements with an absolute threshold rather than one relative to R."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass

HEADER = "| Work | Measured | Limit | Goal |\n|---|--:|--:|---|"
RPARITY = (sys.executable, "-c", "from rparity.cli import main; main()")


@dataclass(frozen=True)
class Figure:
    name: str
    measured: float
    unit: str
    limit: float | None = None

    def __str__(self):
        if self.limit is None:
            limit = verdict = ""
        else:
            limit = f"{self.limit:,.4g} {self.unit}"
            verdict = "met" if self.measured <= self.limit else "missed"
        return f"| {self.name} | {self.measured:,.3g} {self.unit} | {limit} | {verdict} |"


def time_process(*command, folder=None, **variables):
    """Run `command` as a subprocess, which must succeed, and return the elapsed seconds."""
    start = time.perf_counter()
    subprocess.run(
        list(map(os.fspath, command)),
        cwd=folder,
        env=os.environ | variables,
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - start
