"""The files and directory listings that R's answer depends on, named without absolute paths."""

import glob
import hashlib
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

RECORDINGS_DIRECTORY = "r_recordings"
_PROJECT_MARKERS = (
    "renv.lock",
    ".Rprofile",
    ".Renviron",
    ".git",
    "pyproject.toml",
    ".here",
    "*.Rproj",
)
_SYSTEM_DIRECTORIES = ("/etc", "/proc", "/sys", "/dev", "/run", "/usr/share", "/usr/lib")
_GENERATED_DIRECTORIES = {
    RECORDINGS_DIRECTORY,
    "__pycache__",
    ".pytest_cache",
    ".hypothesis",
    ".git",
}
# Matches POSIX regular expression syntax that R supports and Python's `re` does not.
_POSIX_ONLY_SYNTAX = re.compile(r"\[:|\\[<>]")


class Listing(TypedDict):
    """The entries of `directory` that match `glob` and whose names match the regex `pattern`.

    `inputs` existed before R ran, and `outputs` were written by it.
    """

    directory: str
    glob: str
    pattern: str
    inputs: list[str]
    outputs: list[str]


def hash_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def hash_file(path: Path) -> str:
    """Return the hash of the file `path`, or of all files in the directory `path`.

    CRLF is normalised to LF in text files, because Git can convert line endings.
    """
    if path.is_dir():
        files = {p.relative_to(path).as_posix(): p for p in path.rglob("[!.]*") if p.is_file()}
        return hash_bytes(repr([(name, hash_file(files[name])) for name in sorted(files)]).encode())
    content = path.read_bytes()
    return hash_bytes(content if b"\0" in content else content.replace(b"\r\n", b"\n"))


def make_portable(argument: str) -> str:
    """Remove the directories from an absolute path; any other text is returned unchanged."""
    path = Path(argument)
    return f".../{path.name}" if path.is_absolute() else argument


def find_project_directory(directory: Path) -> Path:
    """Return the nearest ancestor with a project marker, below the home directory."""
    for candidate in (directory, *directory.parents):
        if candidate == Path.home():
            break
        if any(next(candidate.glob(marker), None) for marker in _PROJECT_MARKERS):
            return candidate
    return directory


@dataclass(frozen=True)
class FileTracker:
    """A tracker of file dependencies, with paths relative to `directory` or to one of `roots`.

    `directory` is R's working directory.
    """

    directory: Path
    roots: Mapping[str, Path]

    def hash_files(self, paths: Iterable[Path]) -> dict[str, str]:
        return dict(
            sorted((name, hash_file(path)) for path in paths if (name := self._get_name(path)))
        )

    def find_changed_files(self, hashes: Mapping[str, str]) -> list[str]:
        """Return the names of the files whose current hash differs from the one in `hashes`.

        Missing files are ignored, so CI does not need data files that only R reads.
        """
        paths = {name: self._resolve_name(name) for name in hashes}
        return [n for n, path in paths.items() if path.is_file() and hash_file(path) != hashes[n]]

    def record_listing(
        self, directory: Path, wildcard: str, pattern: str, initial_paths: Sequence[str]
    ) -> Listing | None:
        """Return the `Listing` of a directory that R listed, or None if it is not tracked.

        `initial_paths` are the paths that existed before the request.
        """
        if (name := self._get_name(directory)) is None:
            return None
        try:
            pattern = "" if _POSIX_ONLY_SYNTAX.search(pattern) else re.compile(pattern).pattern
        except re.PatternError:
            pattern = ""
        listing = Listing(directory=name, glob=wildcard, pattern=pattern, inputs=[], outputs=[])
        initial = set(map(os.path.normpath, initial_paths))
        for entry in self._list_entries(listing):
            listing[
                "inputs" if os.path.normpath(directory / entry) in initial else "outputs"
            ].append(entry)
        return listing

    def find_changed_listings(self, listings: Iterable[Listing]) -> list[str]:
        """Return the directories with a new entry, or with some but not all `inputs` missing."""
        changed = []
        for listing in listings:
            try:
                entries = set(self._list_entries(listing)).difference(listing["outputs"])
            except re.PatternError:
                entries = {""}
            if entries and entries != set(listing["inputs"]):
                changed.append(listing["directory"])
        return changed

    def _list_entries(self, listing: Listing) -> list[str]:
        matches = glob.iglob(  # noqa: PTH207 (Path.glob includes hidden files)
            listing["glob"], root_dir=self._resolve_name(listing["directory"]), recursive=True
        )
        return sorted(
            path.as_posix()
            for path in map(Path, matches)
            if _GENERATED_DIRECTORIES.isdisjoint(path.parts)
            and re.search(listing["pattern"], path.name)
        )

    def _get_name(self, path: Path) -> str | None:
        """Return the portable name of `path`, or None for a system or configuration file."""
        path, directory = path.resolve(), self.directory.resolve()
        for name, root in self.roots.items():
            if path.is_relative_to(root.resolve()):
                return Path(name, path.relative_to(root.resolve())).as_posix()
        if not path.is_relative_to(find_project_directory(directory)):
            is_configuration = any(part.startswith(".") for part in path.parts)
            if (
                is_configuration
                or path.anchor != directory.anchor
                or any(map(path.is_relative_to, _SYSTEM_DIRECTORIES))
            ):
                return None
        return path.relative_to(directory, walk_up=True).as_posix()

    def _resolve_name(self, name: str) -> Path:
        root, _, remainder = name.partition("/")
        return self.roots[root] / remainder if root in self.roots else self.directory / name
