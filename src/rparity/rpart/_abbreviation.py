"""Abbreviation of factor levels, compatible with R's `abbreviate`."""

from collections import Counter
from collections.abc import Callable, Sequence

# The characters to drop, in order. Each predicate gets a character and whether it ends its word.
_EXPENDABLE: tuple[Callable[[str, bool], bool], ...] = (
    lambda character, last: last and character in "aeiou",
    lambda character, last: character in "aeiou",
    lambda character, last: last and character.islower(),
    lambda character, last: character.islower(),
    lambda character, last: True,
)


def abbreviate_names(names: Sequence[str], length: int) -> list[str]:
    """Abbreviate names, lengthening those whose abbreviations would collide."""
    names = [name.strip(" ") for name in names]
    short: dict[str, str] = {}
    clashing = set(names)
    for allowed in range(length, max(length, *map(len, names)) + 1):
        short |= {name: _shorten_name(name, allowed) for name in clashing}
        counts = Counter(short.values())
        clashing = {name for name in short if counts[short[name]] > 1}
    return [short[name] for name in names]


def _shorten_name(name: str, length: int) -> str:
    """Drop characters from the right, except a word's first.

    Spaces are dropped last and are not counted.
    """
    words = [list(word) for word in name.split(" ")]
    for expendable in _EXPENDABLE:
        for word in reversed(words):
            for index in range(len(word) - 1, 0, -1):
                too_long = sum(map(len, words)) > length
                if too_long and expendable(word[index], index == len(word) - 1):
                    del word[index]
    text = " ".join(map("".join, words))
    return text.replace(" ", "") if len(text) > length else text
