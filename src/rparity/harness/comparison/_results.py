"""The results of a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from rparity.harness.comparison._digits import Tolerance, format_digits

_MAX_SHOWN = 20


@dataclass(frozen=True)
class Cell:
    """One element that differs.

    Attributes
    ----------
    where : str
        Its labels or position.
    python : object
        Python's value, or None if it is missing.
    r : object
        R's value, or None if it is missing.
    digits : float
        The number of shared significant digits.
    """

    where: str
    python: Any
    r: Any
    digits: float


@dataclass(frozen=True)
class Difference:
    """A difference at one path.

    Attributes
    ----------
    path : str
        The location in the compared value.
    message : str
        Its description.
    cells : tuple[Cell, ...]
        The elements that differ most, worst first.
    python_numbers : Sequence[float]
        All of Python's numbers that differ.
    """

    path: str
    message: str
    cells: tuple[Cell, ...] = ()
    python_numbers: Sequence[float] = field(default=(), repr=False, compare=False)

    def __str__(self) -> str:
        return f"{self.path or 'value'}: {self.message}"


@dataclass(frozen=True)
class Explanation:
    """A cause of a difference that was confirmed against the values.

    Attributes
    ----------
    kind : str
        A stable short name.
    finding : str
        The cause.
    remedy : str
        The suggested fix.
    path : str
        The location in the compared value.
    """

    kind: str
    finding: str
    remedy: str
    path: str = ""

    def __str__(self) -> str:
        return f"Why{f' ({self.path})' if self.path else ''}: {self.finding}\n  Fix: {self.remedy}"


@dataclass(frozen=True)
class Quantity:
    """One vector, matrix or column that was compared.

    Attributes
    ----------
    path : str
        The location in the compared value.
    digits : float
        The number of shared significant digits.
    agrees : bool
        Whether it agrees.
    size : int
        The number of elements.
    asked : Tolerance or None
        The number of digits required.
    floor : float or None
        The digits of R's value that are stable under a 1-ulp perturbation, if measured.
    """

    path: str
    digits: float
    agrees: bool
    size: int = 0
    asked: Tolerance | None = None
    floor: float | None = None


@dataclass(repr=False)
class Comparison:
    """The result of `compare`.

    Attributes
    ----------
    differences : list[Difference]
        The differences.
    explanations : list[Explanation]
        The causes that were confirmed.
    quantities : list[Quantity]
        Each vector, matrix or column that was compared.
    known : list[Difference]
        The declared known differences.
    notes : list[str]
        Each tolerance or invariance that was applied.
    unchecked : list[str]
        The paths at which R's value cannot be read.
    """

    differences: list[Difference] = field(default_factory=list)
    explanations: list[Explanation] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)
    known: list[Difference] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)

    def extend(self, other: Comparison) -> None:
        """Append all of `other`'s entries.

        Parameters
        ----------
        other : Comparison
            The comparison to append.

        Examples
        --------
        >>> from rparity.harness import compare
        >>> fit = compare([1.0, 2.0], [1.0, 2.5])
        >>> fit.extend(compare(1, 1))
        """
        for name, entries in vars(other).items():
            getattr(self, name).extend(entries)

    @property
    def ok(self) -> bool:
        return not self.differences

    @property
    def digits(self) -> float:
        """Return the minimum number of shared significant digits over all quantities."""
        return min((quantity.digits for quantity in self.quantities), default=0.0)

    @property
    def digits_by_path(self) -> dict[str, float]:
        result: dict[str, float] = {}
        for quantity in self.quantities:
            result[quantity.path] = min(quantity.digits, result.get(quantity.path, quantity.digits))
        return result

    def lines(self) -> list[str]:
        """Format the differences, explanations and notes.

        Returns
        -------
        list[str]
            The lines of text.

        Examples
        --------
        >>> from rparity.harness import compare
        >>> fit = compare([1.0, 2.0], [1.0, 2.5])
        >>> result = fit.lines()
        """
        omitted_count = len(self.differences) - _MAX_SHOWN
        return [
            *map(str, self.differences[:_MAX_SHOWN]),
            *([f"and {omitted_count} more differences"] if omitted_count > 0 else []),
            *map(str, self.explanations[:_MAX_SHOWN]),
            *(f"Known difference: {difference}" for difference in self.known),
            *(f"Note: {note}" for note in self.notes),
        ]

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        agrees = self.ok and self.quantities and not self.known
        verdict = [f"agrees to {format_digits(self.digits)} digits"] if agrees else []
        return "\n".join(verdict + self.lines())


def format_cell_value(value: object) -> str:
    return "NA" if value is None else repr(value)
