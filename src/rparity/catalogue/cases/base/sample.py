"""Cases for every algorithm of `sample`, under both of R's `sample.kind` settings."""

from typing import Any

import numpy as np

from rparity import set_seed
from rparity._core.data.arrays import Array
from rparity.base import sample, sample_int
from rparity.catalogue import KnownDifference, Suite
from rparity.catalogue.data import noise


def many_weights() -> Array:
    """Return 300 weights with ties and zeros, enough to select the alias method."""
    return np.abs(noise(3, 300, decimals=1))


suite = Suite("base::sample", data=[many_weights])


def _add_sampler_cases(name: str, r: str, **arguments: Any) -> None:
    def draw(many_weights: Array) -> Any:
        weighted = arguments | {"prob": many_weights}
        return sample(**weighted if "many_weights" in r else arguments)

    def draw_as_of_old(many_weights: Array) -> Any:
        set_seed(1, "Rounding")
        return draw(many_weights)

    suite.add_case(name, r, draw)
    suite.add_case(
        f"{name}, Rounding", f'set.seed(1, sample.kind = "Rounding"); {r}', draw_as_of_old
    )


_add_sampler_cases("RNG-1 a permutation", "sample(10)", x=10)
_add_sampler_cases("RNG-1 one element still takes a draw", "sample(1)", x=1)
_add_sampler_cases("RNG-2 with replacement", "sample(3, 6, TRUE)", x=3, size=6, replace=True)
_add_sampler_cases(
    "RNG-2 equal prob is another algorithm",
    "sample(3, 6, TRUE, rep(1, 3))",
    x=3,
    size=6,
    replace=True,
    prob=[1, 1, 1],
)
_add_sampler_cases(
    "weights without replacement",
    "sample(300, 25, prob = many_weights)",
    x=300,
    size=25,
)
_add_sampler_cases(
    "the alias method",
    "sample(300, 25, TRUE, many_weights)",
    x=300,
    size=25,
    replace=True,
)
_add_sampler_cases("hashed, for a large population", "sample(2e7, 8)", x=2e7, size=8)
_add_sampler_cases("beyond 32 bits", "sample(1e12, 4, TRUE)", x=1e12, size=4, replace=True)
_add_sampler_cases("a fraction is cut off", "sample(2.5, 9, TRUE)", x=2.5, size=9, replace=True)

suite.add_case(
    "RNG-2 a vector of one number",
    "sample(c(4))",
    lambda: sample([4]),
    known_difference=KnownDifference(
        reason="R takes a vector of one number n for 1:n. Only a scalar means that here.",
        instead="c(4)[sample.int(1)]",
    ),
)
suite.add_case("text", 'sample(c("a", "b", "c"), 2)', lambda: sample(["a", "b", "c"], 2))
suite.add_case(
    "a factor keeps its levels",
    "sample(birds$species, 3)",
    lambda birds: sample(birds["species"], 3),
)
suite.add_case("the columns of a frame", "sample(dozen, 2)", lambda dozen: sample(dozen, 2))
suite.add_case("the cells of a matrix", "sample(sites, 5)", lambda sites: sample(sites, 5))
suite.add_case("nothing", "sample(5, 0)", lambda: sample(5, 0))
suite.add_case(
    "hashed on request, with repeats to skip",
    "sample.int(20, 10, useHash = TRUE)",
    lambda: sample_int(20, 10, use_hash=True),
)
suite.add_case(
    "too many", "sample(3, 4)", lambda: sample(3, 4), expected_error="larger than the population"
)
suite.add_case(
    "too few positive weights",
    "sample(3, 2, prob = c(1, 0, 0))",
    lambda: sample(3, 2, prob=[1, 0, 0]),
    expected_error="too few positive",
)
