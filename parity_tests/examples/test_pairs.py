"""`rparity compare` on the three pairs of scripts, and the pages that they write."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rparity.cli import app
from rparity.harness import to_python

ROOT = Path(__file__).parents[2]
# The recordings hold only results, to keep them small. Live runs also compare models and data.
RECORDED = {
    "copepod": """group sizes tree_quality mrpp_table p_values unequal_variance not_normal
        no_group_effect chosen discriminants axes group_means lda_table tree tree_table
        forest_table logit_table svm_table accuracies comparison""",
    "penguins": """columns ranges species_shares species_by_sex species_by_island adelie_by_island
        logistic_search bill_terms size_terms intervals odds_ratios confusion quality against_null
        counting_gentoo counting_others multinomial_search shape_coefficients species_terms
        species_table""",
    "centaurea": """gaps incomplete steps informative variance_shares linear_functions search
        lda_table qda_table knn_table""",
}
FIGURES = {"copepod": 9, "penguins": 6, "centaurea": 3}
PUBLISHED = {
    "copepod": ["69.97", "30.03", "-171.8487", "[1, 2, 5, 7, 8, 11, 16, 17, 18, 19, 28, 29, 30,"],
    "penguins": ["0.9983666", "0.9766082", "0.9756098", "0.9771689", "0.112", "1.33466e+11"],
    "centaurea": ["PREL, LIP", "<td>612</td>"],
}


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """Assert that a pair of scripts agrees, including the RNG state, and return its HTML page."""
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("PAGES", str(tmp_path))

    def compare_pair(name, mode, *options):
        scripts = [f"scripts/examples/{name}.{suffix}" for suffix in ("R", "py")]
        report = tmp_path / "report.json"
        common = ["--env", "REPEATS=2", "--r-mode", mode]
        line = ["compare", *scripts, *options, *common, "--json", report]
        result = CliRunner().invoke(app, list(map(str, line)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        statuses = {row["name"]: row["status"] for row in json.loads(report.read_text())["results"]}
        assert set(statuses.values()) == {"agrees"}, result.output
        assert {*RECORDED[name].split(), "random stream"} <= set(statuses)
        return (tmp_path / f"{name}.html").read_text("utf-8")

    return compare_pair


@pytest.fixture
def real_folder(name, request, live_r):
    if name == "penguins":
        return to_python(live_r('system.file("extdata", package = "palmerpenguins")').value)
    return request.getfixturevalue("real_data") / name


@pytest.mark.parametrize("name", RECORDED)
def test_the_pair_agrees_on_the_bundled_data_and_the_page_is_self_contained(
    name, compare, pytestconfig
):
    # Live R is used only for the real data, since each script run takes seconds.
    mode = "record" if pytestconfig.getoption("--r-mode") == "record" else "replay"
    kept = ",".join(RECORDED[name].split())
    page = compare(name, mode, "--keep", kept, "--recording", f"fixtures/examples/{name}.json")

    sources = re.findall(r'(?:src|href)="([^",]*)', page)
    assert sources == ["data:image/png;base64"] * FIGURES[name]


@pytest.mark.parametrize("name", RECORDED)
def test_the_pair_agrees_on_the_real_data(name, compare, real_folder, tmp_path):
    page = compare(name, "live", "--arg", real_folder, "--recording", tmp_path / "none.json")

    assert [figure for figure in PUBLISHED[name] if figure not in page] == []
