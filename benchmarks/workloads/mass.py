"""lda and qda: fits, cross-validation and prediction."""

from benchmarks.workload import Workload, make_measurements
from rparity.mass import lda, qda


def make_numeric_table(rng, rows):
    return {"d": make_measurements(rng, rows).drop(columns="size")}


def make_mixed_table(rng, rows):
    return {"d": make_measurements(rng, rows, mixed_types=True).drop(columns="size")}


def make_narrow_table(rng, rows):
    return {"d": make_measurements(rng, rows, columns=5).drop(columns="size")}


def make_workloads(analysis, estimator):
    name = analysis.__name__

    def prepare_fit_peer(d):
        from sklearn import discriminant_analysis

        x, y = d.drop(columns="y"), d["y"]
        return lambda: getattr(discriminant_analysis, estimator)().fit(x, y)

    def prepare_predict_peer(d):
        model, x = prepare_fit_peer(d)(), d.drop(columns="y")
        return lambda: model.predict_proba(x)

    def round_trip_peer(d):
        fit, x = prepare_fit_peer(d), d.drop(columns="y")
        return lambda: fit().predict_proba(x)

    common = {"packages": ("MASS",), "rows": (2_000, 200_000)}
    means = {"keep": "value$means", "kept": lambda fit: fit.means}
    # Posteriors near zero have few stable digits, so the column sums are compared instead.
    totals = {"keep": "colSums(value$posterior)", "kept": lambda found: found.posterior.sum()}
    return [
        Workload(
            name=f"mass.{name}",
            inputs=make_numeric_table,
            r=f"{name}(y ~ ., d)",
            python=lambda d: analysis("y ~ .", d),
            peers={"scikit-learn": prepare_fit_peer},
            target=7,
            **common | means,
        ),
        Workload(
            name=f"mass.{name} messy",
            inputs=make_mixed_table,
            r=f"{name}(y ~ ., d)",
            python=lambda d: analysis("y ~ .", d),
            **common | means,
        ),
        Workload(
            name=f"mass.{name} cv",
            inputs=make_numeric_table,
            r=f"{name}(y ~ ., d, CV = TRUE)",
            python=lambda d: analysis("y ~ .", d, cv=True),
            target=7,
            **common | totals,
        ),
        Workload(
            name=f"mass.{name} predict",
            inputs=make_numeric_table,
            prepare=f"fit <- {name}(y ~ ., d)",
            prepare_python=lambda d: {"fit": analysis("y ~ .", d), "d": d},
            r="predict(fit, d)",
            python=lambda fit, d: fit.predict(d),
            peers={"scikit-learn": prepare_predict_peer},
            **common | totals,
        ),
        Workload(
            name=f"mass.{name} small fit and prediction",
            inputs=make_narrow_table,
            r=f"predict({name}(y ~ ., d), d)$class",
            python=lambda d: analysis("y ~ .", d).predict(d).class_,
            peers={"scikit-learn": round_trip_peer},
            **common | {"rows": (100, 200)},
        ),
    ]


WORKLOADS = [
    *make_workloads(lda, "LinearDiscriminantAnalysis"),
    *make_workloads(qda, "QuadraticDiscriminantAnalysis"),
]
