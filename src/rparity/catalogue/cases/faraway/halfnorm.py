"""Half-normal plots.

R's function only draws, so the cases capture the arguments of its plot call.
"""

from rparity.catalogue import Suite
from rparity.faraway import halfnorm

suite = Suite(
    "faraway::halfnorm",
    setup="""
drawn <- function(...) {
  seen <- list()
  canvas <- list2env(list(
    plot = function(x, y, ...) seen[c("quantiles", "values")] <<- list(x, unname(y)),
    points = function(...) NULL,
    text = function(x, y, labels) seen$labels <<- labels))
  `environment<-`(faraway::halfnorm, canvas)(...)
  seen
}
""",
)

suite.add_case(
    "penguins, with gaps",
    "drawn(penguins$bill_depth_mm[1:40] - 19)",
    lambda penguins: halfnorm(penguins["bill_depth_mm"][:40] - 19),
)
suite.add_case(
    "copepod stations by name",
    "drawn(copepods[[2]], 5, rownames(copepods))",
    lambda copepods: halfnorm(copepods.iloc[:, 1], 5, copepods.index),
)
suite.add_case("centaurea, tied", "drawn(plants$IW, 4)", lambda plants: halfnorm(plants["IW"], 4))
