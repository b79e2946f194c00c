"""Confusion matrices and their statistics."""

import pandas as pd

from rparity.base import cut, factor, table
from rparity.caret import confusion_matrix
from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue.data import penguins


def guesses() -> pd.DataFrame:
    """Return each penguin's sex and species, with predictions from a single measurement."""
    birds = penguins()
    species = ["Adelie", "Chinstrap", "Gentoo"]
    return birds[["sex", "species"]].assign(
        sex_guess=cut(birds["body_mass_g"], [0, 3900, 9000], ["female", "male"]),
        species_guess=cut(birds["flipper_length_mm"], [0, 192, 212, 300], species),
    )


suite = Suite("caret::confusionMatrix", data=[guesses])

suite.add_case(
    "two classes, with gaps",
    "with(guesses, confusionMatrix(sex_guess, sex))",
    lambda guesses: confusion_matrix(guesses["sex_guess"], guesses["sex"]),
)
suite.add_case(
    "a positive class and its prevalence",
    "with(guesses, confusionMatrix(sex_guess, sex, 'male', prevalence = 0.1))",
    lambda guesses: confusion_matrix(guesses["sex_guess"], guesses["sex"], "male", prevalence=0.1),
)
suite.add_case(
    "three classes with prevalences",
    """with(guesses, confusionMatrix(species_guess, species,
        prevalence = c(Gentoo = 0.5, Adelie = 0.2, Chinstrap = 0.3)))""",
    lambda guesses: confusion_matrix(
        guesses["species_guess"],
        guesses["species"],
        prevalence={"Gentoo": 0.5, "Adelie": 0.2, "Chinstrap": 0.3},
    ),
)
suite.add_case(
    "perfect, from a table of copepod seasons",
    "confusionMatrix(table(stations$season, stations$season))",
    lambda stations: confusion_matrix(table(stations["season"], stations["season"])),
)
suite.add_case(
    "centaurea, reversed",
    "confusionMatrix(rev(plants$Taxon), plants$Taxon)",
    lambda plants: confusion_matrix(plants["Taxon"].array[::-1], plants["Taxon"]),
)


def _add_print_case(variable: str, mode: str) -> None:
    suite.add_case(
        f"print {variable}, {mode}",
        f"printed(with(guesses, confusionMatrix({variable}_guess, {variable}, mode = '{mode}')))",
        lambda guesses: get_printed_lines(
            confusion_matrix(guesses[f"{variable}_guess"], guesses[variable], mode=mode)
        ),
    )


for _variable in ("sex", "species"):
    for _mode in ("sens_spec", "prec_recall", "everything"):
        _add_print_case(_variable, _mode)

suite.add_case(
    "CAR-2 another level order",
    "confusionMatrix(factor(c(0, 0, 1, 1, 1), 1:0), factor(c(0, 1, 1, 1, 1)))",
    lambda: confusion_matrix(factor([0, 0, 1, 1, 1], [1, 0]), factor([0, 1, 1, 1, 1])),
)
suite.add_case(
    "CAR-2 no positive prediction",
    "confusionMatrix(factor(rep(1, 5), 0:1), factor(c(0, 1, 1, 1, 1)))",
    lambda: confusion_matrix(factor([1] * 5, [0, 1]), factor([0, 1, 1, 1, 1])),
)
suite.add_case(
    "CAR-2 not factors",
    "confusionMatrix(c(0, 1), c(0, 1))",
    lambda: confusion_matrix([0, 1], [0, 1]),
    expected_error="should be factors",
)
