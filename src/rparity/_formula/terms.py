"""Expansion of a formula into terms, by R's variant of the Wilkinson and Rogers (1973) algebra."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rparity._formula.parser import MAX_NESTING, parse
from rparity._formula.tree import (
    Call,
    Constant,
    Name,
    Node,
    deparse,
    find_variable_names,
    is_binary,
    walk_tree,
)
from rparity.errors import FormulaError, LimitError

MAX_TERMS = 100_000

# The variables in a term, as indices into `Terms.variables`.
type Term = frozenset[int]
_OPERATORS = ("+", "-", "*", ":", "/", "^", "%in%")


@dataclass(frozen=True, eq=False)
class Terms:
    """The expanded terms of a formula.

    `variables` is in order of appearance, with the response first. `terms` is sorted by degree.
    """

    variables: tuple[Node, ...]
    has_response: bool
    intercept: bool
    terms: tuple[Term, ...]
    offsets: tuple[int, ...]
    formula: str

    @functools.cached_property
    def variable_labels(self) -> tuple[str, ...]:
        """The deparsed variables as used in term labels, with non-syntactic names backquoted."""
        return tuple(map(deparse, self.variables))

    @functools.cached_property
    def variable_names(self) -> tuple[str, ...]:
        """The column names of R's model frame, without backquotes."""
        pairs = zip(self.variables, self.variable_labels, strict=True)
        return tuple(node.name if isinstance(node, Name) else label for node, label in pairs)

    @functools.cached_property
    def labels(self) -> tuple[str, ...]:
        """The label of each term, as in R's `term.labels`."""
        return tuple(":".join(self.variable_labels[v] for v in sorted(term)) for term in self.terms)


def parse_terms(formula: str, columns: Sequence[str] | None = None) -> Terms:
    """Parse `formula` into `Terms`, expanding "." to the names in `columns`."""
    if not isinstance(formula, str):
        raise FormulaError(f"a formula is text such as 'y ~ x', not {type(formula).__name__}")
    return _parse_terms_cached(formula, None if columns is None else tuple(columns))


@functools.lru_cache(maxsize=256)
def _parse_terms_cached(formula: str, columns: tuple[str, ...] | None) -> Terms:
    tree = parse(formula)
    if not isinstance(tree, Call) or tree.function != "~":
        raise FormulaError(f"a formula needs a '~', as in 'y ~ x': {formula!r}")
    *response, right = tree.arguments
    used = {name for side in response for name in find_variable_names(side)}
    expansion = _Expansion(None if columns is None else [c for c in columns if c not in used])
    for side in response:
        expansion.register_variable(side)
    terms = expansion.expand(right, adding=True)
    variables = tuple(expansion.nodes)
    offsets = [
        index
        for index, node in enumerate(variables)
        if isinstance(node, Call) and node.function == "offset"
    ]
    return Terms(
        variables=variables,
        has_response=bool(response),
        intercept=expansion.intercept,
        terms=tuple(sorted((term for term in terms if term.isdisjoint(offsets)), key=len)),
        offsets=tuple(offsets),
        formula=deparse(tree),
    )


class _Expansion:
    def __init__(self, dot: list[str] | None) -> None:
        self.dot = dot
        self.nodes: list[Node] = []
        self.places: dict[str, int] = {}
        self.intercept = True

    def register_variable(self, node: Node) -> Term:
        if max(depth for _, depth in walk_tree(node)) > 2 * MAX_NESTING:
            raise LimitError(f"one variable of a formula may chain {2 * MAX_NESTING} operations")
        index = self.places.setdefault(deparse(node), len(self.nodes))
        if index == len(self.nodes):
            self.nodes.append(node)
        return frozenset([index])

    def expand(self, node: Node, adding: bool) -> list[Term]:
        """Expand `node` into a list of terms.

        `adding` is false after a minus sign, where 1 removes the intercept and 0 restores it.
        """
        steps = []
        while isinstance(node, Call) and is_binary(node) and node.function in _OPERATORS:
            steps.append((node.function, node.arguments[1]))
            node = node.arguments[0]
        terms = dict.fromkeys(self.expand_operand(node, adding))
        for operator, right in reversed(steps):
            if operator == "+":
                terms.update(dict.fromkeys(self.expand(right, adding)))
            elif operator == "-":
                for term in self.expand(right, not adding):
                    terms.pop(term, None)
            elif operator == "^":
                terms = dict.fromkeys(_expand_power(list(terms), right))
            else:
                terms = dict.fromkeys(
                    _combine_terms(operator, list(terms), self.expand(right, adding))
                )
            _require_few(len(terms))
        return list(terms)

    def expand_operand(self, node: Node, adding: bool) -> list[Term]:
        if isinstance(node, Constant):
            if node.value not in (0, 1, None):
                raise FormulaError(f"invalid term {node.spelling} in the formula; wrap it in I()")
            if node.value is not None:
                self.intercept = adding == bool(node.value)
            return []
        if isinstance(node, Name) and node.name == ".":
            if self.dot is None:
                raise FormulaError("'.' in formula and no 'data' argument")
            if len(set(self.dot)) < len(self.dot):
                duplicate = next(name for name in self.dot if self.dot.count(name) > 1)
                raise FormulaError(f"duplicated name '{duplicate}' in data frame using '.'")
            return [self.register_variable(Name(name)) for name in self.dot]
        if isinstance(node, Call) and node.function == "~":
            raise FormulaError("a formula may hold only one '~'")
        if isinstance(node, Call) and node.function in ("(", "+", "-"):
            terms = self.expand(node.arguments[0], adding != (node.function == "-"))
            return [] if node.function == "-" else terms
        return [self.register_variable(node)]


def _require_few(count: int) -> None:
    if count > MAX_TERMS:
        raise LimitError(f"a formula may expand to {MAX_TERMS:,} terms")


def _multiply_terms(left: list[Term], right: list[Term]) -> Iterable[Term]:
    _require_few(len(left) * len(right) // 4)
    return (one | other for one in left for other in right)


def _combine_terms(operator: str, left: list[Term], right: list[Term]) -> Iterable[Term]:
    if operator == ":":
        return _multiply_terms(left, right)
    if operator == "%in%":
        return _multiply_terms(left, [frozenset().union(*right)])
    if not left:
        return []  # R's 1*x and 1/x have no terms
    outer = left if operator == "*" else [frozenset().union(*left)]
    return [*left, *(right if operator == "*" else []), *_multiply_terms(outer, right)]


def _expand_power(base: list[Term], exponent: Node) -> list[Term]:
    power = exponent.value if isinstance(exponent, Constant) else None
    if not isinstance(power, int | float) or not 2 <= power < 2**31:
        raise FormulaError(f"invalid power in formula: {deparse(exponent)}; to raise, use I(x^p)")
    terms = base
    for _ in range(min(int(power) - 1, len(base))):
        terms = list(dict.fromkeys(_multiply_terms(base, terms)))
    return terms
