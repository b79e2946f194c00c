"""Measurement of how many digits of an R result are stable under a 1-ulp input perturbation."""

import dataclasses
from typing import Any

import numpy as np

from rparity._core.r_values import NA_INTEGER, make_list
from rparity.audit._spool import WATCHER, CapturedCall, Spool, get_named_parts, get_part
from rparity.audit._tolerances import Allowances, select_tolerances
from rparity.harness import Answer, Request, RValue, RWorker, to_python, to_r
from rparity.harness.comparison import Traversal
from rparity.harness.sessions import measure_floor

# Vectors shorter than `_MIN_DATA` are treated as parameters and are not perturbed, so that `k = 3`
# does not become 2.999...
_MIN_DATA = 5
_SAME_DIGITS = 14
_CODE = "repeat_call(calls, mget(ls(pattern = '^input')))"


def measure_precision_limit(
    spool: Spool, captured: CapturedCall, answer: Answer, paths: list[str], worker: RWorker
) -> tuple[Answer, Allowances]:
    """Return `answer` with its stable digit counts in `floor`, and the tolerances for `paths`.

    `answer` is returned unchanged if R does not reproduce it on the unperturbed data.
    """
    inputs: dict[str, Any] = {}
    calls = RValue("list", _collect_steps(spool, captured, inputs))
    setup = (WATCHER / "again.R").read_text(encoding="utf-8")
    request = Request(code=_CODE, setup=setup, inputs=inputs, packages=(captured.site.package,))
    moved: list[Answer] = []

    def run_request(request: Request) -> Answer:
        requested = dataclasses.replace(request, inputs={**request.inputs, "calls": calls})
        moved.append(worker.ask(requested))
        return moved[-1]

    again = run_request(request)
    if again.error or not Traversal(_SAME_DIGITS).compare(again.value, answer.value).ok:
        return answer, {}
    lifted = {name: _perturb_whole_numbers(value) for name, value in inputs.items()}
    floor = measure_floor(dataclasses.replace(request, inputs=lifted), again, run_request)
    trials = [check.value for check in moved[1:] if not check.error]
    floor = {path: digits for path, digits in floor.items() if path in paths}
    return dataclasses.replace(answer, floor=floor), select_tolerances(again.value, trials, paths)


def _perturb_whole_numbers(value: RValue) -> RValue:
    """Move integer values 1 ulp away from 0, which perturbs counts but not truncated indices."""
    if value.type == "list":
        return dataclasses.replace(value, values=list(map(_perturb_whole_numbers, value.values)))
    if not _is_data(value) or (value.type == "integer" and NA_INTEGER in value.values):
        return value
    numbers = value.values.astype(float)
    finite = numbers[np.isfinite(numbers)]
    if (finite % 1).any() or np.abs(finite).max(initial=0) <= 1:
        return value
    away = np.where(np.isfinite(numbers), np.nextafter(numbers, 2 * numbers), numbers)
    return RValue("double", away, value.attrs)


def _collect_steps(spool: Spool, captured: CapturedCall, inputs: dict[str, Any]) -> list[RValue]:
    """Return the call and the calls that it depends on, and add their data to `inputs`."""

    def encode_argument(value: RValue) -> RValue:
        if not _is_data(value):
            return make_list({"value": value})
        inputs[name := f"input{len(inputs)}"] = value
        return to_r({"input": name})

    earlier, arguments, names = [], [], []
    for argument in captured["arguments"].values:
        names.append(to_python(get_part(argument, "name")))
        value = get_part(argument, "value")
        if number := to_python(get_part(argument, "made_by")):
            earlier += _collect_steps(spool, spool.read(int(number)), inputs)
            arguments.append(make_list({"made_by": to_r(number)}))
        else:
            arguments.append(encode_argument(value))
    site = captured.site
    step = {
        "id": captured.id,
        "package": site.package,
        "name": site.name,
        "before": captured["before"],
        "arguments": RValue("list", arguments, {"names": RValue("character", names)}),
        "env": {
            name: encode_argument(value) for name, value in get_named_parts(captured["env"]).items()
        },
    }
    return [*earlier, to_r(step)]


def _is_data(value: RValue) -> bool:
    if value.type == "list":
        return any(map(_is_data, value.values))
    is_numeric = value.type in ("double", "integer") and "factor" not in value.classes
    return is_numeric and len(value) >= _MIN_DATA
