"""The MorphoTools2 ports, against the catalogue's reference script."""

import functools
from typing import Any

import numpy as np
import pandas as pd

from rparity.catalogue.cases.morphotools import REFERENCE
from rparity.fuzz._calls import FIT, Expression, Fitted, call, make_code
from rparity.fuzz._data_generation import Draw
from rparity.fuzz._examples import register_target

# Disable R's JIT: recompiling the script's functions for each example is slower than running them.
_SETUP = "invisible(compiler::enableJIT(0))\n" + REFERENCE
_target = functools.partial(
    register_target,
    setup=_SETUP,
    packages=("MASS", "class"),
    known_differences={
        "MT-4 classification functions of collinear data": "Python raised .*collinear",
        "the reference script stops on a singular matrix": (
            r"(cda|stepdisc).calc.*R stopped: (infinite or missing|missing value|argument is of)"
        ),
        "MT-4 R stops where only the classification functions fail": "R stopped: Lapack.*singular",
        "the package's limit on characters, which the script lacks": "characters should be lower",
        "the reference script fails on one training row": "knn.select.*R stopped: 'train' and",
        "the reference script fails on a population in two taxa": "OTU.*R stopped: duplicate 'row",
        "LDA-4 posteriors that underflow": r'classif.[lq]da.*"indiv"\).*prob[^\n]*R has NA',
    },
)
_PLANTS, _NEW_PLANTS = (make_code(*[f"morphodata({name})"] * 2) for name in ("d", "new"))


def _generate_plants(draw: Draw, rows: int = 30, gaps: float = 0.01) -> pd.DataFrame:
    rows, characters = draw.pick_size(rows, 2 if rows > 50 else 3)
    taxa = draw.pick(2, 2, 3)
    codes = draw.make_codes(rows + 3, taxa)
    taxon = pd.Series(draw.label_codes(codes, taxa), dtype=object).fillna("unknown")
    sites = draw.noise.integers(1, draw.pick(4, 4, 5), len(codes))
    measures = draw.make_measurements(len(codes), characters + 1, codes)
    whole = pd.DataFrame(
        {
            "ID": [f"s{number}" for number in draw.noise.permutation(len(codes))],
            "Population": codes * 8 + sites
            if draw.flip_edge_case()
            else taxon + np.char.mod("%d", sites),
            "Taxon": taxon,
            **{name: draw.insert_missing(values, gaps) for name, values in measures.items()},
        }
    )
    draw.tables = {"d": whole[:rows], "new": whole[rows:].reset_index(drop=True)}
    return draw.tables["d"]


def _qualify_names(*names: str) -> list[str]:
    return [f"MorphoTools2::{name}" for name in names]


@_target(*_qualify_names("classif.lda", "classif.qda", "classif.knn"))
def _generate_cross_validation(draw: Draw, name: str) -> Expression:
    _generate_plants(draw, 54 if name.endswith("qda") else 27)
    k = [draw.pick_integer(1, 8)] if name.endswith("knn") else []
    level = draw.pick("taxon", "pop", "indiv")
    result = call(name, _PLANTS, *k, draw.pick("indiv", "pop", "pop"))
    return Fitted(result, (call("MorphoTools2::classif.matrix", FIT, level),))


@_target(*_qualify_names("classifSample.lda", "classifSample.qda", "classifSample.knn"))
def _generate_new_samples(draw: Draw, name: str) -> Expression:
    _generate_plants(draw, 54 if name.endswith("qda") else 27)
    return call(
        name, _NEW_PLANTS, _PLANTS, *([draw.pick_integer(1, 8)] if name.endswith("knn") else [])
    )


@_target(*_qualify_names("knn.select"))
def _generate_knn_select(draw: Draw, name: str) -> Expression:
    _generate_plants(draw, 60)
    return call(name, _PLANTS, draw.pick("indiv", "pop"))


@_target(*_qualify_names("pca.calc", "cda.calc", "stepdisc.calc"), smooth=True)
def _generate_analysis(draw: Draw, name: str) -> Expression:
    _generate_plants(draw)
    result = call(name, _PLANTS)
    # The reference script cannot reproduce the package's axis signs, so normalise the signs.
    return make_code("{}", "orient_axes({})", result) if "cda" in name else result


@_target(
    *_qualify_names("naMeanSubst", "populOTU", "missingCharactersTable", "missingSamplesTable")
)
def _generate_missing_table(draw: Draw, name: str) -> Expression:
    _generate_plants(draw, 15, gaps=0.7)
    level = [draw.pick("taxon", "pop", "indiv")] if name.endswith("Table") else []
    return call(name, _PLANTS, *level)


@_target(*_qualify_names("transformCharacter"))
def _generate_transformation(draw: Draw, name: str) -> Expression:
    _generate_plants(draw, 15, gaps=0.3)
    return call(name, _PLANTS, "x1", make_code("abs", "abs"), *draw.pick([], ["size"]))


@_target(
    *_qualify_names("keepTaxon", "keepPopulation", "keepSample", "keepCharacter"),
    *_qualify_names("removeTaxon", "removePopulation", "removeSample", "removeCharacter"),
)
def _generate_editing(draw: Draw, name: str) -> Expression:
    plants = _generate_plants(draw, 15, gaps=0.3)
    unit = name.replace("keep", " ").replace("remove", " ").split()[1].replace("Sample", "ID")
    if unit == "ID" and draw.flip_coin(0.5):
        return call(name, _PLANTS, missingPercentage=draw.pick(0, 0.25, 0.5))
    labels: Any = plants.columns[3:] if unit == "Character" else plants[unit].unique()
    return call(
        name,
        _PLANTS,
        [*draw.pick_subset(list(map(str, labels)), 2), *["none"] * draw.flip_edge_case()],
    )
