"""x87 extended precision in integer arithmetic, for processors whose long double is another type.

A number is `sign * mantissa * 2**exponent` with the top bit of its 64-bit mantissa set. A mantissa
of 0 marks a zero, an infinity or NaN, which `sign` then holds. Every operation rounds to nearest,
with ties to even.
"""

import math
from typing import Any

import numpy as np

from rparity._core.data.arrays import Array
from rparity._core.jit.kernels import compile_kernel, compile_subroutine

type _Number = tuple[Any, Any, float]

_DTYPE = np.dtype([("mantissa", np.uint64), ("exponent", np.int64), ("sign", np.float64)])
_ADD, _MULTIPLY, _DIVIDE = range(3)
_ZERO, _ONE, _HALF_WIDTH, _WIDTH = (np.uint64(n) for n in (0, 1, 32, 64))
_TOP_BIT, _LOW_HALF = np.uint64(2**63), np.uint64(2**32 - 1)
# The cost of one operation, in the loop steps that `Kernel.select_implementation` counts.
_STEPS_PER_OPERATION = 100


class EmulatedArray:
    """Emulated 80-bit float array with the ndarray operations that `Extended` supports."""

    __array_ufunc__ = None

    def __init__(self, records: Array) -> None:
        self.records = records

    @classmethod
    def convert(cls, values: Any) -> EmulatedArray:
        """Convert doubles or 64-bit integers exactly."""
        if isinstance(values, EmulatedArray):
            return values
        numbers = np.asarray(values)
        records = np.zeros(numbers.shape, _DTYPE)
        fractions, exponents = np.frexp(numbers.astype(float))
        is_regular = np.isfinite(fractions) & (fractions != 0)
        records["sign"] = np.where(is_regular, np.sign(fractions), fractions)
        if numbers.dtype == np.uint64:
            # Conversion to a double may have rounded up to the next power of two.
            exponents = exponents - (
                (numbers >> np.maximum(exponents - 1, 0).astype(np.uint64)) == 0
            )
            records["mantissa"] = numbers << (64 - exponents).astype(np.uint64)
        else:
            records["mantissa"] = np.ldexp(np.where(is_regular, np.abs(fractions), 0), 64)
        records["exponent"] = exponents - 64
        return cls(records)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.records.shape

    def astype(self, dtype: type[float]) -> Array:
        """Round to doubles."""
        mantissas, exponents = self.records["mantissa"], self.records["exponent"]
        # A subnormal double keeps fewer than 53 bits.
        shifts = np.clip(-1074 - exponents, 11, 65).astype(np.uint64)
        with np.errstate(over="ignore", under="ignore"):
            kept, remainders = mantissas >> shifts, mantissas << (_WIDTH - shifts)
            kept = kept + (
                (remainders > _TOP_BIT) | ((remainders == _TOP_BIT) & (kept & _ONE == 1))
            )
            magnitudes = np.ldexp(
                kept.astype(dtype), np.clip(exponents + shifts.astype(np.int64), -2000, 2000)
            )
        return np.asarray(self.records["sign"] * np.where(mantissas == 0, 1, magnitudes))

    def __getitem__(self, index: Any) -> EmulatedArray:
        return EmulatedArray(np.asarray(self.records[index]))

    def __setitem__(self, index: Any, values: Any) -> None:
        self.records[index] = self.convert(values).records

    def __neg__(self) -> EmulatedArray:
        records = self.records.copy()
        records["sign"] = -records["sign"]
        return EmulatedArray(records)

    def _apply_operation(self, operation: int, other: Any) -> EmulatedArray:
        left, right = np.broadcast_arrays(self.records, self.convert(other).records)
        result = left.flatten()
        with np.errstate(all="ignore"):
            _apply_elementwise.select_implementation(_STEPS_PER_OPERATION * left.size)(
                operation, result, right.flatten()
            )
        return EmulatedArray(result.reshape(left.shape))

    def __add__(self, other: Any) -> EmulatedArray:
        return self._apply_operation(_ADD, other)

    def __sub__(self, other: Any) -> EmulatedArray:
        return self._apply_operation(_ADD, -self.convert(other))

    def __rsub__(self, other: Any) -> EmulatedArray:
        return (-self)._apply_operation(_ADD, other)

    def __mul__(self, other: Any) -> EmulatedArray:
        return self._apply_operation(_MULTIPLY, other)

    def __truediv__(self, other: Any) -> EmulatedArray:
        return self._apply_operation(_DIVIDE, other)

    def accumulate(self, groups: Array, group_count: int) -> tuple[EmulatedArray, EmulatedArray]:
        """Add the elements in C order to their `groups`; return the totals and each partial sum."""
        totals, partial_sums = np.zeros(group_count, _DTYPE), self.records.flatten()
        with np.errstate(all="ignore"):
            _accumulate_group_totals.select_implementation(
                _STEPS_PER_OPERATION * len(partial_sums)
            )(partial_sums, groups.astype(np.int64).ravel(), totals)
        return EmulatedArray(totals), EmulatedArray(partial_sums)


@compile_kernel
def _apply_elementwise(operation: int, left: Array, right: Array) -> None:
    for index in range(len(left)):
        a, b = _load_number(left, index), _load_number(right, index)
        result = (
            _add_numbers(a, b)
            if operation == _ADD
            else _multiply_numbers(a, b)
            if operation == _MULTIPLY
            else _divide_numbers(a, b)
        )
        _store_number(left, index, result)


@compile_kernel
def _accumulate_group_totals(terms: Array, groups: Array, totals: Array) -> None:
    for index in range(len(terms)):
        total = _add_numbers(_load_number(totals, groups[index]), _load_number(terms, index))
        _store_number(totals, groups[index], total)
        _store_number(terms, index, total)


@compile_subroutine
def _load_number(records: Array, index: int) -> _Number:
    record = records[index]
    return record["mantissa"], record["exponent"], record["sign"]


@compile_subroutine
def _store_number(records: Array, index: int, number: _Number) -> None:
    record = records[index]
    record["mantissa"], record["exponent"], record["sign"] = number


@compile_subroutine
def _round_mantissa(high: Any, low: Any, exponent: Any, sign: float) -> _Number:
    """Normalise and round the 128-bit mantissa `high + low / 2**64`."""
    if high == _ZERO and low == _ZERO:
        return _ZERO, exponent, 0.0
    while high < _TOP_BIT:
        high, low, exponent = (high << _ONE) | (low >> (_WIDTH - _ONE)), low << _ONE, exponent - 1
    if low > _TOP_BIT or (low == _TOP_BIT and high & _ONE):
        high += _ONE
        if high == _ZERO:
            high, exponent = _TOP_BIT, exponent + 1
    return high, exponent, sign


@compile_subroutine
def _add_numbers(a: _Number, b: _Number) -> _Number:
    if a[0] == _ZERO or b[0] == _ZERO:
        is_finite = math.isfinite(a[2] + b[2])
        return (
            (b if a[0] == _ZERO else a)
            if is_finite and (a[0] or b[0])
            else (_ZERO, a[1], a[2] + b[2])
        )
    if (a[1], a[0]) < (b[1], b[0]):
        a, b = b, a
    if a[1] - b[1] > 66:
        return a
    shift = np.uint64(a[1] - b[1])
    if shift == _ZERO:
        high, low = b[0], _ZERO
    elif shift < _WIDTH:
        high, low = b[0] >> shift, b[0] << (_WIDTH - shift)
    else:  # sticky bit for the bits that are shifted out
        high, low = _ZERO, b[0] >> (shift - _WIDTH)
        low |= np.uint64(low << (shift - _WIDTH) != b[0])
    if a[2] != b[2]:
        return _round_mantissa(a[0] - high - np.uint64(low != _ZERO), _ZERO - low, a[1], a[2])
    total = a[0] + high
    if total >= high:
        return _round_mantissa(total, low, a[1], a[2])
    low = (total << (_WIDTH - _ONE)) | (low >> _ONE) | (low & _ONE)
    return _round_mantissa(_TOP_BIT | (total >> _ONE), low, a[1] + 1, a[2])


@compile_subroutine
def _multiply_numbers(a: _Number, b: _Number) -> _Number:
    if a[0] == _ZERO or b[0] == _ZERO:
        return _ZERO, a[1], a[2] * b[2]
    a_high, a_low, b_high, b_low = (
        a[0] >> _HALF_WIDTH,
        a[0] & _LOW_HALF,
        b[0] >> _HALF_WIDTH,
        b[0] & _LOW_HALF,
    )
    first_cross = a_high * b_low + ((a_low * b_low) >> _HALF_WIDTH)
    second_cross = a_low * b_high + (first_cross & _LOW_HALF)
    high = a_high * b_high + (first_cross >> _HALF_WIDTH) + (second_cross >> _HALF_WIDTH)
    return _round_mantissa(high, a[0] * b[0], a[1] + b[1] + 64, a[2] * b[2])


@compile_subroutine
def _divide_numbers(a: _Number, b: _Number) -> _Number:
    """Return `a / b` by long division, with 67 quotient bits and a sticky bit."""
    if a[0] == _ZERO or b[0] == _ZERO:
        return _ZERO, a[1], a[2] / b[2]
    remainder, high, low, has_carry = a[0], _ZERO, _ZERO, False
    for position in range(67):
        if has_carry or remainder >= b[0]:
            remainder -= b[0]
            if position < 64:
                high |= _TOP_BIT >> np.uint64(position)
            else:
                low |= _TOP_BIT >> np.uint64(position - 64)
        has_carry, remainder = remainder >= _TOP_BIT, remainder << _ONE
    low |= np.uint64(has_carry or remainder != _ZERO)
    return _round_mantissa(high, low, a[1] - b[1] - 63, a[2] * b[2])
