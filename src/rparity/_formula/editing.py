"""Expansion of dots in formulas, and R's line wrapping of formulas in headings."""

import functools
import re

from rparity._core.known_differences import note_known_difference
from rparity._formula import Terms, parse_terms
from rparity._formula.parser import parse
from rparity._formula.tree import (
    Call,
    Name,
    Node,
    deparse,
    find_variable_names,
    get_precedence,
    is_binary,
)
from rparity.errors import FormulaError

_LINE_WIDTH = 60
_TERM_PRECEDENCE = get_precedence(":")
_BREAKABLE = re.compile(r"(?<= [-+*] )|(?<=, )")


@functools.lru_cache(maxsize=256)
def expand_dot(formula: str, columns: tuple[str, ...]) -> str:
    """Return R's `formula(fit)`, with the dot expanded to the columns that it represents."""
    left, right = _split_sides(formula)
    assert left is not None
    used = find_variable_names(left)
    names: list[Node] = [Name(column) for column in columns if column not in used]
    if names:
        right = _replace_dot(right, functools.reduce(lambda a, b: Call("+", (a, b)), names))
    return f"{deparse(left)} ~ {deparse(right)}"


@functools.lru_cache(maxsize=256)
def substitute_dots(old: str, new: str, precedence: int = _TERM_PRECEDENCE) -> str:
    """Replace each "." in `new` with the corresponding side of `old`, as in `update.formula`.

    The result lists the expanded terms individually.
    """
    (old_left, old_right), (left, right) = _split_sides(old), _split_sides(new)
    if old_left is not None:
        left = old_left if left is None else _replace_dot(left, old_left)
    response = "" if left is None else f"{deparse(left)} "
    terms = parse_terms(f"{response}~ {deparse(_replace_dot(right, old_right))}")
    variables = [deparse(_parenthesise(node, precedence)) for node in terms.variables]
    parts = [":".join(variables[index] for index in sorted(term)) for term in terms.terms]
    parts += [variables[index] for index in terms.offsets]
    return f"{response}~ {' + '.join(parts) or '1'}{'' if terms.intercept else ' - 1'}"


def edit_formula(old: str, new: object) -> str:
    if not isinstance(new, str):
        raise FormulaError(f"a formula is text such as '. ~ . + x', not {type(new).__name__}")
    return substitute_dots(old, new)


def update_formula(old: str, new: object) -> str:
    """Return `old` updated by `new`, formatted as by R's `update`.

    Unlike R, preserve the parentheses that a term such as `(x > 0)` requires.
    """
    intended, as_in_r = edit_formula(old, new), substitute_dots(old, str(new), get_precedence("&"))
    if as_in_r == intended or parse_terms(as_in_r).labels == parse_terms(intended).labels:
        return as_in_r
    note_known_difference("R's update drops the brackets of a term, and so fits another model")
    return intended


def get_updated_terms(old: str, new: object) -> Terms:
    return parse_terms(edit_formula(old, new))


def deparse_sides(formula: str) -> tuple[str, str]:
    """Return the deparsed response and right-hand side of `formula`."""
    left, right = _split_sides(formula)
    return "" if left is None else deparse(left), deparse(right)


def wrap_formula(formula: str) -> list[str]:
    """Split `formula` into lines at the first operator past 60 characters, as `deparse` does."""
    lines = [""]
    for segment in _BREAKABLE.split(formula):
        if len(lines[-1]) > _LINE_WIDTH:
            lines.append("    ")
        lines[-1] += segment
    return lines


@functools.lru_cache(maxsize=64)
def _split_sides(formula: str) -> tuple[Node | None, Node]:
    tree = parse(formula)
    if not isinstance(tree, Call) or tree.function != "~":
        raise FormulaError(f"a formula needs a '~', as in '~ . + x': {formula!r}")
    *left, right = tree.arguments
    return left[0] if left else None, right


def _parenthesise(node: Node, precedence: int) -> Node:
    has_lower_precedence = isinstance(node, Call) and 0 < get_precedence(node.function) < precedence
    negation = isinstance(node, Call) and node.function == "!"
    return (
        Call("(", (node,))
        if has_lower_precedence or (negation and precedence > get_precedence("&"))
        else node
    )


def _replace_dot(node: Node, dot: Node, precedence: int = 0) -> Node:
    """Replace each "." with `dot`, in parentheses if its operator has less than `precedence`."""
    max_precedence = get_precedence("$")
    # A long sum is a left-deep tree, so the left side is traversed iteratively.
    spine = []
    while isinstance(node, Call) and is_binary(node):
        spine.append(node)
        precedence = get_precedence("+") if node.function == "+" else max_precedence
        node = node.arguments[0]
    if isinstance(node, Name) and node.name == ".":
        node = _parenthesise(dot, precedence)
    elif isinstance(node, Call):
        inner = max_precedence if get_precedence(node.function) else 0
        arguments = tuple(_replace_dot(argument, dot, inner) for argument in node.arguments)
        node = Call(node.function, arguments, node.keywords)
    for link in reversed(spine):
        node = Call(link.function, (node, _replace_dot(link.arguments[1], dot, max_precedence)))
    return node
