"""Behaviour that depends on the processor, the process or the installed sources."""

import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest

from rparity._core.numerics import extended
from rparity._core.numerics._emulated_float80 import EmulatedArray
from rparity.errors import LimitError
from rparity.stats import cor, dist


def run_python(code, directory=None):
    result = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)],
        cwd=directory,
        capture_output=True,
        text=True,
        timeout=500,
    )
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr
    return result.stdout


@pytest.mark.skipif(not extended.IS_NATIVE, reason="needs the x87 long double as the reference")
@pytest.mark.parametrize("operation", ["__add__", "__sub__", "__mul__", "__truediv__"])
@np.errstate(all="ignore")
def test_the_emulation_has_the_processors_bits(operation):
    rng = np.random.default_rng(1)
    high = rng.normal(size=(2, 200_000)) * 2.0 ** rng.choice(
        [0, 1, 11, 63, 64, 65, 66, -520, 520], (2, 200_000)
    )
    high[:, :5000] = rng.choice([0.0, 1.0, -1.0, 3.0, np.inf, -np.inf, np.nan, 5e-324], (2, 5000))
    low = np.nan_to_num(high, posinf=0, neginf=0) * rng.integers(-2048, 2048, high.shape) * 2.0**-64

    def compute_results(convert):
        result = getattr(convert(high[0]) + low[0], operation)(convert(high[1]) + low[1])
        return result.astype(float), (result - result.astype(float)).astype(float)

    np.testing.assert_array_equal(
        compute_results(EmulatedArray.convert), compute_results(extended.to_extended)
    )


def test_the_catalogue_agrees_without_an_80_bit_long_double():
    output = run_python("""
        import sys, numpy
        numpy.longdouble = numpy.float64
        from rparity._core.numerics import extended
        from rparity.cli import main
        assert not extended.IS_NATIVE
        sys.argv = ["rparity", "check"]
        main()
    """)
    assert "Python agrees with R" in output


def test_the_memory_limit_needs_no_sysconf(monkeypatch):
    import psutil  # noqa: F401 (on Linux it reads the page size as it loads)

    monkeypatch.delattr(os, "sysconf")
    with pytest.raises(LimitError, match="GiB"):
        dist(np.zeros((3_000_000, 1)))
    with pytest.raises(LimitError, match="300,000"):
        cor(np.zeros((3, 300_000)))


def test_a_changed_subroutine_in_another_file_is_compiled_again(tmp_path):
    (tmp_path / "outer.py").write_text(
        "from rparity._core.jit.kernels import compile_kernel\n"
        "from inner import add, SCALE\n"
        "@compile_kernel\n"
        "def run(x): return SCALE * add(x)"
    )
    results = []
    for step, scale in ((1, 1), (20, 1), (20, 100)):
        (tmp_path / "inner.py").write_text(
            "from rparity._core.jit.kernels import compile_subroutine\n"
            f"SCALE = {scale}\n"
            "@compile_subroutine\n"
            f"def add(x): return x + {step}"
        )
        results.append(int(run_python("import outer; print(outer.run(1))", tmp_path)))
    assert results == [2, 21, 2100]
    assert (
        run_python(
            "import outer; outer.run(1); print(len(outer.run.compiled.stats.cache_hits))", tmp_path
        )
        == "1\n"
    )


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_workers_draw_different_samples():
    output = run_python("""
        import os
        from rparity.base import runif
        for _ in range(3):
            if not os.fork():
                print(runif(1)[0], flush=True)
                os._exit(0)
            os.wait()
    """)
    assert len(set(output.split())) == 3


@pytest.mark.live
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_leaves_its_parents_r_running():
    output = run_python("""
        import os, sys
        from rparity.harness import Oracle, RSession
        session = RSession(Oracle("live"))
        first = session.run("Sys.getpid()").value
        if not os.fork():
            sys.exit(session.run("Sys.getpid()").value == first)
        print(os.wait()[1], session.run("Sys.getpid()").value == first)
    """)
    assert output == "0 True\n"


def test_svm_stops_at_an_interrupt():
    # Uninterrupted, this fit takes many times the subprocess's timeout.
    output = run_python("""
        import os, signal, threading
        import numpy as np
        from rparity.e1071 import svm
        x = np.random.default_rng(1).normal(size=(200_000, 10))
        threading.Timer(2, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            svm(x[:, 1:], x[:, 0], cost=100)
        except KeyboardInterrupt:
            print("interrupted")
    """)
    assert output == "interrupted\n"
