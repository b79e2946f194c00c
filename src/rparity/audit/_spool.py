"""Running the instrumented script, and reading the calls that it spooled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rparity._core.r_values import MAX_DEPTH, NA_INTEGER, NULL, make_integer, unserialize
from rparity._core.random.generator import compute_stream_fingerprint
from rparity.audit._instrumentation_config import build_watch_list
from rparity.errors import RCodeError, RCrashError, RTimeoutError
from rparity.harness import Answer, Request, RValue, RWorker, Script, to_python

WATCHER = Path(__file__).parent / "watcher"
_DRIVER = Path(__file__).parents[1] / "harness" / "process" / "driver"
_SOURCES = [
    *(_DRIVER / name for name in ("values.R", "patching.R")),
    *(WATCHER / f"{n}.R" for n in ("audit", "patching", "calls", "arguments", "sites", "spooling")),
]
_START = """local(envir = new.env(parent = baseenv()), {
  for (part in globalenv()$plan$sources) sys.source(part, environment(), keep.source = FALSE)
  run_audit(globalenv()$plan)
})"""


def get_part(value: RValue, name: str) -> RValue:
    result = value.get_element(name)
    return NULL if result is None else result


def get_named_parts(value: RValue) -> dict[str, RValue]:
    return dict(zip(value.names or [], value.values, strict=False))


@dataclass(frozen=True, kw_only=True)
class Site:
    """A source location that calls `name`, which is `generic` or one of its methods."""

    id: int
    file: str
    line: int
    text: str
    calls: int
    package: str
    name: str
    generic: str
    port: str | None
    role: str | None

    @classmethod
    def from_r(cls, value: RValue) -> Site:
        parts = to_python(value)
        return cls(**parts | {"calls": int(parts["calls"])})


@dataclass(frozen=True)
class CapturedCall:
    """One captured R call.

    If its `due` flag is false, it was spooled only because another call uses its model.
    """

    id: int
    path: Path
    parts: RValue

    def __getitem__(self, name: str) -> RValue:
        return get_part(self.parts, name)

    def get_flag(self, name: str) -> bool:
        return bool(to_python(self[name]))

    @property
    def site(self) -> Site:
        return Site.from_r(self["site"])

    def read_answer(self) -> Answer:
        after = self["after"]
        return Answer(
            value=self._drop_code_labels(unserialize(self.path.with_suffix(".value").read_bytes())),
            warnings=tuple(self["warnings"].values),
            error=to_python(self["error"]),
            stream=compute_stream_fingerprint(after.values) if self.get_flag("drew") else None,
        )

    def _drop_code_labels(self, value: RValue) -> RValue:
        """Drop row names that are argument expressions, as in `AIC(a, b)`; Python lacks them."""
        rows = value.attrs.get("row.names", NULL)
        codes = {to_python(get_part(argument, "code")) for argument in self["arguments"].values}
        if rows.type != "character" or not len(rows) or not codes.issuperset(rows.values):
            return value
        return value.add_attrs({"row.names": make_integer([NA_INTEGER, -len(rows)])})


@dataclass(frozen=True, kw_only=True)
class Spool:
    """The calls and metadata captured from one run of a script.

    `stopped` is the error message if the script terminated early, and None otherwise.
    """

    folder: Path
    sites: list[Site] = field(default_factory=list)
    stopped: str | None = None
    stopped_line: int | None = None
    named: list[dict[str, Any]] = field(default_factory=list)
    rested: list[str] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return sum(1 for _ in self.folder.glob("*.call"))

    def read(self, number: int) -> CapturedCall:
        path = self.folder / f"{number}.call"
        return CapturedCall(number, path, unserialize(path.read_bytes()))


def run_instrumented(
    script: Path,
    folder: Path,
    *,
    per_line: float,
    everyday: bool = False,
    args: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    timeout: float = 3600,
) -> Spool:
    """Run `script` in a new R process, which writes the instrumented calls to `folder`."""
    plan = build_watch_list(everyday) | {
        "sources": list(map(str, _SOURCES)),
        "path": str(script),
        "folder": str(folder),
        "per_line": per_line,
        "depth": MAX_DEPTH,
    }
    request = Request(
        code=f"watched <- {_START}",
        inputs={"plan": plan},
        script=Script(path=script, keep=("watched",), args=tuple(args), env=env or {}),
        folder=Path.cwd(),
        timeout=timeout,
    )
    try:
        with RWorker() as worker:
            answer = worker.ask(request)
    except (RCrashError, RTimeoutError) as error:
        return Spool(folder=folder, stopped=str(error))
    if answer.error:
        raise RCodeError(f"R could not watch the script: {answer.error}")
    result = get_part(answer.value, "watched")
    stopped = to_python(get_part(result, "stopped")) or {}
    return Spool(
        folder=folder,
        sites=list(map(Site.from_r, get_part(result, "sites").values)),
        stopped=stopped.get("message"),
        stopped_line=stopped.get("line"),
        named=list(map(to_python, get_part(result, "unported").values)),
        rested=get_part(result, "rested").to_strings(),
        versions=dict(to_python(get_part(result, "versions"))),
    )
