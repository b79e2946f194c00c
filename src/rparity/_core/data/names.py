"""R's rules for syntactic names."""

import re

_RESERVED = frozenset(
    {"if", "else", "repeat", "while", "function", "for", "next", "break", "in"}
    | {"TRUE", "FALSE", "NULL", "Inf", "NaN"}
    | {"NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"}
)


_VALID_START = re.compile(r"[^\W\d_]|\.(?![0-9])")


# Python's `\w` matches superscripts and fractions, which R does not allow in names.
_INVALID = re.compile(r"[^\w.]|[\u00b2\u00b3\u00b9\u00bc-\u00be\u2070\u2074-\u2089\u2150-\u215f]")


def is_valid_name(name: str) -> bool:
    return repair_name(name, True) == name


def repair_name(name: str, underscores: bool) -> str:
    prefix = "" if _VALID_START.match(name) and not _INVALID.match(name) else "X"
    name = prefix + _INVALID.sub(".", name if underscores else name.replace("_", "."))
    return name + "." if name in _RESERVED else name
