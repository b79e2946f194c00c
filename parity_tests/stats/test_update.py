"""`update` of the models that are not linear."""

import pickle

import pytest

from rparity import set_seed
from rparity.datasets import penguins
from rparity.e1071 import svm
from rparity.errors import InputError
from rparity.harness import assert_parity
from rparity.mass import lda, qda
from rparity.randomforest import random_forest
from rparity.rpart import rpart
from rparity.stats import update

BIRDS = (
    penguins()
    .dropna()[["species", "bill_length_mm", "bill_depth_mm", "body_mass_g"]][::6]
    .reset_index(drop=True)
)
# The port, its R name, and the predictions in R and in Python.
MODELS = [
    (lda, "MASS::lda", "predict(fit, d)$posterior", lambda fit: fit.predict(BIRDS).posterior),
    (qda, "MASS::qda", "predict(fit, d)$posterior", lambda fit: fit.predict(BIRDS).posterior),
    (rpart, "rpart::rpart", "predict(fit, d)", lambda fit: fit.predict(BIRDS)),
    (
        random_forest,
        "randomForest::randomForest",
        "unclass(predict(fit, d, 'prob'))",
        lambda fit: fit.predict(BIRDS, "prob"),
    ),
    (svm, "e1071::svm", "fit$decision.values", lambda fit: fit.decision_values),
]
PORTS = [model[0] for model in MODELS]


@pytest.mark.parametrize(
    ("port", "r_name", "r_code", "predict"), MODELS, ids=[p.__name__ for p in PORTS]
)
def test_update_matches_r(r, port, r_name, r_code, predict):
    package, name = r_name.split("::")
    expected = r.run(
        f"library({package}); d$species <- factor(d$species)\n"
        f"fit <- update({name}(species ~ ., d), . ~ . - body_mass_g); {r_code}",
        inputs={"d": BIRDS},
        seed=1,
    )
    set_seed(1)
    assert_parity(predict(update(port("species ~ .", BIRDS), ". ~ . - body_mass_g")), expected)


@pytest.mark.parametrize("port", PORTS)
def test_a_pickled_fit_needs_its_data_to_be_updated(port):
    fit = pickle.loads(pickle.dumps(port("species ~ .", BIRDS)))
    with pytest.raises(InputError, match="pass 'data'"):
        update(fit, ". ~ . - body_mass_g")
    assert type(update(fit, ". ~ . - body_mass_g", data=BIRDS)) is type(fit)


@pytest.mark.parametrize("port", PORTS)
def test_the_dot_of_a_pickled_fit_expands_to_the_columns_of_new_data(port):
    fit = port("species ~ .", BIRDS.iloc[:, :3])
    restored = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(fit))))
    assert update(restored, data=BIRDS)._call.terms.labels == tuple(BIRDS.columns[1:])
    assert update(restored, ". ~ .", data=BIRDS)._call.terms.labels == tuple(BIRDS.columns[1:3])


def test_a_matrix_fit_is_updated_with_the_data_as_they_were():
    x = BIRDS.iloc[:, 1:].to_numpy(copy=True)
    fit, expected = lda(x, BIRDS["species"]), lda(x, BIRDS["species"], method="mle")
    x[:] = 0
    assert update(fit, method="mle").scaling.equals(expected.scaling)
    with pytest.raises(InputError, match="fitted without one"):
        update(fit, ". ~ .")
