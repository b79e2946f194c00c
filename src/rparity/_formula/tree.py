"""Syntax trees of R expressions, and their deparsing to source code."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rparity._core.data.names import is_valid_name
from rparity._core.printing.numbers import as_character

# The precedence of each binary operator; "%" stands for any %op%.
PRECEDENCE = {
    "~": 1, "|": 2, "||": 2, "&": 3, "&&": 3,
    "==": 5, "!=": 5, "<": 5, ">": 5, "<=": 5, ">=": 5,
    "+": 6, "-": 6, "*": 7, "/": 7, "%": 8, ":": 9, "^": 11, "$": 12, "::": 13,
}  # fmt: skip
PREFIX_PRECEDENCE = {"~": 1, "!": 4, "+": 10, "-": 10}
_PRINTED_WITHOUT_SPACES = ("^", ":", "/", "$", "::", "%%", "%/%")


@dataclass(frozen=True, eq=False)
class Name:
    name: str


@dataclass(frozen=True, eq=False)
class Constant:
    value: Any
    spelling: str


@dataclass(frozen=True, eq=False)
class Call:
    """A node for a function call, an operator, parentheses or a subscript.

    An empty subscript, as in `x[, 1]`, is stored as NULL.
    """

    function: str
    arguments: tuple[Node, ...]
    keywords: tuple[str | None, ...] = ()


type Node = Name | Constant | Call


def get_precedence(operator: str) -> int:
    return PRECEDENCE.get("%" if operator.startswith("%") else operator, 0)


def is_binary(node: Node) -> bool:
    return isinstance(node, Call) and len(node.arguments) == 2 and get_precedence(node.function) > 0


def quote_name(name: str) -> str:
    """Return `name`, escaped and enclosed in backquotes if it is not a syntactic R name."""
    if is_valid_name(name):
        return name
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def make_constant(value: Any) -> Constant:
    if isinstance(value, str):
        escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"}
        return Constant(value, '"' + value.translate(str.maketrans(escapes)) + '"')
    return Constant(value, as_character(value))


def deparse(node: Node) -> str:
    # A long sum is a left-deep tree, so the left side is traversed iteratively.
    tail = []
    while isinstance(node, Call) and is_binary(node):
        space = "" if node.function in _PRINTED_WITHOUT_SPACES else " "
        tail.append(f"{space}{node.function}{space}{deparse(node.arguments[1])}")
        node = node.arguments[0]
    return _deparse_operand(node) + "".join(reversed(tail))


def _deparse_operand(node: Node) -> str:
    if isinstance(node, Name):
        return quote_name(node.name)
    if isinstance(node, Constant):
        return node.spelling
    parts = [deparse(argument) for argument in node.arguments]
    for index, keyword in enumerate(node.keywords):
        if keyword:
            parts[index] = f"{quote_name(keyword)} = {parts[index]}"
    if node.function in PREFIX_PRECEDENCE:
        return node.function + parts[0]
    if node.function in ("[", "[["):
        return f"{parts[0]}{node.function}{', '.join(parts[1:])}{']' * len(node.function)}"
    return f"{'' if node.function == '(' else node.function}({', '.join(parts)})"


def walk_tree(node: Node) -> Iterator[tuple[Node, int]]:
    """Yield each node of the tree with its depth, in pre-order."""
    pending = [(node, 1)]
    while pending:
        node, depth = pending.pop()
        yield node, depth
        if isinstance(node, Call):
            pending += [(argument, depth + 1) for argument in reversed(node.arguments)]


def find_variable_names(node: Node) -> list[str]:
    """Return the distinct variable names in `node`, as R's `all.vars` does."""
    return list(dict.fromkeys(part.name for part, _ in walk_tree(node) if isinstance(part, Name)))
