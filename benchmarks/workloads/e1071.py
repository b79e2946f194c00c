"""svm. All three implementations train with libsvm, so only overhead and prediction differ."""

from benchmarks.workload import Workload, make_measurements
from rparity.e1071 import svm


def _make_table(without="size", **shape):
    return lambda rng, rows: {"d": make_measurements(rng, rows, **shape).drop(columns=without)}


def _prepare_sklearn(d):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    x, y = d.drop(columns="y"), d["y"]
    return lambda: make_pipeline(StandardScaler(), SVC(gamma="auto")).fit(x, y).predict(x)


WORKLOADS = [
    *(
        Workload(
            name=name,
            inputs=inputs,
            rows=(200, 3_000),
            r=f"fitted(svm({formula}, d))",
            python=lambda d, formula=formula: svm(formula, d).fitted,
            packages=("e1071",),
            peers=peers,
            target=1,
            quadratic=True,
        )
        for name, formula, inputs, peers in (
            ("svm", "y ~ .", _make_table(), {"scikit-learn": _prepare_sklearn}),
            ("svm, messy", "y ~ .", _make_table(mixed_types=True), {}),
            ("svm, regression", "size ~ .", _make_table(without="y"), {}),
        )
    ),
    Workload(
        name="svm and predict",
        inputs=_make_table(columns=54),
        rows=(30, 200),
        r='predict(svm(y ~ ., d, kernel = "linear"), d)',
        python=lambda d: svm("y ~ .", d, kernel="linear").predict(d),
        packages=("e1071",),
        quadratic=True,
    ),
    Workload(
        name="svm predict",
        inputs=_make_table(mixed_types=True),
        rows=(200, 3_000),
        prepare="fit <- svm(y ~ ., d)",
        prepare_python=lambda d: {"d": d, "fit": svm("y ~ .", d)},
        r="predict(fit, d)",
        python=lambda d, fit: fit.predict(d),
        packages=("e1071",),
        quadratic=True,
    ),
]
