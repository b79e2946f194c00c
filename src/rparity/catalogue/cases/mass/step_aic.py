"""MASS's stepwise selection."""

from rparity.catalogue._selection_cases import add_search_cases, make_selection_suite
from rparity.mass import step_aic

suite = make_selection_suite("MASS::stepAIC")
add_search_cases(suite, step_aic)
