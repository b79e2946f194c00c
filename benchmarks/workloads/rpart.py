"""Workloads for `rpart`.

scikit-learn is not a peer: it has no surrogate splits, factors or cross-validated pruning.
"""

from benchmarks.workload import Workload, make_measurements
from rparity.rpart import rpart

ROWS = (200, 100_000)


def _make_inputs(response, mixed_types):
    other = "size" if response == "y" else "y"
    return lambda rng, rows: {
        "d": make_measurements(rng, rows, mixed_types=mixed_types).drop(columns=other)
    }


def _make_fit_workload(name, response, mixed_types=False, r_options="", target=16, **options):
    return Workload(
        name=f"rpart, {name}",
        inputs=_make_inputs(response, mixed_types),
        rows=ROWS,
        r=f"rpart({response} ~ ., d{r_options})",
        python=lambda d: rpart(f"{response} ~ .", d, **options),
        packages=("rpart",),
        keep='value[c("cptable", "splits")]',
        kept=lambda fit: {"cptable": fit.cptable, "splits": fit.splits},
        target=target,
    )


def _make_method(name, r, python, mixed_types=False, **more):
    return Workload(
        name=f"rpart {name}",
        inputs=_make_inputs("y", mixed_types),
        rows=ROWS,
        prepare="fit <- rpart(y ~ ., d, xval = 0, cp = 0.001)",
        prepare_python=lambda d: {"d": d, "fit": rpart("y ~ .", d, xval=0, cp=0.001)},
        r=r,
        python=python,
        packages=("rpart",),
        **more,
    )


WORKLOADS = [
    _make_fit_workload("classes", "y"),
    _make_fit_workload("classes, messy", "y", mixed_types=True),
    _make_fit_workload("regression", "size"),
    _make_fit_workload("regression, messy", "size", mixed_types=True),
    _make_fit_workload(
        "information",
        "y",
        r_options=', parms = list(split = "information")',
        target=2,
        parms={"split": "information"},
    ),
    Workload(
        name="rpart, fit and predict",
        inputs=_make_inputs("y", mixed_types=False),
        rows=(200, 5_000),
        r='predict(rpart(y ~ ., d), d, "class")',
        python=lambda d: rpart("y ~ .", d).predict(d, "class"),
        packages=("rpart",),
    ),
    _make_method("predict", "predict(fit, d)", lambda d, fit: fit.predict(d)),
    _make_method(
        "predict, messy",
        'predict(fit, d, "class")',
        lambda d, fit: fit.predict(d, "class"),
        mixed_types=True,
    ),
    _make_method("residuals", "residuals(fit)", lambda d, fit: fit.residuals()),
    _make_method("prune", "prune(fit, 0.02)$cptable", lambda d, fit: fit.prune(0.02).cptable),
    _make_method(
        "summary",
        "fit$call <- NULL; capture.output(summary(fit))",
        lambda d, fit: repr(fit.summary()),
        keep='sum(startsWith(value, "Node number"))',
        kept=lambda text: text.count("Node number"),
    ),
]
