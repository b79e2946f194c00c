"""A recording that also holds its inputs, such as a failure that Hypothesis has shrunk."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity._core.r_values import to_python
from rparity.errors import InputError, RecordingError
from rparity.harness.protocol import Reference, Request
from rparity.harness.recordings import RecordingFile, decode, encode

_NAME = "case"
_REMEDY = "pytest --r-mode record"
# Converters that restore an input's Python container type, by type name. R does not distinguish
# these types and has no scalars.
_VECTORS: dict[str, Callable[[Any], Any]] = {
    "list": lambda value: pd.Series(value).tolist(),
    "ndarray": lambda value: np.atleast_1d(np.asarray(value)),
    "Series": pd.Series,
    "Categorical": pd.Categorical,
}


class SavedCase(NamedTuple):
    """The result of `load_case`.

    Attributes
    ----------
    inputs : dict[str, object]
        The inputs of the R code.
    expected : Reference
        R's answer.
    """

    inputs: dict[str, Any]
    expected: Reference


def save_case(expected: Reference, path: str | os.PathLike[str]) -> None:
    """Save the result of `r.run` with its inputs.

    Parameters
    ----------
    expected : Reference
        The result of `r.run`.
    path : str or os.PathLike[str]
        The file.

    Examples
    --------
    >>> save_case(expected, "failure.case.json")  # doctest: +SKIP
    """
    if expected.request is None:
        raise InputError("only what r.run or r.script returned can be saved as a case")
    request = expected.request
    inputs = {
        name: {"python": type(request.inputs[name]).__name__, "value": encode(value)}
        for name, value in request.r_inputs.items()
    }
    file = RecordingFile(Path(path), _REMEDY)
    file.put(_NAME, request, expected.answer, inputs=inputs)
    file.save()


def load_case(path: str | os.PathLike[str]) -> SavedCase:
    """Load a case that `save_case` wrote. It needs no R.

    Parameters
    ----------
    path : str or os.PathLike[str]
        The file.

    Returns
    -------
    SavedCase
        The inputs and R's answer.

    Examples
    --------
    >>> result = load_case("failure.case.json")  # doctest: +SKIP
    """
    file = RecordingFile(Path(path), _REMEDY)
    if _NAME not in file.names:
        raise RecordingError(f"{path} holds no saved case")
    entry = file.get_entry(_NAME)
    try:
        inputs = {
            name: _VECTORS.get(stored["python"], lambda v: v)(to_python(decode(stored["value"])))
            for name, stored in entry.get("inputs", {}).items()
        }
        code = "\n".join(entry["request"].get("code", ()))
    except (AttributeError, KeyError, TypeError, ValueError) as cause:
        raise file.make_corruption_error(cause) from None
    return SavedCase(inputs, Reference(file.read_answer(_NAME), Request(code=code, inputs=inputs)))
