"""Generation of a pytest file for a script's calls, and a recording of their inputs and results."""

import dataclasses
import re
from collections.abc import Collection
from pathlib import Path

from rparity._core.r_values import NULL, serialize
from rparity._registry.ports import to_python_name
from rparity.audit._inputs import format_literal
from rparity.audit._recorded import REMEDY
from rparity.audit._replay import Replayer, ReplayResult
from rparity.audit._rows import Row, truncate_code
from rparity.audit._spool import Site
from rparity.audit._translation import Translation
from rparity.catalogue import drop_omitted_fields
from rparity.errors import InputError
from rparity.harness import Answer, RecordingFile, Request, RValue
from rparity.harness.protocol import hash_bytes
from rparity.harness.recordings import encode
from rparity.harness.reports import escape_unprintable

_HEADER = '''"""An R script's calls in Python, checked against R's recorded answers."""

from pathlib import Path

{imports}

recorded = Recorded(Path(__file__).with_suffix(".json"))
'''
_MAX_STATEMENT_WIDTH = 84
# A checksum in the last line lets a later run detect that the user has edited the file.
_CHECKSUM_COMMENT = "# As written by `rparity audit`: {}\n"


class Emitter:
    def __init__(self, folder: Path, script: Path) -> None:
        stem = re.sub(r"\W+", "_", script.stem, flags=re.ASCII).lower()
        self.path = folder / f"test_{stem}.py"
        self._require_untouched()
        self.imports = {("audit", "Recorded")}
        self.blocks: list[str] = []
        self.inputs: dict[str, str] = {}
        self.calls: dict[int, str] = {}
        self.makers: set[int] = set()

    def _require_untouched(self) -> None:
        data = self.path.with_suffix(".json")
        if self.path.exists():
            lines = self.path.read_text(encoding="utf-8", errors="replace").splitlines(True)
            if lines[-1:] != [_make_checksum_comment("".join(lines[:-1]))]:
                raise InputError(
                    f"{self.path} has been edited, or is not from an audit. Move it, or emit "
                    "into another directory."
                )
        if data.exists():
            RecordingFile(data, REMEDY)  # raises if the file is not a recording

    def write(self, rows: list[Row], replayer: Replayer) -> str:
        """Write one test for each of `rows`, and return a note for the report."""
        self.replayer = replayer
        self.file = RecordingFile(self.path.with_suffix(".json"), REMEDY)
        self.file.keep_only(())
        for row in rows:
            self._add_test(row)
        self.file.save()
        packages = sorted({package for package, _ in self.imports})
        imports = [
            f"from rparity.{package} import "
            + ", ".join(sorted(name for module, name in self.imports if module == package))
            for package in packages
        ]
        marks = any(block.startswith("@pytest") for block in self.blocks)
        header = _HEADER.format(imports="\n".join(["import pytest\n"] * marks + imports))
        text = "\n\n".join([header, *self.blocks, ""])
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(text + _make_checksum_comment(text), encoding="utf-8")
        return f"Wrote {len(rows)} tests to {self.path}."

    def _add_test(self, row: Row) -> None:
        replayed = self.replayer.replay(self.replayer.spool.read(row.number))
        name = self._get_name(row.number, row.site)
        status, translation = replayed.outcome.status, replayed.translation
        reason = format_literal(truncate_code(next(iter(replayed.outcome.lines()), status)))
        if translation is None or replayed.answer is None or status == "unsupported":
            body = f"{_format_comment(row.site)}    raise NotImplementedError\n"
            self.blocks.append(f"@pytest.mark.skip(reason={reason})\ndef test_{name}():\n{body}")
            return
        body = self._format_body(
            translation, _format_statement("recorded.check", name, translation)
        )
        self._record_call(name, translation, replayed)
        mark = f"@pytest.mark.xfail(strict=True, reason={reason})\n" * (
            status in ("differs", "known-difference")
        )
        self.blocks.append(f"{mark}def test_{name}():\n{body}")

    def _emit_model_function(self, number: int) -> str:
        """Emit a function that refits the model of call `number`, and return its name."""
        translation, _ = self.replayer.get_result(number)
        name = self._get_name(number, translation.captured.site)
        if number not in self.makers:
            self.makers.add(number)
            last = _format_statement("return recorded.run", name, translation)
            self.blocks.append(f"def {name}():\n{self._format_body(translation, last)}")
            if f"call {name}" not in self.file.names:
                self._record_call(name, translation, None)
        return name

    def _format_body(self, translation: Translation, last: str) -> str:
        self.imports |= translation.imports
        lines = [
            f"{name} = {self._emit_model_function(number)}()"
            for name, number in translation.models.items()
        ]
        for name, value in translation.inputs.items():
            lines.append(f'{name} = recorded.input("{self._store_input(name, value)}")')
        site = translation.captured.site
        return _format_comment(site) + "".join(f"    {line}\n" for line in [*lines, last])

    def _get_name(self, number: int, site: Site) -> str:
        if number not in self.calls:
            name = f"line_{site.line}_{to_python_name(site.generic)}"
            self.calls[number] = _make_unique_name(name, self.calls.values())
        return self.calls[number]

    def _store_input(self, name: str, value: RValue) -> str:
        """Store `value` in the recording, deduplicated by content hash, and return its name."""
        key = hash_bytes(serialize(value))
        if key not in self.inputs:
            self.inputs[key] = name = _make_unique_name(name, self.inputs.values())
            self.file.put(f"input {name}", Request(code=name), Answer(value=value))
        return self.inputs[key]

    def _record_call(
        self, name: str, translation: Translation, replayed: ReplayResult | None
    ) -> None:
        answer = (replayed and replayed.answer) or Answer(value=NULL)
        versions = self.replayer.spool.versions
        value = drop_omitted_fields(answer.value)
        self.file.put(
            f"call {name}",
            Request(code=translation.captured.site.text),
            dataclasses.replace(answer, value=value, made_with=versions),
            before=encode(translation.captured["before"]) if _may_draw(translation) else None,
            positions=translation.returns_positions,
            allowed=replayed and replayed.allowed,
        )


def _format_statement(start: str, name: str, translation: Translation) -> str:
    arguments = f'"{name}"', f"lambda: {translation.code}"
    if len(line := f"{start}({', '.join(arguments)})") <= _MAX_STATEMENT_WIDTH:
        return line
    return f"{start}(\n" + "".join(f"        {argument},\n" for argument in arguments) + "    )"


def _may_draw(translation: Translation) -> bool:
    """Return whether the call drew random numbers or its port has an `rng` parameter.

    Some calls, such as `predict` on a forest, draw without advancing R's saved RNG state.
    """
    return (
        translation.captured.get_flag("drew") or translation.port.find_parameter("rng") is not None
    )


def _make_checksum_comment(text: str) -> str:
    return _CHECKSUM_COMMENT.format(hash_bytes(text.encode()))


def _format_comment(site: Site) -> str:
    source = truncate_code(f"{Path(site.file).name}:{site.line}  {site.text}")
    return f"    # {escape_unprintable(source)}\n"


def _make_unique_name(name: str, taken: Collection[str]) -> str:
    candidates = (name if count == 1 else f"{name}_{count}" for count in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)
