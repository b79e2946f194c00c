import os
import subprocess
import sys

NESTED = """
from rparity._core.jit.threads import map_threaded
print(map_threaded(lambda n: sum(map_threaded(abs, range(n))), range(2, 7)))
"""


def test_threaded_work_may_start_threaded_work():
    # Run in a subprocess with a timeout, so that a deadlock fails the test instead of hanging.
    printed = subprocess.check_output(
        [sys.executable, "-c", NESTED], env=os.environ | {"RPARITY_THREADS": "2"}, timeout=120
    )
    assert printed.strip() == b"[1, 3, 6, 10, 15]"
