"""Comparison of two values: alignment, rules, digits and results."""

from rparity.harness.comparison._alignment import Aligner, AlignmentError, get_display_axes
from rparity.harness.comparison._column_digests import compute_column_digest
from rparity.harness.comparison._conversions import as_numbers, as_record, as_text
from rparity.harness.comparison._digits import (
    DEFAULT_DIGITS,
    EXACT,
    MAX_DIGITS,
    Tolerance,
    count_shared_digits,
    format_digits,
)
from rparity.harness.comparison._invariances import (
    find_best_labels,
    find_best_order,
    find_best_signs,
    is_whole,
)
from rparity.harness.comparison._nodes import Axis, Cells, Record, make_axis, to_node
from rparity.harness.comparison._record_pairing import ABSENT
from rparity.harness.comparison._results import (
    Cell,
    Comparison,
    Difference,
    Explanation,
    Quantity,
    format_cell_value,
)
from rparity.harness.comparison._rules import (
    ActiveRules,
    Rule,
    Rules,
    RuleSet,
    absolute,
    any_order,
    digits,
    exact,
    ignore,
    is_within,
    known_difference,
    rename,
    up_to_labels,
    up_to_sign,
)
from rparity.harness.comparison._traversal import Traversal

__all__ = [
    "ABSENT",
    "DEFAULT_DIGITS",
    "EXACT",
    "MAX_DIGITS",
    "ActiveRules",
    "Aligner",
    "AlignmentError",
    "Axis",
    "Cell",
    "Cells",
    "Comparison",
    "Difference",
    "Explanation",
    "Quantity",
    "Record",
    "Rule",
    "RuleSet",
    "Rules",
    "Tolerance",
    "Traversal",
    "absolute",
    "any_order",
    "as_numbers",
    "as_record",
    "as_text",
    "compute_column_digest",
    "count_shared_digits",
    "digits",
    "exact",
    "find_best_labels",
    "find_best_order",
    "find_best_signs",
    "format_cell_value",
    "format_digits",
    "get_display_axes",
    "ignore",
    "is_whole",
    "is_within",
    "known_difference",
    "make_axis",
    "rename",
    "to_node",
    "up_to_labels",
    "up_to_sign",
]
