"""The `svm` entry point, which validates the arguments and fits the model."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from rparity._core.conditions import format_names, match_arg, warn
from rparity._core.data.arrays import Array, make_frame
from rparity._core.data.factors import Factor, factorize
from rparity._core.data.inputs import (
    as_count,
    as_number,
    as_numbers,
    is_logical,
    is_text,
)
from rparity._core.printing.numbers import as_character
from rparity._core.random.generator import Rng, RRandom, resolve_rng
from rparity._core.results import defer_field
from rparity._formula.values import find_missing_rows
from rparity._models.model_call import ModelCall
from rparity._models.specification import ModelSpecification, register_model
from rparity._registry.ports import register_port
from rparity.e1071 import _solver as kinds
from rparity.e1071._data import (
    NOT_FINITE,
    Scaling,
    Training,
    compute_column_scaling,
    from_formula,
    from_matrix,
)
from rparity.e1071._kernels import KERNELS
from rparity.e1071._model import ScaledMachine
from rparity.e1071._probability import calibrate_sigmoids, estimate_laplace_scale
from rparity.e1071._resampling import cross_validate
from rparity.e1071._results import Svm
from rparity.e1071._solver import TYPES, Settings, train_machine
from rparity.errors import InputError, UnsupportedError
from rparity.typing import (
    ByLevel,
    FrameLike,
    MatrixLike,
    NaAction,
    RowValues,
    Variables,
    VectorLike,
)

_NOT_VALIDATED = dict.fromkeys(("accuracies", "tot_accuracy", "mse", "tot_mse", "scorrcoeff"))


@register_port("e1071::svm", "e1071::svm.default", "e1071::svm.formula")
def svm(
    x: MatrixLike | None = None,
    y: VectorLike | FrameLike | None = None,
    scale: bool | VectorLike = True,
    type: Literal[
        "C-classification",
        "nu-classification",
        "one-classification",
        "eps-regression",
        "nu-regression",
    ]
    | None = None,
    kernel: Literal["linear", "polynomial", "radial", "sigmoid"] = "radial",
    degree: int = 3,
    gamma: float | None = None,
    coef0: float = 0,
    cost: float = 1,
    nu: float = 0.5,
    class_weights: ByLevel | None = None,
    cachesize: float = 40,
    tolerance: float = 0.001,
    epsilon: float = 0.1,
    shrinking: bool = True,
    cross: int = 0,
    probability: bool = False,
    fitted: bool = True,
    subset: RowValues | None = None,
    na_action: NaAction = "na.omit",
    *,
    formula: str | None = None,
    data: FrameLike | None = None,
    env: Variables | None = None,
    rng: Rng = None,
) -> Svm:
    """Fit a support vector machine, f(x) = sum_i a_i K(x_i, x) - rho.

    Parameters
    ----------
    x : MatrixLike, optional
        The predictors, or a formula such as "y ~ .".
    y : VectorLike or FrameLike, optional
        The response: a factor or text to classify, or numbers to regress. None selects novelty
        detection. After a formula, the data.
    scale : bool or VectorLike, default True
        Whether to standardise the numeric columns, or a flag for each.
    type : str, optional
        The type of machine. The default depends on `y`. One of "C-classification",
        "nu-classification", "one-classification", "eps-regression", "nu-regression".
    kernel : {"linear", "polynomial", "radial", "sigmoid"}, default "radial"
        The kernel.
    degree : int, default 3
        The degree of the polynomial kernel.
    gamma : float, optional
        The kernel's scale. By default, 1 over the number of columns.
    coef0 : float, default 0
        The offset of the polynomial and sigmoid kernels.
    cost : float, default 1
        The cost of a margin violation.
    nu : float, default 0.5
        The parameter of the nu types. It must be a binary fraction, such as 0.5, 0.125 or 102/1024.
    class_weights : ByLevel, optional
        A multiplier of `cost` for each level by name, or "inverse".
    cachesize : float, default 40
        The kernel cache in MB.
    tolerance : float, default 0.001
        The stopping tolerance.
    epsilon : float, default 0.1
        The width of the insensitive loss in a regression.
    shrinking : bool, default True
        Whether to use the shrinking heuristic.
    cross : int, default 0
        The number of cross-validation folds.
    probability : bool, default False
        Whether to fit class probabilities.
    fitted : bool, default True
        Whether to keep the fitted values.
    subset : RowValues, optional
        The rows to use: a boolean mask, positions from 0, a column name or an R expression.
    na_action : NaAction, default "na.omit"
        How to treat rows with missing values: drop them ("na.omit"), drop them but pad per-row
        results ("na.exclude"), raise ("na.fail") or keep them ("na.pass").
    formula : str, optional
        The model in R's formula syntax, such as "y ~ a * log(x)".
    data : FrameLike, optional
        The variables of the formula.
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    Svm
        The fitted machine.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `e1071::svm`.

    The solver stops early, so the order of the rows changes results in about the third decimal.
    Only `cross` and `probability` consume random draws.

    References
    ----------
    Chang and Lin (2011). LIBSVM: A library for support vector machines. ACM Transactions on
    Intelligent Systems and Technology 2(3), 27.

    Examples
    --------
    >>> from rparity.datasets import penguins
    >>> fit = svm("species ~ bill_length_mm + bill_depth_mm", penguins(), kernel="linear")
    >>> fit.predict({"bill_length_mm": [39, 48], "bill_depth_mm": [19, 14]}).tolist()
    ['Adelie', 'Gentoo']
    """
    call = ModelCall.capture_either_interface(svm, locals(), "y")
    if (formula := call.arguments["formula"]) is None:
        training = from_matrix(x, y, scale, subset, na_action)
    else:
        training = from_formula(formula, call.arguments["data"], env, scale, subset, na_action)
    count, width = training.cases.x.shape
    if not count or not width:
        raise InputError(f"there is nothing to fit: {count} complete rows of {width} columns")
    training.cases.require_finite()
    kind = _resolve_type(type, training.y)
    response, levels = _read_response(training, kind)
    numbers = {"gamma": 1 / width if gamma is None else gamma, "coef0": coef0, "cost": cost}
    numbers |= {"nu": nu, "epsilon": epsilon, "tolerance": tolerance, "cachesize": cachesize}
    settings = Settings(
        type=kind,
        kernel=KERNELS.index(match_arg(kernel, KERNELS, "kernel")),
        degree=min(as_count(degree, "degree"), 2**31 - 1),
        shrinking=bool(shrinking),
        class_weights=_read_class_weights(class_weights, response, levels),
        **_validate_parameters(numbers, kind),
    )
    folds = as_count(cross, "cross")
    if folds > count:
        raise InputError(f"'cross' cannot exceed the number of observations! There are {count}")
    if folds == 1 or (probability and count == 1):
        raise InputError("cross-validation needs two or more folds, or no rows are left to train")
    if probability and kind == kinds.ONE_CLASS:
        raise InputError("one-class SVM probability output not supported yet!")
    return _fit_svm(
        call,
        training,
        response,
        levels,
        settings,
        folds,
        bool(probability),
        fitted,
        resolve_rng(rng),
    )


def _resolve_type(requested: str | None, y: Any) -> int:
    if requested is not None:
        return TYPES.index(match_arg(requested, TYPES, "type"))
    if y is None:
        return kinds.ONE_CLASS
    return kinds.C_CLASSIFICATION if isinstance(y, Factor) or is_text(y) else kinds.EPS_REGRESSION


def _read_response(training: Training, kind: int) -> tuple[Array, tuple[str, ...]]:
    """Return the class codes and levels, or the numeric response and an empty tuple."""
    y, rows = training.y, training.cases
    if kind == kinds.ONE_CLASS:
        return np.ones(len(rows.x)), ()
    if y is None:
        raise InputError(f"y must be a vector or a factor for {TYPES[kind]}, and there is none")
    numeric = not (isinstance(y, Factor) or is_text(y) or is_logical(y))
    if (invalid := ~np.isfinite(y) if numeric else find_missing_rows(y)).any():
        raise InputError(
            f"{NOT_FINITE}: the response in row {rows.kept_labels[int(invalid.argmax())]}"
        )
    if kind > kinds.ONE_CLASS:
        if not numeric:
            raise InputError(
                "Need numeric dependent variable for regression. To classify, set 'type'"
            )
        return as_numbers(y, "y").copy(), ()
    if numeric and (y % 1 != 0).any():
        raise InputError(
            "dependent variable has to be of factor or integer type for classification mode."
        )
    factor = y if isinstance(y, Factor) else factorize(y)
    return factor.codes.astype(np.int64), factor.levels


def _validate_parameters(argument: dict[str, Any], kind: int) -> dict[str, float]:
    numbers = {name: as_number(value, name) for name, value in argument.items()}
    numbers["cachesize"] = min(max(numbers["cachesize"], 0.1), 1e6)
    uses_cost = kind not in (kinds.NU_CLASSIFICATION, kinds.ONE_CLASS)
    uses_nu = kind not in (kinds.C_CLASSIFICATION, kinds.EPS_REGRESSION)
    checks = {
        "gamma": ("gamma < 0", numbers["gamma"] < 0),
        "tolerance": ("eps <= 0", numbers["tolerance"] <= 0),
        "cost": ("C <= 0", uses_cost and numbers["cost"] <= 0),
        "nu": ("nu <= 0 or nu > 1", uses_nu and not 0 < numbers["nu"] <= 1),
        "epsilon": ("p < 0", kind == kinds.EPS_REGRESSION and numbers["epsilon"] < 0),
    }
    for name, value in numbers.items():
        message, invalid = checks.get(name, ("", False))
        if invalid or abs(value) == np.inf:
            raise InputError(f"{message if invalid else NOT_FINITE}! '{name}' is {value:g}")
    if uses_nu:
        _require_exact_start(numbers["nu"], numbers["cost"] if uses_cost else 1)
    return numbers


def _require_exact_start(nu: float, cost: float) -> None:
    """Raise `UnsupportedError` unless `nu * cost` is a multiple of 2**-20.

    R computes the solver's initial value by multiplying by the row count, and scikit-learn by
    repeated addition. Both must be exact, because a last-bit difference changes where the solver
    stops.
    """
    if (nu * cost * 2**20) % 1:
        name = "nu" if cost == 1 else "nu times cost"
        raise UnsupportedError(
            f"svm() gives R's numbers only where {name} is a binary fraction, such as 0.5, 0.125 "
            f"or {max(round(nu * cost * 1024), 1)}/1024, and here it is {nu * cost:g}"
        )


def _read_class_weights(argument: Any, codes: Array, levels: tuple[str, ...]) -> Array | None:
    if argument is None:
        return None
    if not levels:
        warn(
            "'class.weights' are set to NULL for regression mode. For classification, use a "
            "_factor_ for 'y', or specify the correct 'type' argument."
        )
        return None
    if isinstance(argument, str) and argument == "inverse":
        return 1 / np.bincount(codes, minlength=len(levels))
    if not isinstance(argument, Mapping | pd.Series):
        raise InputError("Weights have to be specified along with their according level names !")
    weights = np.ones(len(levels))
    for key, weight in argument.items():
        if (level := as_character(key)) not in levels:
            raise InputError(
                "At least one level name is missing or misspelled. "
                f"'{level}' is not among {format_names(levels)}"
            )
        if not 0 <= as_number(weight, "class_weights") < np.inf:
            raise InputError(f"the weight of class '{level}' must be finite and not negative")
        weights[levels.index(level)] *= weight
    return weights


def _fit_svm(
    call: ModelCall,
    training: Training,
    response: Array,
    levels: tuple[str, ...],
    settings: Settings,
    folds: int,
    probability: bool,
    fitted: bool,
    rng: RRandom,
) -> Svm:
    cases, x, y = training.cases, training.cases.x, response
    x_scaling, y_scaling = compute_column_scaling(cases, training.scalable), None
    if x_scaling is not None:
        x = x_scaling.apply(x)
        if settings.regresses:
            y_scaling = Scaling.from_columns(y[:, None], np.array([True]))
            y = y_scaling.apply(y[:, None])[:, 0]
        if not (np.isfinite(x).all() and np.isfinite(y).all()):
            raise InputError(
                f"{NOT_FINITE}: the response is constant, or a column cannot be scaled"
            )
    machine = train_machine(x, y, settings)
    model = ScaledMachine(machine, training, levels, x_scaling, y_scaling, response)
    if fitted or len(machine.labels) == 1:
        model.require_vectors()
        training.scored.require_finite()
    sigmoids, sigma = None, None
    if probability:
        sigmoids = calibrate_sigmoids(x, y, machine, rng) if levels else np.zeros((2, 1))
        sigma = 0.0 if levels else estimate_laplace_scale(x, y, settings, rng)
    validation = cross_validate(x, y, settings, folds, probability, rng) if folds else {}
    if validation and y_scaling is not None:
        for name in ("mse", "tot_mse"):
            validation[name] *= float(y_scaling.spread[0]) ** 2
    xlevels = training.frame_spec.xlevels if training.frame_spec else {}
    return Svm(
        type=settings.type,
        kernel=settings.kernel,
        cost=settings.cost,
        degree=settings.degree,
        gamma=settings.gamma,
        coef0=settings.coef0,
        nu=settings.nu,
        epsilon=settings.epsilon,
        scaled=training.scalable & (x_scaling is not None),
        x_scale=defer_field(x_scaling.get_attributes, cases.columns) if x_scaling else None,
        y_scale=defer_field(y_scaling.get_attributes) if y_scaling else None,
        nclasses=len(machine.labels) or 2,
        # For regression R stores the distinct scaled responses here.
        levels=defer_field(pd.unique, y) if settings.regresses else list(levels) or None,
        labels=machine.labels + 1 if levels else np.zeros(2, int),
        tot_n_sv=len(machine.index),
        n_sv=machine.counts.copy() if levels else np.zeros(2, int),
        sv=defer_field(model.get_support_vectors),
        index=machine.index.copy(),
        rho=machine.rho.copy(),
        coefs=defer_field(make_frame, machine.coefs.T.copy()),
        coefficients=defer_field(model.get_coefficients),
        compprob=probability,
        prob_a=None if sigmoids is None else sigmoids[0].copy(),
        prob_b=None if sigmoids is None else sigmoids[1].copy(),
        sigma=sigma,
        na_action=None
        if training.y is None and not training.frame_spec
        else defer_field(cases.get_na_action),
        xlevels={name: list(factor_levels) for name, factor_levels in xlevels.items()} or None,
        fitted=defer_field(model.get_fitted) if fitted else None,
        decision_values=defer_field(model.get_decision_values) if fitted else None,
        residuals=defer_field(model.get_residuals) if fitted and settings.regresses else None,
        **(_NOT_VALIDATED | validation),
        _call=call,
        _model=model,
        _sigmoids=sigmoids,
    )


register_model(
    svm,
    "svm",
    ModelSpecification(
        name="svm",
        fit=svm,
        accepts_matrix=True,
        predict_classes=lambda fit, newdata, rng: fit.predict(newdata, na_action="na.exclude"),
        predict_means=lambda fit, newdata, rng: fit.predict(newdata, na_action="na.exclude"),
    ),
)
