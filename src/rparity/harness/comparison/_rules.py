"""Comparison rules, which define the agreement criteria for each path."""

import math
import numbers
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rparity._core.conditions import format_names, match_arg
from rparity._core.printing.numbers import as_character
from rparity.errors import InputError
from rparity.harness.comparison._digits import MAX_DIGITS

_TOLERANCES = ("digits", "absolute", "exact")


@dataclass(frozen=True, eq=False)
class Rule:
    """A comparison rule. It applies at its path and beneath it.

    Attributes
    ----------
    name : str
        The kind of rule.
    argument : object
        Its parameter.
    """

    name: str
    argument: Any = None

    def __repr__(self) -> str:
        argument = self.argument[0] if self.name == "known_difference" else self.argument
        return f"{self.name}({'' if argument is None else repr(argument)})"


type Rules = Mapping[str, Rule | Sequence[Rule]] | Rule | Sequence[Rule]
# The rules that are active at one path, keyed by `Rule.name`.
type ActiveRules = Mapping[str, Rule]


def digits(count: float) -> Rule:
    """Require a number of shared significant digits.

    Parameters
    ----------
    count : float
        The number of digits.

    Returns
    -------
    Rule
        The rule, for the `rules` of `compare`.

    Examples
    --------
    >>> rule = digits(5)
    """
    if not isinstance(count, numbers.Real) or not 0 < float(count) <= MAX_DIGITS:
        raise InputError(f"digits must be a number above 0 and at most 16, not {count!r}")
    return Rule("digits", count)


def absolute(tolerance: float) -> Rule:
    """Also accept an element whose absolute error is within a tolerance.

    Parameters
    ----------
    tolerance : float
        The maximum absolute error; in seconds for times.

    Returns
    -------
    Rule
        The rule, for the `rules` of `compare`.

    Examples
    --------
    >>> rule = absolute(1e-12)
    """
    if not isinstance(tolerance, numbers.Real) or not 0 <= float(tolerance) < math.inf:
        raise InputError(f"an absolute tolerance is a finite number from 0 up, not {tolerance!r}")
    return Rule("absolute", tolerance)


def exact() -> Rule:
    """Require equal numbers.

    Returns
    -------
    Rule
        The rule, for the `rules` of `compare`.

    Examples
    --------
    >>> rule = exact()
    """
    return Rule("exact")


def ignore() -> Rule:
    """Exclude a path from the comparison. It may be missing on either side.

    Returns
    -------
    Rule
        The rule, for the `rules` of `compare`.

    Examples
    --------
    >>> rule = ignore()
    """
    return Rule("ignore")


def up_to_sign(of: Literal["columns", "rows"] = "columns") -> Rule:
    """Allow a vector, or each column or row of a table, to have the opposite sign.

    Parameters
    ----------
    of : {"columns", "rows"}, default "columns"
        The axis of a table whose vectors may change sign.

    Returns
    -------
    Rule
        The rule, for the `rules` of `compare`.

    Examples
    --------
    >>> rule = up_to_sign("rows")
    """
    return Rule("up_to_sign", match_arg(of, ("rows", "columns"), "of"))


def up_to_labels() -> Rule:
    """Allow different class or cluster labels if they define the same partition of the rows.

    Returns
    -------
    Rule
        The rule, for the `rules` of `compare`.

    Examples
    --------
    >>> rule = up_to_labels()
    """
    return Rule("up_to_labels")


def any_order(of: Literal["rows", "columns"] = "rows") -> Rule:
    """Allow the elements of a vector, or the rows or columns of a table, to be in any order.

    Parameters
    ----------
    of : {"rows", "columns"}, default "rows"
        The axis of a table that may be reordered.

    Returns
    -------
    Rule
        The rule, for the `rules` of `compare`.

    Examples
    --------
    >>> rule = any_order("columns")
    """
    return Rule("any_order", match_arg(of, ("rows", "columns"), "of"))


def rename(names: Mapping[Hashable, str]) -> Rule:
    """Map Python's element, row or column names (the keys of `names`) to R's names.

    Parameters
    ----------
    names : Mapping[Hashable, str]
        R's name for each Python name.

    Returns
    -------
    Rule
        The rule, for the `rules` of `compare`.

    Examples
    --------
    >>> rule = rename({"const": "(Intercept)"})
    """
    if not isinstance(names, Mapping) or not names:
        raise InputError("rename() takes a dict from Python's names to R's")
    return Rule(
        "rename", {as_character(python_name): as_character(r) for python_name, r in names.items()}
    )


def known_difference(reason: str, python: object = ...) -> Rule:
    """Expect a path to differ from R, and fail if it agrees.

    Parameters
    ----------
    reason : str
        Why it differs.
    python : object, optional
        The value that Python must have.

    Returns
    -------
    Rule
        The rule, for the `rules` of `compare`.

    Examples
    --------
    >>> rule = known_difference("R recycles the labels", python=0.25)
    """
    if not isinstance(reason, str) or not reason.strip():
        raise InputError("known_difference() needs a reason")
    return Rule("known_difference", (reason, () if python is ... else (python,)))


class RuleSet:
    """A set of rules that resolves the active rules per path and tracks unmatched rules."""

    def __init__(self, rules: Rules | None) -> None:
        self._entries: list[tuple[str, re.Pattern[str], Rule]] = []
        by_path = rules if isinstance(rules, Mapping) else {"": rules or ()}
        for path, argument in by_path.items():
            for rule in argument if isinstance(argument, list | tuple) else [argument]:
                if not isinstance(rule, Rule):
                    raise InputError(
                        f"the rule for '{path}' must be a call such as digits(4) or "
                        f"up_to_sign(), not {rule!r}"
                    )
                pattern = re.escape(str(path)).replace(r"\*", ".*").replace(r"\$", "[.$]")
                self._entries.append((str(path), re.compile(pattern, re.DOTALL), rule))
        self._reached: set[tuple[str, Rule]] = set()
        self._renamed: set[tuple[Rule, str]] = set()
        self._paths: dict[str, None] = {}

    def __bool__(self) -> bool:
        return bool(self._entries)

    def get_active_rules(self, path: str, inherited: ActiveRules) -> ActiveRules:
        """Return the rules that are active at `path`.

        A `digits` or `exact` rule at `path` replaces the tolerance rules in `inherited`.
        """
        if not self._entries:
            return inherited
        self._paths[path] = None
        matching_rules = [
            (argument, rule) for argument, pattern, rule in self._entries if pattern.fullmatch(path)
        ]
        self._reached.update(matching_rules)
        if any(rule.name in ("digits", "exact") for _, rule in matching_rules):
            inherited = {name: rule for name, rule in inherited.items() if name not in _TOLERANCES}
        return {**inherited, **{rule.name: rule for _, rule in matching_rules}}

    def has_child_rule(self, path: str, parts: Sequence[str]) -> bool:
        """Return whether a rule matches a child of `path` in `parts`, but not `path` itself."""
        return any(
            not pattern.fullmatch(path)
            and any(pattern.fullmatch(join_path(path, p)) for p in parts)
            for _, pattern, _ in self._entries
        )

    def rename_labels(self, labels: list[str], rule: Rule) -> list[str]:
        self._renamed.update((rule, label) for label in labels if label in rule.argument)
        return [rule.argument.get(label, label) for label in labels]

    def find_unmatched_rules(self) -> list[tuple[str, str]]:
        """Return a (path, message) pair for each rule that matched nothing."""
        result = []
        for path, _, rule in self._entries:
            if (path, rule) not in self._reached:
                known_paths = format_names(self._paths, max_count=12)
                result.append(
                    (path, f"the rule {rule} matches nothing; the paths are {known_paths}")
                )
            elif rule.name == "rename":
                unused = [name for name in rule.argument if (rule, name) not in self._renamed]
                if unused:
                    result.append((path, f"rename() matches nothing named {format_names(unused)}"))
        return result


def join_path(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def is_within(path: str, outer: str) -> bool:
    return not outer or path == outer or path.startswith((f"{outer}.", f"{outer}["))
