"""Timing one workload at one size: R, then the port, then each peer."""

import tracemalloc
import warnings
from dataclasses import dataclass, replace

from benchmarks.external_peers import ExternalPeer
from benchmarks.timing import LONG, WINDOW, measure_seconds
from benchmarks.workload import Workload
from rparity import set_seed
from rparity.harness import Oracle, Request, RWorker, compare, to_python

_TIMED_IN_R = """
{prepare}
work <- function() {{
{code}
}}
clock <- function(f) {{ start <- Sys.time(); f(); as.numeric(Sys.time() - start, units = "secs") }}
invisible(gc())
set.seed(1)
seconds <- clock(function() value <<- work())
if (seconds < {long}) {{
  seconds <- numeric()
  while (sum(seconds) < {window} || length(seconds) < 2) seconds <- c(seconds, clock(work))
}}
list(seconds = median(seconds), value = {{ {keep} }})
"""


@dataclass(frozen=True)
class Measurement:
    name: str
    size: str
    rows: int
    target: float
    peer_target: float
    python: float
    r: float
    peers: dict[str, float]
    peak_bytes: int
    digits: float
    differences: list[str]

    @property
    def fastest_peer(self):
        return min(self.peers, key=self.peers.get, default=None)

    @property
    def meets_goal(self):
        beats_peers = all(time >= self.peer_target * self.python for time in self.peers.values())
        return not self.differences and self.r >= self.target * self.python and beats_peers


def measure_peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def get_answer_with_floor(workload: Workload, request: Request, worker: RWorker):
    """Return R's answer, with `floor` set to the digits stable under a 1-ulp input change."""
    code = f"{workload.prepare}\nset.seed(1)\nvalue <- {{ {workload.r} }}\n{workload.keep}"
    return Oracle("live", worker).ask(replace(request, code=code, measure_floor=True))


def measure_peer(peer, inputs):
    return (
        peer.measure_inputs(inputs)
        if isinstance(peer, ExternalPeer)
        else measure_seconds(peer(**inputs))
    )


def measure_workload(workload: Workload, size: str, rows: int, rng, worker: RWorker) -> Measurement:
    inputs = workload.inputs(rng, rows)
    code = _TIMED_IN_R.format(
        prepare=workload.prepare, code=workload.r, keep=workload.keep, long=LONG, window=WINDOW
    )
    request = Request(code=code, inputs=inputs, seed=1, packages=workload.packages, timeout=7200)
    answer = worker.ask(request)
    if answer.error:
        raise RuntimeError(f"R stopped in {workload.name}: {answer.error}")

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        set_seed(1)
        arguments = workload.prepare_python(**inputs) if workload.prepare_python else inputs
        set_seed(1)
        value = workload.kept(workload.python(**arguments))
        comparison = compare(value, answer.value.get_element("value"))
        if not comparison.ok:
            comparison = compare(value, get_answer_with_floor(workload, request, worker))
        python = measure_seconds(lambda: workload.python(**arguments), warmed=True)
        peak = measure_peak_bytes(lambda: workload.python(**arguments))
        peers = {name: measure_peer(peer, inputs) for name, peer in workload.peers.items()}
    return Measurement(
        name=workload.name,
        size=size,
        rows=rows,
        target=workload.target if size == "large" else min(workload.target, 2),
        peer_target=2 if workload.same_numbers else 0,
        python=python,
        r=to_python(answer.value.get_element("seconds")),
        peers=peers,
        peak_bytes=peak,
        digits=comparison.digits,
        differences=[str(difference) for difference in comparison.differences],
    )
