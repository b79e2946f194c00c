"""The MorphoTools2 ports.

The R baseline is the project's reference script, which is simpler than the package.
"""

import io

import numpy as np
import pandas as pd

from benchmarks.workload import Workload, make_measurements
from rparity import morphotools as mt
from rparity.catalogue.cases.morphotools._reference import REFERENCE


def make_plants(rng, rows):
    """Generate 20 morphological characters for four taxa with eight populations each."""
    table = make_measurements(rng, rows, classes=4)
    taxon = table["y"].astype(str)
    labels = {
        "ID": [f"s{row}" for row in range(rows)],
        "Population": taxon + "p" + rng.integers(8, size=rows).astype(str),
        "Taxon": taxon,
    }
    return {"d": pd.concat([pd.DataFrame(labels), table.iloc[:, :20].round(2)], axis=1)}


def make_plants_with_missing(rng, rows):
    table = make_plants(rng, rows)["d"]
    return {"d": table.assign(x3=table["x3"].mask(rng.random(rows) < 0.05))}


def make_workload(name, r, python, inputs=make_plants, rows=(600, 6_000), **options):
    return Workload(
        name=f"morphotools.{name}",
        inputs=inputs,
        rows=rows,
        packages=("MASS", "class"),
        prepare=REFERENCE + "x <- morphodata(d)\nfile <- tempfile()\n"
        "write.table(d, file, sep = '\\t', row.names = FALSE)",
        prepare_python=lambda d: {"x": mt.morphodata(d), "text": d.to_csv(sep="\t", index=False)},
        r=r,
        python=python if name == "read_morphodata" else lambda x, text: python(x),
        **options,
    )


def make_classifier(name, r, python, **options):
    return make_workload(
        name, f"classif.matrix({r})", lambda x: mt.classif_matrix(python(x)), **options
    )


def count_exported_lines(x):
    mt.export_res(x, text := io.StringIO())
    return text.getvalue().count("\n")


def make_cross_validations(unit):
    return [
        make_classifier(
            f"classif_lda {unit}", f"classif.lda(x, '{unit}')", lambda x: mt.classif_lda(x, unit)
        ),
        make_classifier(
            f"classif_qda {unit}", f"classif.qda(x, '{unit}')", lambda x: mt.classif_qda(x, unit)
        ),
        make_classifier(
            f"classif_knn {unit}",
            f"classif.knn(x, 12, '{unit}')",
            lambda x: mt.classif_knn(x, 12, unit),
            quadratic=True,
        ),
        make_workload(
            f"knn_select {unit}",
            f"knn.select(x, '{unit}')",
            lambda x: mt.knn_select(x, unit),
            rows=(200, 600),
            quadratic=True,
        ),
    ]


def make_edit_workload(verb, part, name):
    python = getattr(mt, f"{verb}_{part}")
    return make_workload(
        python.__name__, f"{verb}{part.title()}(x, '{name}')", lambda x: python(x, name)
    )


PARTS = {"taxon": "c1", "population": "c1p1", "sample": "s1", "character": "x1"}
EIGENVALUES = {"keep": "value$eigenvalues", "kept": lambda result: result.eigenvalues}
WORKLOADS = [
    *make_cross_validations("indiv"),
    *make_cross_validations("pop"),
    make_classifier(
        "classif_sample_lda", "classifSample.lda(x, x)", lambda x: mt.classif_sample_lda(x, x)
    ),
    make_classifier(
        "classif_sample_qda", "classifSample.qda(x, x)", lambda x: mt.classif_sample_qda(x, x)
    ),
    make_classifier(
        "classif_sample_knn",
        "classifSample.knn(x, x, 12)",
        lambda x: mt.classif_sample_knn(x, x, 12),
        quadratic=True,
    ),
    make_workload("stepdisc_calc", "stepdisc.calc(x)", mt.stepdisc_calc),
    make_workload("cda_calc", "cda.calc(x)", mt.cda_calc, **EIGENVALUES),
    make_workload("pca_calc", "pca.calc(x)", mt.pca_calc, **EIGENVALUES),
    make_workload("na_mean_subst", "naMeanSubst(x)", mt.na_mean_subst, make_plants_with_missing),
    make_workload("popul_otu", "populOTU(x)", mt.popul_otu, make_plants_with_missing),
    make_workload(
        "missing_characters_table",
        "missingCharactersTable(x, 'pop')",
        lambda x: mt.missing_characters_table(x, "pop"),
        make_plants_with_missing,
    ),
    make_workload(
        "missing_samples_table",
        "missingSamplesTable(x, 'pop')",
        lambda x: mt.missing_samples_table(x, "pop"),
        make_plants_with_missing,
    ),
    *(make_edit_workload(verb, *part) for verb in ("keep", "remove") for part in PARTS.items()),
    make_workload(
        "transform_character",
        "transformCharacter(x, 'x1', exp)",
        lambda x: mt.transform_character(x, "x1", np.exp),
    ),
    make_workload(
        "read_morphodata",
        "morphodata(read.delim(file))",
        lambda x, text: mt.read_morphodata(io.StringIO(text)),
        make_plants_with_missing,
        target=1,
    ),
    make_workload(
        "export_res",
        "write.table(d, file, sep = '\\t', quote = FALSE, row.names = FALSE)",
        count_exported_lines,
        keep="length(readLines(file))",
        target=1,
    ),
]
