"""Primitive readers for the three encodings of R's serialization: XDR, native binary and ASCII."""

import re
import struct
from typing import Literal

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.r_values._model import NA_INTEGER, NA_REAL

_TOKEN = re.compile(rb"\s*(\S+)")


class BinaryStream:
    """Reads 32-bit integers, doubles and byte strings in `byte_order`."""

    def __init__(self, data: bytes, offset: int, byte_order: Literal["<", ">"]) -> None:
        self.data, self.offset, self._byte_order = data, offset, byte_order
        self._integer = struct.Struct(f"{byte_order}i")

    def read_integer(self) -> int:
        self.offset += 4
        return int(self._integer.unpack_from(self.data, self.offset - 4)[0])

    def read_string(self, length: int) -> bytes:
        start, self.offset = self.offset, self.offset + length
        if self.offset > len(self.data):
            raise ValueError("the data end inside a string")
        return self.data[start : self.offset]

    def read_array(self, dtype: str, length: int) -> Array:
        stored = np.frombuffer(self.data, self._byte_order + dtype, length, self.offset)
        self.offset += stored.nbytes
        return stored.astype(dtype)


class AsciiStream:
    """Reads the whitespace-separated tokens that `ascii = TRUE` writes."""

    def __init__(self, data: bytes, offset: int) -> None:
        self.data, self.offset = data, offset

    def _read_token(self) -> bytes:
        match = _TOKEN.match(self.data, self.offset)
        if match is None:
            raise ValueError("the data end early")
        self.offset = match.end()
        return match[1]

    def read_integer(self) -> int:
        token = self._read_token()
        return NA_INTEGER if token == b"NA" else int(token)

    def _read_double(self) -> float:
        token = self._read_token().decode()
        return NA_REAL if token == "NA" else float.fromhex(token) if "x" in token else float(token)

    def read_string(self, length: int) -> bytes:
        # R writes C escapes, with octal codes for spaces and non-ASCII bytes.
        token = self._read_token() if length else b""
        unescaped = re.sub(rb"\\([\\?])", lambda match: b"\\%03o" % match[1][0], token)
        return unescaped.decode("unicode_escape").encode("latin-1")

    def read_array(self, dtype: str, length: int) -> Array:
        if dtype == "u1":
            return np.array([int(self._read_token(), 16) for _ in range(length)], dtype)
        read = self._read_double if dtype == "f8" else self.read_integer
        return np.array([read() for _ in range(length)], dtype)
