"""The operands of `rparity compare`, and its options."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rparity.harness.comparison import DEFAULT_DIGITS, Rules
from rparity.harness.sessions import Mode


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `rparity compare`. `remedy` is the command that regenerates the recording."""

    keep: tuple[str, ...] | None = None
    drop: tuple[str, ...] = ()
    seed: int | None = None
    digits: float = DEFAULT_DIGITS
    rules: Rules | None = None
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    files: tuple[Path, ...] = ()
    mode: Mode = Mode.REPLAY
    recording: Path | None = None
    remedy: str = "rparity compare --r-mode record"
    measure_floor: bool = False
    stream: bool = True
    timeout: float = 600


@dataclass(frozen=True, kw_only=True)
class Side:
    """One operand of a comparison. `value` is a dict of variables if `workspace` is true.

    `unusable` maps each variable without comparable data to its type name. `stream` is the
    fingerprint of the final RNG state, if a Python script used rparity's generator.
    `known_differences` maps the reason for each intentional difference from R to the numbers that
    the ports returned.
    """

    value: Any
    workspace: bool = False
    is_json: bool = False
    unusable: Mapping[str, str] = field(default_factory=dict)
    stream: str | None = None
    known_differences: Mapping[str, set[float]] = field(default_factory=dict)
