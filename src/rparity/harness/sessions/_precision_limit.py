"""The digits of R's answer that are stable under a 1-ulp perturbation of its inputs."""

import dataclasses
import math
import random
from collections.abc import Callable

import numpy as np

from rparity._core.r_values import RValue, make_list, serialize
from rparity.errors import InputError
from rparity.harness.comparison import DEFAULT_DIGITS, Traversal
from rparity.harness.protocol import Answer, Request

TRIALS = 12


def measure_floor(
    request: Request, answer: Answer, run: Callable[[Request], Answer]
) -> dict[str, float]:
    """Return the minimum number of shared digits over all trials, rounded down, by path.

    Unless `request.detailed` is true, only paths with fewer than `DEFAULT_DIGITS + 1` digits are
    included.
    """
    floor: dict[str, float] = {}
    directions = random.Random(0)
    original_inputs = serialize(make_list(request.r_inputs))
    for trial in range(1, TRIALS + 1):
        inputs = {
            name: perturb_by_ulp(value, directions) for name, value in request.r_inputs.items()
        }
        perturbed_answer = run(
            dataclasses.replace(request, inputs=inputs, nudge=trial * request.detailed)
        )
        if perturbed_answer.error:
            continue
        if (
            request.detailed
            and not perturbed_answer.nudged_tables
            and serialize(make_list(inputs)) == original_inputs
        ):
            raise InputError(
                "measure_floor found no numbers to move: pass the data as floats in `inputs`, or "
                "read them in R with read.csv, read.delim or read.table"
            )
        result = Traversal(DEFAULT_DIGITS).compare(perturbed_answer.value, answer.value)
        for path, digits in result.digits_by_path.items():
            if request.detailed or digits < DEFAULT_DIGITS + 1:
                floor[path] = min(floor.get(path, math.inf), math.floor(digits))
    return floor


def perturb_by_ulp(value: RValue, directions: random.Random) -> RValue:
    """Return a copy of `value` with its doubles perturbed by one ulp in random directions.

    Equal values receive the same perturbation, and zeros and 0/1 indicators are unchanged, which
    preserves ties and the model design.
    """
    if value.type == "list":
        return dataclasses.replace(
            value, values=[perturb_by_ulp(v, directions) for v in value.values]
        )
    if value.type != "double":
        return value
    numbers = value.values.copy()
    is_perturbable = np.isfinite(numbers) & (numbers != 0)
    distinct, inverse_indices = np.unique(numbers[is_perturbable], return_inverse=True)
    if distinct.tolist() != [1.0]:
        targets = np.array([directions.choice((-math.inf, math.inf)) for _ in distinct])
        numbers[is_perturbable] = np.nextafter(distinct, targets)[inverse_indices]
    return dataclasses.replace(value, values=numbers)
