"""Perturbation of a request's inputs by 1 ulp, to test the numerical stability of R's result."""

import dataclasses
import random
from collections.abc import Iterator

import numpy as np

from rparity.harness import Request, RValue
from rparity.harness.sessions import TRIALS, perturb_by_ulp

# Perturbing a table does not change the intercept column of the design matrix, whose rounding can
# determine a sign or a rank.
_WITH_MOVED_DESIGN = """
with_moved_design <- function(trial, value) {
  stats <- asNamespace("stats")
  original <- stats$model.matrix.default
  replace <- function(method) for (place in list(stats, stats$.__S3MethodsTable__.)) {
    unlockBinding("model.matrix.default", place)
    place$model.matrix.default <- method
  }
  replace(function(...) {
    x <- original(...)
    x * (1 + sign(sin(seq_along(x)^2 * trial)) * .Machine$double.eps)
  })
  on.exit(replace(original))
  value
}
"""


def perturb_inputs(request: Request, smooth: bool) -> Iterator[Request]:
    """Return perturbed requests.

    Equal values get the same perturbation, which preserves ties. If `smooth`, further trials
    perturb each value and each design-matrix cell independently.
    """
    directions, tables = random.Random(0), request.r_inputs.items()
    for _ in range(TRIALS):
        inputs = {name: _perturb_table(table, directions, apart=False) for name, table in tables}
        yield dataclasses.replace(request, inputs=inputs)
    for check in range(1, TRIALS + 1) if smooth else ():
        yield dataclasses.replace(
            request,
            inputs={name: _perturb_table(table, directions, apart=True) for name, table in tables},
            setup=request.setup + _WITH_MOVED_DESIGN,
            code=f"with_moved_design({check}, {request.code})",
        )


def _perturb_table(table: RValue, directions: random.Random, apart: bool) -> RValue:
    """Perturb `table` as the harness does, but also perturb integer columns and the value 1."""

    def perturb_column(column: RValue) -> RValue:
        if column.type == "integer" and not column.attrs:
            column = RValue("double", column.values.astype(float))
        if column.type != "double" or set(column.values.tolist()) == {0, 1}:
            return column
        if apart:
            numbers = column.values.copy()
            movable = np.flatnonzero(np.isfinite(numbers) & (numbers != 0))
            towards = directions.choices((-np.inf, np.inf), k=len(movable))
            numbers[movable] = np.nextafter(numbers[movable], towards)
            return RValue("double", numbers)
        if (column.values == 1).all():
            return RValue("double", np.nextafter(column.values, directions.choice((0, 2))))
        return perturb_by_ulp(column, directions)

    return dataclasses.replace(table, values=list(map(perturb_column, table.values)))
