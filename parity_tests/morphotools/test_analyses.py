"""Properties of the MorphoTools2 ports, and their handling of invalid input."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity import morphotools as mt
from rparity._core.random.generator import RRandom
from rparity.catalogue.cases.morphotools._reference import REFERENCE
from rparity.errors import FitError, InputError, RParityError, RParityWarning
from rparity.harness import to_python

seeds = st.integers(0, 2**31)
ANALYSES = [
    mt.classif_lda,
    mt.classif_qda,
    lambda x: mt.classif_knn(x, 3),
    mt.knn_select,
    mt.stepdisc_calc,
    mt.cda_calc,
    mt.pca_calc,
]


def make_plants(seed=1, rows=54):
    rng = np.random.default_rng(seed)
    population = np.arange(rows) % 9
    values = rng.normal(size=(rows, 3)) + 1.5 * np.eye(3)[population % 3]
    labels = {
        "ID": [f"s{row}" for row in range(rows)],
        "Population": [f"p{code}" for code in population],
        "Taxon": [f"t{code % 3}" for code in population],
    }
    return pd.DataFrame(labels | dict(zip("abc", values.T, strict=True)))


@given(seeds)
def test_classification_functions_classify_as_the_model_does(seed):
    x = mt.morphodata(make_plants(seed))
    functions = mt.classif_lda(x).classif_funs
    scores = x.data @ functions.iloc[1:] + functions.loc["constant"]
    posterior = np.exp(scores).div(np.exp(scores).sum(axis=1), axis=0)
    np.testing.assert_allclose(mt.classif_sample_lda(x, x).prob, posterior, atol=5.1e-5)


@given(seeds, st.sampled_from(["indiv", "pop"]))
def test_the_first_round_of_knn_select_repeats_classif_knn(seed, crossval):
    x, draws = mt.morphodata(make_plants(seed)), RRandom(1)
    singly = [mt.classif_knn(x, k, crossval, rng=draws).correct["correct"].sum() for k in (1, 2, 3)]
    assert mt.knn_select(x, crossval, rng=1).table.iloc[0, :3].tolist() == singly


@given(seeds)
def test_canonical_axes_and_their_signs_are_invariant_to_a_last_bit_change(seed):
    x = mt.morphodata(make_plants(seed))
    before = mt.cda_calc(x).coeffs_raw
    x.data.iloc[::2] = np.nextafter(x.data.iloc[::2], np.inf)
    np.testing.assert_allclose(mt.cda_calc(x).coeffs_raw, before, atol=1e-8)


@pytest.mark.parametrize(
    ("table", "unmet"),
    [
        (
            make_plants().assign(d=lambda t: t.a + t.b),
            "(1) a linear combination joins the characters 'a', 'b', 'd'",
        ),
        (
            make_plants().assign(d=lambda t: t.a + t.b**2 / 99),
            "(2) characters 'a' and 'd' are highly",
        ),
        (
            make_plants().assign(c=lambda t: t.c * (t.Taxon != "t1")),
            "(3) character 'c' is invariant in taxon 't1'",
        ),
        (make_plants(rows=6), "(4) 3 characters are too many for 6 samples"),
        (
            make_plants().assign(Taxon=lambda t: t.Taxon.mask(t.ID == "s0", "x")),
            "(5) taxon 'x' has one",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:variables are collinear")
def test_each_requirement_is_checked(table, unmet):
    result = mt.classif_lda(mt.morphodata(table)).unmet_requirements
    assert any(sentence.startswith(unmet) for sentence in result)


def test_valid_data_meet_every_requirement():
    assert mt.classif_lda(mt.morphodata(make_plants())).unmet_requirements == []


def test_errors_name_the_character_and_the_taxon():
    flat = make_plants().assign(c=lambda t: t.c * (t.Taxon != "t1"))
    with pytest.raises(FitError, match="'c' is invariant in taxon 't1'"):
        mt.classif_qda(mt.morphodata(flat))
    with pytest.raises(FitError, match="taxon 't0' has one population"):
        mt.classif_lda(mt.remove_population(mt.morphodata(make_plants()), ["p0", "p3"]), "pop")
    with pytest.raises(FitError, match="'t2' is the only taxon"):
        mt.classif_lda(mt.keep_taxon(mt.morphodata(make_plants()), "t2"))


def test_collinear_data_classify_print_and_pickle_without_functions():
    with pytest.warns(RParityWarning, match="collinear: 'a', 'b', 'd'"):
        result = mt.classif_lda(mt.morphodata(make_plants().assign(d=lambda t: t.a + t.b)), "pop")
    restored = pickle.loads(pickle.dumps(result))
    assert "there are no classification functions" in repr(restored)
    with pytest.raises(FitError, match="'a', 'b', 'd' are collinear"):
        _ = restored.classif_funs


def test_later_edits_do_not_affect_a_result():
    x = mt.morphodata(make_plants())
    expected, result = mt.classif_lda(x).classif_funs, mt.classif_lda(x)
    x.data.iloc[:, :] = 0.0
    pd.testing.assert_frame_equal(result.classif_funs, expected)


def test_a_selection_that_would_never_end_is_refused():
    noisy = make_plants().assign(d=make_plants(2).a % 1, e=make_plants(3).a % 1)
    with pytest.raises(FitError, match="for ever"):
        mt.stepdisc_calc(mt.morphodata(noisy), f_to_enter=1, f_to_stay=0.001)


@pytest.mark.parametrize("analysis", ANALYSES)
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: mt.morphodata(t.assign(b=np.nan)), "NA values in 'object': character 'b'"),
        (lambda t: mt.morphodata(t.assign(b=np.inf)), "Infinite values"),
        (lambda t: mt.morphodata(t.assign(b="tall")), "'b' must be numeric"),
        (lambda t: mt.morphodata(t.drop(columns="Taxon")), "'Taxon' is needed"),
        (lambda t: mt.remove_taxon(mt.morphodata(t), ["t0", "t1", "t2"]), "0 samples"),
        (lambda t: mt.morphodata(t[:1]), "."),
        (lambda t: t, "not of class 'morphodata'"),
    ],
)
@pytest.mark.filterwarnings("ignore:k = ")
def test_invalid_input_error_names_the_cause(analysis, spoil, message):
    with pytest.raises(RParityError, match=message):
        analysis(spoil(make_plants()))


def test_a_sample_needs_no_taxon_but_training_does():
    known, unknown = mt.morphodata(make_plants()), mt.morphodata(make_plants(2).assign(Taxon=None))
    assert mt.classif_matrix(mt.classif_sample_lda(unknown, known), "pop")["N"].iloc[-1] == 54
    with pytest.raises(InputError, match="sample 's0' has no Taxon"):
        mt.classif_sample_lda(known, unknown)


def test_stepdisc_distinguishes_a_tiny_p_value_from_zero(live_r):
    taxon = np.arange(4_100) % 41
    noise = np.random.default_rng(1).normal(size=(3, len(taxon)))
    table = pd.DataFrame({"ID": [f"s{n}" for n in range(len(taxon))]})
    table["Population"] = table["Taxon"] = [f"t{n}" for n in taxon]
    table["minute"], table["zero"], table["weak"] = noise + np.outer([0.058, 0.1, 0.01], taxon)
    code = f"{REFERENCE}\nstepdisc.calc(morphodata(d))$Entered"
    alone = live_r("anova(lm(minute ~ Taxon, d))[1, 5]", d=table).value
    assert 0 < to_python(alone) < 1e-280
    entered = mt.stepdisc_calc(mt.morphodata(table))["Entered"]
    assert entered.tolist() == list(to_python(live_r(code, d=table).value))


def test_cda_refuses_collinear_characters_by_name():
    with pytest.raises(FitError, match="'a', 'b', 'total' are collinear"):
        mt.cda_calc(mt.morphodata(make_plants().assign(total=lambda table: table.a + table.b)))
