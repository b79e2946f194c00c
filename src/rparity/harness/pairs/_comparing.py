"""Execution or loading of both operands, and pairing of their variables."""

import dataclasses
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from rparity._core.conditions import format_names
from rparity._core.data.sheets import Sheet
from rparity._core.r_values import RValue, is_frame, to_r
from rparity._registry.ports import to_python_name
from rparity.errors import HarnessError, InputError
from rparity.harness.checks import compare, compare_each
from rparity.harness.comparison import Axis, Cells, Comparison, Record, as_record, to_node
from rparity.harness.pairs._operands import Options, Side
from rparity.harness.pairs._python_script import run_python
from rparity.harness.pairs._saved import R_FILES, read_saved
from rparity.harness.pairs._tables import convert_sheet
from rparity.harness.pairs._text_values import parse_times_like
from rparity.harness.protocol import RECORDINGS_DIRECTORY, Answer, Reference, hash_file
from rparity.harness.recordings import RecordingFile
from rparity.harness.reports import Outcome
from rparity.harness.sessions import Oracle, RSession

_UNREADABLE_ADVICE = "Put the numbers to compare in variables of their own."


def compare_files(a: Path, b: Path, options: Options) -> tuple[list[Outcome], list[str]]:
    """Compare the files `a` and `b`, and return the outcomes and notes.

    `a` is the R operand unless the file extensions imply the reverse.
    """
    r_file, python_file = sorted((a, b), key=_rank_file_type)
    for path in (a, b):
        if not path.is_file():
            raise InputError(f"there is no file {path}")
    if r_file.suffix.lower() == ".py" or python_file.suffix.lower() == ".r":
        raise InputError("both scripts are in one language: give one .R script and one .py script")
    is_script = python_file.suffix.lower() == ".py"
    python_value = run_python(python_file, options) if is_script else read_saved(python_file)
    python_value = _drop_variables(python_value, options.drop)
    notes = [f"Dropped: {format_names(options.drop, 30)}"] if options.drop else []
    hashes = {python_file.name: hash_file(python_file)}
    if r_file.suffix.lower() == ".r":
        recorded = _run_r(r_file, _get_names(python_value), options, notes)
        r_value = Side(value=_get_elements(recorded.r_value), workspace=True)
        hashes = recorded.hashes | hashes
    else:
        r_value = read_saved(r_file)
        recorded = Reference(Answer(value=to_r(None)))
        label = r_file.name + " (R)" * (r_file.name in hashes)
        hashes = {label: hash_file(r_file)} | hashes
    outcomes = _build_outcomes(python_value, r_value, recorded, r_file.stem, options, notes)
    if python_value.stream and recorded.request and options.stream:
        outcomes.append(_build_stream_outcome(python_value.stream == recorded.stream))
    metadata: dict[str, Any] = {"made_with": recorded.made_with, "inputs": hashes}
    return [dataclasses.replace(outcome, **metadata) for outcome in outcomes], notes


def _rank_file_type(path: Path) -> int:
    suffix = path.suffix.lower()
    return {".r": 0, ".py": 3}.get(suffix, 1 if suffix in R_FILES else 2)


def _run_r(
    script: Path, among: Collection[str] | None, options: Options, notes: list[str]
) -> Reference:
    path = options.recording or script.parent / RECORDINGS_DIRECTORY / f"{script.stem}.json"
    with Oracle(options.mode) as oracle:
        session = RSession(oracle, RecordingFile(path, options.remedy), label=script.name)
        reference = session.script(
            script,
            keep=options.keep,
            among=among,
            files=options.files,
            args=options.args,
            env=options.env,
            seed=options.seed,
            measure_floor=options.measure_floor,
            timeout=options.timeout,
            folder=Path.cwd(),
        )
    notes += [f"R warned: {warning}" for warning in reference.warnings]
    notes += [f"Drift from the recording: {drift}" for drift in session.drift]
    notes += [f"Recorded R's answer in {path}"] * session.wrote
    return reference


def _get_elements(value: Any) -> dict[str, Any] | None:
    """Return the elements of a dict, or of a named list that is not a table."""
    if isinstance(value, RValue) and value.type == "list" and not is_frame(value):
        has_unique_names = len(set(value.names or ()) - {""}) == len(value)
        return dict(zip(value.names or [], value.values, strict=True)) if has_unique_names else None
    return value if isinstance(value, dict) else None


def _drop_variables(side: Side, dropped: tuple[str, ...]) -> Side:
    """Remove the `dropped` variables from `side`, so that they are not compared or recorded."""
    if not dropped:
        return side
    variable_names = _get_names(side) or []
    removed = {name if name in variable_names else to_python_name(name) for name in dropped}
    if missing_names := sorted(removed.difference(variable_names)):
        raise InputError(f"Python's side has no variable {format_names(missing_names)} to drop")
    return dataclasses.replace(
        side,
        value={n: v for n, v in (_get_elements(side.value) or {}).items() if n not in removed},
        unusable={n: kind for n, kind in side.unusable.items() if n not in removed},
    )


def _get_names(side: Side) -> list[str] | None:
    elements = _get_elements(side.value)
    return None if elements is None else [*elements, *side.unusable]


def _build_outcomes(
    python: Side, r: Side, reference: Reference, name: str, options: Options, notes: list[str]
) -> list[Outcome]:
    actual, expected = _get_elements(python.value), _get_elements(r.value)
    for sheet in (side.value for side in (python, r) if isinstance(side.value, Sheet)):
        if sheet.empty_rows:
            notes.append(
                f"{sheet.name}: the empty rows {format_names(sheet.empty_rows)} count as rows of "
                "missing values. Delete them if they hold no observation."
            )

    def convert_pair(left: Any, right: Any) -> tuple[Any, Any]:
        return _convert_operand(left, right, python, False), _convert_operand(right, left, r, True)

    if (actual is None or expected is None) and not (python.workspace or r.workspace):
        left, right = convert_pair(python.value, r.value)
        left, right = _select_columns(left, options), _select_columns(right, options)
        return _make_outcomes(
            name, compare(left, right, digits=options.digits, rules=options.rules)
        )
    if actual is None:
        actual = {_get_only_variable(expected or {}, options): python.value}
    if expected is None:
        expected = {_get_only_variable(actual, options): r.value}
    actual = _match_r_spelling(actual, expected)
    unreadable = {
        name: f"Python's '{name}' is a {type_name}"
        for name, type_name in _match_r_spelling(dict(python.unusable), expected).items()
    } | {
        name: f"R's '{name}' is {value.values[0]:.60}"
        for name, value in expected.items()
        if isinstance(value, RValue) and value.type == "opaque" and name in actual
    }
    if options.keep is not None:
        names = list(options.keep)
        _require_variables(names, actual, expected, unreadable)
    elif python.workspace or r.workspace:
        names = [name for name in actual if name in expected and name not in unreadable]
        defined = {"R": [*expected, *reference.answer.left_out], "Python": [*actual, *unreadable]}
        for side, variables in defined.items():
            handled_names = {*names, *options.drop, *(unreadable.keys() & expected)}
            if unpaired := [name for name in variables if name not in handled_names]:
                notes.append(
                    f"Not compared, as only {side} has data named {format_names(unpaired, 30)}"
                )
        if not names and not unreadable.keys() & expected:
            raise HarnessError("the two sides share no variable. " + ". ".join(notes[-2:]))
    else:
        names = [name for name in expected | actual if name not in (*options.drop, *unreadable)]
    pairs = {name: convert_pair(actual.get(name), expected.get(name)) for name in names}
    comparisons = compare_each(
        {name: left for name, (left, _) in pairs.items() if name in actual},
        {name: right for name, (_, right) in pairs.items()},
        reference,
        digits=options.digits,
        rules=options.rules,
    )
    for comparison in comparisons.values():
        _reclassify_known_differences(comparison, python.known_differences)
    notes += [f"A port departed from R on purpose: {reason}" for reason in python.known_differences]
    notes += [
        f"Ignored by a rule: '{n}'" for n, c in comparisons.items() if f"{n}: ignored" in c.notes
    ]
    return [outcome for item in comparisons.items() for outcome in _make_outcomes(*item)] + [
        Outcome(name=name, status="unsupported", details=(f"{description}. {_UNREADABLE_ADVICE}",))
        for name, description in unreadable.items()
        if name in expected and options.keep is None
    ]


def _reclassify_known_differences(
    comparison: Comparison, known_differences: Mapping[str, set[float]]
) -> None:
    """Move the differences that ports reported as intentional to `comparison.known`.

    A difference is moved if its `python_numbers` are not all integers and are a subset of one entry
    of `known_differences`.
    """
    for difference in list(comparison.differences):
        values = set(difference.python_numbers)
        is_identifiable = not all(map(float.is_integer, values))
        reasons = [reason for reason, numbers in known_differences.items() if values <= numbers]
        if is_identifiable and reasons:
            comparison.differences.remove(difference)
            comparison.known.append(
                dataclasses.replace(difference, message=f"{reasons[0]} ({difference.message})")
            )
            comparison.explanations = [
                e for e in comparison.explanations if e.path != difference.path
            ]


def _make_outcomes(name: str, comparison: Comparison) -> list[Outcome]:
    """Return an `Outcome` for `comparison`, and one for each path in `comparison.unchecked`."""
    if comparison.ok and not (comparison.known or any(q.size for q in comparison.quantities)):
        if any(note.endswith(": ignored") for note in comparison.notes):
            return []
        return [
            Outcome(
                name=name,
                status="unsupported",
                comparison=comparison,
                details=("there is nothing to compare",),
            )
        ]
    details = (f"R has an environment there. {_UNREADABLE_ADVICE}",)
    unchecked = [
        Outcome(name=path, status="unsupported", details=details) for path in comparison.unchecked
    ]
    return [Outcome.from_comparison(name, comparison), *unchecked]


def _match_r_spelling(variables: dict[str, Any], expected: dict[str, Any]) -> dict[str, Any]:
    """Rename the keys of `variables` to the corresponding R names in `expected`.

    `p_value` matches `p.value` or `pValue`, but `x` does not match `X`.
    """
    unmatched_names = [
        name for name in expected if name not in variables and to_python_name(name) != name.lower()
    ]
    r_names = {
        to_python_name(name): name
        for name in unmatched_names
        if to_python_name(name) not in expected
    }
    return {r_names.get(name, name): value for name, value in variables.items()}


def _get_only_variable(variables: dict[str, Any], options: Options) -> str:
    names = options.keep or tuple(variables)
    if len(names) != 1:
        raise InputError(
            f"one side is a single value: --keep its match among {format_names(variables, 30)}"
        )
    return names[0]


def _require_variables(
    names: list[str], actual: dict[str, Any], expected: dict[str, Any], unusable: dict[str, str]
) -> None:
    for name in names:
        if name in unusable:
            raise HarnessError(f"{unusable[name]}. {_UNREADABLE_ADVICE}")
    for side, variables in (("Python", actual), ("R", expected)):
        if missing_names := [name for name in names if name not in variables]:
            raise HarnessError(
                f"{side}'s side has no {format_names(missing_names)}. Keep some of "
                f"{format_names(variables, 30)}."
            )


def _convert_operand(value: Any, other: Any, side: Side, is_reference: bool) -> Any:
    """Convert a sheet or JSON `value`, which lacks type information, to the types of `other`."""
    if isinstance(value, Sheet):
        return convert_sheet(value, other, is_reference)
    if not side.is_json:
        return value
    return parse_times_like(
        value, convert_sheet(other, value, not is_reference) if isinstance(other, Sheet) else other
    )


def _select_columns(value: Any, options: Options) -> Any:
    if options.keep is None:
        return value
    node = to_node(value)
    table = as_record(node) if isinstance(node, Cells) and node.values.ndim == 2 else node
    columns = (
        dict(zip(table.names.labels or (), table.items, strict=False))
        if isinstance(table, Record)
        else {}
    )
    missing = [name for name in options.keep if name not in columns]
    if missing or not isinstance(table, Record):
        raise HarnessError(
            f"one side has no column {format_names(missing)}, only {format_names(columns, 30)}"
        )
    return dataclasses.replace(
        table, items=[columns[name] for name in options.keep], names=Axis(list(options.keep))
    )


def _build_stream_outcome(matches: bool) -> Outcome:
    message = (
        "R and Python ended at the same draw."
        if matches
        else "R and Python ended at different draws: one side drew more, or had another seed. "
        "If only R draws for plots or the like, pass --no-stream."
    )
    status: Any = "agrees" if matches else "differs"
    return Outcome(name="random stream", status=status, stream_matches=matches, details=(message,))
