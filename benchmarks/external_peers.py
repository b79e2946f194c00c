"""Peers that have no Python 3.15 build, timed in the interpreter that PEER_PYTHON names.

That interpreter runs this module too, so it must not import rparity.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pandas as pd

from benchmarks.timing import measure_seconds


class ExternalPeer:
    """A peer that runs in the PEER_PYTHON interpreter.

    `prepare` is a function of this module, and `convert` maps the inputs to its arguments.
    """

    def __init__(self, prepare, convert=dict, **options):
        self.name, self.convert, self.options = prepare.__name__, convert, options

    def measure_inputs(self, inputs):
        process = subprocess.run(
            [
                os.environ["PEER_PYTHON"],
                "-W",
                "ignore",
                "-m",
                "benchmarks.external_peers",
                self.name,
            ],
            input=pickle.dumps(self.convert(**inputs) | self.options),
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[1],
            check=True,
        )
        return float(process.stdout)


def _make_arrays(d):
    """Convert the frame `d` to arrays, for a peer that has no formula interface."""
    complete = d.dropna()
    x = pd.get_dummies(complete.drop(columns="y"), drop_first=True, dtype=float)
    y = complete["y"]
    return x, y.cat.codes if y.dtype == "category" else y


def prepare_estimator(make, predict=False):
    def prepare_peer(d):
        model = make()

        def fit_model():
            x, y = _make_arrays(d)
            model.fit(x, y)
            return model.predict(x) if predict else model.coef_

        return fit_model

    return prepare_peer


def prepare_glum(d, family, predict=False):
    from glum import GeneralizedLinearRegressor

    return prepare_estimator(lambda: GeneralizedLinearRegressor(family=family, alpha=0), predict)(d)


def prepare_pcoa(distances):
    from skbio import DistanceMatrix
    from skbio.stats.ordination import pcoa

    matrix = DistanceMatrix(distances)
    return lambda: pcoa(matrix, dimensions=2)


def prepare_distance_test(test, distances, groups):
    from skbio.stats import distance

    d, e = map(distance.DistanceMatrix, distances)
    if test == "mantel":
        return lambda: distance.mantel(d, e, permutations=999, alternative="greater")
    return lambda: getattr(distance, test)(d, groups, permutations=999)


if __name__ == "__main__":
    print(measure_seconds(globals()[sys.argv[1]](**pickle.load(sys.stdin.buffer))))
