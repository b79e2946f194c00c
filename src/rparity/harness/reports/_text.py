"""Escaping of user text for reports."""

import re

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def escape_unprintable(text: str) -> str:
    """Escape characters that are invalid in XML or UTF-8, and terminal control characters."""
    return _UNPRINTABLE.sub(lambda result: ascii(result[0])[1:-1], text)
