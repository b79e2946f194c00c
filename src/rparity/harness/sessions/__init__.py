"""Answers from recordings or from R, according to the mode."""

from rparity.harness.sessions._oracle import Mode, Oracle
from rparity.harness.sessions._precision_limit import TRIALS, measure_floor, perturb_by_ulp
from rparity.harness.sessions._saved_cases import SavedCase, load_case, save_case
from rparity.harness.sessions._session import RSession

__all__ = [
    "TRIALS",
    "Mode",
    "Oracle",
    "RSession",
    "SavedCase",
    "load_case",
    "measure_floor",
    "perturb_by_ulp",
    "save_case",
]
