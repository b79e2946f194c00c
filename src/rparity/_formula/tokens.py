"""The tokenizer for R formula source code."""

import re
from typing import NamedTuple

from rparity.errors import FormulaError, LimitError

MAX_CHARACTERS = 200_000

_TOKEN = re.compile(
    r"""\s*(?:
      (?P<number>(?:0[xX][0-9a-fA-F]+|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)L?)
    | (?P<name>(?:[^\W\d_]|\.)[\w.]*)
    | (?P<quoted>`(?:[^`\\]|\\.)+`)
    | (?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    | (?P<sign>%[^%\s]*%|\*\*|<=|>=|==|!=|&&|\|\||::|\[\[|[-+*/^:~<>!&|$=,()\[\]])
    )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


class Token(NamedTuple):
    kind: str
    text: str
    position: int


def tokenize(source: str) -> list[Token]:
    if len(source) > MAX_CHARACTERS:
        raise LimitError(f"a formula may have {MAX_CHARACTERS:,} characters; use '.' for the rest")
    tokens, position, end = [], 0, len(source.rstrip())
    while position < end:
        match = _TOKEN.match(source, position)
        if match is None:
            position = end - len(source[position:end].lstrip())
            raise make_syntax_error(
                source, position, "put a name with odd characters in backquotes"
            )
        kind = str(match.lastgroup)
        text = match[kind]
        if kind in ("quoted", "text"):
            text = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text[1:-1])
        tokens.append(Token(kind, "^" if match[kind] == "**" else text, match.start(kind)))
        position = match.end()
    return [*tokens, Token("end", "", end)]


def make_syntax_error(source: str, position: int, advice: str) -> FormulaError:
    result = repr(source[position : position + 20]) if source[position:].strip() else "end"
    before = source[max(position - 40, 0) : position]
    return FormulaError(f"unexpected {result} in the formula after {before!r}: {advice}")
