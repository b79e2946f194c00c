"""The `rparity doctor` command, which reports the R installation, packages and recordings."""

import os
from collections.abc import Iterator
from pathlib import Path

import typer

from rparity.catalogue import find_suites
from rparity.errors import HarnessError
from rparity.harness import Oracle, RecordingFile, RSession
from rparity.harness.process import find_rscript
from rparity.harness.protocol import RECORDINGS_DIRECTORY
from rparity.harness.reports import escape_unprintable, get_python_versions

_SURVEY = """
version <- function(name) suppressWarnings(packageDescription(name, fields = "Version"))
list(libraries = .libPaths(), collation = Sys.getlocale("LC_COLLATE"),
     versions = lapply(wanted, function(name) as.character(version(name))))
"""
_NOT_SEARCHED = ("node_modules", "renv", "site-packages", "__pycache__")


def doctor() -> None:
    """Show which R, packages and recordings are in use, and what is missing."""
    catalogue = [suite.recording_path for suite in find_suites()]
    built_in_summary, recorded_with, built_in_errors = _summarise_recordings(catalogue)
    project_summary, project_versions, project_errors = _summarise_recordings(
        list(_find_recordings(Path.cwd()))
    )
    for name, versions in project_versions.items():
        recorded_with.setdefault(name, set()).update(versions)
    sections = {
        "Python": [f"{name} {version}" for name, version in get_python_versions().items()],
        "R": _describe_r(recorded_with),
        "Recordings": [
            f"built in: {built_in_summary}",
            f"under this directory: {project_summary}",
            *built_in_errors,
            *project_errors,
        ],
    }
    for heading, lines in sections.items():
        typer.echo(escape_unprintable("\n  ".join([heading, *lines])))
    raise typer.Exit(2 if built_in_errors or project_errors else 0)


def _find_recordings(top: Path) -> Iterator[Path]:
    for directory, subdirectories, _ in os.walk(top):
        if RECORDINGS_DIRECTORY in subdirectories:
            yield from sorted(Path(directory, RECORDINGS_DIRECTORY).rglob("*.json"))
        subdirectories[:] = [
            name for name in subdirectories if name[0] != "." and name not in _NOT_SEARCHED
        ]


def _summarise_recordings(paths: list[Path]) -> tuple[str, dict[str, set[str]], list[str]]:
    """Return a summary of the recordings in `paths`, their versions, and any read errors."""
    count, errors = 0, []
    versions: dict[str, set[str]] = {}
    for path in paths:
        try:
            file = RecordingFile(path, "the check with --r-mode record")
            answers = [file.read_answer(name) for name in file.names]
        except HarnessError as error:
            errors.append(str(error))
            continue
        count += len(answers)
        for answer in answers:
            for name, version in answer.made_with.items():
                versions.setdefault(name, set()).add(version)
    version_suffix = (
        f", made with R {' and '.join(sorted(versions['R']))}" if "R" in versions else ""
    )
    return f"{count} answers in {len(paths)} files{version_suffix}", versions, errors


def _describe_r(recorded_with: dict[str, set[str]]) -> list[str]:
    packages = sorted(recorded_with.keys() - {"R", "platform"}, key=str.casefold)
    try:
        with Oracle("live") as oracle:
            result = RSession(oracle).run(_SURVEY, {"wanted": packages})
    except HarnessError as error:
        return [str(error), "Replaying recordings needs no R."]

    def describe_version(name: str, version: str | None) -> str:
        other_versions = " and ".join(sorted(recorded_with.get(name, set()) - {version}))
        state = version or f'is missing: in R, run install.packages("{name}")'
        return f"{name} {state}" + (
            f" (recordings were made with {other_versions})" if other_versions else ""
        )

    return [
        describe_version("R", result.made_with["R"]),
        f"program: {find_rscript()} ({result.made_with['platform']})",
        f"transport: {oracle.worker.transport}",
        f"text sorts as in the locale {result['collation'].value}",
        *(f"library: {library}" for library in result["libraries"]),
        *map(describe_version, packages, result["versions"].value, strict=False),
    ]
