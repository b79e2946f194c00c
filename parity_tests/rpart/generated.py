"""Generated tree inputs with ties, factors, weights, missing values and every setting."""

import numpy as np
import pandas as pd

R_FIT = "do.call(rpart, c(list(y ~ ., d), arguments))"


def _generate_predictor(rng, signal):
    kind = rng.choice(["smooth", "tied", "binary", "factor", "ordered"])
    values = rng.uniform(0, 1.5) * signal + rng.normal(size=len(signal))
    if kind in ("factor", "ordered"):
        count = int(rng.integers(2, 8))
        codes = np.clip(values * count / 4 + count / 2, 0, count - 1).astype(int)
        levels = list("abcdefgh"[: count + rng.integers(2)])
        column = pd.Series(pd.Categorical.from_codes(codes, levels, ordered=kind == "ordered"))
    else:
        column = pd.Series({"smooth": values, "tied": values.round(), "binary": values > 0}[kind])
        column = column.astype(float)
    return column.mask(rng.random(len(signal)) < rng.choice([0, 0, 0.05, 0.3]))


def _generate_class_parms(rng, count):
    choices = {
        "split": "information",
        "prior": rng.multinomial(32 - count, np.ones(count) / count) / 32 + 1 / 32,
        "loss": rng.integers(1, 4, (count, count)) * (1 - np.eye(count)),
    }
    return {name: value for name, value in choices.items() if rng.random() < 0.35}


def generate_tree_arguments(seed, rows=(25, 250)):
    """Return data with a response `y`, and further arguments for `rpart`."""
    rng = np.random.default_rng(seed)
    count, width = int(rng.integers(*rows)), int(rng.integers(1, 9))
    signal = rng.normal(size=count)
    data = pd.DataFrame({f"x{n}": _generate_predictor(rng, signal) for n in range(width)})
    if rng.random() < 0.3:
        data["copy"] = data["x0"]
    y = signal + rng.normal(size=count) * rng.choice([0.1, 1])
    weights = [rng.integers(0, 4, count) * 1.0, rng.uniform(0.1, 3, count).round(1)]
    choices = {
        "weights": weights[rng.integers(2)],
        "cost": rng.choice([0.5, 1, 3], data.shape[1]),
        "minsplit": int(rng.choice([2, 5, 10])),
        "minbucket": int(rng.choice([1, 3])),
        "cp": float(rng.choice([0, 0.001, 0.03])),
        "maxcompete": int(rng.integers(4)),
        "maxsurrogate": int(rng.integers(4)),
        "usesurrogate": int(rng.integers(2)),
        "surrogatestyle": 1,
        "maxdepth": int(rng.integers(2, 7)),
        "xval": int(rng.choice([0, 2, 5])),
    }
    arguments = {name: value for name, value in choices.items() if rng.random() < 0.35}
    if classes := int(rng.choice([0, 0, 2, 3, 5])):
        data["y"] = pd.qcut(y, classes, labels=list("pqrst"[:classes])).as_unordered()
        if parms := _generate_class_parms(rng, classes):
            arguments["parms"] = parms
    else:
        data["y"] = y.round(rng.choice([0, 6]))
    data["y"] = data["y"].mask(rng.random(count) < rng.choice([0, 0.03]))
    return data, arguments
