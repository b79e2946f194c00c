"""Cases for `rpart.control`: the parameters of tree fitting."""

from typing import Any

from rparity.catalogue import Suite
from rparity.rpart import rpart_control

suite = Suite("rpart::rpart.control")


def _add_case(name: str, expected_error: str = "", **settings: Any) -> None:
    arguments = ", ".join(f"{key} = {value}" for key, value in settings.items())
    suite.add_case(
        name,
        f"rpart.control({arguments})",
        lambda: rpart_control(**settings),
        expected_error=expected_error,
    )


_add_case("defaults")
_add_case("RP-1 minbucket follows minsplit", minsplit=5)
_add_case("RP-1 minsplit follows minbucket", minbucket=10)
_add_case("a half rounds to even", minsplit=7.5)
_add_case("values out of range", maxcompete=-1, usesurrogate=3, xval=-2, surrogatestyle=2)
_add_case("too deep", "Maximum depth is 30", maxdepth=31)
_add_case("too shallow", "at least 1", maxdepth=0)
