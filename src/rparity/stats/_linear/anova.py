"""The generic `anova` function and the analysis of variance of linear models."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from rparity._core.conditions import warn
from rparity._core.data.inputs import as_number
from rparity._core.numerics.tail_areas import (
    compute_deviance_differences,
    compute_differences,
)
from rparity._models.anova_table import compute_f_columns, make_anova_table, make_row_numbers
from rparity._models.comparison import (
    compute_significance_columns,
    format_model_list,
    get_residual_statistics,
    select_comparable_fits,
)
from rparity._models.term_scope import Selectable, get_selectable_call
from rparity._registry.ports import register_port
from rparity.stats._linear.sums_of_squares import SumsOfSquares

if TYPE_CHECKING:
    from rparity.stats._linear.model import Lm

TITLE = "Analysis of Variance Table\n"


@register_port("stats::anova")
def anova(object: Selectable, *others: Selectable, **options: object) -> pd.DataFrame:
    """Test the terms of one fit sequentially, or compare several fits.

    Parameters
    ----------
    object : Selectable
        A fit of `lm`, `aov`, `glm`, `glm_nb` or `multinom`.
    *others : Selectable
        Further fits to compare.
    **options : object
        Arguments of the `anova` method of `object`, such as `test`.

    Returns
    -------
    DataFrame
        One row per term or model.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `stats::anova`.

    References
    ----------
    Chambers and Hastie (1992). Statistical Models in S. Wadsworth & Brooks/Cole.

    Examples
    --------
    >>> from rparity.stats import lm
    >>> rows = {"x": [1, 2, 3, 4], "y": [1, 3, 2, 6]}
    >>> anova(lm("y ~ 1", rows), lm("y ~ x", rows))["F"].round(3).tolist()
    [nan, 4.667]
    """
    get_selectable_call(object, "anova")
    return cast("pd.DataFrame", cast("Any", object).anova(*others, **options))


def compute_lm_anova(fit: Lm, others: Sequence[Any], scale: Any, test: str | None) -> pd.DataFrame:
    fits = select_comparable_fits([fit, *others])
    if len(fits) == 1:
        return _build_sequential_table(fit)
    df, squares = (np.array(values, float) for values in get_residual_statistics(fits))
    columns = {"Res.Df": df, "RSS": squares}
    columns |= {
        "Df": 0 - compute_differences(df),
        "Sum of Sq": 0 - compute_deviance_differences(squares, df),
    }
    if test is not None:
        largest, known = df.argmin(), as_number(scale, "scale")
        variance = known if known > 0 else squares[largest] / df[largest]
        cp = squares + 2 * variance * (len(fit._frame) - df)
        columns |= compute_significance_columns(
            test, columns["Sum of Sq"], columns["Df"], variance, df[largest], cp
        )
    return make_anova_table(columns, make_row_numbers(len(fits)), [TITLE, format_model_list(fits)])


def _build_sequential_table(fit: Lm) -> pd.DataFrame:
    if fit._is_essentially_perfect:
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    sums = SumsOfSquares.from_fit(fit)
    labels, df, squares = sums.labels, sums.df, sums.squares[:, 0]
    if not fit.df_residual:
        labels, df, squares = [*labels, "Residuals"], np.append(df, 0), np.append(squares, 0)
    heading = [TITLE, f"Response: {fit._frame.terms.variable_labels[0]}"]
    return make_anova_table(
        compute_f_columns(df.astype(float), squares), labels, heading, undefined=labels[:-1]
    )
