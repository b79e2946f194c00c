"""R's `anova` class: a DataFrame of test results with heading lines."""

import html
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.data.arrays import Array, make_axis
from rparity._core.numerics.tail_areas import compute_f_area
from rparity._core.printing.coefficients import EPSILON, print_coefficients
from rparity._core.printing.tables import format_column, lay_out_table


class AnovaTable(pd.DataFrame):
    """A DataFrame that prints as R's `print.anova`.

    Operations on it return a plain DataFrame.

    Attributes
    ----------
    heading : tuple[str, ...]
        The lines above the table.
    footer : tuple[str, ...]
        The lines below the table.
    """

    _metadata = ["heading", "footer", "_digits", "_eps", "_undefined"]  # noqa: RUF012

    heading: tuple[str, ...] = ()
    footer: tuple[str, ...] = ()
    _digits: int = 5
    _eps: float = EPSILON
    _undefined: tuple[str, ...] = ()

    def __repr__(self) -> str:
        if self.empty or not all(kind.kind in "biuf" for kind in self.dtypes):
            return str(super().__repr__())
        return "\n".join([*self.heading, self._format_body(), *self.footer])

    def _format_body(self) -> str:
        names = list(map(str, self.columns))
        p_values = names[-1].startswith(("P(", "Pr("))
        tests = [c for c, n in enumerate(names) if n[1:7] == " value" or n in ("F", "Cp", "Chisq")]
        return print_coefficients(
            self,
            self._digits,
            estimates=(),
            statistics=tests,
            zapped=[c for c, name in enumerate(names) if not (c in tests or name.endswith("Df"))],
            p_values=p_values,
            missing="",
            undefined=self.index.isin(self._undefined),
            eps=self._eps,
        )

    def _repr_html_(self) -> str:
        above, below = (
            "".join(f"<pre>{html.escape(line)}</pre>" for line in lines)
            for lines in (self.heading, self.footer)
        )
        return f"{above}{self.to_html(na_rep='', max_rows=60)}{below}"


class TextTable(AnovaTable):
    """A table that prints as a data frame in R, with blanks for NA if it has a heading."""

    def __repr__(self) -> str:
        missing = "" if self.heading else "NA"
        cells = [np.where(c.isna(), missing, format_column(c)).tolist() for _, c in self.items()]
        body = lay_out_table(list(map(str, self.index)), list(map(str, self.columns)), cells)
        return "\n".join([*self.heading, body])


def make_row_numbers(count: int) -> list[str]:
    """Return the row names "1" to `count` for a table of models."""
    return [str(number) for number in range(1, count + 1)]


def make_text_table(
    columns: Mapping[str, Any], rows: Sequence[str], heading: Sequence[str] = ()
) -> TextTable:
    table = TextTable(dict(columns), index=list(rows))
    table.heading = tuple(heading)
    return table


def make_anova_table(
    columns: Mapping[str, Any],
    rows: Iterable[str],
    heading: Sequence[str] = (),
    *,
    footer: Sequence[str] = (),
    digits: int = 5,
    eps: float = EPSILON,
    undefined: Iterable[str] = (),
) -> AnovaTable:
    """Build an `AnovaTable` from `columns` and the row labels `rows`.

    `heading` is R's attribute of that name. NaN prints as a blank, except in the rows named by
    `undefined`, where it prints as "NaN". P-values below `eps` print as an upper bound.
    """
    index = rows if isinstance(rows, pd.Index) else make_axis(tuple(rows))
    if all(np.asarray(values).dtype == float for values in columns.values()):
        # Build the table from one 2-D array and cached labels, because pandas's general constructor
        # is slower than a small fit.
        block, names = np.array(list(columns.values())).T, make_axis(tuple(columns))
        table = AnovaTable(block, index, names, copy=False)
    else:
        table = AnovaTable(dict(columns), index)
    table.heading, table.footer = tuple(heading), tuple(footer)
    table._digits, table._eps, table._undefined = digits, eps, tuple(undefined)
    return table


def compute_f_columns(df: Array, squares: Array) -> dict[str, Array]:
    """Return the ANOVA table columns; the last entry of `df` and `squares` is the residual."""
    means = squares / df
    ratios = np.append(means[:-1] / means[-1], np.nan)
    p = compute_f_area(ratios, df, df[-1])
    return {"Df": df, "Sum Sq": squares, "Mean Sq": means, "F value": ratios, "Pr(>F)": p}
