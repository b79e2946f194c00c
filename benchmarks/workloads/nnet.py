"""Workloads for `multinom`. There is no peer, because no Python library uses R's optimiser."""

from benchmarks.workload import Workload, make_measurements
from rparity.nnet import multinom

FIT = "multinom(y ~ ., d, trace = FALSE)"


def _make_table(**shape):
    return lambda rng, rows: {"d": make_measurements(rng, rows, **shape).drop(columns="size")}


def _fit_model(d):
    return {"d": d, "fit": multinom("y ~ .", d)}


def _prepare_logistic_regression(d):
    from sklearn.linear_model import LogisticRegression

    return lambda: LogisticRegression(C=float("inf")).fit(d.drop(columns="y"), d["y"])


WORKLOADS = [
    *(
        Workload(
            name=name,
            inputs=inputs,
            rows=(200, 100_000),
            r=f"coef({FIT})",
            python=lambda d: multinom("y ~ .", d).coefficients,
            packages=("nnet",),
            target=target,
            peers=peers,
            same_numbers=False,
        )
        for name, inputs, target, peers in (
            ("multinom", _make_table(classes=5), 8, {"scikit-learn": _prepare_logistic_regression}),
            ("multinom, messy", _make_table(mixed_types=True), 2, {}),
            ("multinom, two classes", _make_table(classes=2), 2, {}),
        )
    ),
    Workload(
        name="multinom and predict",
        inputs=_make_table(columns=5),
        rows=(200, 20_000),
        r=f"predict({FIT}, d)",
        python=lambda d: multinom("y ~ .", d).predict(d),
        packages=("nnet",),
    ),
    Workload(
        name="multinom predict",
        inputs=_make_table(mixed_types=True),
        rows=(200, 100_000),
        prepare=f"fit <- {FIT}",
        prepare_python=_fit_model,
        r="predict(fit, d)",
        python=lambda d, fit: fit.predict(d),
        packages=("nnet",),
    ),
    # A fit caches its information matrix, so the fit is timed together with its summary.
    Workload(
        name="multinom and summary",
        inputs=_make_table(),
        rows=(200, 20_000),
        r=f"summary({FIT})$standard.errors",
        python=lambda d: multinom("y ~ .", d).summary().standard_errors,
        packages=("nnet",),
    ),
]
