"""Nearest-neighbour workloads, with scikit-learn as the peer."""

import numpy as np

from benchmarks.workload import Workload, make_measurements
from rparity.class_ import knn, knn_cv


def _make_points(rng, rows):
    table = make_measurements(rng, 2 * rows)
    x = table.filter(like="x")
    return {"x": x[:rows], "y": table["y"][:rows], "new": x[rows:].reset_index(drop=True)}


def _make_tied_points(rng, rows):
    inputs = _make_points(rng, rows)
    return inputs | {"x": inputs["x"].round()}


def _prepare_sklearn(on_new):
    def prepare_peer(x, y, new):
        from sklearn.neighbors import KNeighborsClassifier

        x, y, new = x.to_numpy(), np.asarray(y.cat.codes), new.to_numpy()
        # `predict(None)` excludes each training row from its own neighbours.
        return lambda: KNeighborsClassifier(5).fit(x, y).predict(new if on_new else None)

    return prepare_peer


WORKLOADS = [
    Workload(
        name="knn",
        inputs=_make_points,
        rows=(200, 10_000),
        r="knn(x, new, y, k = 5)",
        python=lambda x, y, new: knn(x, new, y, k=5).class_,
        packages=("class",),
        peers={"scikit-learn": _prepare_sklearn(on_new=True)},
        quadratic=True,
    ),
    *(
        Workload(
            name=name,
            inputs=inputs,
            rows=(200, 10_000),
            r="knn.cv(x, y, k = 5)",
            python=lambda x, y, new: knn_cv(x, y, k=5).class_,
            packages=("class",),
            peers={"scikit-learn": _prepare_sklearn(on_new=False)},
            target=target,
            quadratic=True,
        )
        for name, inputs, target in (
            ("knn_cv", _make_points, 10),
            ("knn_cv, tied", _make_tied_points, 2),
        )
    ),
]
