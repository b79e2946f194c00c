"""Cases for the Mantel test of correlation between two distance matrices."""

import numpy as np

from rparity.catalogue import Suite, get_printed_lines
from rparity.catalogue.cases.vegan._inputs import SHARED
from rparity.stats import dist
from rparity.vegan import mantel, vegdist

suite = Suite("vegan::mantel", data=SHARED)


def _add_method_cases(method: str) -> None:
    suite.add_case(
        f"{method} on copepods",
        f'mantel(vegdist(copepods), dist(stations$Depth), "{method}", 49)',
        lambda copepods, stations: mantel(vegdist(copepods), dist(stations["Depth"]), method, 49),
    )
    suite.add_case(
        f"{method} with missing distances",
        f"""mantel(dist(replace(habitat$Depth, habitat$Depth == max(habitat$Depth), NA)),
          vegdist(counts), "{method}", 19, na.rm = TRUE)""",
        lambda counts, habitat: mantel(
            dist(habitat["Depth"].mask(habitat["Depth"] == habitat["Depth"].max())),
            vegdist(counts),
            method,
            19,
            na_rm=True,
        ),
    )


for _method in ("pearson", "spearman", "kendall"):
    _add_method_cases(_method)

suite.add_case(
    "penguins within species",
    'mantel(dist(birds[3:4]), dist(birds[5:6]), "spear", 49, birds$species)',
    lambda birds: mantel(
        dist(birds.iloc[:, 2:4]), dist(birds.iloc[:, 4:6]), "spear", 49, birds["species"]
    ),
)
suite.add_case(
    "symmetric matrices, enumerated",
    "mantel(tcrossprod(sites[1:5, ]), as.matrix(vegdist(sites[4:8, ])))",
    lambda sites: mantel(sites[:5] @ sites[:5].T, vegdist(sites[3:]).as_matrix()),
)
suite.add_case(
    "no permutations",
    "mantel(dist(sites), vegdist(sites), permutations = 0)",
    lambda sites: mantel(dist(sites), vegdist(sites), permutations=0),
)
suite.add_case(
    "equal distances",
    "mantel(dist(diag(8)), dist(sites), permutations = 9)",
    lambda sites: mantel(dist(np.eye(8)), dist(sites), permutations=9),
)
suite.add_case(
    "printed",
    "printed(mantel(vegdist(counts), dist(habitat$Temperature), permutations = 99))",
    lambda counts, habitat: get_printed_lines(
        mantel(vegdist(counts), dist(habitat["Temperature"]), permutations=99)
    ),
)
suite.add_case(
    "missing distances",
    "mantel(dist(patchy), dist(patchy))",
    lambda patchy: mantel(dist(patchy), dist(patchy)),
    expected_error="missing observations",
)
suite.add_case(
    "data in place of distances",
    "mantel(sites, dist(sites))",
    lambda sites: mantel(sites, dist(sites)),
    expected_error="symmetric square matrix",
)
suite.add_case(
    "different sizes",
    "mantel(dist(sites[-1, ]), dist(sites))",
    lambda sites: mantel(dist(sites[1:]), dist(sites)),
    expected_error="incompatible dimensions",
)
