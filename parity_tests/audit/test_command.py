"""The audit command, its reports, and faults injected into the ports."""

import dataclasses
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from rparity import shared_stream
from rparity._registry.discovery import load_all_ports
from rparity._registry.ports import PORTS
from rparity.audit import audit
from rparity.cli import app
from rparity.errors import InputError

SCRIPT = """set.seed(1)
d <- data.frame(x = rnorm(30), y = rnorm(30), g = gl(2, 15))
cor(d$x, d$y)
for (i in 1:3) {
  cov(d$x * i, d$y)
}
shapiro.test(d$x) # <script>
tree <- hclust(dist(d[1:2]))
glm(g ~ x, binomial, d, maxit = 1)
"""


def inject_fault(monkeypatch, name, fault):
    port = load_all_ports()[name]

    def call_with_fault(*args, **kwargs):
        return fault(port.function, *args, **kwargs)

    call_with_fault.__wrapped__, call_with_fault.__module__ = (
        port.function,
        port.function.__module__,
    )
    call_with_fault.__name__ = call_with_fault.__qualname__ = port.function.__name__
    monkeypatch.setitem(PORTS, name, dataclasses.replace(port, function=call_with_fault))


@pytest.mark.live
@pytest.mark.filterwarnings("ignore")
def test_injected_faults_differ_on_their_lines(tmp_path, monkeypatch):
    def perturb_one_call(cov, x, y):
        return cov(x, y) * (1 + 1e-6 * (x.std() > 2))

    def add_extra_draw(shapiro_test, x):
        shared_stream().uniform(1)
        return shapiro_test(x)

    def suppress_warning(glm, *args, **kwargs):
        with pytest.warns(match="converge"):
            return glm(*args, **kwargs)

    inject_fault(monkeypatch, "stats::cov", perturb_one_call)
    inject_fault(monkeypatch, "stats::shapiro.test", add_extra_draw)
    inject_fault(monkeypatch, "stats::glm", suppress_warning)
    monkeypatch.chdir(tmp_path)
    Path("a.R").write_text(SCRIPT)
    files = ["--json", "a.json", "--html", "a.html", "--junit", "a.xml", "--emit", "tests"]
    ran = CliRunner().invoke(app, ["audit", "a.R", *files])

    assert ran.exit_code == 1, ran.output
    results = json.loads(Path("a.json").read_text())["results"]
    assert [(row["line"], row["function"], row["status"]) for row in results] == [
        (3, "cor", "agrees"),
        (5, "cov", "differs"),
        (7, "shapiro.test", "differs"),
        (8, "dist", "agrees"),
        (8, "hclust", "agrees"),
        (9, "glm", "differs"),
    ]
    assert results[1]["digits"] == pytest.approx(6, abs=0.1)
    assert "agrees 2, differs 1" in ran.output
    assert "random stream" in results[2]["details"][0]
    assert "only R warns" in results[5]["details"][-1]
    assert ElementTree.parse("a.xml").find("testsuite").get("failures") == "3"
    assert "hclust(d)" in Path("a.html").read_text()
    assert Path("tests/test_a.py").read_text().count("xfail") == 3


def test_an_edited_test_file_is_not_overwritten(tmp_path):
    (tmp_path / "a.R").write_text("1")
    (tmp_path / "test_a.py").write_text("# mine\n")
    with pytest.raises(InputError, match="has been edited"):
        audit(tmp_path / "a.R", emit=tmp_path)
    assert (tmp_path / "test_a.py").read_text() == "# mine\n"


def test_a_missing_script_could_not_be_checked(tmp_path):
    ran = CliRunner().invoke(app, ["audit", str(tmp_path / "none.R")])
    assert ran.exit_code == 2
    assert "none.R does not exist" in ran.output


def test_a_report_may_not_overwrite_the_script(tmp_path):
    (script := tmp_path / "a.R").write_text("1")
    assert CliRunner().invoke(app, ["audit", str(script), "--json", str(script)]).exit_code == 2
    assert script.read_text() == "1"
