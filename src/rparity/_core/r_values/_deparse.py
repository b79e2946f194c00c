"""Deparsing of a deserialized call or formula to one line of R code."""

from collections.abc import Sequence

from rparity._core.printing.numbers import as_character
from rparity._core.r_values._model import NA_INTEGER, RValue

_UNSPACED_OPERATORS = ("^", ":", "/", "$", "@", "::", ":::")
_SPACED_OPERATORS = (
    "~",
    "+",
    "-",
    "*",
    "<",
    ">",
    "<=",
    ">=",
    "==",
    "!=",
    "&",
    "&&",
    "|",
    "||",
    "<-",
)
_BRACKETS = {"[": "]", "[[": "]]"}
_MAX_CODE_LENGTH = 100_000


def deparse_call(names: Sequence[str], elements: Sequence[RValue]) -> str:
    """Return the code of the call whose function and arguments are `elements`."""
    function, *operands = map(_deparse_operand, elements)
    arguments = [
        f"{name} = {code}" if name else code for name, code in zip(names[1:], operands, strict=True)
    ]
    if len(operands) == 2 and function in _UNSPACED_OPERATORS:
        code = function.join(operands)
    elif len(operands) == 2 and (function in _SPACED_OPERATORS or function.startswith("%")):
        code = f" {function} ".join(operands)
    elif len(operands) == 1 and function in ("~", "+", "-", "!"):
        code = function + operands[0]
    elif operands and function in _BRACKETS:
        code = f"{operands[0]}{function}{', '.join(arguments[1:])}{_BRACKETS[function]}"
    else:
        code = f"{function.removesuffix('(')}({', '.join(arguments)})"
    return code[:_MAX_CODE_LENGTH]


def _deparse_operand(value: RValue) -> str:
    if value.type == "null":
        return "NULL"
    if value.type == "list" or len(value) != 1:
        return f"<{value.type}>"
    (element,) = value.values
    if value.type == "opaque":
        return str(element)
    if element is None or (value.type != "double" and element == NA_INTEGER):
        return "NA"
    if value.type == "character":
        return '"' + str(element).replace("\\", "\\\\").replace('"', '\\"') + '"'
    return as_character(bool(element) if value.type == "logical" else element)
