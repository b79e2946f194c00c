import json
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rparity.cli import app


@pytest.fixture
def rparity(tmp_path, monkeypatch):
    """Return a function that writes files to an empty directory and runs a command in it."""
    monkeypatch.chdir(tmp_path)

    def run_command(line, files=None):
        for name, text in (files or {}).items():
            Path(name).write_bytes(text.encode())
        reporting = [] if line == "doctor" else ["--json", "report.json"]
        result = CliRunner().invoke(app, [*shlex.split(line), *reporting], catch_exceptions=False)
        if reporting:
            result.rows = json.loads(Path("report.json").read_text())["results"]
            result.statuses = {row["name"]: row["status"] for row in result.rows}
        return result

    return run_command


@pytest.fixture
def without_r(monkeypatch):
    monkeypatch.setenv("RPARITY_RSCRIPT", "no-such-program")
