"""Stepwise selection."""

from rparity.catalogue._selection_cases import add_search_cases, make_selection_suite
from rparity.stats import step

suite = make_selection_suite("stats::step")
add_search_cases(suite, step)
