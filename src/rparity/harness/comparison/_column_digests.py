"""Digests that replace input columns in a recording. They detect a change but store no value."""

import hashlib
import json
import math

import numpy as np

from rparity._core.data.arrays import Array
from rparity.harness.comparison._conversions import as_text
from rparity.harness.comparison._digits import MAX_DIGITS
from rparity.harness.comparison._invariances import is_whole
from rparity.harness.comparison._nodes import Cells

# Fractional numbers are hashed by bucket, since two CSV parsers differ in the last bits. A bucket
# is 2^24 adjacent doubles wide, which is a relative width below 4e-9.
_BUCKET_BITS = 24


def compute_column_digest(column: Cells) -> str:
    """Return "<method> <hash>" for a vector. The method is "labels", or "buckets+<offset>"."""
    if column.kind != "number" or is_whole(column.values):
        return _hash_column(column, "labels")
    # The offset puts the bucket boundaries in the widest interval that contains no value.
    residues = np.unique(_get_bits(column.values) % 2**_BUCKET_BITS)
    widths = np.diff(residues, append=residues[0] + 2**_BUCKET_BITS)
    boundary = int(residues[widths.argmax()] + widths.max() // 2)
    return _hash_column(column, f"buckets+{-boundary % 2**_BUCKET_BITS}")


def matches_digest(column: Cells, digest: str) -> bool:
    return _hash_column(column, digest.partition(" ")[0]) == digest


def get_digest_digits(digest: str) -> float:
    """Return the number of significant digits that a match with `digest` guarantees."""
    return (52 - _BUCKET_BITS) * math.log10(2) if digest.startswith("buckets") else MAX_DIGITS


def _get_bits(numbers: Array) -> Array:
    return np.where(np.isnan(numbers), np.nan, numbers + 0.0).view(np.int64)


def _hash_column(column: Cells, method: str) -> str:
    offset = method.partition("+")[2]
    if offset.isdecimal() and not (column.is_textual or column.is_temporal):
        buckets = (_get_bits(column.values) + int(offset) % 2**_BUCKET_BITS) >> _BUCKET_BITS
        content = buckets.astype("<i8").tobytes()
    else:
        content = json.dumps(as_text(column).tolist()).encode()
    return f"{method} {hashlib.sha256(content).hexdigest()[:32]}"
