"""Splitting of a whole file into fields by the rules of R's `scan`."""

import functools
import re
from dataclasses import dataclass

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.data.cells import Cells
from rparity._core.known_differences import note_known_difference
from rparity.errors import InputError

# Marker bytes that cannot occur in UTF-8 text without NUL.
_FIELD_END, _LINE_END, _QUOTED = b"\0", b"\xfe", b"\xfd"
_LETTER = rb"[0-9A-Za-z\x80-\xf4]"
_PADDING = re.compile(rb"(?<![^\0\xfe])[ \t]++|(?<![ \t])[ \t]++(?=[\0\xfe])")
_FIRST_LINE = re.compile(rb"\xfe*[^\xfe]*\xfe?")


@dataclass(frozen=True, eq=False)
class Lines:
    """Each line's first field and its count of fields. The last cell is an empty sentinel."""

    cells: Cells
    firsts: Array
    counts: Array
    skipped: int

    def get_fields(self, line: int) -> list[str]:
        return self.cells[self.firsts[line] : self.firsts[line] + self.counts[line]].get_texts()

    def get_line_number(self, line: int) -> int:
        """Return the file line number of `line`, counting line breaks in quoted cells."""
        before = self.cells.buffer[: self.cells.starts[self.firsts[line]]]
        return int(self.skipped + line + 1 + np.count_nonzero(before == ord("\n")))


@dataclass(frozen=True)
class Dialect:
    """Field-splitting options; an empty `sep` matches any run of spaces and tabs."""

    sep: bytes
    quotes: bytes
    comment: bytes
    strip_white: bool


def split_lines(data: bytes, dialect: Dialect, header: bool, skipped: int) -> Lines:
    """Split `data` into fields; it must be UTF-8 without NUL, with LF-terminated lines."""
    quotes = bytes(quote for quote in dialect.quotes if quote in data)
    quoted = _make_quoted_pattern(quotes, bool(dialect.sep))
    if dialect.comment and dialect.comment in data:
        comment = re.escape(dialect.comment) + rb"[^\n]*"
        data = re.sub(b"(%s)|%s" % (quoted, comment), rb"\1", data)
    if quotes == b'"' and dialect.sep and not dialect.strip_white:
        data = _strip_redundant_quotes(data, dialect.sep)
    parts = re.split(b"(%s)" % quoted, data) if quotes else [data]
    _reject_unbalanced_quotes(parts, dialect, skipped)
    if b"'" in quotes and dialect.sep and any(b"'" in part for part in parts[::2]):
        note_known_difference("R takes an apostrophe inside a word for a quote, and loses rows")
    bare = _mark_ends(_QUOTED.join(parts[::2]), dialect, header)
    if quotes:
        parts[::2], parts[1::2] = (
            bare.split(_QUOTED),
            _unquote_segments(parts[1::2], bool(dialect.sep)),
        )
        bare = b"".join(parts)
    cells = Cells.from_bytes(bare.replace(_LINE_END, _FIELD_END) + _FIELD_END)
    line_ends = np.flatnonzero(np.frombuffer(bare, np.uint8) == ord(_LINE_END))
    bounds = np.concatenate([[0], np.searchsorted(cells.starts, line_ends, side="right")])
    return Lines(cells, bounds[:-1], bounds[1:] - bounds[:-1], skipped)


def _strip_redundant_quotes(data: bytes, sep: bytes) -> bytes:
    """Remove quotes that do not affect splitting, which enables the fast path.

    The first line keeps them, since they preserve a header's padding.
    """
    start = data.find(b"\n", len(data) - len(data.lstrip(b"\n")))
    unused = re.compile(rb'(?:[^"]*+"[^"\n%s]*+"(?!"))*+[^"]*+' % re.escape(sep))
    if data.count(b'"', 0, start) % 2 or not unused.fullmatch(data, start):
        return data
    return data[:start] + data[start:].translate(None, b'"')


@functools.cache
def _make_quoted_pattern(quotes: bytes, separated: bool) -> bytes:
    """Match a quoted span, up to its closing quote or to the end of the text.

    Between separators a quote opens anywhere and is escaped by doubling. Between spaces it opens
    only a field, and a backslash escapes it. Unlike in R, an apostrophe in a word is text.
    """
    choices = []
    for mark in (re.escape(bytes([quote])) for quote in quotes):
        if separated:
            opening = rb"(?<!%s')" % _LETTER if mark == b"'" else b""
            inner = rb"[^%s]++|%s%s" % (mark, mark, mark)
        else:
            opening, inner = rb"(?<![^ \t\n]%s)" % mark, rb"[^%s\\]++|\\[\s\S]" % mark
        if mark == b"'":
            inner += rb"|(?<=%s)'(?=%s)" % (_LETTER, _LETTER)
        choices.append(rb"%s%s(?:%s)*+%s?" % (mark, opening, inner, mark))
    return b"|".join(choices) or rb"(?!)"


def _reject_unbalanced_quotes(parts: list[bytes], dialect: Dialect, skipped: int) -> None:
    """Raise if a quoted span crosses lines without being a whole cell.

    R would merge the enclosed rows into one cell.
    """
    if b"\n" not in b"".join(parts[1::2]):
        return
    edges = b"\n \t" + dialect.sep
    for index in range(1, len(parts), 2):
        before, quoted, after = parts[index - 1 : index + 2]
        if b"\n" not in quoted:
            continue
        opens_cell = not before.rstrip(b" ")[-1:].strip(b"\n" + dialect.sep) or not dialect.sep
        # Between two ditto marks, the quoted text starts and ends at the boundary of a cell.
        are_ditto_marks = bool(dialect.sep) and {quoted[1], quoted[-2]} <= set(b"\n" + dialect.sep)
        if are_ditto_marks or not (opens_cell and after and after[0] in edges):
            note_known_difference("R joins the rows between two stray quotes")
            line = skipped + 1 + sum(part.count(b"\n") for part in parts[:index])
            fault = "a stray quote joins lines" if after else "EOF within quoted string"
            raise InputError(
                f"{fault}: the {quoted[:1].decode()} on line {line} would merge the rows "
                "after it. If it is text, leave it out of 'quote', as in quote=''"
            )


def _mark_ends(bare: bytes, dialect: Dialect, header: bool) -> bytes:
    """Replace the separators and line breaks outside quotes with marker bytes."""
    if not dialect.sep:
        bare = bare.replace(b"\t", b" ").replace(_QUOTED, _QUOTED + b" ")
        while b"  " in bare:
            bare = bare.replace(b"  ", b" ")
        bare = bare.replace(b" \n", b"\n").replace(b"\n ", b"\n").lstrip(b" ")
    marked = bare.translate(bytes.maketrans((dialect.sep or b" ") + b"\n", _FIELD_END + _LINE_END))
    if dialect.sep and dialect.strip_white:
        return _PADDING.sub(b"", marked)
    if dialect.sep and header:
        return _FIRST_LINE.sub(lambda line: _PADDING.sub(b"", line[0]), marked, count=1)
    return marked


def _unquote_segments(segments: list[bytes], separated: bool) -> list[bytes]:
    contents = [segment[1:-1] for segment in segments]
    everything = b"".join(contents)
    for mark in {segment[:1] for segment in segments}:
        escaped = (mark if separated else b"\\") + mark
        if escaped in everything:
            contents = [
                content.replace(escaped, mark) if segment.startswith(mark) else content
                for content, segment in zip(contents, segments, strict=True)
            ]
    return contents
