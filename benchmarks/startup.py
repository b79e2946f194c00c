"""The start-up time of a short script."""

import subprocess
import sys

from benchmarks.thresholds import Figure, time_process

_BASELINE = "import pandas, scipy.linalg"
_IMPORT = "import time; t = time.perf_counter(); import rparity; print(time.perf_counter() - t)"
_SCRIPT = """
import sys
from rparity.datasets import penguins
{fit}
assert "numba" not in sys.modules
"""
_FITS = {
    "glm": "from rparity.stats import glm; glm('sex ~ body_mass_g', 'binomial', penguins())",
    "lda": "from rparity.mass import lda; lda('species ~ body_mass_g', penguins())",
}
_ROUNDS = 9


def measure_figures():
    imports = [subprocess.check_output([sys.executable, "-c", _IMPORT]) for _ in range(_ROUNDS)]
    yield Figure("`import rparity`", 1e3 * min(map(float, imports)), "ms", 50)
    for name, fit in _FITS.items():
        scripts = (_SCRIPT.format(fit=fit), _BASELINE)
        rounds = [[time_process(sys.executable, "-c", s) for s in scripts] for _ in range(_ROUNDS)]
        python, baseline = map(min, zip(*rounds, strict=True))
        yield Figure(
            f"A script with one small {name}, to `{_BASELINE}`", python / baseline, "x", 1.3
        )
