"""Text cells stored in one byte buffer."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array


@dataclass(frozen=True, eq=False)
class Cells:
    """NUL-terminated slices of one buffer. `starts` and `lengths` have the same shape."""

    buffer: Array
    starts: Array
    lengths: Array

    @classmethod
    def from_texts(cls, texts: list[str]) -> Cells:
        joined = "\0".join([*texts, ""])
        if joined.count("\0") > len(texts):
            return cls.from_texts([text.replace("\0", "?") for text in texts])
        return cls.from_bytes(joined.encode(errors="replace"))

    @classmethod
    def from_bytes(cls, data: bytes) -> Cells:
        buffer = np.frombuffer(data, np.uint8)
        bounds = np.concatenate([[0], np.flatnonzero(buffer == 0) + 1])
        return cls(buffer, bounds[:-1], bounds[1:] - bounds[:-1] - 1)

    def __getitem__(self, index: Any) -> Cells:
        return Cells(self.buffer, self.starts[index], self.lengths[index])

    def get_text(self, place: int) -> str:
        start = self.starts[place]
        return self.buffer[start : start + self.lengths[place]].tobytes().decode()

    def get_texts(self) -> list[str]:
        spans = self.lengths + 1
        shifts = np.repeat(self.starts - (np.cumsum(spans) - spans), spans)
        joined: bytes = self.buffer[shifts + np.arange(len(shifts))].tobytes()
        return joined.decode().split("\0")[:-1]

    def match_any(self, texts: list[str]) -> Array:
        """Return a mask of the cells that equal one of `texts`."""
        result = np.zeros(self.starts.size, bool)
        for requested in map(str.encode, texts):
            indices = np.flatnonzero(self.lengths == len(requested))
            starts = self.starts.reshape(-1)[indices]
            for offset, byte in enumerate(requested):
                same = self.buffer[starts + offset] == byte
                indices, starts = indices[same], starts[same]
            result[indices] = True
        return result.reshape(self.starts.shape)
