"""The `rparity compare` command, which compares R and Python scripts or saved results."""

import ast
import shlex
from pathlib import Path
from typing import Annotated, cast

import typer

from rparity import harness
from rparity._core.conditions import format_names
from rparity.cli._reporting import (
    AllowUnchecked,
    HtmlFile,
    JsonFile,
    JunitFile,
    RMode,
    run_and_report,
)
from rparity.errors import InputError
from rparity.harness import Mode, Rule
from rparity.harness.comparison import DEFAULT_DIGITS
from rparity.harness.pairs import Options, compare_files
from rparity.harness.reports import Report

_RULES = (
    "digits",
    "absolute",
    "exact",
    "ignore",
    "up_to_sign",
    "up_to_labels",
    "any_order",
    "rename",
    "known_difference",
)


def compare(
    context: typer.Context,
    a: Annotated[Path, typer.Argument(help="R's side: a script (.R) or a saved result.")],
    b: Annotated[Path, typer.Argument(help="Python's side: a script (.py) or a saved result.")],
    keep: Annotated[
        list[str] | None,
        typer.Option(help="Variables or columns, as x,y. Default: those that both define."),
    ] = None,
    drop: Annotated[
        list[str] | None, typer.Option(help="Variables to neither compare nor record, as x,y.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Set both random streams first.")] = None,
    digits: Annotated[float, typer.Option(help="The digits that numbers must share.")] = (
        DEFAULT_DIGITS
    ),
    rule: Annotated[
        list[str] | None, typer.Option(help="PATH=RULE, such as 'axes=up_to_sign()'.")
    ] = None,
    arg: Annotated[list[str] | None, typer.Option(help="An argument for both scripts.")] = None,
    env: Annotated[list[str] | None, typer.Option(help="NAME=VALUE for both scripts.")] = None,
    file: Annotated[
        list[Path] | None, typer.Option(help="A file or directory that R's answer depends on.")
    ] = None,
    r_mode: RMode = Mode.REPLAY,
    recording: Annotated[
        Path | None,
        typer.Option(help="R's recording. Default: r_recordings/NAME.json beside the script."),
    ] = None,
    measure_floor: Annotated[
        bool, typer.Option("--measure-floor", help="Ask for no more digits than R keeps.")
    ] = False,
    stream: Annotated[
        bool, typer.Option(help="Require that both random streams end at the same draw.")
    ] = True,
    timeout: Annotated[float, typer.Option(help="Seconds that each script may take.")] = 600,
    allow_unchecked: AllowUnchecked = False,
    json_file: JsonFile = None,
    html_file: HtmlFile = None,
    junit_file: JunitFile = None,
) -> None:
    """Compare an R script with a Python script, or saved results (.csv .tsv .xlsx .json .rds .rda).

    The scripts run in the working directory, with your permissions.
    """

    def build_report() -> Report:
        options = Options(
            keep=_split_names(keep) if keep else None,
            drop=_split_names(drop or []),
            seed=seed,
            digits=digits,
            rules=_parse_rules(rule or []),
            args=tuple(arg or ()),
            env=dict(split_setting(setting, "--env NAME=VALUE") for setting in env or []),
            files=tuple(file or ()),
            mode=r_mode,
            recording=recording,
            remedy=_format_recording_command(context),
            measure_floor=measure_floor,
            stream=stream,
            timeout=timeout,
        )
        outcomes, notes = compare_files(a, b, options)
        is_partial_allowed = allow_unchecked or options.keep is not None
        return Report(title, outcomes, notes=notes, allow_unchecked=is_partial_allowed)

    source = r_mode if ".r" in (a.suffix.lower(), b.suffix.lower()) else "read from a saved file"
    title = f"rparity compare {a.name} {b.name}"
    run_and_report(title, source, build_report, json_file, html_file, junit_file)


def _format_recording_command(context: typer.Context) -> str:
    """Return this command line with every option that affects R's answer."""
    parameters = context.params
    tokens = ["rparity", "compare", parameters["a"], parameters["b"]]
    for name in ("keep", "drop", "seed", "arg", "env", "file", "recording"):
        values = (
            parameters[name] if isinstance(parameters[name], list | tuple) else [parameters[name]]
        )
        tokens += [token for value in values if value is not None for token in (f"--{name}", value)]
    tokens += ["--measure-floor"] * parameters["measure_floor"]
    return shlex.join([*map(str, tokens), "--r-mode", "record"])


def _split_names(lists: list[str]) -> tuple[str, ...]:
    return tuple(name.strip() for argument in lists for name in argument.split(",") if name.strip())


def split_setting(setting: str, form: str) -> tuple[str, str]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise InputError(f"{setting!r} is not of the form {form}")
    return name, value


def _parse_rules(settings: list[str]) -> dict[str, list[Rule]]:
    rules: dict[str, list[Rule]] = {}
    for setting in settings:
        path, text = split_setting(setting, "--rule PATH=RULE")
        name, _, arguments = text.strip().removesuffix(")").partition("(")
        if name not in _RULES:
            raise InputError(f"there is no rule {name!r}, only {format_names(_RULES, len(_RULES))}")
        try:
            call = cast(ast.Call, ast.parse(f"rule({arguments})", mode="eval").body)
            keywords = {
                str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords
            }
            rule = getattr(harness, name)(*map(ast.literal_eval, call.args), **keywords)
        except (AttributeError, SyntaxError, TypeError, ValueError) as cause:
            raise InputError(f"cannot read the rule {text!r} as a Python call: {cause}") from None
        rules.setdefault(path.strip(), []).append(rule)
    return rules
