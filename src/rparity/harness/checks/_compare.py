"""Comparison of values aligned by label, reporting the minimum digits and each differing path."""

import functools
from collections.abc import Mapping
from typing import Any

from rparity._expected_failures import report_known_difference
from rparity.errors import InputError, RCodeError
from rparity.harness.comparison import (
    ABSENT,
    DEFAULT_DIGITS,
    Comparison,
    Difference,
    Rules,
    RuleSet,
    Traversal,
    is_within,
)
from rparity.harness.comparison import digits as digits_rule
from rparity.harness.diagnosis import Context, explain_difference
from rparity.harness.protocol import Answer, Reference

__tracebackhide__ = True


def compare(
    actual: object,
    expected: object,
    *,
    digits: float = DEFAULT_DIGITS,
    rules: Rules | None = None,
    floor: Mapping[str, float] | None = None,
    strict: bool = False,
) -> Comparison:
    """Compare a Python value with R's, and explain the differences.

    Parameters
    ----------
    actual : object
        Python's value.
    expected : object
        R's value, usually from `r.run` or `r.script`.
    digits : float, default 8
        The number of significant digits that must agree.
    rules : Rules, optional
        Rules by path, such as "fit.coefficients". "" is the whole value, and `*` matches any text.
    floor : Mapping[str, float], optional
        By path, the digits of R's value that are stable under a 1-ulp perturbation of its inputs.
        No more are required. By default, those that `expected` measured.
    strict : bool, default False
        Whether to also require R's labels, order and levels, and a field for every element of R's
        result.

    Returns
    -------
    Comparison
        The differences and their causes. `.ok` is true if there are none.

    Examples
    --------
    >>> compare([0.5, -2.0], [-0.5, 2.0]).explanations[0].kind
    'signs'
    """
    traversal, expected = _create_traversal(expected, digits, rules, floor, strict)
    result = traversal.compare(actual, expected)
    result.differences += _find_unused_rules(traversal.rules, result.differences)
    has_compared_values = any(strict or quantity.size for quantity in result.quantities)
    if not (has_compared_values or result.known or result.differences):
        result.differences.append(Difference("", "there is nothing to compare"))
    return result


def compare_each(
    actual: Mapping[str, Any],
    expected: Mapping[str, Any],
    reference: Reference,
    *,
    digits: float,
    rules: Rules | None = None,
) -> dict[str, Comparison]:
    """Return a `Comparison` for each element of `expected`, all under the same `rules`."""
    traversal, _ = _create_traversal(reference, digits, rules, None, False)
    active_rules = traversal.rules.get_active_rules("", {})
    result = {
        n: traversal.compare(actual.get(n, ABSENT), part, n, active_rules)
        for n, part in expected.items()
    }
    differences = [difference for part in result.values() for difference in part.differences]
    if unused_rules := _find_unused_rules(traversal.rules, differences):
        raise InputError("; ".join(map(str, unused_rules)))
    return result


def assert_parity(
    actual: object,
    expected: object,
    *,
    digits: float = DEFAULT_DIGITS,
    rules: Rules | None = None,
    floor: Mapping[str, float] | None = None,
    strict: bool = False,
) -> Comparison:
    """Compare as `compare` does, and raise AssertionError if the values differ.

    Parameters
    ----------
    actual : object
        Python's value.
    expected : object
        R's value, usually from `r.run` or `r.script`.
    digits : float, default 8
        The number of significant digits that must agree.
    rules : Rules, optional
        Rules by path, such as "fit.coefficients". "" is the whole value, and `*` matches any text.
    floor : Mapping[str, float], optional
        By path, the digits of R's value that are stable under a 1-ulp perturbation of its inputs.
        No more are required. By default, those that `expected` measured.
    strict : bool, default False
        Whether to also require R's labels, order and levels, and a field for every element of R's
        result.

    Returns
    -------
    Comparison
        The comparison.

    Examples
    --------
    >>> result = assert_parity([1.0, 2.0], [1.0, 2.0])
    """
    comparison = compare(actual, expected, digits=digits, rules=rules, floor=floor, strict=strict)
    if not comparison.ok:
        raise AssertionError(f"Python differs from R\n{comparison}")
    for difference in comparison.known:
        report_known_difference(str(difference))
    return comparison


def _create_traversal(
    expected: Any,
    digits: float,
    rules: Rules | None,
    floor: Mapping[str, float] | None,
    strict: bool,
) -> tuple[Traversal, Any]:
    context = Context()
    if isinstance(expected, Answer):
        if expected.error:
            raise RCodeError(f"R stopped: {expected.error}")
        expected = Reference(expected)
    if isinstance(expected, Reference):
        context = Context(expected.sizes, expected.code)
        floor = expected.floor if floor is None else floor
        expected = expected.r_value
    traversal = Traversal(
        digits=digits_rule(digits).argument,
        floor=floor or {},
        strict=strict,
        rules=RuleSet(rules),
        explainer=functools.partial(explain_difference, context=context),
        source_row_count=max(context.sizes.get("rows", ()), default=0),
    )
    return traversal, expected


def _find_unused_rules(rules: RuleSet, differences: list[Difference]) -> list[Difference]:
    """Return a `Difference` for each unmatched rule, except under paths that were not paired."""
    unpaired = [difference.path for difference in differences if not difference.cells]
    return [
        Difference(path, message)
        for path, message in rules.find_unmatched_rules()
        if not any(is_within(path, ancestor) for ancestor in unpaired)
    ]
