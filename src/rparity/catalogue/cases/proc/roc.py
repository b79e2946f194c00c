"""Cases for ROC curves and the area under the curve (AUC)."""

from rparity.base import factor
from rparity.catalogue import Suite, get_printed_lines
from rparity.proc import auc, roc

# R's `auc` field has a copy of the ROC object as an attribute, which `curve` removes.
suite = Suite("pROC::roc", setup="curve <- function(x) { x$auc <- c(x$auc); x }")

suite.add_case(
    "penguin sex by mass, with gaps",
    "curve(roc(penguins$sex, penguins$body_mass_g))",
    lambda penguins: roc(penguins["sex"], penguins["body_mass_g"]),
)
suite.add_case(
    "a formula on a subset, in percent",
    "curve(roc(sex ~ bill_depth_mm, birds, subset = species == 'Adelie', percent = TRUE))",
    lambda birds: roc("sex ~ bill_depth_mm", birds, subset="species == 'Adelie'", percent=True),
)
suite.add_case(
    "chosen copepod seasons",
    "curve(roc(stations$season, stations$Salinity, levels = c('winter', 'summer')))",
    lambda stations: roc(stations["season"], stations["Salinity"], levels=["winter", "summer"]),
)
suite.add_case(
    "controls and cases",
    "curve(roc(controls = dozen$z, cases = dozen$x))",
    lambda dozen: roc(controls=dozen["z"], cases=dozen["x"]),
)
suite.add_case(
    "an ordered predictor",
    "curve(roc(dozen$k, ordered(dozen$b)))",
    lambda dozen: roc(dozen["k"], factor(dozen["b"], ordered=True)),
)
suite.add_case(
    "neighbouring doubles",
    """lapply(c('<', '>'),
              function(d) roc(c(0, 1, 0, 1), 1 + 2^-52 * 0:3, direction = d)$thresholds - 1)""",
    lambda: [
        roc([0, 1, 0, 1], [1 + n * 2**-52 for n in range(4)], direction=d).thresholds - 1
        for d in "<>"
    ],
)
suite.add_case(
    "print",
    "printed(roc(sex ~ body_mass_g, birds, partial.auc = c(1, 0.8), partial.auc.correct = TRUE))",
    lambda birds: get_printed_lines(
        roc("sex ~ body_mass_g", birds, partial_auc=[1, 0.8], partial_auc_correct=True)
    ),
)


def _add_partial_case(focus: str, correct: bool) -> None:
    suite.add_case(
        f"partial area by {focus}{', corrected' * correct}",
        f"""c(auc(birds$sex, birds$bill_length_mm, percent = TRUE, partial.auc = c(45, 82),
                  partial.auc.focus = '{focus}', partial.auc.correct = {str(correct).upper()}))""",
        lambda birds: auc(
            birds["sex"],
            birds["bill_length_mm"],
            percent=True,
            partial_auc=[45, 82],
            partial_auc_focus=focus,
            partial_auc_correct=correct,
        ),
    )


for _focus in ("specificity", "sensitivity"):
    for _correct in (False, True):
        _add_partial_case(_focus, _correct)

suite.add_case(
    "ROC-1 the direction follows the medians",
    """y <- rep(0:1, each = 5); s <- c(3, 4, 5, 9, 10, 1, 2, 6, 7, 8)
    c(auc(y, s), auc(y, -s), auc(y, -s, direction = '<'))""",
    lambda: [
        auc(
            [0] * 5 + [1] * 5,
            [sign * s for s in (3, 4, 5, 9, 10, 1, 2, 6, 7, 8)],
            direction=direction,
        )
        for sign, direction in ((1, "auto"), (-1, "auto"), (-1, "<"))
    ],
)
suite.add_case(
    "ROC-1 four centaurea taxa",
    "curve(roc(plants$Taxon, plants$LL))",
    lambda plants: roc(plants["Taxon"], plants["LL"]),
)
suite.add_case(
    "an infinite score", "roc(0:1, c(1, Inf))", lambda: roc([0, 1], [1, float("inf")]).auc
)
suite.add_case(
    "one class", "roc(c(1, 1), 1:2)", lambda: roc([1, 1], [1, 2]), expected_error="two levels"
)
