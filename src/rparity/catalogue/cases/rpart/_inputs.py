"""Shared inputs of the `rpart` cases."""

import numpy as np
import pandas as pd

from rparity.catalogue.data import noise


def survey() -> pd.DataFrame:
    """Return 60 rows with ties, missing values, every predictor type and three responses."""
    signal, *errors = noise(31, 9, 60)

    def make_graded_factor(values: pd.Series, levels: list[str]) -> pd.Categorical:
        codes = np.argsort(np.argsort(values, kind="stable")) * len(levels) // len(values)
        return pd.Categorical.from_codes(codes, levels)

    soils = ["sandy loam", "clay", "peat", "silt", "gravel"]
    table = pd.DataFrame(
        {
            "u": np.round(signal + errors[0] / 2, 2),
            "v": np.round(signal + errors[1]),
            "soil": make_graded_factor(signal + errors[2], soils).add_categories("rock"),
            "grade": make_graded_factor(
                signal + errors[3], ["low", "fair", "good", "top"]
            ).as_ordered(),
            "wet": signal + errors[4] > 0,
            "size": np.round(10 + 3 * signal + errors[5], 1),
            "kind": make_graded_factor(signal + errors[6] / 2, ["p", "q", "r"]),
            "sick": make_graded_factor(signal + errors[7], ["no", "yes"]),
        }
    )
    for name, period in (("u", 7), ("v", 9), ("soil", 11), ("grade", 14)):
        table[name] = table[name].mask(table.index % period == 0)
    return table.assign(w=np.tile([1, 0.3, 2.5, 0, 1.1], 12))


def twins() -> pd.DataFrame:
    """Return two identical predictors, `u` and `v`, that separate the two classes of `y`."""
    count = np.arange(1.0, 21.0)
    return pd.DataFrame({"u": count, "v": count, "y": pd.Categorical(np.repeat(["a", "b"], 10))})


def lopsided() -> pd.DataFrame:
    """Return classes of 14 and 10 rows, separated by `u`, with a near-perfect surrogate `v`."""
    v = np.array([*range(1, 14), 20, *range(14, 20), *range(21, 25)], float)
    classes = pd.Categorical(np.repeat(["no", "yes"], [14, 10]))
    return pd.DataFrame({"u": np.arange(1.0, 25.0), "v": v, "y": classes})


def levelled() -> pd.DataFrame:
    """Return rows where `y` is "yes" only for level "b" of `f`; level "d" is unused."""
    f = pd.Categorical(np.repeat(["a", "b", "c"], [8, 10, 8]), ["a", "b", "c", "d"])
    return pd.DataFrame({"f": f, "y": pd.Categorical(np.where(f == "b", "yes", "no"))})
