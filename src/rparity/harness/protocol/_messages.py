"""The request and answer types of the R protocol."""

import functools
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rparity._core.r_values import RValue, serialize, to_r
from rparity._registry.ports import to_python_name
from rparity.harness.protocol._file_dependencies import (
    FileTracker,
    Listing,
    hash_bytes,
    hash_file,
    make_portable,
)


@dataclass(frozen=True, kw_only=True)
class Script:
    """Options for running a request's code as a script in a new R process.

    The answer contains the script's variables. Every variable in `keep` must exist. If `keep` is
    None, all variables are returned, or only those whose R or Python name is in `among`. `args` and
    `env` are the command-line arguments and environment variables, as for `Rscript`.
    """

    path: Path
    keep: tuple[str, ...] | None = None
    among: Collection[str] | None = None
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)

    def includes_variable(self, variable: str) -> bool:
        if self.keep is not None:
            return variable in self.keep
        return (
            self.among is None or variable in self.among or to_python_name(variable) in self.among
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Request:
    """A request to evaluate `setup`, `set.seed(seed)` and `code`, and return the last value.

    `folder` is R's working directory, and `files` are the declared file dependencies. With
    `measure_floor`, R also runs on inputs perturbed by one ulp; `nudge` is the trial number of such
    a run. With `detailed`, the answer includes the data sizes, the files that were read, and a
    precision floor for every path.
    """

    code: str
    inputs: Mapping[str, Any] = field(default_factory=dict)
    seed: int | None = None
    packages: tuple[str, ...] = ()
    setup: str = ""
    measure_floor: bool = False
    timeout: float = 600
    script: Script | None = None
    folder: Path | None = None
    files: Mapping[str, Path] = field(default_factory=dict)
    detailed: bool = False
    nudge: int = 0

    @functools.cached_property
    def r_inputs(self) -> dict[str, RValue]:
        return {name: to_r(value, name) for name, value in self.inputs.items()}

    @functools.cached_property
    def identity(self) -> dict[str, Any]:
        """Return the request fields that determine the answer.

        A change to any of them makes the recording stale.
        """
        lines = self.code.splitlines()
        parts: dict[str, Any] = {
            "code": None if self.script else lines,
            "seed": self.seed,
            "packages": list(self.packages),
            "setup": hash_bytes(self.setup.encode()) if self.setup else None,
            "inputs": {name: hash_bytes(serialize(value)) for name, value in self.r_inputs.items()},
            "files": {name: hash_file(path) for name, path in self.files.items()},
            "measure_floor": self.measure_floor or None,
        }
        if self.script:
            parts["script"] = {self.script.path.name: hash_bytes("\n".join(lines).encode())}
            parts["keep"] = sorted(self.script.keep or ())
            parts["args"] = list(map(make_portable, self.script.args))
            # Store only hashes, because environment variables can contain secrets.
            parts["env"] = {
                n: hash_bytes(make_portable(v).encode()) for n, v in self.script.env.items()
            }
        return {key: part for key, part in parts.items() if part not in (None, [], {})}

    @property
    def hashes(self) -> dict[str, str]:
        """Return the hashes of the script, the inputs and the declared files, by name."""
        parts = (self.identity.get(key, {}) for key in ("script", "inputs", "files"))
        return {name: digest for part in parts for name, digest in part.items()}

    @property
    def roots(self) -> dict[str, Path]:
        """Return the machine-dependent paths, keyed by placeholder: "$1", "$NAME" or "$script"."""
        if self.script is None:
            return {}
        arguments = {
            **{str(n): text for n, text in enumerate(self.script.args, 1)},
            **self.script.env,
        }
        paths = {f"${n}": Path(self.folder or "", text) for n, text in arguments.items() if text}
        roots = {name: path for name, path in paths.items() if os.path.exists(path)}  # noqa: PTH110
        script_directory = self.script.path.parent
        return roots if script_directory == self.folder else {**roots, "$script": script_directory}

    def make_file_tracker(self) -> FileTracker:
        return FileTracker(self.folder or Path.cwd(), self.roots)


@dataclass(frozen=True, kw_only=True, eq=False)
class Answer:
    """R's value or error, its warnings, and the fingerprint of its final RNG state (`stream`).

    `floor` maps each path to the number of digits that are stable under a 1-ulp perturbation.
    `unseeded` is true if R generated random numbers before a seed was set. `left_out` lists the
    script variables that were not returned. `sizes`, `read` (file hashes), `listed` and
    `source_tables` (the data that R's file readers returned, which are never recorded) are set only
    for a `detailed` request.
    """

    value: RValue
    warnings: tuple[str, ...] = ()
    error: str | None = None
    stream: str | None = None
    floor: Mapping[str, float] = field(default_factory=dict)
    made_with: Mapping[str, str] = field(default_factory=dict)
    sizes: Mapping[str, list[int]] = field(default_factory=dict)
    read: Mapping[str, str] = field(default_factory=dict)
    listed: tuple[Listing, ...] = ()
    source_tables: tuple[RValue, ...] = ()
    left_out: tuple[str, ...] = ()
    unseeded: bool = False
    nudged_tables: bool = False
