"""Parsing of text to doubles that are bit-identical to R's.

R does not round correctly. It accumulates the digits into a long double, scales that by a power of
ten, and only then rounds to a double. One finite automaton parses many cells in parallel.
"""

import functools
import math
import re
from dataclasses import dataclass

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.data.cells import Cells
from rparity._core.numerics.extended import Extended, get_powers_of_ten, to_extended

# States of the automaton. The first four are the final states and give the cell's kind.
OTHER, BLANK, INTEGER, REAL = range(4)
_START, _PLUS, _MINUS, _WHOLE, _BARE_POINT, _POINT, _FRACTION = range(4, 11)
_MARK, _EXPONENT_MINUS, _EXPONENT_PLUS, _EXPONENT, _TRAILING = range(11, 16)

MAX_CHARACTERS = 1000
_USUAL_CHARACTERS = 31
_BATCH_BYTES = 2**18
_MAX_EXPONENT = 9999
_WORDS = re.compile(
    r"\s*(?:(?P<word>(?!NA)[-+]?(?i:nan|inf|infinity))"
    r"|(?P<hex>[-+]?0[xX](?=\.?[0-9a-fA-F])[0-9a-fA-F]*(?:\.[0-9a-fA-F]*)?(?:[pP][-+]?[0-9]+)?))\s*",
    re.ASCII,
)


@dataclass(frozen=True, eq=False)
class Numbers:
    """Per-cell parse results: the value (NaN if none), the kind, and a precision-loss flag."""

    values: Array
    kinds: Array
    inexact: Array


def read_decimals(cells: Cells, dec: str = ".") -> Numbers:
    """Parse decimal numbers. `read_word` parses R's other numeric literals."""
    starts, lengths = cells.starts.ravel(), cells.lengths.ravel()
    values, kinds = np.full(len(starts), np.nan), np.full(len(starts), OTHER, np.uint8)
    inexact = np.zeros(len(starts), bool)
    # The first byte excludes most non-numeric cells. Long cells are parsed in a separate group to
    # limit padding.
    possible = _build_transitions(dec)[256 * _START :].take(cells.buffer[starts]) != OTHER
    long = lengths > _USUAL_CHARACTERS
    groups = possible & ~long, possible & long & (lengths <= MAX_CHARACTERS)
    for group in map(np.flatnonzero, groups):
        step = _BATCH_BYTES // (lengths[group].max(initial=0) + 1)
        for first in range(0, len(group), step):
            indices = group[first : first + step]
            offsets = np.arange(lengths[indices].max() + 1)[:, None]
            characters = cells.buffer.take(starts[indices] + offsets, mode="clip")
            values[indices], kinds[indices], inexact[indices] = _run_automaton(characters, dec)
    return Numbers(*(part.reshape(cells.starts.shape) for part in (values, kinds, inexact)))


def read_word(text: str) -> float | None:
    """Parse `text` as NaN, an infinity or a hexadecimal number; return None if it is none."""
    match = _WORDS.fullmatch(text)
    if match is None:
        return None
    try:
        return float.fromhex(match["hex"] or match["word"])
    except OverflowError:
        return -math.inf if match["hex"].startswith("-") else math.inf


def as_numeric(texts: list[str]) -> tuple[Array, Array]:
    """Return R's `as.numeric` of the texts, and a mask of those that are not numbers."""
    with np.errstate(all="ignore"):
        numbers = read_decimals(Cells.from_texts(texts))
    failed = numbers.kinds == OTHER
    for index in np.flatnonzero(failed):
        if (value := read_word(texts[index])) is not None:
            numbers.values[index], failed[index] = value, False
        elif texts[index].strip() == "NA":
            failed[index] = False
    return numbers.values, failed


@functools.cache
def _build_transitions(dec: str) -> Array:
    """Return the flat transition table: entry `256 * state + byte` is `256 * next_state`."""
    digit, space, mark, end = "0123456789", " \t\n\v\f\r", "eE", "\0"
    unsigned = {digit: _WHOLE, dec: _BARE_POINT}
    ending = {space: _TRAILING, end: REAL}
    exponent = {digit: _EXPONENT}
    transitions = {
        _START: {space: _START, end: BLANK, "+": _PLUS, "-": _MINUS, **unsigned},
        _PLUS: unsigned,
        _MINUS: unsigned,
        _WHOLE: {digit: _WHOLE, dec: _POINT, mark: _MARK, space: _TRAILING, end: INTEGER},
        _BARE_POINT: {digit: _FRACTION},
        _POINT: {digit: _FRACTION, mark: _MARK, **ending},
        _FRACTION: {digit: _FRACTION, mark: _MARK, **ending},
        _MARK: {"+": _EXPONENT_PLUS, "-": _EXPONENT_MINUS, **exponent},
        _EXPONENT_PLUS: exponent,
        _EXPONENT_MINUS: exponent,
        _EXPONENT: {**exponent, **ending},
        _TRAILING: ending,
    }
    table = np.full((_TRAILING + 1, 256), OTHER, np.uint16)
    for final in (BLANK, INTEGER, REAL):
        table[final] = final
    for state, choices in transitions.items():
        for characters, next_state in choices.items():
            table[state, list(characters.encode())] = next_state
    return table.ravel() * np.uint16(256)


def _run_automaton(characters: Array, dec: str) -> tuple[Array, Array, Array]:
    """Run the automaton on all cells at once. Each column of `characters` is one cell."""
    table = _build_transitions(dec)
    states = np.empty(characters.shape, np.uint16)
    state = np.full(characters.shape[1], 256 * _START, np.uint16)
    for row, after in zip(characters, states, strict=True):
        state = table.take(state + row, out=after, mode="wrap")
    states >>= 8
    digits = characters - np.uint8(ord("0"))
    in_fraction = states == _FRACTION
    in_mantissa = in_fraction | (states == _WHOLE)
    count = in_mantissa.sum(axis=0, dtype=np.int16)
    integers = _accumulate_digits(digits, in_mantissa, np.zeros(len(count), np.uint64))
    mantissa, inexact = to_extended(integers), integers > np.uint64(2**53)
    if len(wide := np.flatnonzero(count > 19)):
        mantissa[wide] = _accumulate_digits(
            digits[:, wide], in_mantissa[:, wide], to_extended(np.zeros(len(wide)))
        )
        inexact[wide] = (mantissa[wide] - 2.0**53).astype(float) > 0
    exponent = -in_fraction.sum(axis=0, dtype=np.int16).astype(np.int64)
    if len(marked := np.flatnonzero((states == _EXPONENT).any(axis=0))):
        size = _accumulate_digits(
            digits[:, marked], states[:, marked] == _EXPONENT, np.zeros(len(marked))
        )
        sign = np.where((states[:, marked] == _EXPONENT_MINUS).any(axis=0), -1, 1)
        exponent[marked] += sign * np.minimum(size, _MAX_EXPONENT).astype(np.int64)
    values = _apply_exponent(mantissa, exponent, count)
    np.negative(values, out=values, where=(states == _MINUS).any(axis=0))
    kinds = states[-1]
    kinds[(kinds == INTEGER) & (np.abs(values) >= 2**31)] = REAL
    values[kinds < INTEGER] = np.nan
    return values, kinds, inexact


def _accumulate_digits(digits: Array, counted: Array, total: Extended) -> Extended:
    """Apply Horner's rule to the significant digits in each column. `total` must start as zeros."""
    for factor, digit in zip(counted * np.uint8(9) + np.uint8(1), digits * counted, strict=True):
        total *= factor
        total += digit
    return total


def _get_powers(exponents: Array, sign: int = 1) -> Extended:
    return get_powers_of_ten(int(exponents.max(initial=1)).bit_length(), sign)[exponents]


def _apply_exponent(mantissa: Extended, exponent: Array, count: Array) -> Array:
    # To avoid underflow below about 1e-300, R first divides the mantissa by 10 once per digit.
    if len(tiny := np.flatnonzero(exponent + count < -300)):
        for step in range(count[tiny].max()):
            mantissa[tiny[count[tiny] > step]] /= 10
        exponent[tiny] += count[tiny]
    powers = _get_powers(np.abs(exponent))
    values: Array = (mantissa / powers).astype(float)
    if len(small := np.flatnonzero(exponent < -307)):
        values[small] = (mantissa[small] * _get_powers(-exponent[small], -1)).astype(float)
    if len(large := np.flatnonzero(exponent > 0)):
        products = mantissa[large] * powers[large]
        overflows = (products - np.finfo(float).max).astype(float) > 0
        values[large] = np.where(overflows, np.inf, np.nan_to_num(products.astype(float)))
    return values
