"""A precedence-climbing parser for R expressions."""

import functools
import math

from rparity._core.data.decimals import as_numeric
from rparity._formula.tokens import Token, make_syntax_error, tokenize
from rparity._formula.tree import (
    PREFIX_PRECEDENCE,
    Call,
    Constant,
    Name,
    Node,
    deparse,
    get_precedence,
    make_constant,
)
from rparity.errors import FormulaError, LimitError

MAX_NESTING = 100

_WORDS = {
    "TRUE": True, "FALSE": False, "NULL": None, "Inf": math.inf,
    "NaN": math.nan, "NA": math.nan, "NA_real_": math.nan, "NA_integer_": math.nan,
}  # fmt: skip
_POSTFIX_PRECEDENCE = 12


@functools.lru_cache(maxsize=512)
def parse(source: str) -> Node:
    parser = _Parser(source)
    tree = parser.parse_expression()
    parser.expect("")
    return tree


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.pending = tokenize(source)[::-1]
        self.depth = 0
        # Parse numeric literals with R's algorithm, so that `x == 0.624778` is true for a value
        # that `read_table` parsed.
        literals = list({token.text for token in self.pending if token.kind == "number"})
        values = as_numeric([text.removesuffix("L") for text in literals])[0] if literals else ()
        self.numbers = dict(zip(literals, map(float, values), strict=True))

    def peek_operator(self) -> str | None:
        """Return the next token if it is an operator, and an empty string at the end."""
        return self.pending[-1].text if self.pending[-1].kind in ("sign", "end") else None

    def make_error(self, advice: str) -> FormulaError:
        return make_syntax_error(self.source, self.pending[-1].position, advice)

    def expect(self, operator: str) -> None:
        if self.peek_operator() != operator:
            expected = f"'{operator}' or an operator" if operator else "an operator"
            raise self.make_error(f"{expected} should follow; a name with spaces needs backquotes")
        self.pending.pop()

    def parse_expression(self, min_precedence: int = 0) -> Node:
        """Parse an operand and all following operators with precedence above `min_precedence`."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise LimitError(f"a formula may be nested {MAX_NESTING} deep")
        left = self.parse_operand()
        while operator := self.peek_operator():
            if operator in ("(", "[", "[[") and min_precedence < _POSTFIX_PRECEDENCE:
                left = self.parse_postfix(left, operator)
            elif get_precedence(operator) > min_precedence:
                self.pending.pop()
                right = self.parse_expression(get_precedence(operator) - (operator == "^"))
                left = Call(operator, (left, right))
            else:
                break
        self.depth -= 1
        return left

    def parse_operand(self) -> Node:
        operator = self.peek_operator()
        if operator is None:
            return _parse_atom(self.pending.pop(), self.numbers)
        if operator != "(" and operator not in PREFIX_PRECEDENCE:
            raise self.make_error("a variable, number or call should follow")
        self.pending.pop()
        inner = self.parse_expression(PREFIX_PRECEDENCE.get(operator, 0))
        if operator == "(":
            self.expect(")")
        return Call(operator, (inner,))

    def parse_postfix(self, left: Node, opening: str) -> Node:
        named = isinstance(left, Name) or (isinstance(left, Call) and left.function == "::")
        if opening == "(" and not named:
            raise self.make_error("an operator should follow")
        self.pending.pop()
        closing = ")" if opening == "(" else "]"
        arguments, keywords = self.parse_arguments(closing)
        for _ in opening:
            self.expect(closing)
        if opening == "(":
            return Call(deparse(left), arguments, keywords)
        return Call(opening, (left, *arguments), (None, *keywords))

    def parse_arguments(self, closing: str) -> tuple[tuple[Node, ...], tuple[str | None, ...]]:
        arguments: list[Node] = []
        keywords: list[str | None] = []
        while arguments or self.peek_operator() != closing:
            keyword = None
            if self.peek_operator() is None and self.pending[-2][:2] == ("sign", "="):
                keyword = self.pending.pop().text
                self.pending.pop()
            empty = self.peek_operator() in (",", closing)
            arguments.append(Constant(None, "") if empty else self.parse_expression())
            keywords.append(keyword)
            if self.peek_operator() != ",":
                break
            self.pending.pop()
        return tuple(arguments), tuple(keywords)


def _parse_atom(token: Token, numbers: dict[str, float]) -> Node:
    if token.kind == "text":
        return make_constant(token.text)
    if token.kind == "number":
        number = numbers[token.text]
        is_integer = token.text.endswith("L") and number.is_integer() and number < 2**31
        return make_constant(int(number) if is_integer else number)
    if token.kind == "name" and token.text in _WORDS:
        return Constant(_WORDS[token.text], token.text)
    return Name(token.text)
