"""Declarations of the cases that `rparity check` runs."""

from rparity.catalogue._checking import check_case, check_suite, drop_omitted_fields
from rparity.catalogue._suites import (
    Case,
    KnownDifference,
    Suite,
    find_suites,
    get_printed_lines,
    list_suite_names,
)

__all__ = [
    "Case",
    "KnownDifference",
    "Suite",
    "check_case",
    "check_suite",
    "drop_omitted_fields",
    "find_suites",
    "get_printed_lines",
    "list_suite_names",
]
