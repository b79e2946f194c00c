"""JSON storage of R requests and their answers."""

import json
import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from rparity.errors import RecordingError
from rparity.harness.protocol import Answer, Request, hash_bytes
from rparity.harness.recordings._codec import decode, encode, format_json

__tracebackhide__ = True

FORMAT = 2
MAX_BYTES = 256 * 2**20

# The expected type of each field of an entry. A list or dict contains the type of its elements.
_TEXTS = {"": str}
_PARTS: dict[str, Any] = {
    "request": dict,
    "made_with": _TEXTS,
    "read": _TEXTS,
    "warnings": [str],
    "error": str,
    "stream": str,
    "floor": {"": int | float},
    "sizes": {"": [int]},
    "left_out": [str],
    "listed": [dict],
    "value": dict,
    "checksum": str,
}
_LISTING_PARTS: dict[str, Any] = {
    "directory": str,
    "glob": str,
    "pattern": str,
    "inputs": [str],
    "outputs": [str],
}
_NAMED_PARTS = {"inputs": "input", "files": "file", "script": "script", "env": "variable"}
_WORDS = {"code": "R code", "keep": "list of kept variables", "args": "arguments"}


class RecordingFile:
    """A JSON file of recorded requests and answers.

    `remedy` is the command that regenerates the recording; error messages include it.
    """

    def __init__(self, path: Path, remedy: str) -> None:
        self.path, self.remedy = path, remedy
        self._entries = self._load_entries() if path.exists() else {}
        self._changed = False
        self._verified: set[str] = set()

    def _load_entries(self) -> dict[str, Any]:
        self._require_size(self.path.stat().st_size)
        try:
            document = json.loads(self.path.read_bytes())
        except (ValueError, RecursionError) as cause:
            raise self.make_corruption_error(cause) from None
        version = document.get("format") if isinstance(document, dict) else None
        if not isinstance(version, int) or version < 1:
            raise self.make_corruption_error("it has no format number")
        if version > FORMAT:
            raise RecordingError(
                f"{self.path} has the newer format {version}, and this rparity reads up to "
                f"{FORMAT}. Upgrade rparity."
            )
        entries = document.get("recordings")
        if not _matches_type(entries, {"": dict}):
            raise self.make_corruption_error("it has no recordings")
        for name, entry in entries.items():
            for key, expected_type in _PARTS.items():
                required = key in ("request", "made_with", "value")
                if (required or key in entry) and not _matches_type(entry.get(key), expected_type):
                    raise self.make_corruption_error(
                        f"the '{key}' of '{name}' is missing or malformed"
                    )
            if not all(
                _matches_type(listing.get(k, ""), t)
                for listing in entry.get("listed", ())
                for k, t in _LISTING_PARTS.items()
            ):
                raise self.make_corruption_error(f"the 'listed' of '{name}' is malformed")
            if version == 1:  # migration: format 1 has no checksum
                entry.setdefault("checksum", _compute_checksum(entry))
        return dict(entries)

    def _require_size(self, size: int) -> None:
        if size > MAX_BYTES:
            raise RecordingError(
                f"{self.path} takes {size / 2**20:,.0f} MB, and a recording may take "
                f"{MAX_BYTES / 2**20:,.0f} MB. Keep fewer variables, or use smaller data."
            )

    def make_corruption_error(self, cause: object) -> RecordingError:
        return RecordingError(
            f"{self.path} is a corrupt recording ({cause}). Restore it from version control, "
            f"or delete it and run `{self.remedy}`."
        )

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def get_entry(self, name: str) -> Mapping[str, Any]:
        """Return the stored entry `name`; raise RecordingError on a checksum mismatch."""
        if not self._is_intact(name):
            raise self.make_corruption_error(
                f"'{name}' does not match its checksum, so it was edited"
            )
        entry: Mapping[str, Any] = self._entries[name]
        return entry

    def _is_intact(self, name: str) -> bool:
        if name not in self._verified and (entry := self._entries[name]).get(
            "checksum"
        ) == _compute_checksum(entry):
            self._verified.add(name)
        return name in self._verified

    def describe_staleness(self, name: str, request: Request) -> str | None:
        """Return why the recording is stale for this request, or None if it is current."""
        if name not in self._entries:
            return "has no recording"
        if not self._is_intact(name):
            return "has a corrupt recording: it does not match its checksum, so it was edited"
        entry = self._entries[name]
        changed = _describe_changes(entry["request"], request.identity)
        if "read" in entry or "listed" in entry:
            tracker = request.make_file_tracker()
            changed += [
                f"file '{file}'" for file in tracker.find_changed_files(entry.get("read", {}))
            ]
            changed += [
                f"list of files in '{n}'"
                for n in tracker.find_changed_listings(entry.get("listed", ()))
            ]
        if request.script and any(map(request.script.includes_variable, entry.get("left_out", ()))):
            changed.append("list of kept variables")
        if not changed:
            return None
        return f"has a stale recording: the {' and the '.join(dict.fromkeys(changed))} changed"

    def read_answer(self, name: str) -> Answer:
        entry = self.get_entry(name)
        try:
            value = decode(entry["value"])
        except ValueError as cause:
            raise self.make_corruption_error(cause) from None
        return Answer(
            value=value,
            warnings=tuple(entry.get("warnings", ())),
            error=entry.get("error"),
            stream=entry.get("stream"),
            floor=entry.get("floor", {}),
            made_with=entry["made_with"],
            sizes=entry.get("sizes", {}),
            read=entry.get("read", {}),
            listed=tuple(entry.get("listed", ())),
            left_out=tuple(entry.get("left_out", ())),
        )

    def put(self, name: str, request: Request, answer: Answer, **more: Any) -> None:
        entry = {
            "request": request.identity,
            "made_with": dict(answer.made_with),
            "read": dict(answer.read),
            "listed": list(answer.listed),
            "warnings": list(answer.warnings),
            "error": answer.error,
            "stream": answer.stream,
            "floor": dict(answer.floor),
            "sizes": dict(answer.sizes),
            "left_out": list(answer.left_out),
            **more,
            "value": encode(answer.value),
        }
        required = ("request", "made_with")
        entry = {key: part for key, part in entry.items() if part or key in required}
        self._entries[name] = entry | {"checksum": _compute_checksum(entry)}
        self._changed = True

    def keep_only(self, names: Collection[str]) -> None:
        retained_entries = {name: self._entries[name] for name in names if name in self._entries}
        self._changed |= len(retained_entries) < len(self._entries)
        self._entries = retained_entries

    def save(self) -> bool:
        """Replace the file atomically, and return whether there was anything to write."""
        if not self._changed:
            return False
        content = (format_json({"format": FORMAT, "recordings": self._entries}) + "\n").encode()
        self._require_size(len(content))
        temporary_path = self.path.with_name(f".{self.path.name}.{os.getpid()}")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary_path.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            temporary_path.replace(self.path)
        finally:
            temporary_path.unlink(missing_ok=True)
        self._changed = False
        return True


def _compute_checksum(entry: Mapping[str, Any]) -> str:
    content = {key: part for key, part in entry.items() if key != "checksum"}
    return hash_bytes(json.dumps(content, sort_keys=True, separators=(",", ":")).encode())


def _matches_type(value: Any, kind: Any) -> bool:
    if isinstance(kind, dict):
        return isinstance(value, dict) and all(
            _matches_type(item, kind[""]) for item in value.values()
        )
    if isinstance(kind, list):
        return isinstance(value, list) and all(_matches_type(item, kind[0]) for item in value)
    return isinstance(value, kind)


def _describe_changes(recorded: Mapping[str, Any], requested: Mapping[str, Any]) -> list[str]:
    changes = []
    for key in {**recorded, **requested}:
        old, new = recorded.get(key, {}), requested.get(key, {})
        if key in _NAMED_PARTS and isinstance(old, dict):
            names = (name for name in old | new if old.get(name) != new.get(name))
            changes += [f"{_NAMED_PARTS[key]} '{name}'" for name in names]
        elif old != new:
            changes.append(_WORDS.get(key, key))
    return changes
