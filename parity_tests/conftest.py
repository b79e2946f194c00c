"""Fixtures for all tests: live R, the real data sets, and seeded property tests."""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from rparity import set_seed
from rparity.base import factor, make_names, read_table
from rparity.cluster import agnes
from rparity.harness import Oracle, Request
from rparity.stats import cutree
from rparity.vegan import vegdist

settings.register_profile(
    "rparity",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("rparity")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--r-mode") == "live":
        return
    for item in items:
        if item.get_closest_marker("live") or "live_r" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.skip(reason="needs R: run scripts/test --live"))


@pytest.fixture(autouse=True)
def seeded():
    set_seed(1, "Rejection")


@pytest.fixture(scope="session")
def oracle(pytestconfig):
    with Oracle(pytestconfig.getoption("--r-mode")) as oracle:
        yield oracle


@pytest.fixture(scope="session")
def live_r(oracle):
    """Return a function that evaluates `code` in R and returns the `Answer` without recording."""

    def evaluate_in_r(code, *, seed=1, packages=(), **inputs):
        setup = 'icuSetCollate(locale = "en_US")'
        request = Request(code=code, inputs=inputs, seed=seed, packages=packages, setup=setup)
        answer = oracle.ask(request)
        assert answer.error is None, answer.error
        return answer

    return evaluate_in_r


@pytest.fixture(scope="session")
def real_data():
    """Return the directory of the real copepod and centaurea files, which are not distributed."""
    default = Path(__file__).parents[2] / "shared" / "data"
    directory = Path(os.environ.get("RPARITY_DATA", default))
    if not directory.is_dir():
        pytest.skip(f"the real data are not in {directory}: set RPARITY_DATA")
    return directory


@pytest.fixture(scope="session")
def survey(real_data):
    """Return the real copepod survey, preprocessed as in the published analysis.

    All tests share it, so it must not be modified. Stations are rows. `dominant` has the taxa that
    reach 2% somewhere, `selected` the twelve of the discriminant analysis, and `everything` the
    dominant ones with `habitat`, under R's names.
    """
    directory = real_data / "copepod"
    habitat = read_table(directory / "enviANDdensity.txt", header=True, row_names=1)
    proportions = read_table(directory / "copepod_composition.txt", header=True).T / 100
    proportions.index = habitat.index
    proportions.columns = read_table(directory / "copepodSPlist.txt", sep="\t")["V1"].tolist()
    dominant = proportions.loc[:, proportions.max() >= 0.02]
    jaccard = vegdist(dominant, method="jaccard")
    clusters = cutree(agnes(jaccard, method="ward"), 3)
    return SimpleNamespace(
        dominant=dominant,
        selected=dominant.iloc[:, [n - 1 for n in (3, 9, 10, 15, 22, 23, 31, 32, 33, 36, 37, 39)]],
        habitat=habitat,
        everything=dominant.set_axis(make_names(dominant.columns), axis=1).join(habitat),
        jaccard=jaccard,
        group=factor(clusters, labels=["Spring", "Summer", "Winter"]),
    )
