"""The `rpart` entry point, which validates the arguments and fits a tree."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from rparity._core.control import resolve_control
from rparity._core.data.arrays import Array, Matrix, make_frame, make_series
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_numbers
from rparity._core.numerics.arithmetic import compute_r_sum
from rparity._core.random.draws import sample_positions
from rparity._core.random.generator import Rng, RRandom, resolve_rng
from rparity._formula import ModelFrame, build_model_frame
from rparity._models.model_call import ModelCall
from rparity._models.rows import RowMask
from rparity._models.specification import ModelSpecification, register_model
from rparity._registry.ports import register_port
from rparity.errors import InputError, LimitError, UnsupportedError
from rparity.rpart._control import make_rules, rpart_control
from rparity.rpart._fitting import fit_tree
from rparity.rpart._labelling import Fit
from rparity.rpart._model import Rpart, build_result
from rparity.rpart._predictors import (
    Predictor,
    describe_predictors,
    drop_unusable_rows,
    get_predictor_values,
)
from rparity.rpart._responses import Response, read_response
from rparity.rpart._structures import Sample
from rparity.typing import Control, FrameLike, NaAction, RowValues, Variables, VectorLike

# With three or more classes, a factor of k levels has 2^(k - 1) groupings to try in each node.
MAX_GROUPED_LEVELS = 25


@register_port("rpart::rpart")
def rpart(
    formula: str,
    data: FrameLike | None = None,
    weights: RowValues | None = None,
    subset: RowValues | None = None,
    na_action: NaAction | Literal["na.rpart"] = "na.rpart",
    method: Literal["class", "anova"] | None = None,
    model: bool = False,
    x: bool = False,
    y: bool | None = None,
    parms: Control | None = None,
    control: Control | None = None,
    cost: VectorLike | None = None,
    *,
    minsplit: float | None = None,
    minbucket: float | None = None,
    cp: float | None = None,
    maxcompete: int | None = None,
    maxsurrogate: int | None = None,
    usesurrogate: int | None = None,
    xval: int | VectorLike | None = None,
    surrogatestyle: int | None = None,
    maxdepth: int | None = None,
    env: Variables | None = None,
    rng: Rng = None,
) -> Rpart:
    """Fit a classification or regression tree.

    Parameters
    ----------
    formula : str
        The model in R's formula syntax, such as "y ~ a * log(x)".
    data : FrameLike, optional
        The variables of the formula.
    weights : RowValues, optional
        Case weights: one value per row, a column name or an R expression.
    subset : RowValues, optional
        The rows to use: a boolean mask, positions from 0, a column name or an R expression.
    na_action : NaAction or {"na.rpart"}, default "na.rpart"
        By default a row is dropped only if it lacks the response or every predictor.
    method : {"class", "anova"}, optional
        By default "class" for a factor or text response, and otherwise "anova".
    model : bool, default False
        Whether to keep the model frame.
    x : bool, default False
        Whether to keep the predictors.
    y : bool, optional
        Whether to keep the response. By default, unless `model` is true.
    parms : Control, optional
        For classes: `prior`, `loss` (true classes in rows) and `split` ("gini" or "information").
    control : Control, optional
        The result of `rpart_control`, instead of passing its arguments directly.
    cost : VectorLike, optional
        A divisor of each predictor's improvements.
    minsplit : float, optional
        The minimum size of a node that is split: by default 20, or three times a given `minbucket`.
    minbucket : float, optional
        The minimum size of a leaf: by default a third of `minsplit`.
    cp : float, optional
        A split must lower the risk by this fraction of the root's risk. `rpart_control` has the
        default.
    maxcompete : int, optional
        The number of competing splits to report.
    maxsurrogate : int, optional
        The number of surrogate splits to keep.
    usesurrogate : int, optional
        A row that lacks the splitting variable stays in the node (0), tries the surrogates (1), or
        tries them and then follows the majority (2).
    xval : int or VectorLike, optional
        The number of cross-validation folds, or each row's fold from 1.
    surrogatestyle : int, optional
        Whether surrogates are ranked by their count (0) or their proportion (1) of correct rows.
    maxdepth : int, optional
        The maximum depth, with the root at 0.
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Rpart
        The tree.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `rpart::rpart`.

    Each node takes the split that most lowers its impurity: the Gini index or the information for a
    factor or text (`method="class"`), the sum of squares otherwise (`"anova"`). The tree is then
    pruned to minimise `risk + cp * root risk * splits`, and its subtrees are cross-validated on
    folds drawn with R's random number generator.

    With three or more classes, at most 25 levels of an unordered factor may occur. There may be
    5,000 classes. As in R, a regression needs `minbucket` >= 1 to give a useful tree.

    References
    ----------
    Breiman, Friedman, Olshen and Stone (1984). Classification and Regression Trees. Wadsworth.

    Examples
    --------
    >>> from rparity.datasets import penguins
    >>> tree = rpart("species ~ bill_length_mm + flipper_length_mm", penguins(), maxdepth=2)
    >>> tree.labels(digits=5)[:3]
    ['root', 'flipper_length_mm< 206.5', 'bill_length_mm< 43.35']
    """
    call = ModelCall.capture(rpart, locals(), pickles_data=False)
    direct = {
        "minsplit": minsplit,
        "minbucket": minbucket,
        "cp": cp,
        "maxcompete": maxcompete,
        "maxsurrogate": maxsurrogate,
        "usesurrogate": usesurrogate,
        "xval": xval,
        "surrogatestyle": surrogatestyle,
        "maxdepth": maxdepth,
    }
    if isinstance(model, pd.DataFrame):
        raise UnsupportedError("a model frame as 'model' is not supported: pass it as 'data'")
    own_action = na_action in ("na.rpart", "na_rpart", "rpart")
    action = "na.pass" if own_action else na_action
    rows = build_model_frame(
        formula, data, env=env, subset=subset, weights=weights, na_action=action
    )
    if own_action:
        rows = drop_unusable_rows(rows)
    predictors = describe_predictors(rows)
    if not len(rows):
        raise InputError("no rows are left to grow a tree on")
    case_weights = _read_case_weights(rows)
    response = read_response(rows, case_weights, method, parms)
    settings = resolve_control(rpart_control, control, direct)
    sample = _build_sample(rows, predictors, response, case_weights, cost)
    folds, fold_count = _assign_folds(settings["xval"], rows, resolve_rng(rng))
    rules = make_rules(settings, len(predictors))
    growth, cptable = fit_tree(sample, rules, settings["cp"], folds, fold_count)

    fit = Fit(
        tree=growth.tree,
        node_indices=growth.node_indices,
        cptable=cptable,
        predictors=predictors,
        response=response,
        total_weight=compute_r_sum(case_weights),
        control=settings,
        frame_spec=rows.frame_spec,
        row_mask=RowMask.from_frame(rows),
        call=call,
    )
    names = [predictor.name for predictor in predictors]
    return build_result(
        Rpart,
        fit,
        keeps_y=not model if y is None else bool(y),
        model=_as_table(rows) if model else None,
        x=make_frame(get_predictor_values(rows).T, rows.rows, names) if x else None,
        wt=make_series(case_weights, rows.rows) if x else None,
    )


def _read_case_weights(rows: ModelFrame) -> Array:
    if rows.weights is None:
        return np.ones(len(rows))
    checks = {"missing or infinite": ~np.isfinite(rows.weights), "negative": rows.weights < 0}
    for kind, invalid in checks.items():
        if invalid.any():
            raise InputError(
                f"{kind} weights not allowed: see row {rows.rows[int(invalid.argmax())]}"
            )
    return rows.weights


def _build_sample(
    rows: ModelFrame,
    predictors: tuple[Predictor, ...],
    response: Response,
    weights: Array,
    cost: Any,
) -> Sample:
    values = get_predictor_values(rows)
    # R treats infinite values as missing during fitting, but not during prediction.
    missing_mask = ~np.isfinite(values)
    has_missing = np.asarray(missing_mask.any(axis=1))
    if has_missing.any():
        values[missing_mask] = np.nan
    if len(response.prior) > 2:
        _require_few_levels(predictors, values[:, weights > 0] if not weights.all() else values)
    split_weights, risk_weights = response.compute_class_weights(weights)
    classes = (response.y - 1 if response.levels else response.y[:0]).astype(np.uint16)
    masses = split_weights[classes] * weights if response.levels else weights
    return Sample(
        x=values,
        level_counts=np.array([predictor.unordered_levels for predictor in predictors], np.int64),
        has_missing=has_missing,
        costs=_read_costs(cost, len(predictors)),
        weights=weights,
        weighted=bool((weights != 1).any()),
        heaviest=float(weights.max()),
        masses=masses,
        even_masses=bool(np.abs(masses - 1).max() < 1e-14),
        criterion=response.criterion,
        y=response.y.astype(float),
        classes=classes,
        split_weights=split_weights,
        risk_weights=risk_weights,
        loss=response.loss,
    )


def _require_few_levels(predictors: tuple[Predictor, ...], values: Array) -> None:
    for predictor, codes in zip(predictors, values, strict=True):
        if predictor.unordered_levels > MAX_GROUPED_LEVELS:
            count = len(np.unique(codes[~np.isnan(codes)]))
            if count > MAX_GROUPED_LEVELS:
                raise LimitError(
                    f"'{predictor.name}' has {count} levels, and with three or more classes every "
                    f"grouping of them is tried; the limit is {MAX_GROUPED_LEVELS}. "
                    "Merge levels, order them, or leave the variable out."
                )


def _read_costs(cost: Any, count: int) -> Array:
    if cost is None:
        return np.ones(count)
    costs = as_numbers(cost, "cost").copy()
    if len(costs) != count:
        raise InputError(f"Cost vector is the wrong length: {len(costs)} for {count} predictors")
    if not (costs > 0).all():
        raise InputError("Cost vector must be positive")
    return costs


def _assign_folds(xval: Any, rows: ModelFrame, rng: RRandom) -> tuple[Array, int]:
    """Return each row's 1-based fold number, and the fold count."""
    count = len(rows)
    if isinstance(xval, np.ndarray):
        if len(xval) not in (count, len(rows.all_rows)):
            raise InputError(f"Wrong length for 'xval': {len(xval)} values for {count} rows")
        labels = xval if len(xval) == count else xval[rows.kept]
        return labels.astype(np.int64), len(np.unique(labels))
    if not xval:
        return np.zeros(count, np.int64), 0
    # Folds beyond the number of rows would be empty.
    fold_count = min(max(int(xval), 1), max(count, 2))
    return sample_positions(rng, count) % fold_count + 1, fold_count


def _as_table(rows: ModelFrame) -> pd.DataFrame:
    """Return R's model frame as a DataFrame, with each matrix expanded into columns."""
    columns: dict[str, Any] = {}
    for name, value in zip(rows.terms.variable_names, rows.values, strict=True):
        if isinstance(value, Matrix):
            suffixes = value.columns or range(1, value.values.shape[1] + 1)
            columns |= {f"{name}.{s}": v for s, v in zip(suffixes, value.values.T, strict=True)}
        else:
            columns[name] = value.to_series().array if isinstance(value, Factor) else value
    if rows.weights is not None:
        columns["(weights)"] = rows.weights
    return pd.DataFrame(columns, index=rows.rows, copy=True)


register_model(
    rpart,
    "rpart",
    ModelSpecification(
        name="rpart",
        fit=rpart,
        accepts_matrix=False,
        predict_classes=lambda fit, newdata, rng: fit.predict(newdata, type="class"),
        predict_probabilities=lambda fit, newdata, rng: fit.predict(newdata, type="prob"),
        predict_means=lambda fit, newdata, rng: fit.predict(newdata),
        # One fold consumes the same draws as ten, and skips ten trees that no prediction uses.
        get_resampling_defaults=lambda arguments: (
            {} if arguments.keys() & {"xval", "control"} else {"xval": 1}
        ),
    ),
)
