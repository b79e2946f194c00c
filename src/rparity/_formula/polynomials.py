"""Orthogonal polynomials by the three-term recurrence (Kennedy and Gentle, 1980)."""

from dataclasses import dataclass

import numpy as np

from rparity._core.data.arrays import Array


@dataclass(frozen=True, eq=False)
class OrthogonalPolynomials:
    """The recurrence coefficients: the centre and squared norm of each degree on the fitted `x`."""

    centres: list[float]
    norms: list[float]

    @classmethod
    def fit(cls, x: Array, degree: int) -> OrthogonalPolynomials:
        basis = cls([], [float(len(x))])
        previous, current = np.zeros(len(x)), np.ones(len(x))
        for step in range(degree):
            basis.centres.append(float(x @ current**2) / basis.norms[step])
            previous, current = current, basis._raise_degree(step, x, current, previous)
            basis.norms.append(float(current @ current))
        return basis

    def _raise_degree(self, step: int, x: Array, current: Array, previous: Array) -> Array:
        ratio = self.norms[step] / self.norms[step - 1] if step else 0.0
        return (x - self.centres[step]) * current - ratio * previous

    def evaluate(self, x: Array) -> Array:
        """Evaluate the basis at `x`, returning one column per degree, starting at degree 1.

        The columns have unit norm on the points passed to `fit`.
        """
        columns = [np.zeros(len(x)), np.ones(len(x))]
        for step in range(len(self.centres)):
            columns.append(self._raise_degree(step, x, columns[-1], columns[-2]))
        return np.asarray(np.column_stack(columns[2:]) / np.sqrt(self.norms[1:]))
