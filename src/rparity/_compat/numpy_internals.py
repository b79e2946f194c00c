"""NumPy's private interfaces."""

import ctypes

import numpy as np
from numpy.typing import NDArray


def view_mt19937_state(generator: np.random.MT19937) -> NDArray[np.uint32]:
    """Return a writable view of the generator's C struct: 624 state words, then the position."""
    words = (ctypes.c_uint32 * 625).from_address(generator.ctypes.state_address)
    words._owner = generator  # type: ignore[attr-defined]  # keeps the memory alive
    return np.ctypeslib.as_array(words)
