"""Benchmark of `rparity audit`. The threshold is twice the script's run time plus 10 s."""

import tempfile
from pathlib import Path

from benchmarks.commands import EXAMPLES
from benchmarks.thresholds import RPARITY, Figure, time_process
from rparity.harness.process._transports import find_rscript

LOOP = """
set.seed(1)
d <- data.frame(x = rnorm(100), g = gl(2, 50), y = rnorm(100))
for (i in 1:{fits}) {{
  fit <- lm(y ~ x + g, d[sample(100, replace = TRUE), ])
  predict(fit, d)
}}
cat(sum(gc()[, 6]), file = "peak")
"""


def measure_figures():
    with tempfile.TemporaryDirectory() as directory:
        loops = [Path(directory, f"{fits}_fits.R") for fits in (2_500, 10_000)]
        for script in loops:
            script.write_text(LOOP.format(fits=script.stem.partition("_")[0]))
        for script in [*sorted(EXAMPLES.glob("*.R")), *loops]:
            alone = time_process(find_rscript(), script, folder=directory)
            audited = time_process(*RPARITY, "audit", script, folder=directory)
            name = f"`audit {script.name}`"
            yield Figure(f"{name}, which alone takes {alone:.1f} s", audited, "s", 2 * alone + 10)
            if script in loops:
                yield Figure(f"{name}: R's heap", float(Path(directory, "peak").read_text()), "MB")
