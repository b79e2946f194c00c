"""Levene's test."""

from typing import Any

import numpy as np

from rparity.car import levene_test
from rparity.catalogue import Suite, get_printed_lines
from rparity.stats import lm

suite = Suite("car::leveneTest", setup="shown <- function(table) list(table, printed(table))")


def _get_table_and_print(table: Any) -> list[Any]:
    return [table, get_printed_lines(table)]


suite.add_case(
    "penguins, with gaps",
    "shown(leveneTest(penguins$body_mass_g, penguins$sex))",
    lambda penguins: _get_table_and_print(levene_test(penguins["body_mass_g"], penguins["sex"])),
)
suite.add_case(
    "crossed factors",
    "shown(leveneTest(bill_length_mm ~ species * island, penguins))",
    lambda penguins: _get_table_and_print(
        levene_test("bill_length_mm ~ species * island", penguins)
    ),
)
suite.add_case(
    "copepods",
    "lapply(copepods[1:8], leveneTest, stations$season)",
    lambda copepods, stations: {
        taxon: levene_test(copepods[taxon], stations["season"]) for taxon in copepods.columns[:8]
    },
)
suite.add_case(
    "trimmed mean",
    "shown(leveneTest(LL ~ Taxon, data = plants, center = mean, trim = 0.1))",
    lambda plants: _get_table_and_print(
        levene_test("LL ~ Taxon", data=plants, center="mean", trim=0.1)
    ),
)
suite.add_case(
    "a function as the centre",
    "shown(leveneTest(plants$IL, plants$Taxon, min))",
    lambda plants: _get_table_and_print(levene_test(plants["IL"], plants["Taxon"], np.min)),
)
suite.add_case(
    "a fitted model",
    "leveneTest(lm(log(body_mass_g) ~ species * sex, birds))",
    lambda birds: levene_test(lm("log(body_mass_g) ~ species * sex", birds)),
)
suite.add_case(
    "one group",
    "leveneTest(dozen$z[1:4], dozen$b[1:4])",
    lambda dozen: levene_test(dozen["z"][:4], dozen["b"][:4]),
    expected_error="2 or more levels",
)
suite.add_case(
    "TEST-2 median unless asked",
    "list(leveneTest(dozen$z, dozen$b), leveneTest(dozen$z, dozen$b, center = mean))",
    lambda dozen: [levene_test(dozen["z"], dozen["b"], center) for center in ("median", np.mean)],
)
suite.add_case(
    "TEST-2 a numeric group is coerced",
    "with(dozen, leveneTest(z, k))",
    lambda dozen: levene_test(dozen["z"], dozen["k"]),
)
suite.add_case(
    "TEST-2 a numeric group in a formula",
    "leveneTest(z ~ k, dozen)",
    lambda dozen: levene_test("z ~ k", dozen),
    expected_error="not appropriate with quantitative",
)
suite.add_case(
    "TEST-2 factors that are not crossed",
    "leveneTest(z ~ a + b, dozen)",
    lambda dozen: levene_test("z ~ a + b", dozen),
    expected_error="completely crossed",
)
suite.add_case(
    "TEST-2 constant data",
    "shown(leveneTest(0 * dozen$z, dozen$b))",
    lambda dozen: _get_table_and_print(levene_test(0 * dozen["z"], dozen["b"])),
)
suite.add_case(
    "TEST-2 groups of two",
    "leveneTest(z ~ a * b, dozen)[1, 2] > 1e25",
    lambda dozen: levene_test("z ~ a * b", dozen).iloc[0, 1] > 1e25,
)
