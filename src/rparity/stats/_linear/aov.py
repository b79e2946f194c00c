"""Analysis of variance: a linear model, summarised by its sequential sums of squares."""

import math
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.printing.coefficients import EPSILON, align_right, zap_small
from rparity._core.printing.numbers import format_number, format_numbers
from rparity._core.printing.tables import lay_out_table
from rparity._formula.parser import parse
from rparity._formula.tree import Call, walk_tree
from rparity._models.anova_table import AnovaTable, compute_f_columns, make_anova_table
from rparity._models.model_call import ModelCall
from rparity._models.step_path import Stepped
from rparity._registry.ports import register_port
from rparity.errors import UnsupportedError
from rparity.stats._linear.labels import format_omission_note
from rparity.stats._linear.lm import fit_linear_model
from rparity.stats._linear.model import Lm
from rparity.stats._linear.multiple_response import Mlm
from rparity.stats._linear.summary import ByResponse
from rparity.stats._linear.sums_of_squares import SumsOfSquares
from rparity.typing import Contrasts, FrameLike, NaAction, RowValues, Variables

_TIDY_NAMES = ("df", "sumsq", "meansq", "statistic", "p.value")


class _PaddedLabel(str):
    """A row label that R pads with spaces.

    It compares equal to the unpadded label, so `.loc` accepts either form.
    """

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and self.rstrip() == other.rstrip()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.rstrip())


class Aov(Lm, r_class="aov"):
    """The result of `aov`.

    R's `summary.lm(fit)` is `Lm.summary(fit)`.
    """

    @register_port("stats::summary.aov")
    def summary(  # type: ignore[override]
        self,
        intercept: bool = False,
        split: Mapping[str, Mapping[str, int | Sequence[int]]] | None = None,
        expand_split: bool = True,
        keep_zero_df: bool = True,
    ) -> Any:
        """Return the sequential F tests. The order of terms matters in unbalanced data.

        Parameters
        ----------
        intercept : bool, default False
            Whether to include the intercept.
        split : Mapping[str, Mapping[str, int or Sequence[int]]], optional
            Groups of each term's contrasts, numbered from 1, such as `{"dose": {"linear": 1,
            "rest": [2, 3]}}`.
        expand_split : bool, default True
            Whether to apply `split` to interactions.
        keep_zero_df : bool, default True
            Whether to keep rows without degrees of freedom.

        Returns
        -------
        object
            The table. Without residual degrees of freedom it has no F or p column.

        Notes
        -----
        Port of R's `stats::summary.aov`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import aov
        >>> fit = aov("body_mass_g ~ species + sex", penguins())
        >>> result = fit.summary()
        """
        sums = SumsOfSquares.from_fit(self, intercept, split, expand_split)
        if not keep_zero_df:
            kept = sums.df > 0
            sums = SumsOfSquares([*compress(sums.labels, kept)], sums.df[kept], sums.squares[kept])
        return self._build_tables(sums)

    def _build_tables(self, sums: SumsOfSquares) -> Any:
        return self._build_table(sums, 0, format_omission_note(self._frame))

    def _build_table(
        self, sums: SumsOfSquares, response: int, footer: str = "", digits: int = 4
    ) -> AnovaTable:
        squares = sums.squares[:, response]
        if self.df_residual:
            columns = compute_f_columns(sums.df, squares)
        else:
            columns = {"Df": sums.df, "Sum Sq": squares, "Mean Sq": squares / sums.df}
        width = max(map(len, [*sums.labels, "(Intercept)" * self._frame.terms.intercept]))
        rows = [_PaddedLabel(label.ljust(width)) for label in sums.labels]
        tested = compress(rows[:-1], sums.df)
        notes = [footer] if footer else []
        index = pd.Index(rows, dtype=object)
        return make_anova_table(columns, index, footer=notes, digits=digits, undefined=tested)

    @register_port("stats::vcov.aov")
    def vcov(self, complete: bool = False) -> pd.DataFrame:
        """Return the covariance matrix of the coefficients, by default excluding aliased ones.

        Parameters
        ----------
        complete : bool, default False
            Whether to keep aliased coefficients, as NaN.

        Returns
        -------
        DataFrame
            The covariance matrix.

        Notes
        -----
        Port of R's `stats::vcov.aov`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import aov
        >>> fit = aov("body_mass_g ~ species + sex", penguins())
        >>> result = fit.vcov()
        """
        return super().vcov(complete)

    @register_port("broom::tidy.aov")
    def tidy(self, intercept: bool = False) -> pd.DataFrame:  # type: ignore[override]
        """Return the table of `summary` with broom's column names.

        Parameters
        ----------
        intercept : bool, default False
            Whether to include the intercept.

        Returns
        -------
        DataFrame
            The table under broom's column names.

        Notes
        -----
        Port of R's `broom::tidy.aov`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import aov
        >>> fit = aov("body_mass_g ~ species + sex", penguins())
        >>> result = fit.tidy()
        """
        table = self.summary(intercept)
        columns = zip(_TIDY_NAMES, (table[name].to_numpy() for name in table), strict=False)
        return pd.DataFrame({"term": [label.rstrip() for label in table.index], **dict(columns)})

    @register_port("broom::glance.aov")
    def glance(self) -> pd.DataFrame:
        """Return the fit statistics as a one-row table.

        Returns
        -------
        DataFrame
            One row of fit statistics under broom's column names.

        Notes
        -----
        Port of R's `broom::glance.aov`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import aov
        >>> fit = aov("body_mass_g ~ species + sex", penguins())
        >>> result = fit.glance()
        """
        return super().glance()[["logLik", "AIC", "BIC", "deviance", "nobs", "r.squared"]]

    def _get_row_names(self) -> list[str]:
        return ["Sum of Squares"]

    def __repr__(self) -> str:
        sums = SumsOfSquares.from_fit(self)
        if not sums.labels:
            sums = SumsOfSquares(
                ["<empty>"], np.zeros(1, int), np.zeros((1, sums.squares.shape[1]))
            )
        squares = sums.squares if sums.labels == ["Residuals"] else zap_small(sums.squares)
        cells = [*map(format_numbers, squares.T), list(map(str, sums.df))]
        cells = list(map(align_right, cells))
        rows = [*self._get_row_names(), "Deg. of Freedom"]
        lines = ["Terms:", lay_out_table(rows, sums.labels, list(zip(*cells, strict=True))), ""]
        if self.df_residual:
            sigmas = list(map(format_number, np.sqrt(np.atleast_1d(self._variance))))
            lines.append(f"Residual standard error{'s' * (len(sigmas) > 1)}: {' '.join(sigmas)}")
        if self.rank > self._frame.terms.intercept:
            lines += self._format_balance_lines()
        return "\n".join(lines)

    def _format_balance_lines(self) -> list[str]:
        count, triangle = len(self._design.columns), np.abs(self._solution.qr.r)
        balanced = np.triu(triangle, 1).sum() <= math.sqrt(EPSILON) * np.trace(triangle)
        lines = [
            f"{count - self.rank} out of {count} effects not estimable" * (self.rank < count),
            f"Estimated effects {'are balanced' if balanced else 'may be unbalanced'}",
            format_omission_note(self._frame),
        ]
        return [line for line in lines if line]

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Analysis of variance": self.summary()}


class Maov(Aov, Mlm, r_class="maov"):  # type: ignore[misc]
    """The result of `aov` for a matrix response, whose summary is a dict of tables."""

    def _build_tables(self, sums: SumsOfSquares) -> Any:
        """Return one table per response, in a dict with R's keys, such as " Response y"."""
        names = self._responses or [""] * self._fitted.shape[1]
        return ByResponse(
            (f" Response {name or index + 1}", self._build_table(sums, index, digits=5))
            for index, name in enumerate(names)
        )

    def tidy(self, intercept: bool = False) -> pd.DataFrame:  # type: ignore[override]
        """Raise `UnsupportedError`: `tidy` does not support multiple responses.

        Parameters
        ----------
        intercept : bool, default False
            Whether to include the intercept.

        Returns
        -------
        DataFrame
            The table under broom's column names.
        """
        raise UnsupportedError("tidy does not support aov with multiple responses; see summary()")

    def _get_row_names(self) -> list[str]:
        return list(self._responses or (f"resp {n + 1}" for n in range(self._fitted.shape[1])))

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return dict(self.summary())


@register_port("stats::aov")
def aov(
    formula: str,
    data: FrameLike | None = None,
    projections: bool = False,
    qr: bool = True,
    contrasts: Contrasts | None = None,
    subset: RowValues | None = None,
    weights: RowValues | None = None,
    na_action: NaAction = "na.omit",
    offset: RowValues | None = None,
    *,
    env: Variables | None = None,
) -> Aov:
    """Fit a linear model for an analysis of variance.

    Parameters
    ----------
    formula : str
        The model in R's formula syntax, such as "y ~ a * log(x)".
    data : FrameLike, optional
        The variables of the formula.
    projections : bool, default False
        Not supported.
    qr : bool, default True
        Accepted as in R, where it only saves memory.
    contrasts : Contrasts, optional
        The coding of each named factor: a name such as "contr.sum", or a matrix.
    subset : RowValues, optional
        The rows to use: a boolean mask, positions from 0, a column name or an R expression.
    weights : RowValues, optional
        Case weights: one value per row, a column name or an R expression.
    na_action : NaAction, default "na.omit"
        How to treat rows with missing values: drop them ("na.omit"), drop them but pad per-row
        results ("na.exclude"), raise ("na.fail") or keep them ("na.pass").
    offset : RowValues, optional
        A term of the linear predictor whose coefficient is fixed at 1: one value per row, a column
        name or an R expression.
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.

    Returns
    -------
    Aov
        The fit. Its `summary` is the table of F tests.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::aov`.

    Each term's F is its mean square, after the terms before it, over the residual mean square. A
    numeric group is a slope with one degree of freedom: write `factor(group)`.

    References
    ----------
    Chambers and Hastie (1992). Statistical Models in S. Wadsworth & Brooks/Cole.

    Examples
    --------
    >>> plots = {"crop": [4, 5, 6, 8, 9, 13], "soil": ["clay"] * 3 + ["loam"] * 3}
    >>> float(aov("crop ~ soil", plots).summary().loc["soil", "F value"].round(3))
    9.375
    """
    call = ModelCall.capture(aov, locals())
    if projections:
        raise UnsupportedError("projections=True is not supported")
    if isinstance(formula, str) and "Error" in formula and _has_strata(formula):
        raise UnsupportedError("Error() strata are not supported in aov")
    fit: Aov = fit_linear_model(call, Aov, Maov)
    return fit


def _has_strata(formula: str) -> bool:
    nodes = (node for node, _ in walk_tree(parse(formula)))
    return any(isinstance(node, Call) and node.function == "Error" for node in nodes)


class SteppedAov(Aov, Stepped):
    """The final `Aov` of a stepwise search, with its path.

    Attributes
    ----------
    anova : StepPath
        The steps of the search. Calling it gives the analysis of variance.
    keep : DataFrame or None
        The values that the `keep` function returned.
    """
