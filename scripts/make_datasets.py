"""Generate the synthetic tables of `rparity.datasets`. They contain no real measurements."""

from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).parent.parent / "src" / "rparity" / "datasets" / "data"
SEASONS = {"spring": 10, "summer": 15, "winter": 9}
TAXA = ("hybr", "ph", "ps", "st")
# Maps each morphological character to its typical value and its number of decimal places.
SIZES = {
    "SN": (40, 1),
    "SF": (20, 1),
    "LL": (10, 1),
    "LW": (3, 1),
    "IL": (1.6, 1),
    "IW": (1.2, 1),
    "ML": (11, 1),
    "MF": (15, 0),
    "AL": (3.4, 1),
    "AW": (1.6, 1),
}
CONSTANT_IN = {"LM": "hybr", "IV": "ph", "LBS": "st"}


def make_copepod_survey(rng):
    season = np.repeat(range(len(SEASONS)), list(SEASONS.values()))
    names = [f"{list(SEASONS)[s][:2]}{number + 1}" for number, s in enumerate(season)]
    taxa = [f"Genus {letter} sp{n}" for letter in "ABCDEFGH" for n in range(1, 6)]
    taxa[7], taxa[22] = "Genus (Subgenus) sp3", "Family copepodid"
    preference = rng.normal(0, 1.5, len(taxa)) + rng.normal(0, 1.4, (len(SEASONS), len(taxa)))
    abundance = np.exp(preference[season] + rng.normal(0, 1.1, (len(season), len(taxa))))
    counts = np.array(
        [rng.multinomial(rng.choice([200, 250, 320]), a / a.sum()) for a in abundance]
    )
    percent = np.round(100 * counts / counts.sum(axis=1, keepdims=True), 2)

    def draw_by_season(by_season, spread, decimals):
        return np.round(np.array(by_season)[season] + rng.normal(0, spread, len(season)), decimals)

    stations = {
        "season": np.array(list(SEASONS))[season],
        "Depth": 5 * rng.integers(6, 24, len(season)),
        "Temperature": draw_by_season([18, 28, 21], 2.4, 3),
        "Salinity": draw_by_season([33.2, 33.6, 34.2], 0.6, 3),
        "Fluorescence": np.abs(draw_by_season([0.3, 0.2, 0.15], 0.1, 4)),
        "DissolvedOxygen": draw_by_season([7.9, 6.3, 7.3], 0.3, 4),
        "CopepodDensity": np.round(np.exp(draw_by_season([7, 6.5, 5.5], 0.8, 3))).astype(int),
    }
    index = pd.Index(names, name="station")
    return pd.DataFrame(percent, index, taxa), pd.DataFrame(stations, index)


def make_centaurea(rng):
    populations = []
    for taxon in TAXA:
        taxon_shift = rng.normal(0, 0.13, len(SIZES))
        proportions = {
            c: 0 if t == taxon else rng.uniform(0.2, 0.7) for c, t in CONSTANT_IN.items()
        }
        for number in range(1, 5):
            count, name = int(rng.integers(12, 21)), f"{taxon}{number}"
            shift = taxon_shift + rng.normal(0, 0.05, len(SIZES))
            vigour = rng.normal(0, 0.08, (count, 1))
            scale = np.exp(shift + vigour + rng.normal(0, 0.12, (count, len(SIZES))))
            plants = {"ID": [f"{name}-{n + 1}" for n in range(count)]}
            plants |= {"Population": name, "Taxon": taxon}
            for column, (character, (size, decimals)) in enumerate(SIZES.items()):
                plants[character] = np.round(size * scale[:, column], decimals)
            plants["ILW"] = np.round(plants["IL"] / plants["IW"], 2)
            plants |= {
                c: (rng.random(count) < proportion).astype(int)
                for c, proportion in proportions.items()
            }
            populations.append(pd.DataFrame(plants))
    table = pd.concat(populations, ignore_index=True)
    for character, rate in {"AL": 0.08, "AW": 0.08, "ML": 0.02, "LW": 0.01}.items():
        table.loc[rng.random(len(table)) < rate, character] = np.nan
    table.loc[table["Population"] == "ps4", ["AL", "AW"]] = np.nan
    return table


if __name__ == "__main__":
    rng = np.random.default_rng(2005)
    copepods, stations = make_copepod_survey(rng)
    copepods.to_csv(FOLDER / "synthetic_copepods.csv")
    stations.to_csv(FOLDER / "synthetic_stations.csv")
    make_centaurea(rng).to_csv(FOLDER / "synthetic_centaurea.csv", index=False, na_rep="NA")
