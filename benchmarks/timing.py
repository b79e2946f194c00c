"""Timing of one callable. It also runs under the Python of the external peers."""

import statistics
import time

# The callable is repeated for about WINDOW seconds, and the median time is reported. The first run,
# which may load or compile code, is discarded unless it takes longer than LONG seconds.
WINDOW = 0.3
LONG = 1.0


def measure_seconds(work, warmed=False):
    times = []
    while sum(times[not warmed :]) < WINDOW or len(times) < 3:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        if times[-1] > LONG and (warmed or times[-1] > 3 * LONG or len(times) > 1):
            return times[-1]
    return statistics.median(times[not warmed :])
