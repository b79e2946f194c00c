"""R's random stream: the Mersenne Twister (Matsumoto and Nishimura, 1998), seeded as R seeds it."""

import hashlib
import numbers
import os
import secrets
from typing import Any, Literal

import numpy as np

from rparity._compat.numpy_internals import view_mt19937_state
from rparity._core.conditions import match_arg, warn
from rparity._core.data.arrays import Array
from rparity._core.jit.nonallocating import compile_force_inline, compile_internal
from rparity.errors import InputError, UnsupportedError
from rparity.typing import VectorLike

_WORDS = 624
_TWIST_OFFSET = 397
_UNIT = 2.0**-32
# R never returns exactly 0: it substitutes half of the smallest increment.
_SMALLEST = 0.5 / (2.0**32 - 1)
# The first element of .Random.seed: Mersenne-Twister, Inversion, and the sampler.
_KIND_CODES = {"Rounding": 403, "Rejection": 10403}


class RRandom:
    """One stream of R's default generator.

    `RRandom(1)` generates the same sequence as R after `set.seed(1)`.

    `sample_kind="Rounding"` selects the sampler of R before 3.6.

    Parameters
    ----------
    seed : int
        The seed. None takes one from the operating system.
    sample_kind : str
        "Rejection", or "Rounding" for the sampler of R before 3.6.
    """

    def __init__(self, seed: int | None = None, sample_kind: str = "Rejection") -> None:
        self._generator = np.random.MT19937(0)
        # Bulk draws by NumPy and single draws in kernels advance this same state.
        self.state: Array = view_mt19937_state(self._generator)
        self.sample_kind = match_arg(sample_kind, tuple(_KIND_CODES), "sample_kind")
        self.set_seed(seed)

    @property
    def rounding(self) -> bool:
        """Return whether `sample` uses the sampler of R before 3.6."""
        return self.sample_kind == "Rounding"

    def set_seed(self, seed: int | None) -> None:
        """Reinitialise the generator state from `seed`.

        If `seed` is None, a seed is obtained from the operating system.

        Parameters
        ----------
        seed : int
            The seed. None takes one from the operating system.

        Examples
        --------
        >>> from rparity import RRandom
        >>> fit = RRandom(1)
        >>> fit.set_seed(2)
        """
        word = secrets.randbits(32) if seed is None else _validate_seed(seed) % 2**32
        steps = []
        for _ in range(51 + _WORDS):
            word = (69069 * word + 1) % 2**32
            steps.append(word)
        self.state[:_WORDS] = steps[51:]
        self.state[_WORDS] = _WORDS
        self._unsaved: tuple[Array, Array] | None = None

    def uniform(self, count: int) -> Array:
        """Return the next `count` uniform draws from the interval (0, 1).

        Parameters
        ----------
        count : int
            The number of draws.

        Returns
        -------
        ndarray
            The draws.

        Examples
        --------
        >>> from rparity import RRandom
        >>> fit = RRandom(1)
        >>> result = fit.uniform(3)
        """
        draws: Array = self._generator.random_raw(count) * _UNIT
        return np.maximum(draws, _SMALLEST, out=draws)

    def get_unsaved_state(self) -> Array:
        """Return the state for R code that draws without saving the generator afterwards.

        Returns
        -------
        ndarray
            A copy of the state, which stays in use until the next ordinary draw or seed.

        Examples
        --------
        >>> from rparity import RRandom
        >>> fit = RRandom(1)
        >>> result = fit.get_unsaved_state()
        """
        if self._unsaved is None or not np.array_equal(self._unsaved[0], self.state):
            self._unsaved = self.state.copy(), self.state.copy()
        return self._unsaved[1]

    def to_random_seed(self) -> Array:
        """Return the generator state in the format of R's `.Random.seed`.

        Returns
        -------
        ndarray
            626 integers.

        Examples
        --------
        >>> from rparity import RRandom
        >>> fit = RRandom(1)
        >>> result = fit.to_random_seed()
        """
        header = [_KIND_CODES[self.sample_kind], self.state[_WORDS]]
        return np.concatenate([np.array(header, np.int32), self.state[:_WORDS].view(np.int32)])

    @classmethod
    def from_random_seed(cls, random_seed: VectorLike) -> RRandom:
        """Create a generator with the state in `random_seed`, a value of R's `.Random.seed`.

        Parameters
        ----------
        random_seed : VectorLike
            The 626 integers of `.Random.seed`.

        Returns
        -------
        RRandom
            The generator.

        Examples
        --------
        >>> from rparity import RRandom
        >>> fit = RRandom(1)
        >>> result = RRandom.from_random_seed(fit.to_random_seed())
        """
        numbers = np.asarray(random_seed)
        if numbers.ndim != 1 or not numbers.size or numbers.dtype.kind not in "iuf":
            raise InputError("a .Random.seed is a vector of integers")
        kinds = {code: kind for kind, code in _KIND_CODES.items()}
        if numbers[0] not in kinds:
            raise UnsupportedError(
                f".Random.seed has kind {numbers[0]}: only R's default generator is ported"
            )
        if numbers.size != _WORDS + 2 or not 0 < numbers[1] <= _WORDS:
            raise InputError(f"a .Random.seed has {_WORDS + 2} integers, the second in 1..{_WORDS}")
        # The word 2^31 is R's integer NA, which arrives as NaN in a float vector.
        words = np.nan_to_num(numbers[2:], nan=-(2**31)).astype(np.int64)
        stream = cls(0, kinds[numbers[0]])
        stream.state[:_WORDS] = words % 2**32
        stream.state[_WORDS] = numbers[1]
        return stream

    def move_to(self, other: RRandom) -> None:
        """Copy the state of `other` into this generator, like assigning to `.Random.seed`.

        Parameters
        ----------
        other : RRandom
            The generator whose state is copied.

        Examples
        --------
        >>> from rparity import RRandom
        >>> fit = RRandom(1)
        >>> fit.move_to(RRandom(2))
        """
        self.state[:], self.sample_kind, self._unsaved = other.state, other.sample_kind, None

    def copy(self) -> RRandom:
        """Return an independent generator with the same state.

        Returns
        -------
        RRandom
            The copy.

        Examples
        --------
        >>> from rparity import RRandom
        >>> fit = RRandom(1)
        >>> result = fit.copy()
        """
        return self.from_random_seed(self.to_random_seed())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_random_seed, (self.to_random_seed(),)

    def __repr__(self) -> str:
        return f"<RRandom {compute_stream_fingerprint(self.to_random_seed())}>"


type Rng = RRandom | int | None

_shared = RRandom()
if hasattr(os, "register_at_fork"):
    # Reseed after a fork so that the child has its own stream, as with spawn and R's mclapply.
    os.register_at_fork(after_in_child=lambda: _shared.set_seed(None))


def shared_stream() -> RRandom:
    """Return the generator that `set_seed` sets and that ports use by default.

    Returns
    -------
    RRandom
        The shared generator.

    Examples
    --------
    >>> result = shared_stream()
    """
    return _shared


def set_seed(seed: int | None, sample_kind: Literal["Rejection", "Rounding"] | None = None) -> None:
    """Seed the shared generator, as R's `set.seed` does.

    Parameters
    ----------
    seed : int
        The seed. None takes one from the operating system.
    sample_kind : {"Rejection", "Rounding"}, optional
        "Rounding" selects the sampler of R before 3.6. The choice persists until another is given.

    Examples
    --------
    >>> from rparity.base import runif
    >>> set_seed(1)
    >>> runif(2).round(7).tolist()
    [0.2655087, 0.3721239]
    """
    _shared.set_seed(seed)
    if sample_kind is not None:
        _shared.sample_kind = match_arg(sample_kind, tuple(_KIND_CODES), "sample_kind")
        if _shared.rounding:
            warn("non-uniform 'Rounding' sampler used")


def resolve_rng(rng: Rng) -> RRandom:
    """Return the generator for a port's `rng` argument."""
    if rng is None:
        return _shared
    if isinstance(rng, RRandom):
        return rng
    if not isinstance(rng, numbers.Real):
        raise InputError(f"rng must be None, a seed or an RRandom, not {type(rng).__name__}")
    return RRandom(rng)


def compute_stream_fingerprint(random_seed: Array) -> str:
    """Return a short hash of a `.Random.seed` vector."""
    return hashlib.sha256(np.asarray(random_seed, dtype=">i4").tobytes()).hexdigest()[:16]


def _validate_seed(seed: Any) -> int:
    if not isinstance(seed, numbers.Real) or not abs(float(seed)) < 2**31:
        raise InputError(f"supplied seed is not a valid integer: {seed!r}")
    return int(float(seed))


@compile_internal
def _twist_state(state: Array) -> None:
    for word in range(_WORDS):
        following = word + 1 if word + 1 < _WORDS else 0
        distant = word + _TWIST_OFFSET - (_WORDS if word + _TWIST_OFFSET >= _WORDS else 0)
        joined = (np.int64(state[word]) & 0x80000000) | (np.int64(state[following]) & 0x7FFFFFFF)
        state[word] = np.int64(state[distant]) ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)
    state[_WORDS] = 0


@compile_force_inline
def draw_uniform(state: Array) -> float:
    """Return one uniform draw and advance `state`, an `RRandom.state`. Called from kernels."""
    if state[_WORDS] >= _WORDS:
        _twist_state(state)
    position = np.int64(state[_WORDS])
    state[_WORDS] = position + 1
    bits = np.int64(state[position])
    bits ^= bits >> 11
    bits ^= (bits << 7) & 0x9D2C5680
    bits ^= (bits << 15) & 0xEFC60000
    bits ^= bits >> 18
    return max(float(bits) * _UNIT, _SMALLEST)
