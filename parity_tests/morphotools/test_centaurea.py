"""Comparison with the output of MorphoTools2 1.0.2.1 on the real Centaurea data."""

import numpy as np
import pandas as pd
import pytest

from rparity import morphotools as mt
from rparity.catalogue.cases.morphotools._reference import REFERENCE
from rparity.errors import FitError, RParityWarning
from rparity.harness import assert_parity, to_python

CHARACTERS = "MLW ML IW LS IV MW MF AP IS LBA LW AL ILW LBS SFT CG IL LM ALW AW SF"
THIRTEEN = "MLW ML IW MW MF LW AL ILW SFT IL ALW AW SF"
PERTURBED_CHARACTERS = {"hybr": "LM", "ph": "IV", "st": "LBS"}
NEW = ["BABL", "LES"]

PREPARE_IN_R = f"""
raw <- morphodata(read.delim(path))
everything <- removePopulation(naMeanSubst(raw), c("LIP", "PREL"))
x <- keepCharacter(everything, strsplit("{CHARACTERS}", " ")[[1]])
for (pair in list(c("hybr", "LM"), c("ph", "IV"), c("st", "LBS"))) {{
  row <- match(pair[1], x$Taxon)
  x$data[row, pair[2]] <- x$data[row, pair[2]] + 1e-6
}}
x13 <- keepCharacter(x, strsplit("{THIRTEEN}", " ")[[1]])
new <- keepPopulation(x, c("BABL", "LES"))
rest <- removePopulation(x, c("BABL", "LES"))
set.seed(1)
"""

# Maps each expected-output file to the port call and the reference script's R code.
FILES = {
    "missing_characters_pop": (
        lambda d: mt.missing_characters_table(d["raw"], "pop"),
        'missingCharactersTable(raw, "pop")',
    ),
    "missing_samples_pop": (
        lambda d: mt.missing_samples_table(d["raw"], "pop"),
        'missingSamplesTable(raw, "pop")',
    ),
    "na_mean_subst": (lambda d: d["filled"].data, "naMeanSubst(raw)$data"),
    "popul_otu": (lambda d: mt.popul_otu(d["x"]).data, "populOTU(x)$data"),
    "stepdisc": (lambda d: mt.stepdisc_calc(d["everything"]), "stepdisc.calc(everything)"),
    "sample_lda": (
        lambda d: mt.classif_matrix(mt.classif_sample_lda(d["new"], d["rest"]), "indiv"),
        'classif.matrix(classifSample.lda(new, rest), "indiv")',
    ),
    "sample_knn12": (
        lambda d: mt.classif_matrix(mt.classif_sample_knn(d["new"], d["rest"], 12), "indiv"),
        'classif.matrix(classifSample.knn(new, rest, 12), "indiv")',
    ),
    "cda_coeffs_raw": (lambda d: mt.cda_calc(d["x"]).coeffs_raw, "cda.calc(x)$coeffs.raw"),
    "cda_total_structure": (
        lambda d: mt.cda_calc(d["x"]).total_canonical_structure,
        "cda.calc(x)$totalCanonicalStructure",
    ),
    "cda_eigenvalues": (
        lambda d: pd.DataFrame(
            {"eigenvalue": (r := mt.cda_calc(d["x"])).eigenvalues, "canrsq": r.canrsq}
        ),
        "with(cda.calc(x), cbind(eigenvalue = eigenvalues, canrsq))",
    ),
    "pca_eigenvectors": (lambda d: mt.pca_calc(d["x"]).eigenvectors, "pca.calc(x)$eigenvectors"),
    "pca_eigenvalues": (
        lambda d: mt.pca_calc(d["x"]).eigenvalues.to_frame("eigenvalue"),
        "cbind(eigenvalue = pca.calc(x)$eigenvalues)",
    ),
}


def add_tables(name, classify, r):
    for level in ("taxon", "pop", "indiv"):
        FILES[f"{name}_by_{level}"] = (
            lambda d, level=level: mt.classif_matrix(classify(d), level),
            f'classif.matrix({r}, "{level}")',
        )


def add_cross_validations(unit):
    add_tables(
        f"lda_cv_{unit}", lambda d: mt.classif_lda(d["x"], unit), f'classif.lda(x, "{unit}")'
    )
    add_tables(
        f"knn12_cv_{unit}",
        lambda d: mt.classif_knn(d["x"], 12, unit),
        f'classif.knn(x, 12, "{unit}")',
    )
    FILES[f"lda_cv_{unit}_funs"] = (
        lambda d: mt.classif_lda(d["x"], unit).classif_funs,
        f'classif.lda(x, "{unit}")$classif.funs',
    )
    FILES[f"knn_select_{unit}"] = (
        lambda d: mt.knn_select(d["x"], unit).table,
        f'as.data.frame(knn.select(x, "{unit}")$table)',
    )


add_cross_validations("indiv")
add_cross_validations("pop")
add_tables("qda_cv_indiv", lambda d: mt.classif_qda(d["x"]), "classif.qda(x)")
add_tables("qda13_cv_pop", lambda d: mt.classif_qda(d["x13"], "pop"), 'classif.qda(x13, "pop")')


@pytest.fixture(scope="module")
def directory(real_data):
    return real_data / "centaurea"


@pytest.fixture(scope="module")
def prepared(directory):
    raw = mt.read_morphodata(directory / "centaurea.txt")
    with pytest.warns(RParityWarning, match="population (LIP|PREL)"):
        filled = mt.na_mean_subst(raw)
    everything = mt.remove_population(filled, ["LIP", "PREL"])
    x = mt.keep_character(everything, CHARACTERS.split())
    for taxon, character in PERTURBED_CHARACTERS.items():
        x.data.loc[x.data.index[x.taxon == taxon][0], character] += 1e-6
    return {
        "raw": raw,
        "filled": filled,
        "everything": everything,
        "x": x,
        "x13": mt.keep_character(x, THIRTEEN.split()),
        "new": mt.keep_population(x, NEW),
        "rest": mt.remove_population(x, NEW),
    }


def assert_reproduces(table, path):
    expected = pd.read_csv(path, keep_default_na=False, na_values="NA")
    if expected.columns[0] == "Unnamed: 0":
        expected = expected.set_index("Unnamed: 0")
        assert table.index.tolist() == expected.index.tolist()
    assert table.columns.tolist() == expected.columns.tolist()
    assert_parity(table.set_axis(expected.index), expected, digits=9)


def test_every_expected_file_is_covered(directory):
    assert {path.stem for path in (directory / "expected").iterdir()} == set(FILES)


@pytest.mark.parametrize("name", FILES)
def test_the_port_reproduces(name, prepared, directory):
    assert_reproduces(FILES[name][0](prepared), directory / "expected" / f"{name}.csv")


@pytest.mark.parametrize("name", FILES)
def test_the_reference_script_reproduces(name, directory, live_r):
    code, path = REFERENCE + PREPARE_IN_R + FILES[name][1], str(directory / "centaurea.txt")
    table = to_python(live_r(code, packages=("MASS", "class"), path=path).value)
    if name in ("cda_coeffs_raw", "cda_total_structure"):
        # R's axis signs depend on rounding error, so the reference script normalises them. The
        # port's signs are checked above.
        table *= np.sign(
            table.iloc[0]
            * pd.read_csv(directory / "expected" / f"{name}.csv").iloc[0, 1:].astype(float)
        )
    assert_reproduces(table, directory / "expected" / f"{name}.csv")


def test_qda_by_population_names_the_character_taxon_and_population(prepared):
    with pytest.raises(FitError, match=r"rank deficiency in group st.*'LBS'.*without population"):
        mt.classif_qda(prepared["x"], "pop")


def test_the_workbook_holds_the_same_table(prepared, directory):
    book = mt.read_morphodata(directory / "centaurea.xlsx")
    pd.testing.assert_frame_equal(book.to_frame(), prepared["raw"].to_frame())


def test_numbers_are_the_doubles_that_r_reads(prepared, directory, live_r):
    answer = live_r(
        "unname(as.matrix(read.delim(path)[-(1:3)]))", path=str(directory / "centaurea.txt")
    )
    np.testing.assert_array_equal(prepared["raw"].data, to_python(answer.value))
