"""The `r` fixture: users' R code and scripts, answered from recordings or by R."""

import inspect
import numbers
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rparity._core.conditions import format_names
from rparity.errors import InputError, RCodeError
from rparity.harness.protocol import Answer, Reference, Request, Script, make_portable
from rparity.harness.recordings import RecordingFile
from rparity.harness.sessions._oracle import Oracle
from rparity.typing import Variables

__tracebackhide__ = True

type PathLike = str | os.PathLike[str]


class RSession:
    """A session that evaluates R code through `oracle`, or always in R if `recordings` is None.

    Scripts and files are searched for in `directories` in order, and the first directory that
    contains them is R's working directory. Each call is recorded under `label` and its sequence
    number.
    """

    def __init__(
        self,
        oracle: Oracle,
        recordings: RecordingFile | None = None,
        directories: Sequence[Path] = (),
        label: str = "R call",
    ) -> None:
        self.oracle, self.recordings, self.label = oracle, recordings, label
        self.directories = [directory.absolute() for directory in directories] or [Path.cwd()]
        self.used: list[str] = []
        self.drift: list[str] = []
        self.wrote = False
        self.last: Reference | None = None

    def run(
        self,
        code: str,
        inputs: Variables | None = None,
        *,
        seed: int | None = None,
        packages: Iterable[str] = (),
        files: Iterable[PathLike] = (),
        measure_floor: bool = False,
        timeout: float = 600,
    ) -> Reference:
        """Evaluate R code and return its value.

        Parameters
        ----------
        code : str
            The R code.
        inputs : Variables, optional
            Values that become R variables.
        seed : int, optional
            The argument of `set.seed`.
        packages : Iterable[str], default ()
            The R packages to attach.
        files : Iterable[PathLike], default ()
            Files whose change makes the recording stale.
        measure_floor : bool, default False
            Whether to measure the digits of R's answer that are stable under a 1-ulp perturbation
            of `inputs`. Comparisons then require no more.
        timeout : float, default 600
            The time limit in seconds.

        Returns
        -------
        Reference
            R's value.

        Examples
        --------
        >>> result = r.run("mean(x)", inputs={"x": [1, 2, 4]})  # doctest: +SKIP
        """
        if not isinstance(code, str) or not code.strip():
            raise InputError(f"the R code must be text that is not empty, not {code!r}")
        directory, result = self._locate_files(_to_string_tuple(files))
        request = Request(
            code=_dedent_code(code),
            inputs=_validate_inputs(inputs),
            seed=_validate_seed(seed),
            packages=_to_string_tuple(packages),
            files=result,
            folder=directory,
            measure_floor=measure_floor,
            timeout=timeout,
            detailed=True,
        )
        return self._send_request(request)

    def script(
        self,
        path: PathLike,
        *,
        files: Iterable[PathLike] = (),
        keep: Iterable[str] | None = None,
        among: Collection[str] | None = None,
        inputs: Variables | None = None,
        args: Iterable[PathLike] = (),
        env: Mapping[str, PathLike] | None = None,
        seed: int | None = None,
        packages: Iterable[str] = (),
        measure_floor: bool = False,
        timeout: float = 600,
        folder: PathLike | None = None,
    ) -> Reference:
        """Run an R script in a new R process, and return its variables.

        Parameters
        ----------
        path : PathLike
            The script.
        files : Iterable[PathLike], default ()
            Files whose change makes the recording stale.
        keep : Iterable[str], optional
            The variables to return. Each must exist.
        among : Collection[str], optional
            Without `keep`, the names that may be returned. By default, all but functions.
        inputs : Variables, optional
            Values that become R variables.
        args : Iterable[PathLike], default ()
            The script's `commandArgs()`.
        env : Mapping[str, PathLike], optional
            Environment variables for the script.
        seed : int, optional
            The argument of `set.seed`.
        packages : Iterable[str], default ()
            The R packages to attach.
        measure_floor : bool, default False
            Whether to measure the digits of R's answer that are stable under a 1-ulp perturbation
            of `inputs`. Comparisons then require no more.
        timeout : float, default 600
            The time limit in seconds.
        folder : PathLike, optional
            The working directory. By default, the one in which its files were found.

        Returns
        -------
        Reference
            The variables by name.

        Examples
        --------
        >>> result = r.script("analysis.R", files=["birds.csv"], keep=["p"])  # doctest: +SKIP
        """
        (source,) = self._locate_files([os.fspath(path)])[1].values()
        declared = _to_string_tuple(files)
        relative = [name for name in declared or [os.fspath(path)] if not Path(name).is_absolute()]
        folder = folder or (self._locate_files(relative, source)[0] if relative else source.parent)
        try:
            code = source.read_text(encoding="utf-8-sig")
        except UnicodeError:
            raise InputError(
                f"{path} is in another encoding than UTF-8. Save it as UTF-8."
            ) from None
        script = Script(
            path=source,
            keep=None if keep is None else _to_string_tuple(keep),
            among=among,
            args=_to_string_tuple(args),
            env={name: str(value) for name, value in (env or {}).items()},
        )
        request = Request(
            code=code,
            script=script,
            inputs=_validate_inputs(inputs),
            seed=_validate_seed(seed),
            packages=_to_string_tuple(packages),
            files=self._locate_files(declared, source)[1],
            folder=Path(folder).absolute(),
            measure_floor=measure_floor,
            timeout=timeout,
            detailed=True,
        )
        return self._send_request(request)

    def _locate_files(
        self, names: Sequence[str], script: Path | None = None
    ) -> tuple[Path, dict[str, Path]]:
        """Return the first directory that contains all `names`, and their paths.

        The paths are keyed by portable name.
        """
        directories = list(dict.fromkeys([*self.directories, *([script.parent] if script else [])]))
        for directory in directories:
            if all((directory / name).exists() for name in names):
                result: dict[str, Path] = {}
                for name in names:
                    label = Path(make_portable(name)).as_posix().removeprefix(".../")
                    result[f"{label} ({len(result)})" if label in result else label] = (
                        directory / name
                    )
                return directory, result
        missing_names = [
            name for name in names if not any((f / name).exists() for f in directories)
        ]
        raise InputError(
            f"cannot find {format_names(missing_names or names)} in {format_names(directories)}"
        )

    def _send_request(self, request: Request) -> Reference:
        self.last = None
        if self.recordings is None:
            answer = self.oracle.ask(request, lambda answer: _validate_answer(answer, request))
        else:
            self.used.append(name := f"{self.label} #{len(self.used) + 1}")
            recorded = name in self.recordings.names
            answer = self.oracle.get_answer(
                name, request, self.recordings, lambda answer: _validate_answer(answer, request)
            )
            self.wrote |= self.recordings.save()
            if (drift := self.oracle.drift.pop(name, None)) and recorded:
                self.drift.append(f"{name}: {drift}")
        self.last = Reference(_validate_answer(answer, request), request)
        return self.last


def _validate_answer(answer: Answer, request: Request) -> Answer:
    """Return `answer`, or raise RCodeError if it must not be recorded."""
    source = request.script.path.name if request.script else "the code"
    if answer.error:
        advice = "Mend the R code."
        if "cannot open" in answer.error:
            advice = f"R works in {request.folder}. {' '.join(answer.warnings[-1:])}"
        raise RCodeError(f"R stopped in {source}: {answer.error}. {advice}".strip())
    if answer.unseeded:
        raise RCodeError(
            f"{source} draws random numbers without a seed, so R would not answer alike twice. "
            "Pass a seed (seed=1, or --seed 1), or call set.seed() first."
        )
    if request.script and request.script.keep is not None:
        names = answer.value.names or []
        if missing_names := [name for name in request.script.keep if name not in names]:
            raise RCodeError(
                f"{source} leaves no data named {format_names(missing_names)}. Keep some of "
                f"{format_names([*names, *answer.left_out], 30) or 'its variables: it has none'}."
            )
    return answer


def _to_string_tuple(items: Iterable[PathLike] | PathLike) -> tuple[str, ...]:
    return tuple(map(str, [items] if isinstance(items, str | os.PathLike) else items))


def _dedent_code(code: str) -> str:
    """Dedent `code` if it starts with a newline, and strip its leading and trailing empty lines.

    Reindenting a test therefore does not make its recording stale.
    """
    return inspect.cleandoc(code) if code.startswith("\n") else code


def _validate_inputs(inputs: Mapping[str, Any] | None) -> Mapping[str, Any]:
    if inputs is None:
        return {}
    if not isinstance(inputs, Mapping) or not all(isinstance(n, str) and n for n in inputs):
        raise InputError("inputs must be a dict from the names of R variables to values")
    return dict(inputs)


def _validate_seed(seed: Any) -> int | None:
    if seed is not None and not (isinstance(seed, numbers.Integral) and abs(int(seed)) < 2**31):
        raise InputError(f"the seed must be a whole number that R can hold, not {seed!r}")
    return None if seed is None else int(seed)
