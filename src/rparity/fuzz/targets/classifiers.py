"""Discriminant analysis, neighbours, multinomial models and support vector machines."""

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
    make_variable,
)
from rparity.fuzz._data_generation import Draw
from rparity.fuzz._examples import register_target

# R 4.5 deprecates arithmetic that e1071 uses to unscale its mean squared errors.
_QUIETLY = """quietly <- function(x) withCallingHandlers(x, warning = function(w)
  if (grepl("Recycling array", conditionMessage(w))) invokeRestart("muffleWarning"))
"""
# R returns one array slice of confidence intervals per class; the port stacks them by row.
_STACKED = "c(if (length(dim(ci <- {})) == 3) aperm(ci, c(1, 3, 2)) else ci)"


@register_target(
    "MASS::lda",
    "MASS::qda",
    smooth=True,
    known_differences={
        "LDA-4 posteriors that underflow": r"CV = TRUE.*posterior: [^\n]*R has NA",
        "R's method t needs two variables": r'method = "t".*must be an array of at least two dim',
    },
)
def _generate_discriminant(draw: Draw, name: str) -> Expression:
    classes = draw.make_table(*((45, 4) if name == "MASS::lda" else (75, 2)))["g"].nunique() or 1
    options = draw.pick_options(
        0.2, prior=[draw.make_proportions(classes)], method=["mle", "t"], CV=[True]
    )
    if name == "MASS::lda":
        options |= draw.pick_options(0.1, tol=[1e-8, 0.1])
    if draw.flip_coin(0.5):
        options |= draw.pick_options(0.1, subset=[make_variable("s")], na__action=["na.exclude"])
        model = call(name, draw.make_formula("g", "h", "I(x1^2)", "s"), data=DATA, **options)
        new: Expression = NEW
    else:
        model = call(name, measures := draw.get_matrix(), make_column("g"), **options)
        new = replace(measures, table="new")
    if "CV" in options:
        return model
    how = draw.pick_options(
        method=["predictive", "debiased"], prior=[draw.make_proportions(classes)]
    )
    return Fitted(model, (call(name.replace("::", "::predict."), FIT, new, **how),))


@register_target("class::knn", "class::knn.cv")
def _generate_neighbours(draw: Draw, name: str) -> Expression:
    draw.make_table(30, 3)
    train = draw.get_matrix()
    test = [replace(train, table=draw.pick("new", "d"))] if name == "class::knn" else []
    options = draw.pick_options(0.5, k=[2, 3, 4, 7, 12], prob=[True], use__all=[False])
    return call(
        name, train, *test, make_column("g"), **options, **draw.pick_options(0.1, l=[1, 2, 3])
    )


@register_target(
    "nnet::multinom",
    smooth=True,
    known_differences={
        "R fails where no new row is complete": "predict.*R stopped: subscript out of"
    },
)
def _generate_multinom(draw: Draw, name: str) -> Expression:
    draw.make_table(45, 3)
    response = draw.pick("g", "g", "g", "g", "b", "cbind(k, n, b)")
    formula = draw.make_formula(response, "f", "h", "x1:h", "s", "0")
    options = draw.pick_options(
        0.15,
        weights=[make_variable("w")],
        subset=[make_variable("s")],
        decay=[0.01, 1],
        maxit=[5, 300],
        Hess=[True],
        na__action=["na.exclude"],
    )
    uses = (
        call("nnet::predict.multinom", FIT, NEW),
        call("nnet::predict.multinom", FIT, DATA, type="probs"),
        call("nnet::summary.multinom", FIT),
        call("nnet::vcov.multinom", FIT),
        call("nnet::coef.multinom", FIT),
        make_code(_STACKED, "{}.to_numpy().ravel('F')", call("nnet::confint.multinom", FIT)),
        make_code("c({})", "float({})", call("nnet::logLik.multinom", FIT)),
        call("broom::tidy.multinom", FIT),
        call("broom::glance.multinom", FIT),
    )
    return Fitted(call(name, formula, DATA, trace=False, **options), (draw.pick(*uses),))


@register_target(
    "e1071::svm",
    setup=_QUIETLY,
    warns={"Variable(s)  ": "constant. Cannot scale data."},
    known_differences={
        "a nu that is infeasible in one fold": "(cross|probability) = .*nu is infeasible",
        "R fails where no new row is complete": "decision.values.*R stopped: length of 'dimnames'",
        "a solution that is not finite": "NA/NaN/Inf in the solution",
        "R's coef misnames a factor's columns": r"linear.*coefficients: labels differ",
        "R recycles fitted values over a missing response": "only R warns: longer object length",
    },
)
def _generate_svm(draw: Draw, name: str) -> Expression:
    draw.make_table(36, 3, text=False)
    response = draw.pick("g", "g", "y")
    options = draw.pick_options(
        0.2,
        kernel=["linear", "polynomial", "sigmoid"],
        cost=[0.1, 10],
        gamma=[0.1, 2],
        type=["nu-classification" if response == "g" else "nu-regression"],
        cross=[2, 5],
        probability=[True],
        shrinking=[False],
    )
    # Without scaling, non-default kernels take minutes on extreme values in both R and Python.
    if "kernel" not in options:
        options |= draw.pick_options(0.15, scale=[False])
    if draw.flip_coin(0.6):
        model = call(name, draw.make_formula(response, "f", "h"), data=DATA, **options)
        new: Expression = NEW
    else:
        model = call(name, measures := draw.get_matrix(), make_column(response), **options)
        new = replace(measures, table="new")
    how = draw.pick_options(0.5, decision__values=[True], probability=["probability" in options])
    return Fitted(
        make_code("quietly({})", "{}", model), (call("e1071::predict.svm", FIT, new, **how),)
    )
