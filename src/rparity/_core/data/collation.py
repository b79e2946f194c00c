"""String collation: R's ICU order in an English locale, or code point order (LC_ALL=C)."""

import unicodedata
from collections.abc import Iterable
from typing import Literal

from rparity._core.conditions import match_arg

_COLLATIONS = ("en", "C")
_current = "en"

# ICU's order of the characters that sort before digits and letters.
_SIGNS = (
    "\t\n\v\f\r _-\u2010\u2012\u2013\u2014,;:!\u00a1?\u00bf.\u00b7'\u2018\u2019\u201a\u2039\u203a"
    '"\u201c\u201d\u201e\u00ab\u00bb()[]{}\u00a7\u00b6@*/\\&#%\u2030\u2020\u2021\u2022'
    "`\u00b4\u00a8^\u00af\u00b8\u00b0\u00a9\u00ae\u2190\u2192\u2191\u2193+\u00b1\u00f7\u00d7<=>"
    "\u00ac|\u00a6~\u2212\u2264\u2265\u00a4\u00a2$\u00a3\u00a5\u20ac"
)
# Combining marks in collation order: acute, grave, breve, circumflex, caron, ring, diaeresis,
# double acute, tilde, dot, stroke, cedilla, ogonek, macron.
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304"
# Decompositions that ICU applies for sorting but Unicode normalisation does not define.
_SPELT_AS = {
    "\u00f8": "o\u0338",
    "\u0142": "l\u0335",
    "\u0111": "d\u0335",
    "\u0127": "h\u0335",
    "\u00f0": "d\u036f",
    "\u00df": "s\u036fs",
    "\u00e6": "a\u036fe",
    "\u0153": "o\u036fe",
}

_Weights = tuple[list[int], list[int], list[int]]


def set_collation(collation: Literal["en", "C"]) -> None:
    """Set how text is sorted into factor levels.

    Parameters
    ----------
    collation : {"en", "C"}
        "en" is R's order in an English locale (`a A b B`), the default. "C" is code point order.

    Examples
    --------
    >>> set_collation("en")
    """
    global _current
    _current = match_arg(collation, _COLLATIONS, "collation")


def sort_text(texts: Iterable[str], collation: str | None = None) -> list[str]:
    selected = _current if collation is None else match_arg(collation, _COLLATIONS, "collation")
    return sorted(texts) if selected == "C" else sorted(texts, key=_make_english_key)


class _Level(dict[int, str]):
    """A `str.translate` table that maps characters to their weights at one collation level."""

    def __init__(self, level: int) -> None:
        self._level = level

    def __missing__(self, character: int) -> str:
        self[character] = "".join(map(chr, _get_collation_weights(chr(character))[self._level]))
        return self[character]


_LETTERS, _MARKS, _CASES = map(_Level, range(3))


def _make_english_key(text: str) -> tuple[str, str, str]:
    """Return a sort key that compares letters, then accents, then case (lower before upper)."""
    return text.translate(_LETTERS), text.translate(_MARKS), text.translate(_CASES)


def _get_collation_weights(character: str) -> _Weights:
    """Return the primary (letter), secondary (accent) and tertiary (case) weights."""
    if character in _SIGNS:
        return [0, _SIGNS.index(character)], [0], [0]
    letters: list[int] = []
    accents, cases = [], []
    variant = unicodedata.decomposition(character).startswith("<")
    for part in unicodedata.normalize("NFKD", character):
        for segment in _SPELT_AS.get(part.lower(), part.lower()):
            category = unicodedata.category(segment)
            if category == "Mn":
                accents.append(1 + _ACCENTS.index(segment) if segment in _ACCENTS else ord(segment))
            elif segment in _SIGNS or category not in ("Cc", "Cf"):
                group = {"N": 2, "L": 3}.get(category[0], 1)
                letters += (
                    (0, _SIGNS.index(segment)) if segment in _SIGNS else (group, ord(segment))
                )
                accents.append(0)
                cases.append(2 * part.isupper() + variant)
    return letters, accents, cases
