"""Fuzz targets for decision trees and random forests."""

from dataclasses import replace

from rparity.fuzz._calls import (
    DATA,
    FIT,
    NEW,
    Expression,
    Fitted,
    call,
    make_code,
    make_column,
    make_printed,
    make_variable,
)
from rparity.fuzz._data_generation import Draw
from rparity.fuzz._examples import register_target


@register_target(
    "rpart::rpart",
    known_differences={
        "a single class": "has only the class",
        "R cannot label a matrix for one new row": r"matrix.*applied to non-array",
    },
)
def _generate_rpart(draw: Draw, name: str) -> Expression:
    classes = draw.make_table(60, 4)["g"].nunique() or 1
    response = draw.pick("g", "g", "g", "y", "y", "k")
    options = draw.pick_options(0.7, minsplit=[2, 4, 6, 10]) | draw.pick_options(
        0.15,
        weights=[make_variable("w")],
        subset=[make_variable("s")],
        minbucket=[1, 2, 5],
        cp=[0, 0.001, 0.1],
        maxcompete=[0, 1],
        maxsurrogate=[0, 1],
        usesurrogate=[0, 1],
        surrogatestyle=[1],
        xval=[0, 3],
        maxdepth=[1, 3],
    )
    if draw.flip_coin(0.1):
        limits = {n: options.pop(n) for n in ("minsplit", "cp", "xval") if n in options}
        options = {n: value for n, value in options.items() if n in {"weights", "subset"}}
        options["control"] = call("rpart::rpart.control", **limits)
    if response == "g":
        split = make_code("list(split = {})", "dict(split={})", "information")
        prior = make_code("list(prior = {})", "dict(prior={})", draw.make_proportions(classes))
        options |= draw.pick_options(0.3, parms=[split, prior])
    kinds = ["class", "prob", "vector", "matrix"] if response == "g" else ["vector"]
    uses = (
        call("rpart::predict.rpart", FIT, NEW, type=draw.pick(*kinds)),
        call("rpart::predict.rpart", FIT, DATA),
        call("rpart::prune.rpart", FIT, cp=draw.pick(0.02, 0.1, 0.3)),
        call("rpart::residuals.rpart", FIT),
        call("rpart::labels.rpart", FIT),
        make_printed(FIT),
    )
    model = call(name, draw.make_formula(response, "f", "h", "s"), DATA, **options)
    return Fitted(model, (draw.pick(*uses),))


@register_target(
    "randomForest::randomForest",
    known_differences={
        "R's getTree fails on a tree of one node": "getTree.*R stopped: argument of length 0",
        "R names a row without a prediction NA": r"lack R's names [^\n]*'NA'[^\n]*$",
    },
)
def _generate_random_forest(draw: Draw, name: str) -> Expression:
    classes = draw.make_table(36, 4, text=False)["g"].nunique() or 1
    response = draw.pick("g", "g", "y")
    options = {"ntree": draw.pick(1, 3, 8)} | draw.pick_options(
        0.15,
        mtry=[1, 2, 3],
        replace=[False],
        nodesize=[1, 3, 8],
        maxnodes=[2, 5],
        sampsize=[8, 12],
        importance=[True],
        localImp=[True],
        proximity=[True],
        keep__inbag=[True],
    )
    if response == "g":
        options |= draw.pick_options(
            0.1, classwt=[draw.make_proportions(classes)], cutoff=[draw.make_proportions(classes)]
        )
    if draw.flip_coin(0.6):
        options |= draw.pick_options(0.5, na__action=[make_code("na.omit", "'na.omit'")])
        model = call(name, draw.make_formula(response, "f", "h", "s"), data=DATA, **options)
        new: Expression = NEW
    else:
        model = call(name, measures := draw.get_matrix(), make_column(response), **options)
        new = replace(measures, table="new")
    kinds = ["response", "prob", "vote"] if response == "g" else ["response"]
    prediction = call("randomForest::predict.randomForest", FIT, new, type=draw.pick(*kinds))
    others = (call(f"randomForest::{use}", FIT) for use in ("importance", "getTree", "treesize"))
    return Fitted(model, (draw.pick(prediction, prediction, prediction, *others),))
