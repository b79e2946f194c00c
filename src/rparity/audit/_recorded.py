"""Access to the recorded inputs and R results from a generated test file."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rparity._core.random.generator import RRandom
from rparity._registry.discovery import load_all_ports
from rparity.audit._inputs import to_argument
from rparity.audit._verdict import compare_call, evaluate_deferred_fields, restore_rng
from rparity.errors import RecordingError
from rparity.harness import RecordingFile
from rparity.harness.checks import run_python
from rparity.harness.recordings import decode

__tracebackhide__ = True

REMEDY = "rparity audit --emit"


class Recorded:
    """The inputs and R results that `rparity audit --emit` recorded for a script's calls.

    Reading them does not require R.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._file = RecordingFile(Path(path), REMEDY)
        load_all_ports()

    def input(self, name: str) -> Any:
        """Return the recorded input `name`, which the script passed to a call.

        Parameters
        ----------
        name : str
            The name of the input or call in the generated test.

        Returns
        -------
        object
            The data.
        """
        return to_argument(self._file.read_answer(self._resolve_key("input", name)).value)

    def run(self, name: str, work: Callable[[], object]) -> Any:
        """Call `work`, starting from the RNG state that R had before the call `name`.

        Parameters
        ----------
        name : str
            The name of the input or call in the generated test.
        work : Callable[[], object]
            The Python call.

        Returns
        -------
        object
            The value of `work`.
        """
        result = run_python(work, self._get_start_state(name))
        if result.error is not None:
            raise result.error
        return result.value

    def check(self, name: str, work: Callable[[], object]) -> Any:
        """Call `work` like `run`; assert that its value or error, warnings and RNG state match R.

        Parameters
        ----------
        name : str
            The name of the input or call in the generated test.
        work : Callable[[], object]
            The Python call.

        Returns
        -------
        object
            The value of `work`.
        """
        key, start = self._resolve_key("call", name), self._get_start_state(name)
        entry, result = self._file.get_entry(key), evaluate_deferred_fields(work, start)
        positions, allowed = bool(entry.get("positions")), entry.get("allowed")
        outcome = compare_call(
            result, start, self._file.read_answer(key), positions=positions, allowed=allowed
        )
        if outcome.status != "agrees":
            lines = "\n".join(outcome.lines())
            raise AssertionError(f"Python differs from R\n{lines}") from result.error
        return result.value

    def _resolve_key(self, kind: str, name: str) -> str:
        if (key := f"{kind} {name}") not in self._file.names:
            raise RecordingError(f"{self._file.path} has no {kind} {name!r}. Run `{REMEDY}`.")
        return key

    def _get_start_state(self, name: str) -> RRandom:
        before = self._file.get_entry(self._resolve_key("call", name)).get("before")
        try:
            return RRandom(0) if before is None else restore_rng(decode(before), drew=False)
        except ValueError as cause:
            raise self._file.make_corruption_error(cause) from None
