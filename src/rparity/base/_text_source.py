"""Reading of a path, a file object or text as UTF-8, and diagnosis of a wrong separator."""

import bz2
import gzip
import lzma
import os
import re
import zlib
from pathlib import Path
from typing import Any

from rparity.errors import InputError

_SEPARATORS = {b"\t": "tabs", b";": "semicolons", b",": "commas", b"|": "bars"}
_R_ENCODINGS = {"UTF-8-BOM": "utf-8", "unknown": "utf-8", "UCS-2LE": "utf-16-le"}
_UNPACKERS: dict[str, Any] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
}
_INSPECTED_LINE_COUNT = 5


def read_source(file: Any, text: Any, encoding: str, skip_nul: bool) -> bytes:
    """Return `file` or `text` as UTF-8 bytes with LF line endings and no byte-order mark."""
    content = _read_content(file, text)
    if isinstance(content, bytes):
        content = _decode_content(content, _R_ENCODINGS.get(encoding, encoding))
    data = content.removeprefix("\ufeff").encode(errors="replace")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in data and not skip_nul:
        raise InputError(
            "the file contains embedded nulls. If it is UTF-16, pass file_encoding='UTF-16LE'; "
            "to drop them, pass skip_nul=True"
        )
    return data.replace(b"\0", b"") if skip_nul else data


def _read_content(file: Any, text: Any) -> str | bytes:
    if file is None and text is not None:
        return (text if isinstance(text, str) else "\n".join(map(str, text))) + "\n"
    try:
        if isinstance(file, str | os.PathLike):
            path = Path(file).expanduser()
            return bytes(_UNPACKERS.get(path.suffix, bytes)(path.read_bytes()))
        if hasattr(file, "read"):
            content: str | bytes = file.read()
            return content
    except (OSError, ValueError, EOFError, zlib.error, lzma.LZMAError) as error:
        advice = "; pass the table itself as text=" if "\n" in str(file) else ""
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot open file {str(file)[:200]!r}: {reason}{advice}") from None
    raise InputError("'file' must be a path or an open file; or pass text=")


def _decode_content(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UnicodeDecodeError as error:
        line = len(content[: error.start + 1].splitlines())
        raise InputError(
            f"line {line} is not {encoding} text. Name the encoding, as in "
            "file_encoding='cp1252' or 'UTF-16'; save a workbook as text first"
        ) from None


def suggest_separator(data: bytes, sep: bytes) -> str:
    """Return a hint if the first line lacks `sep` and the first lines share another separator."""
    lines = [line for line in data[:100_000].split(b"\n") if line.strip()][:_INSPECTED_LINE_COUNT]
    lines = [re.sub(rb'"[^"]*"', b"", line) for line in lines]
    for other, name in _SEPARATORS.items():
        if len(lines) < 2 or other in (sep or b"\t") or other not in lines[0]:
            continue
        own = lines[0].count(sep) if sep else len(lines[0].split()) - 1
        counts = {line.count(other) for line in lines[1:]}
        if own < lines[0].count(other) and counts <= {lines[0].count(other) + n for n in (0, 1)}:
            return f"the fields seem to be separated by {name}: pass sep={other.decode()!r}"
    return ""
