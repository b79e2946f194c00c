"""Correlations, covariances and standard deviations."""

from rparity.catalogue import Suite
from rparity.stats import cor, cov, sd, var

suite = Suite("stats::cor")


def _add_gap_cases(method: str, use: str) -> None:
    code = f"cor(centaurea[9:14], use = '{use}', method = '{method}')"
    # R never initialises the standard deviation of a column with missing values, and warns if that
    # memory is zero.
    unset = (method, use) == ("kendall", "everything")
    suite.add_case(
        f"{method}, {use}",
        f"suppressWarnings({code})" if unset else code,
        lambda centaurea: cor(centaurea.iloc[:, 8:14], use=use, method=method),
    )


for _method in ("pearson", "kendall", "spearman"):
    for _use in ("everything", "complete.obs", "pairwise.complete.obs"):
        _add_gap_cases(_method, _use)

suite.add_case("copepods", "cor(copepods[1:12])", lambda copepods: cor(copepods.iloc[:, :12]))
suite.add_case(
    "two tables",
    "cor(birds[3:4], birds[5:6])",
    lambda birds: cor(birds.iloc[:, 2:4], birds.iloc[:, 4:6]),
)
suite.add_case(
    "a vector and a table",
    "cor(dozen$y, dozen[2:3])",
    lambda dozen: cor(dozen["y"], dozen.iloc[:, 1:3]),
)
suite.add_case(
    "a constant column",
    "cor(transform(dozen[1:3], z = 0.1))",
    lambda dozen: cor(dozen.iloc[:, :3].assign(z=0.1)),
)
suite.add_case(
    "gaps refused",
    "cor(penguins[3:4], use = 'all.obs')",
    lambda penguins: cor(penguins.iloc[:, 2:4], use="all.obs"),
    expected_error="missing observations",
)
suite.add_case("one vector", "cor(1:3)", lambda: cor([1, 2, 3]), expected_error="supply both")
suite.add_case(
    "text", "cor(penguins)", lambda penguins: cor(penguins), expected_error="must be numeric"
)
suite.add_case(
    "covariances",
    "lapply(c('pearson', 'kendall', 'spearman'), function(m) cov(sites, method = m))",
    lambda sites: [cov(sites, method=method) for method in ("pearson", "kendall", "spearman")],
)
suite.add_case(
    "variances with gaps",
    "list(var(penguins[3:5], na.rm = TRUE), sd(penguins[[3]]), sd(penguins[[3]], TRUE))",
    lambda penguins: [
        var(penguins.iloc[:, 2:5], na_rm=True),
        sd(penguins.iloc[:, 2]),
        sd(penguins.iloc[:, 2], True),
    ],
)
suite.add_case(
    "NUM-2 and NUM-3 equal values and one value",
    "c(var(rep(0.1, 3)), var(1))",
    lambda: [var([0.1] * 3), var([1])],
)


suite.add_case(
    "Kendall's tau of two rows",
    'cor(c(1, 2), c(5, 3), method = "kendall")',
    lambda: cor([1, 2], [5, 3], method="kendall"),
)


suite.add_case(
    "pairwise covariance of ranks stops even without gaps",
    'cov(1:3, c(5, 3, 4), "pairwise.complete.obs", "spearman")',
    lambda: cov([1, 2, 3], [5, 3, 4], "pairwise.complete.obs", "spearman"),
    expected_error="cannot handle",
)


suite.add_case(
    "pair by pair, a constant column has no diagonal",
    'cor(cbind(a = 1:3, b = 2), use = "pairwise.complete.obs")',
    lambda: cor({"a": [1, 2, 3], "b": [2, 2, 2]}, use="pairwise.complete.obs"),
)
