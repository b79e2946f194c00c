"""The `random_forest` entry point, with its formula and matrix interfaces."""

import dataclasses
from typing import Any, Literal

import numpy as np
import pandas as pd

from rparity._core.data.arrays import is_default_index, make_frame, make_series
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_count, as_number
from rparity._core.limits import check_memory
from rparity._core.random.generator import Rng, resolve_rng
from rparity._core.results import defer_field
from rparity._models.model_call import ModelCall
from rparity._models.rows import RowMask
from rparity._models.specification import ModelSpecification, register_model
from rparity._registry.ports import register_port
from rparity.errors import InputError, UnsupportedError
from rparity.randomforest import _arguments
from rparity.randomforest._fitting import add_proximities, fit_classes, fit_numbers, read_held_out
from rparity.randomforest._forest import RandomForest
from rparity.randomforest._formula_data import (
    read_formula_predictors,
    read_formula_response,
    read_model,
    resolve_column_argument,
)
from rparity.randomforest._growth import Plan
from rparity.randomforest._layout import build_forest_element
from rparity.randomforest._predictors import (
    read_predictors,
)
from rparity.randomforest._proximity import check_proximity_memory
from rparity.typing import (
    ByLevel,
    FrameLike,
    MatrixLike,
    NaAction,
    RowValues,
    Variables,
    VectorLike,
)


@register_port(
    "randomForest::randomForest",
    "randomForest::randomForest.default",
    "randomForest::randomForest.formula",
)
def random_forest(
    x: MatrixLike | None = None,
    y: VectorLike | FrameLike | None = None,
    xtest: MatrixLike | None = None,
    ytest: VectorLike | None = None,
    ntree: int = 500,
    mtry: float | None = None,
    weights: RowValues | None = None,
    replace: bool = True,
    classwt: ByLevel | None = None,
    cutoff: ByLevel | None = None,
    strata: RowValues | None = None,
    sampsize: float | ByLevel | None = None,
    nodesize: int | None = None,
    maxnodes: int | None = None,
    importance: bool = False,
    local_imp: bool = False,
    n_perm: int = 1,
    proximity: bool | None = None,
    oob_prox: bool | None = None,
    norm_votes: bool = True,
    do_trace: bool | int = False,
    keep_forest: bool | None = None,
    corr_bias: bool = False,
    keep_inbag: bool = False,
    *,
    formula: str | None = None,
    data: FrameLike | None = None,
    subset: RowValues | None = None,
    na_action: NaAction | Literal["na.roughfix"] = "na.fail",
    env: Variables | None = None,
    rng: Rng = None,
) -> RandomForest:
    """Grow a random forest: the same trees that R grows from the same seed.

    Parameters
    ----------
    x : MatrixLike, optional
        The predictors, or a formula such as "y ~ .". Text predictors are split in alphabetical
        order, as in R.
    y : VectorLike or FrameLike, optional
        The response: a factor to classify, or numbers to regress. Without one, the forest is
        unsupervised. After a formula, the data.
    xtest : MatrixLike, optional
        The predictors of a test set.
    ytest : VectorLike, optional
        The response of the test set.
    ntree : int, default 500
        The number of trees.
    mtry : float, optional
        The number of variables tried at each split: by default sqrt(p) to classify, and p / 3 to
        regress.
    weights : RowValues, optional
        Each row's sampling weight.
    replace : bool, default True
        Whether rows are sampled with replacement.
    classwt : ByLevel, optional
        The class priors, in level order or by name.
    cutoff : ByLevel, optional
        The divisor of each class's proportion of votes, in level order or by name.
    strata : RowValues, optional
        The strata of `sampsize`. By default, the classes.
    sampsize : float or ByLevel, optional
        The sample size per tree, or one per stratum: by default n with replacement, and 0.632 n
        without.
    nodesize : int, optional
        The minimum size of a leaf: by default 1 to classify, and 5 to regress.
    maxnodes : int, optional
        The maximum number of leaves.
    importance : bool, default False
        Whether to compute permutation importance. It consumes draws, so it changes the forest.
    local_imp : bool, default False
        Whether to compute it for each row.
    n_perm : int, default 1
        The number of permutations per tree in a regression.
    proximity : bool, optional
        Whether to compute proximities. By default, for an unsupervised forest.
    oob_prox : bool, optional
        Whether proximities use only out-of-bag rows.
    norm_votes : bool, default True
        Whether `votes` holds proportions rather than counts.
    do_trace : bool or int, default False
        Accepted as in R. Nothing is printed.
    keep_forest : bool, optional
        Whether to keep the trees. By default, for a supervised forest without `xtest`.
    corr_bias : bool, default False
        Whether to correct a regression's bias by a linear fit.
    keep_inbag : bool, default False
        Whether to keep each tree's sample.
    formula : str, optional
        The model in R's formula syntax, such as "y ~ a * log(x)".
    data : FrameLike, optional
        The variables of the formula.
    subset : RowValues, optional
        The rows to use: a boolean mask, positions from 0, a column name or an R expression.
    na_action : NaAction or {"na.roughfix"}, default "na.fail"
        How a formula treats missing values. "na.roughfix" imputes medians and modes.
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.

    Returns
    -------
    RandomForest
        The forest.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `randomForest::randomForest`.

    References
    ----------
    Breiman (2001). Random forests. Machine Learning 45, 5-32.

    Examples
    --------
    >>> from rparity.datasets import penguins
    >>> birds = penguins().dropna()
    >>> fit = random_forest("species ~ bill_length_mm + bill_depth_mm", birds, ntree=50, rng=1)
    >>> fit.predict(birds.iloc[[0, 200]]).tolist()
    ['Adelie', 'Gentoo']
    """
    call = ModelCall.capture_either_interface(random_forest, locals(), "y", "subset")
    model = None
    if (formula := call.arguments["formula"]) is not None:
        data = call.arguments["data"]
        model = read_model(formula, data, env, subset, na_action)
        weights, strata = (
            resolve_column_argument(v, model, data, env, subset) for v in (weights, strata)
        )
        predictors, y = read_formula_predictors(model), read_formula_response(model)
    elif na_action != "na.fail":
        raise InputError("'na_action' needs a formula")
    else:
        predictors = read_predictors(x, "x")
    _arguments.check_predictors(predictors)
    count, supervised = len(predictors), y is not None
    if supervised:
        name = "y" if model is None else model.terms.variable_names[0]
        response = _arguments.read_response(y, name, count)
        _arguments.check_response(response)
    elif local_imp or _arguments.is_stratified(sampsize) or not (xtest is None and weights is None):
        raise UnsupportedError(
            "without a response, 'xtest', 'weights', 'local_imp' and strata are not supported"
        )
    else:
        response = Factor(np.repeat([0, 1], count), ("1", "2"))
    classifies, test = isinstance(response, Factor), read_held_out(xtest, ytest, predictors)
    proximity = not supervised if proximity is None else bool(proximity)
    keep_forest = supervised and xtest is None if keep_forest is None else bool(keep_forest)
    if proximity:
        check_proximity_memory(count + len(test), count + len(test) if len(test) else count)
    bag = _arguments.read_bag(response, sampsize, strata, weights, bool(replace))
    plan = Plan(
        ntree=as_count(ntree, "ntree", 1),
        mtry=_arguments.validate_mtry(mtry, len(predictors.values), classifies),
        nodesize=(1 if classifies else 5) if nodesize is None else as_count(nodesize, "nodesize"),
        max_nodes=_arguments.get_max_nodes(maxnodes, len(bag.drawn), classifies),
        bag=bag,
        importance=bool(importance or local_imp),
        local_imp=bool(local_imp),
        keep_trees=keep_forest or proximity,
        keep_bags=bool(keep_inbag or proximity),
    )
    check_memory(20 * plan.ntree, f"a forest of {plan.ntree:,} trees")
    if isinstance(response, Factor):
        options = classwt, cutoff, bool(norm_votes)
        fitted = fit_classes(predictors, response, test, *options, plan, resolve_rng(rng))
    else:
        permutation_count = as_count(max(as_number(n_perm, "n_perm"), 1), "n_perm")
        fitted = fit_numbers(
            predictors, response, test, permutation_count, bool(corr_bias), plan, resolve_rng(rng)
        )
    if proximity:
        add_proximities(fitted, predictors, test, oob_prox is None or bool(oob_prox))

    fields: dict[str, Any] = dict.fromkeys(RandomForest.r_fields) | fitted.fields
    training = dataclasses.replace(predictors, values=np.empty((len(predictors.values), 0)))
    if keep_forest and fitted.predictor:
        parts = fitted.predictor.trees, training, model is not None, fitted.blank, fitted.own
        fields["forest"] = defer_field(build_forest_element, *parts)
    if supervised:
        # The response keeps its own index, which may differ from the index of `x`.
        labels = (
            y.index
            if isinstance(y, pd.Series) and not is_default_index(y.index)
            else predictors.rows
        )
        if isinstance(response, Factor):
            fields["y"] = defer_field(
                dataclasses.replace(response, codes=response.codes.copy()).to_class_series, labels
            )
        else:  # R adds the mean back to the centred response
            fields["y"] = defer_field(make_series, (response - fitted.blank) + fitted.blank, labels)
    if keep_inbag:
        fields["inbag"] = defer_field(make_frame, fitted.copies.T.astype(np.int64), predictors.rows)
    mask = None if model is None else RowMask.from_frame(model)
    fields["na_action"] = mask and mask.get_na_action()
    fields.update(ntree=plan.ntree, mtry=plan.mtry)
    return RandomForest(
        **fields,
        _predictor=fitted.predictor if keep_forest else None,
        _training=training,
        _frame_spec=None if model is None else model.frame_spec,
        _row_mask=mask,
        _call=call,
    )


register_model(
    random_forest,
    "randomForest",
    ModelSpecification(
        name="random_forest",
        fit=random_forest,
        accepts_matrix=True,
        predict_classes=lambda fit, newdata, rng: fit.predict(newdata, rng=rng),
        predict_probabilities=lambda fit, newdata, rng: fit.predict(newdata, type="prob", rng=rng),
        predict_means=lambda fit, newdata, rng: fit.predict(newdata),
    ),
)
