"""The traversal of both values, which pairs their parts and applies the rules at each path."""

import contextlib
import dataclasses
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names
from rparity._core.data.arrays import Array
from rparity._core.r_values import RValue
from rparity._core.results import Result
from rparity.harness.comparison._alignment import (
    Aligner,
    AlignmentError,
    is_sequence_from_one,
    match_ranks,
    take_axis,
    take_cells,
)
from rparity.harness.comparison._column_digests import get_digest_digits, matches_digest
from rparity.harness.comparison._conversions import as_cells, as_record, as_text
from rparity.harness.comparison._digits import MAX_DIGITS, Tolerance
from rparity.harness.comparison._elementwise import (
    adapt_tolerance,
    compare_elements,
    describe_type_mismatch,
)
from rparity.harness.comparison._invariance_rules import align_under_rules, is_reorderable
from rparity.harness.comparison._invariances import find_best_order
from rparity.harness.comparison._nodes import (
    Axis,
    Cells,
    Node,
    Record,
    get_field_value,
    make_axis,
    to_node,
)
from rparity.harness.comparison._record_pairing import (
    ABSENT,
    Pair,
    encode_tables,
    is_opaque,
    pair_items,
)
from rparity.harness.comparison._results import Comparison, Difference, Explanation, Quantity
from rparity.harness.comparison._rules import ActiveRules, RuleSet, is_within, join_path

type Explainer = Callable[[Cells, Cells, Tolerance], list[Explanation]]

_DIGEST_MISMATCH = (
    "differs from R's input column, of which only a digest is recorded. To see the cells, or to "
    "apply a rule, use --r-mode live or name the variable in keep."
)


@dataclass
class Traversal:
    """A recursive comparison of two values, which explains differences if `explainer` is set."""

    digits: float
    floor: Mapping[str, float] = field(default_factory=dict)
    strict: bool = False
    rules: RuleSet = field(default_factory=lambda: RuleSet(None))
    explainer: Explainer | None = None
    source_row_count: int = 0
    result: Comparison = field(default_factory=Comparison)
    is_inside_result: bool = False

    def compare(
        self, actual: Any, expected: Any, path: str = "", rules: ActiveRules | None = None
    ) -> Comparison:
        self.result = Comparison()
        self._visit_path(actual, expected, path, rules or {})
        return self.result

    def _add_difference(self, path: str, message: str) -> None:
        self.result.differences.append(Difference(path, message))
        self.result.quantities.append(Quantity(path, 0.0, False))

    def _add_note(self, path: str, text: str) -> None:
        self.result.notes.append(f"{path or 'value'}: {text}")

    def _make_aligner(self) -> Aligner:
        # In a port's result, unnamed integer labels are always row indices of the input, so they
        # have no upper bound.
        is_port = self.strict or self.is_inside_result
        return Aligner(self.strict, sys.maxsize if is_port else self.source_row_count)

    @contextlib.contextmanager
    def _report_alignment(self, path: str) -> Iterator[Aligner]:
        """Yield an aligner, then report its mismatches, its notes and any AlignmentError."""
        aligner = self._make_aligner()
        try:
            yield aligner
        except AlignmentError as error:
            aligner.mismatches.append(str(error))
        for message in aligner.mismatches:
            self._add_difference(path, message)
        for text in aligner.notes:
            self._add_note(path, text)

    def _visit_path(self, actual: Any, expected: Any, path: str, inherited: ActiveRules) -> None:
        rules = self.rules.get_active_rules(path, inherited)
        if "ignore" in rules:
            self._add_note(path, "ignored")
        elif "known_difference" in rules and "known_difference" not in inherited:
            self._visit_known_difference(actual, expected, path, rules)
        else:
            self._visit_values(actual, expected, path, rules)

    def _visit_known_difference(
        self, actual: Any, expected: Any, path: str, rules: ActiveRules
    ) -> None:
        def compare_separately(reference: Any) -> Comparison:
            traversal = dataclasses.replace(self, result=Comparison(), explainer=None)
            traversal._visit_values(actual, reference, path, rules)
            return traversal.result

        reason, pinned_values = rules["known_difference"].argument
        r_comparison = compare_separately(expected)
        changes = [d for pinned in pinned_values for d in compare_separately(pinned).differences]
        if r_comparison.ok:
            self._add_difference(path, f"agrees, but is declared a known difference ({reason})")
        elif changes:
            message = changes[0].message.replace("R has", "known_difference() pins")
            self._add_difference(changes[0].path, f"is not the pinned value: {message}")
        else:
            first = r_comparison.differences[0]
            self.result.known.append(
                Difference(
                    path,
                    f"{reason} ({first if first.path != path else first.message})",
                    first.cells,
                )
            )

    def _visit_values(self, actual: Any, expected: Any, path: str, rules: ActiveRules) -> None:
        if actual is ABSENT or expected is ABSENT:
            self._add_difference(path, "missing in Python" if actual is ABSENT else "missing in R")
            return
        if (
            isinstance(actual, Result)
            and isinstance(expected, RValue)
            and (self.strict or expected.attrs)
        ):
            dataclasses.replace(self, is_inside_result=True)._visit_result(
                actual, expected, path, rules
            )
            return
        if isinstance(actual, Result) and not isinstance(expected, Result):
            value_fields = [name for name, r in actual.r_fields.items() if r.location == "itself"]
            actual = getattr(actual, value_fields[0]) if value_fields else actual
        left, right = self._apply_rename(to_node(actual), rules), to_node(expected)
        if is_opaque(expected) and left is not None:
            self._add_difference(
                path, f"R has {expected.values[0]:.60}, which holds no comparable data"
            )
        elif left is None or right is None:
            self._visit_absent(left, right, path)
        elif isinstance(left, Record) and isinstance(right, Record):
            self._visit_records(left, right, path, rules)
        elif (left_cells := as_cells(left)) and (right_cells := as_cells(right)):
            self._visit_cells(*match_ranks(left_cells, right_cells), path, rules)
        elif _is_matrix_or_table(left) and _is_matrix_or_table(right):
            left, right = (
                as_record(side) if isinstance(side, Cells) else side for side in (left, right)
            )
            self._visit_records(left, right, path, rules)
        elif isinstance(left, Record):
            self._add_difference(path, "Python has a list or table where R has a vector or matrix")
        else:
            self._add_difference(path, "Python has a vector or matrix where R has a list or table")

    def _apply_rename(self, node: Node, rules: ActiveRules) -> Node:
        if node is None or "rename" not in rules:
            return node

        def rename_axis(axis: Axis) -> Axis:
            labels = axis.labels and self.rules.rename_labels(axis.labels, rules["rename"])
            return axis if labels == axis.labels else Axis(labels, name=axis.name)

        if isinstance(node, Cells):
            return dataclasses.replace(node, axes=tuple(map(rename_axis, node.axes)))
        return dataclasses.replace(
            node, names=rename_axis(node.names), rows=node.rows and rename_axis(node.rows)
        )

    def _visit_absent(self, actual: Node, expected: Node, path: str) -> None:
        is_vector = isinstance(expected, Cells) and expected.digest is None
        values = expected.values if isinstance(expected, Cells) and is_vector else np.empty(0)
        if values.size == 1 and pd.isna(values).all():
            self.result.quantities.append(Quantity(path, MAX_DIGITS, True, 1))
        elif self.strict and is_vector and is_sequence_from_one(list(map(str, values))):
            return  # R's values are the default row names 1..n
        elif _count_elements(actual) or _count_elements(expected):
            self._add_difference(path, "missing in Python" if actual is None else "missing in R")

    def _visit_result(
        self, actual: Result, expected: RValue, path: str, rules: ActiveRules
    ) -> None:
        declarations = actual.r_fields
        for name, declaration in declarations.items():
            value = get_field_value(actual, name, declaration)
            if declaration.location == "itself":
                self._visit_values(value, expected, path, rules)
                continue
            is_attribute = declaration.location == "attribute"
            r_value = (
                expected.attrs.get(declaration.name)
                if is_attribute
                else expected.get_element(declaration.name)
            )
            if declaration.name.lower() in ("labels", "order.lab") and not self.strict:
                value, r_value = self._reconcile_row_labels(value, r_value)
            self._visit_path(value, r_value, join_path(path, declaration.name), rules)
        if not self.strict or any(r.location == "itself" for r in declarations.values()):
            return
        declared_names = {r.name for r in declarations.values()} | set(actual.omits)
        for name, element in zip(expected.names or [], expected.values, strict=False):
            if name not in declared_names and to_node(element) is not None:
                self._add_difference(
                    join_path(path, name), f"{type(actual).__name__} neither has nor omits it"
                )

    def _reconcile_row_labels(self, labels: Any, r_labels: RValue | None) -> tuple[Any, Any]:
        """Normalise the row label fields `labels` and `r_labels` with the rules for axis labels."""
        r_cells = to_node(r_labels)
        if labels is None or not isinstance(r_cells, Cells) or r_cells.digest:
            return (
                (labels, r_labels) if labels is not None and r_cells is not None else (None, None)
            )
        axis, r_axis = make_axis(pd.Index(labels)), Axis(as_text(r_cells).tolist())
        return (
            self._make_aligner().reconcile_labels(axis, r_axis, "labels")
            if axis.labels
            else (None, None)
        )

    def _visit_records(
        self, actual: Record, expected: Record, path: str, rules: ActiveRules
    ) -> None:
        is_table = actual.rows is not None and expected.rows is not None
        by_row = "up_to_sign" in rules and rules["up_to_sign"].argument == "rows"
        by_column = "any_order" in rules and rules["any_order"].argument == "columns"
        if (
            is_table
            and (by_row or by_column)
            and (left := as_cells(actual))
            and (right := as_cells(expected))
        ):
            self.compare_arrays(left, right, path, rules)
            return
        difference_count, explanation_count = (
            len(self.result.differences),
            len(self.result.explanations),
        )
        self._report_opaque_items(expected, path, rules)
        pairs: list[Pair] = []
        aligned_pairs: list[Pair] = []
        with self._report_alignment(path) as aligner:
            pairs, omitted = pair_items(actual, expected, path, aligner)
            if omitted:
                self._add_note(
                    path, f"R's model also has {format_names(omitted)}, which were not compared"
                )
            aligned_pairs = (
                self._align_rows(pairs, actual, expected, path, rules, aligner)
                if is_table
                else pairs
            )
        # A table's rows are reordered together, so its columns must not be sorted separately.
        item_rules = {
            name: rule for name, rule in rules.items() if not (is_table and name == "any_order")
        }
        for pair in aligned_pairs:
            self._visit_path(pair.actual, pair.expected, pair.path, item_rules)
        is_complete = bool(pairs) and all(
            p.actual is not ABSENT and p.expected is not ABSENT for p in pairs
        )
        new_count = len(self.result.differences) - difference_count
        is_explained = new_count == 1 and len(self.result.explanations) > explanation_count
        if self.explainer and new_count and not is_explained and (is_table or not is_complete):
            left, right = (
                encode_tables(pairs, actual, expected)
                if is_complete
                else (as_cells(actual), as_cells(expected))
            )
            if (
                left
                and right
                and (explanations := self._explain_difference(left, right, path, rules))
            ):
                self.result.explanations[explanation_count:] = explanations

    def _report_opaque_items(self, expected: Record, path: str, rules: ActiveRules) -> None:
        """Add a note for each R call, function or environment in `expected`.

        An environment outside a model may contain results, so its path is added to
        `result.unchecked`.
        """
        for index, item in enumerate(() if self.strict else expected.items):
            if not is_opaque(item):
                continue
            names = expected.names.labels
            item_path = join_path(path, names[index]) if names else f"{path}[{index}]"
            if "ignore" not in self.rules.get_active_rules(item_path, rules):
                self._add_note(item_path, f"not compared, since R has {item.values[0]:.60}")
                if item.values[0] == "<environment>" and not expected.is_model:
                    self.result.unchecked.append(item_path)

    def _align_rows(
        self,
        pairs: list[Pair],
        actual: Record,
        expected: Record,
        path: str,
        rules: ActiveRules,
        aligner: Aligner,
    ) -> list[Pair]:
        """Return `pairs` with the rows of each column aligned to R's row order."""
        left, right = actual.rows or Axis(), expected.rows or Axis()
        aligner.check_axis_names((left, actual.names), (right, expected.names))
        is_unordered = "any_order" in rules and is_reorderable(left, right)
        if is_unordered:
            left, right = Axis(), Axis()
        pairing = aligner.pair_axes(left, actual.row_count, right, expected.row_count, "rows")
        order = pairing.actual_indices
        if is_unordered:
            non_keys = {"ignore", "known_difference", "up_to_sign", "up_to_labels"}
            keys = [
                p for p in pairs if not non_keys & self.rules.get_active_rules(p.path, rules).keys()
            ]
            left_keys, right_keys = encode_tables(keys, actual, expected)
            if left_keys and right_keys:
                order = find_best_order(
                    left_keys.values, right_keys.values, self._get_tolerance(path, rules)
                )
                if (order != np.arange(len(order))).any():
                    aligner.notes.append("rows were reordered (any_order)")
        axes = (
            take_axis(right, pairing.expected_indices) if right.labels else take_axis(left, order),
        )

        def take_rows(column: Any, indices: Array | None) -> Any:
            node = column if column is ABSENT else to_node(column)
            if isinstance(node, Cells):
                return dataclasses.replace(take_cells(node, indices), axes=axes)
            if isinstance(node, Record) and indices is not None:
                return Record([node.items[index] for index in indices], Axis())
            return column

        return [
            Pair(
                p.path, take_rows(p.actual, order), take_rows(p.expected, pairing.expected_indices)
            )
            for p in pairs
        ]

    def _visit_cells(self, actual: Cells, expected: Cells, path: str, rules: ActiveRules) -> None:
        if not actual.values.size and not expected.values.size:
            self.result.quantities.append(Quantity(path, MAX_DIGITS, True))
            return
        labels = (
            [*(actual.axes[-1].labels or ()), *(expected.axes[-1].labels or ())]
            if self.rules
            else []
        )
        if expected.digest is not None:
            self._compare_with_digest(actual, expected, path)
        elif not (
            actual.values.ndim == expected.values.ndim <= 2
            and self.rules.has_child_rule(path, labels)
        ):
            self.compare_arrays(actual, expected, path, rules)
        elif actual.values.ndim == 1 and "up_to_sign" in rules:
            self._add_difference(
                path, "up_to_sign() cannot be joined with rules for single elements"
            )
        else:
            self._visit_records(as_record(actual), as_record(expected), path, rules)

    def _compare_with_digest(self, actual: Cells, expected: Cells, path: str) -> None:
        with self._report_alignment(path) as aligner:
            actual, _ = aligner.align(actual, expected)
            if not matches_digest(actual, expected.digest or ""):
                raise AlignmentError(_DIGEST_MISMATCH)
            self.result.quantities.append(
                Quantity(path, get_digest_digits(expected.digest or ""), True, actual.values.size)
            )

    def compare_arrays(self, actual: Cells, expected: Cells, path: str, rules: ActiveRules) -> None:
        """Align two arrays, compare their types and elements, and explain any difference."""
        difference_count = len(self.result.differences)
        tolerance = adapt_tolerance(
            self._get_tolerance(path, rules), actual, expected, "digits" in rules
        )
        with self._report_alignment(path) as aligner:
            left, right = align_under_rules(actual, expected, rules, tolerance, aligner)
            if self.strict and right.levels is not None and left.levels != right.levels:
                aligner.mismatches.append(f"levels {left.levels}, but R has {right.levels}")
            elif mismatch := describe_type_mismatch(left, right):
                aligner.mismatches.append(mismatch)
            floor = self.get_floor(path)
            comparison = compare_elements(left, right, path, tolerance, floor)
            self.result.extend(comparison)
            if floor is not None and floor < self.digits and comparison.digits < self.digits:
                self._add_note(
                    path, f"R keeps {floor:g} digits under a 1-ulp perturbation of its inputs"
                )
            if not aligner.mismatches:
                actual, expected = left, right
        if len(self.result.differences) > difference_count:
            # Sort label and type mismatches first, since they may cause the element differences.
            self.result.differences[difference_count:] = sorted(
                self.result.differences[difference_count:], key=lambda d: bool(d.cells)
            )
            self.result.explanations += self._explain_difference(actual, expected, path, rules)

    def _get_tolerance(self, path: str, rules: ActiveRules) -> Tolerance:
        absolute = rules["absolute"].argument if "absolute" in rules else 0.0
        if "exact" in rules or "digits" in rules:
            return Tolerance(None if "exact" in rules else rules["digits"].argument, absolute)
        floor = self.get_floor(path)
        # A floor of 0 digits would accept any value, so it is ignored unless `strict` is set; users
        # must relax the tolerance with an explicit rule.
        is_usable = floor is not None and (floor >= 1 or self.strict)
        return Tolerance(min(self.digits, floor or 0) if is_usable else self.digits, absolute)

    def get_floor(self, path: str) -> float | None:
        """Return the precision floor of `path`, or None if none was measured.

        Unless `strict` is set, a path without an entry uses the minimum over its ancestors and
        descendants, since a table may be measured by column and compared as a whole, or the
        reverse.
        """
        if path in self.floor or self.strict or not self.floor:
            return self.floor.get(path)
        related = [d for p, d in self.floor.items() if is_within(p, path) or is_within(path, p)]
        return min(related, default=None)

    def _explain_difference(
        self, actual: Cells, expected: Cells, path: str, rules: ActiveRules
    ) -> list[Explanation]:
        if self.explainer is None or actual.is_temporal or expected.is_temporal:
            return []
        explanations = self.explainer(actual, expected, self._get_tolerance(path, rules))
        return [dataclasses.replace(explanation, path=path) for explanation in explanations]


def _is_matrix_or_table(node: Cells | Record) -> bool:
    return node.values.ndim == 2 if isinstance(node, Cells) else node.rows is not None


def _count_elements(node: Node) -> int:
    return 0 if node is None else len(node.items) if isinstance(node, Record) else node.values.size
