"""`roc` and `auc` (Robin and others, 2011, BMC Bioinformatics 12, 77)."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from rparity._core.conditions import format_names, match_arg, warn
from rparity._core.data.arrays import Array, make_series
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import (
    as_factor,
    as_numbers,
    as_vector,
    get_row_labels,
    is_text,
    require_same_length,
)
from rparity._core.results import Result, defer_field
from rparity._formula import build_model_frame
from rparity._models.training import resolve_formula_call
from rparity._registry.ports import register_port
from rparity.errors import AdvisoryWarning, FormulaError, InputError, UnsupportedError
from rparity.proc._area import Area
from rparity.typing import FrameLike, RowValues, Variables, VectorLike
lazy from rparity import plots

_COPIES = ("original.predictor", "original.response", "predictor", "response")


class Roc(Result, r_class="roc", omits=(*_COPIES, "predictor.name", "response.name")):
    """The result of `roc`.

    Attributes
    ----------
    percent : bool
        Whether values are in percent.
    sensitivities : ndarray
        The sensitivity at each threshold.
    specificities : ndarray
        The specificity at each threshold.
    thresholds : ndarray
        The thresholds.
    direction : str
        "<" if controls score lower, and otherwise ">".
    cases : Series
        The scores of the cases.
    controls : Series
        The scores of the controls.
    auc : float or None
        The area under the curve.
    levels : tuple[str, ...] or tuple[int, int]
        The labels of the controls and of the cases.
    """

    percent: bool
    sensitivities: Array
    specificities: Array
    thresholds: Array
    direction: str
    cases: pd.Series
    controls: pd.Series
    auc: float | None
    levels: tuple[str, ...] | tuple[int, int]
    _area: Area
    _names: tuple[str, str] | None

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Plot the curve; see `plots.roc`.

        Parameters
        ----------
        ax : Axes, optional
            The axes to draw on. By default, those of a new figure.
        **options : object
            Further arguments of the plot function.

        Returns
        -------
        Axes
            The axes that were drawn on.

        Examples
        --------
        >>> from rparity.proc import roc
        >>> fit = roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
        >>> ax = fit.plot()
        """
        return plots.roc(self, ax=ax, **options)

    def __repr__(self) -> str:
        controls, cases = f"{len(self.controls)} controls", f"{len(self.cases)} cases"
        if self._names is not None:
            response, predictor = self._names
            controls = f"{predictor} in {controls} ({response} {self.levels[0]})"
            cases = f"{cases} ({response} {self.levels[1]})"
        unknown = "Area under the curve not computed."
        area = unknown if self.auc is None else self._area.describe(self.auc)
        return f"Data: {controls} {self.direction} {cases}.\n{area}"


@register_port("pROC::roc", renamed={"formula": "response"})
def roc(
    response: VectorLike | None = None,
    predictor: VectorLike | FrameLike | None = None,
    controls: VectorLike | None = None,
    cases: VectorLike | None = None,
    *,
    levels: VectorLike | None = None,
    percent: bool = False,
    na_rm: bool = True,
    direction: Literal["auto", "<", ">"] = "auto",
    quiet: bool = False,
    auc: bool = True,
    partial_auc: Literal[False] | VectorLike = False,
    partial_auc_focus: Literal["specificity", "sensitivity"] = "specificity",
    partial_auc_correct: bool = False,
    allow_invalid_partial_auc_correct: bool = False,
    data: FrameLike | None = None,
    subset: RowValues | None = None,
    env: Variables | None = None,
) -> Roc:
    """Compute a ROC curve.

    Parameters
    ----------
    response : VectorLike, optional
        The true classes, or a formula such as "y ~ x".
    predictor : VectorLike or FrameLike, optional
        The scores. After a formula, the data.
    controls : VectorLike, optional
        The scores of the controls, instead of `response` and `predictor`.
    cases : VectorLike, optional
        The scores of the cases.
    levels : VectorLike, optional
        The labels of the controls and of the cases. By default, the first two levels.
    percent : bool, default False
        Whether to give values in percent.
    na_rm : bool, default True
        Whether to ignore missing values.
    direction : {"auto", "<", ">"}, default "auto"
        "<" if controls score lower. "auto" compares the medians, as in R, and warns if it selects
        ">".
    quiet : bool, default False
        Whether to suppress that warning.
    auc : bool, default True
        Whether to compute the area.
    partial_auc : {False} or VectorLike, default False
        Two bounds of a partial area.
    partial_auc_focus : {"specificity", "sensitivity"}, default "specificity"
        The axis of those bounds.
    partial_auc_correct : bool, default False
        Whether to apply McClish's correction to a partial area.
    allow_invalid_partial_auc_correct : bool, default False
        Whether to return a corrected area that is below chance level.
    data : FrameLike, optional
        The variables of the formula.
    subset : RowValues, optional
        The rows to use: a boolean mask, positions from 0, a column name or an R expression.
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.

    Returns
    -------
    Roc
        The curve. Where R returns NA or NaN, it is empty and its area is NaN.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `pROC::roc`.

    References
    ----------
    Robin et al. (2011). pROC: an open-source package for R and S+ to analyze and compare ROC
    curves. BMC Bioinformatics 12, 77.

    Examples
    --------
    >>> roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).auc
    0.75
    """
    direction = match_arg(direction, ("auto", "<", ">"), "direction")
    area = Area.from_arguments(
        percent,
        partial_auc,
        partial_auc_focus,
        partial_auc_correct,
        allow_invalid_partial_auc_correct,
    )
    names: tuple[str, str] | None = None
    formula, data = resolve_formula_call(
        response, {"predictor": predictor}, data, env=env, subset=subset
    )
    if formula is not None:
        response, predictor, names = _from_formula(formula, data, subset, env)
    if response is not None and predictor is not None:
        if cases is not None or controls is not None:
            raise InputError("'cases/controls' argument incompatible with 'response/predictor'.")
        names = names or (_get_name(response, "response"), _get_name(predictor, "predictor"))
        groups, selected = _split_by_class(response, predictor, levels, na_rm)
    elif cases is not None and controls is not None:
        groups = [
            _Group.from_scores(_read_scores(argument, False), argument, True, na_rm)
            for argument in (controls, cases)
        ]
        selected = ("0", "1")
    else:
        raise InputError(
            "No valid data provided: give response and predictor, or controls and cases."
        )

    low, high = (group.scores for group in groups)
    for group, role, level in zip((low, high), ("control", "case"), selected, strict=True):
        if not len(group):
            raise InputError(f"No {role} observation. No row with a score has the level '{level}'.")
    if direction == "auto":
        direction = "<" if np.median(low) <= np.median(high) else ">"
        if direction == ">" and not quiet:
            warn(
                "Setting direction: controls > cases, since the cases have the lower median score. "
                "Pass direction='<' if a higher score should mean a case.",
                AdvisoryWarning,
            )
    thresholds, specificities, sensitivities = _compute_curve(
        low, high, 1 if direction == "<" else -1
    )
    specificities, sensitivities = specificities * area.unit, sensitivities * area.unit
    return Roc(
        percent=bool(percent),
        sensitivities=sensitivities,
        specificities=specificities,
        thresholds=thresholds,
        direction=direction,
        cases=defer_field(groups[1].to_series),
        controls=defer_field(groups[0].to_series),
        auc=area.integrate(specificities, sensitivities) if auc else None,
        levels=selected if names else (0, 1),
        _area=area,
        _names=names,
    )


@register_port("pROC::auc", renamed={"roc": "response", "formula": "response"})
def auc(
    response: Roc | VectorLike | None = None,
    predictor: VectorLike | FrameLike | None = None,
    *,
    partial_auc: Literal[False] | VectorLike = False,
    partial_auc_focus: Literal["specificity", "sensitivity"] = "specificity",
    partial_auc_correct: bool = False,
    allow_invalid_partial_auc_correct: bool = False,
    **options: Any,
) -> float:
    """Compute the area under a ROC curve.

    Parameters
    ----------
    response : Roc or VectorLike, optional
        A curve, or the first argument of `roc`.
    predictor : VectorLike or FrameLike, optional
        The scores. After a formula, the data.
    partial_auc : {False} or VectorLike, default False
        Two bounds of a partial area.
    partial_auc_focus : {"specificity", "sensitivity"}, default "specificity"
        The axis of those bounds.
    partial_auc_correct : bool, default False
        Whether to apply McClish's correction to a partial area.
    allow_invalid_partial_auc_correct : bool, default False
        Whether to return a corrected area that is below chance level.
    **options : object
        Further arguments of `roc`.

    Returns
    -------
    float
        The area.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `pROC::auc`.

    Examples
    --------
    >>> auc([0, 0, 1, 1], [0.8, 0.35, 0.4, 0.1], direction="<")
    0.25
    """
    if isinstance(response, Roc) and (options or predictor is not None):
        raise InputError(f"the curve is already built; pass {format_names(options)} to roc()")
    curve = (
        response if isinstance(response, Roc) else roc(response, predictor, auc=False, **options)
    )
    area = Area.from_arguments(
        curve.percent,
        partial_auc,
        partial_auc_focus,
        partial_auc_correct,
        allow_invalid_partial_auc_correct,
    )
    return area.integrate(curve.specificities, curve.sensitivities)


def _get_name(vector: Any, otherwise: str) -> str:
    return str(vector.name) if isinstance(vector, pd.Series) and vector.name else otherwise


def _from_formula(
    formula: str, data: Any, subset: Any, env: Any
) -> tuple[Any, Any, tuple[str, str]]:
    model = build_model_frame(formula, data, env=env, subset=subset, na_action="na.pass")
    if not model.terms.has_response or len(model.values) < 2:
        raise FormulaError("the formula must read response ~ predictor")
    if len(model.values) > 2:
        raise UnsupportedError("roc() takes one predictor; call it once for each")
    response, predictor = model.terms.variable_names
    return model.values[0], model.values[1], (response, predictor)


def _read_scores(data: Any, read_levels: bool = True) -> Array:
    vector = as_vector(data, "predictor")
    if not isinstance(vector, Factor) and not is_text(vector):
        return as_numbers(vector, "predictor")
    if not isinstance(vector, Factor) or not vector.ordered:
        raise InputError("Predictor must be numeric or ordered.")
    values = pd.to_numeric(np.array(vector.levels, dtype=object), errors="coerce").astype(float)
    if not read_levels or np.isnan(values[vector.count_levels() > 0]).any():
        values = np.arange(1.0, len(values) + 1)
        if read_levels:
            warn(
                "Ordered predictor converted to numeric vector. "
                "Threshold values will not correspond to values in predictor."
            )
    return np.asarray(np.append(values, np.nan)[vector.codes])


class _Group(NamedTuple):
    """A subset `rows` of the scores, with lazily resolved labels."""

    scores: Array
    labels: pd.Index | None
    rows: Array

    @classmethod
    def from_scores(cls, scores: Array, source: Any, members: Any, na_rm: bool) -> _Group:
        rows = np.flatnonzero(members & ~(np.isnan(scores) & bool(na_rm)))
        return cls(scores[rows], get_row_labels(source), rows)

    def to_series(self) -> pd.Series:
        return make_series(
            self.scores, self.rows if self.labels is None else self.labels[self.rows]
        )


def _split_by_class(
    response: Any, predictor: Any, levels: Any, na_rm: bool
) -> tuple[list[_Group], tuple[str, ...]]:
    classes = as_factor(response, "response")
    selected = classes.levels if levels is None else tuple(as_factor(levels, "levels").to_labels())
    if levels is None and len(selected) > 2:
        warn(
            "'response' has more than two levels. Consider setting 'levels' explicitly or using "
            f"'multiclass.roc' instead. Only {format_names(selected[:2])} are used."
        )
        selected = selected[:2]
    if len(selected) != 2:
        raise InputError(
            f"'response' must have two levels, not {len(selected)}: {format_names(selected)}"
        )
    scores = _read_scores(predictor)
    require_same_length(response=classes, predictor=scores)
    codes = classes.replace_levels(selected).codes
    if not na_rm and classes.missing.any():
        scores = np.full(len(scores), np.nan)
    return [
        _Group.from_scores(scores, predictor, codes == code, na_rm) for code in (0, 1)
    ], selected


def _compute_curve(controls: Array, cases: Array, sign: int) -> tuple[Array, Array, Array]:
    """Return thresholds, specificities and sensitivities; `sign` orients the scores so that cases
    are higher.
    """
    scores = np.sort(sign * np.concatenate([controls, cases]))
    if not np.isfinite(scores[[0, -1]]).all():
        if not np.isnan(scores[-1]):
            warn(
                "Infinite values(s) in predictor, cannot build a valid ROC curve. "
                "NaN returned instead."
            )
        return np.zeros(0), np.zeros(0), np.zeros(0)
    below = np.flatnonzero(np.diff(scores, prepend=-np.inf, append=np.inf))
    lower, upper = scores[below[1:-1] - 1], scores[below[1:-1]]
    # Adjacent doubles have no midpoint, so the upper one is the threshold.
    midpoints = lower / 2 + upper / 2
    inner = np.where(midpoints > lower, midpoints, upper)
    thresholds = np.concatenate([[-np.inf], inner, [np.inf]])
    missed = np.searchsorted(np.sort(sign * cases), thresholds)
    return sign * thresholds, (below - missed) / len(controls), (len(cases) - missed) / len(cases)
