import os
import subprocess
import sys
import textwrap

import pytest

from rparity.audit import audit


@pytest.fixture
def run_without_r():
    """Return a function that runs the generated tests in a directory and returns pytest's output.

    The function asserts that the tests pass.
    """

    def run_command(folder):
        env = {**os.environ, "RPARITY_RSCRIPT": "no-such-program"}
        command = [sys.executable, "-m", "pytest", "-q", "tests"]
        ran = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout
        return ran.stdout

    return run_command


@pytest.fixture
def audited(tmp_path, monkeypatch):
    """Return a function that writes `code` to script.R in `tmp_path` and audits it."""
    monkeypatch.chdir(tmp_path)

    def run_command(code, **options):
        (tmp_path / "script.R").write_text(textwrap.dedent(code).lstrip("\n"), encoding="utf-8")
        return audit("script.R", **options)

    return run_command
