"""Check any Python code against R. The harness does not depend on any port."""

from rparity._core.r_values import RValue, to_python, to_r
from rparity.harness.checks import assert_parity, compare
from rparity.harness.comparison import (
    Cell,
    Comparison,
    Difference,
    Explanation,
    Quantity,
    Rule,
    absolute,
    any_order,
    digits,
    exact,
    ignore,
    known_difference,
    rename,
    up_to_labels,
    up_to_sign,
)
from rparity.harness.process import RWorker
from rparity.harness.protocol import Answer, Reference, Request, Script
from rparity.harness.recordings import RecordingFile
from rparity.harness.sessions import Mode, Oracle, RSession, SavedCase, load_case, save_case

__all__ = [
    "Answer",
    "Cell",
    "Comparison",
    "Difference",
    "Explanation",
    "Mode",
    "Oracle",
    "Quantity",
    "RSession",
    "RValue",
    "RWorker",
    "RecordingFile",
    "Reference",
    "Request",
    "Rule",
    "SavedCase",
    "Script",
    "absolute",
    "any_order",
    "assert_parity",
    "compare",
    "digits",
    "exact",
    "ignore",
    "known_difference",
    "load_case",
    "rename",
    "save_case",
    "to_python",
    "to_r",
    "up_to_labels",
    "up_to_sign",
]
