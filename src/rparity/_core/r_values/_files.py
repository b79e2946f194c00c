"""Reader of R's .rds and .rda files."""

import importlib
import os
import re
from pathlib import Path
from typing import NamedTuple

from rparity._core.limits import check_memory
from rparity._core.r_values._deserializer import unserialize
from rparity._core.r_values._model import RValue
from rparity.errors import InputError, LimitError

_COMPRESSION_MODULES = {
    b"\x1f\x8b": "compression.gzip",
    b"BZh": "compression.bz2",
    b"\xfd7zXZ": "compression.lzma",
    b"\x28\xb5\x2f\xfd": "compression.zstd",
}
_WORKSPACE_HEADER = re.compile(rb"RD[XAB][23]\r?\n")
_CHUNK_BYTES = 2**26
# The chunks, their concatenation and the decoded vectors are in memory together.
_COPY_COUNT = 3


class RFile(NamedTuple):
    """The content of a file. The `value` of a workspace is the list of its variables."""

    value: RValue
    is_workspace: bool


def read_r_file(path: str | os.PathLike[str]) -> RFile:
    """Read a file that `saveRDS` or `save` wrote, with any of R's compressions."""
    data = _read_decompressed(Path(path))
    header = _WORKSPACE_HEADER.match(data)
    value = unserialize(data, header.end() if header else 0, os.fspath(path))
    if header and (value.type not in ("list", "null") or len(value.names or ()) != len(value)):
        raise InputError(f"{path} is not a readable R data file (its variables have no names)")
    return RFile(value, header is not None)


def _read_decompressed(path: Path) -> bytes:
    data = path.read_bytes()
    module = next((m for magic, m in _COMPRESSION_MODULES.items() if data.startswith(magic)), None)
    if module is None:
        return data
    chunks: list[bytes] = []
    try:
        with importlib.import_module(module).open(path) as file:
            while chunk := file.read(_CHUNK_BYTES):
                chunks.append(chunk)
                check_memory(len(chunks) * _CHUNK_BYTES, f"reading {path}", _COPY_COUNT)
    except LimitError:
        raise
    except Exception as cause:  # the four modules have no common exception class
        raise InputError(f"{path} is not a readable R data file ({cause})") from None
    return b"".join(chunks)
