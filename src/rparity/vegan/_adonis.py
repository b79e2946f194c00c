"""`adonis2`: permutational multivariate analysis of variance (PERMANOVA)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.linalg import blas
lazy from matplotlib.axes import Axes

from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array, Matrix
from rparity._core.data.dist import Dist
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import require_finite
from rparity._core.limits import check_memory
from rparity._core.numerics.qr import compute_pivoted_qr
from rparity._core.numerics.standardisation import standardise
from rparity._core.random.generator import Rng, resolve_rng
from rparity._core.results import Result, declare_r_field
from rparity._formula import ModelFrame, build_design_matrix, build_model_frame
from rparity._formula.evaluation import Scope
from rparity._formula.parser import parse
from rparity._formula.tree import Call, Name, deparse
from rparity._models.anova_table import AnovaTable, make_anova_table
from rparity._models.plot_data import (
    HasPermutations,
    PermutationData,
)
from rparity._registry.ports import register_port
from rparity.errors import FormulaError, InputError, UnsupportedError
from rparity.typing import FrameLike, MatrixLike, NaAction, RowValues, Variables
from rparity.vegan._arguments import read_distances, require_non_negative, subset_distances
from rparity.vegan._euclidify import make_euclidean
from rparity.vegan._permutations import (
    PermutationMatrix,
    Permutations,
    compute_p_value,
    invert_permutations,
    make_permutations,
)
from rparity.vegan._within_group_sums import compute_within_sums
lazy from rparity import plots

_HEADINGS = {
    None: "",
    "terms": "Terms added sequentially (first to last)\n",
    "margin": "Marginal effects of terms\n",
    "onedf": "Sequential test for contrasts\n",
}
_NEGATIVE_TOLERANCE = 1e-7


class Adonis2(Result, HasPermutations, r_class="anova.cca"):
    """The result of `adonis2`.

    Attributes
    ----------
    table : AnovaTable
        The columns Df, SumOfSqs, R2, F and Pr(>F).
    f_perm : ndarray
        The permuted F, with one column per tested row.
    """

    table: AnovaTable = declare_r_field(location="itself")
    f_perm: Array = declare_r_field("F.perm", location="attribute")

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """Plot the permuted F statistics; see `plots.permutations`.

        Parameters
        ----------
        ax : Axes, optional
            The axes to draw on. By default, those of a new figure.
        **options : object
            Further arguments of the plot function.

        Returns
        -------
        Axes
            The axes that were drawn on.

        Examples
        --------
        >>> from rparity import datasets, vegan
        >>> counts, stations = datasets.synthetic_copepods(), datasets.synthetic_stations()
        >>> fit = vegan.adonis2(counts, "~ season", stations, 99, rng=1)
        >>> ax = fit.plot()
        """
        return plots.permutations(self, ax=ax, **options)

    def __repr__(self) -> str:
        return repr(self.table)

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"PERMANOVA": self.table}

    def _get_permutations(self) -> dict[str, PermutationData]:
        table = self.table
        rows = zip(table.index, table["F"], self.f_perm.T, table["Pr(>F)"], strict=False)
        return {
            term: PermutationData(f"Pseudo-F of {term}", f, permuted, p)
            for term, f, permuted, p in rows
        }


@dataclass(frozen=True)
class _Effects:
    """Orthonormal site-space `directions`: the first `rank` span the model; `owned` indexes those
    of each tested effect.
    """

    directions: Array
    rank: int
    owned: dict[str, Array]


@register_port("vegan::adonis2")
def adonis2(
    community: MatrixLike | None = None,
    formula: str | FrameLike | None = None,
    data: FrameLike | None = None,
    permutations: Permutations = 999,
    method: str = "bray",
    sqrt_dist: bool = False,
    add: bool | Literal["lingoes", "cailliez"] = False,
    by: Literal["terms", "margin", "onedf"] | None = None,
    parallel: int | None = None,
    na_action: NaAction = "na.fail",
    strata: RowValues | None = None,
    *,
    env: Variables | None = None,
    rng: Rng = None,
    **options: object,
) -> Adonis2:
    """Partition squared distances among the terms of a model, and test them by permutation.

    Parameters
    ----------
    community : MatrixLike, optional
        A `Dist`, a symmetric matrix, data for `vegdist`, or a two-sided formula whose response is
        in `env`.
    formula : str or FrameLike, optional
        The terms, such as "~ A * B". After a two-sided formula, the data.
    data : FrameLike, optional
        The variables of the formula.
    permutations : Permutations, default 999
        The number of permutations, a `how`, or a matrix with one permutation per row, counted from
        0 or from 1. A design with no more permutations than requested is enumerated.
    method : str, default "bray"
        The `method` of `vegdist`, if `community` is not distances.
    sqrt_dist : bool, default False
        Whether to take square roots of the distances.
    add : bool or {"lingoes", "cailliez"}, default False
        The constant that is added to make the distances Euclidean.
    by : {"terms", "margin", "onedf"}, optional
        Test each term after those before it, each after all others, or each column. None tests the
        whole model.
    parallel : int, optional
        Accepted as in R. RPARITY_THREADS sets the number of threads.
    na_action : NaAction, default "na.fail"
        How to treat rows with missing values: drop them ("na.omit", "na.exclude"), raise
        ("na.fail") or keep them ("na.pass").
    strata : RowValues, optional
        Blocks within which to permute.
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.
    rng : Rng, optional
        The random number generator or its seed. None uses the shared one that `rparity.set_seed`
        sets.
    **options : object
        Further arguments of `vegdist`.

    Returns
    -------
    Adonis2
        The table of tests and the permuted statistics.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `vegan::adonis2`.

    R's `adonis2(dune ~ A, data)` is `adonis2(dune, "~ A", data)`.

    References
    ----------
    McArdle and Anderson (2001). Fitting multivariate models to community data. Ecology 82, 290-297.

    Examples
    --------
    >>> y = [[1], [2], [3], [7], [8], [9]]
    >>> test = adonis2(y, "~ g", {"g": list("aaabbb")}, method="euclidean")
    >>> test.table.loc["Model", ["SumOfSqs", "F", "Pr(>F)"]].round(7).tolist()
    [54.0, 54.0, 0.1]
    """
    if isinstance(community, str) and (formula is None or data is None):
        community, formula, data = None, community, formula if data is None else data
    by = None if by is None else match_arg(by, ("terms", "margin", "onedf"), "by")
    community, right, data = _split_arguments(community, formula, data, env)
    d = make_euclidean(read_distances(community, "community", method, **options), sqrt_dist, add)
    require_non_negative(d, _NEGATIVE_TOLERANCE)
    frame = build_model_frame(right, data, env=env, na_action=na_action)
    if by == "onedf" and frame.terms.intercept and frame.terms.labels:
        # vegan deparses the terms again, and their new order determines an interaction's column
        # names.
        frame = build_model_frame(
            f"~ {' + '.join(frame.terms.labels)}", data, env=env, na_action=na_action
        )
    if isinstance(strata, str):
        strata = Scope(data, env).look_up(strata)
    squares, count = _select_squared_distances(d, frame)
    effects = _build_effects(frame, by, count)
    permutation_matrix = make_permutations(permutations, count, strata, resolve_rng(rng))
    total = squares.sum() / count
    if effects.rank in (0, count - 1):
        return _make_untestable_result(effects.rank, count, total)

    groups = frame.values[0] if len(frame.values) == 1 and by != "onedf" else None
    if isinstance(groups, Factor) and np.count_nonzero(groups.count_levels()) == effects.rank + 1:
        observed, permuted = _compute_between_group_sums(
            squares, groups.drop_unused(), total, permutation_matrix
        )
    else:
        observed, permuted = _compute_explained_sums(squares, effects, permutation_matrix)
    df, residual_df = np.array(list(map(len, effects.owned.values()))), count - 1 - effects.rank
    f, f_perm = (
        sums[..., 1:] / df / ((total - sums[..., :1]) / residual_df)
        for sums in (observed, permuted)
    )
    title = "Permutation test for adonis under reduced model"
    heading = f"{title}\n{_HEADINGS[by]}{permutation_matrix.heading}"
    table = _build_table(
        list(effects.owned),
        [*df, residual_df],
        [*observed[1:], total - observed[0], total],
        {"F": f, "Pr(>F)": compute_p_value(f, f_perm)},
        count,
        heading,
    )
    return Adonis2(table=table, f_perm=f_perm)


def _split_arguments(community: Any, formula: Any, data: Any, env: Any) -> tuple[Any, str, Any]:
    """Return the community, the right side of the formula, and the data without the community."""
    tree = parse(formula) if isinstance(formula, str) else None
    if not isinstance(tree, Call) or tree.function != "~":
        raise FormulaError(f"a formula such as '~ treatment' is needed, not {formula!r:.60}")
    *left, right = tree.arguments
    if bool(left) == (community is not None):
        raise FormulaError("give the community once: as the first argument, or left of the '~'")
    if left:
        scope = Scope(data, env)
        if isinstance(left[0], Name):
            name = left[0].name
            community = scope.env[name] if name in scope.env else scope.look_up(name)
            if isinstance(data, Mapping):
                data = {key: value for key, value in data.items() if key != name}
        else:
            community = scope.evaluate(left[0])
    return community, f"~ {deparse(right)}", data


def _select_squared_distances(d: Dist, frame: ModelFrame) -> tuple[Array, int]:
    """Return the squared distances among the rows that the model uses, and their number."""
    if frame.values and len(frame.all_rows) != d.size:
        raise InputError(
            f"the community has {d.size} rows, but the data have {len(frame.all_rows)}"
        )
    if np.isinf(d.values.max()):
        raise InputError("NA/NaN/Inf in foreign function call: some distances are infinite")
    if not frame.values or len(frame) == d.size:
        return d.values**2, d.size
    if len(frame) < 2:
        raise InputError(f"at least 2 rows without missing values are needed, not {len(frame)}")
    return subset_distances(d, frame.kept).values ** 2, len(frame)


def _build_effects(frame: ModelFrame, by: str | None, count: int) -> _Effects:
    design = build_design_matrix(frame)
    # vegan treats the first column as the intercept, even if the formula has none.
    names, assign, labels = design.columns[1:], design.assign[1:], frame.terms.labels
    if by in ("terms", "margin") and not frame.terms.intercept:
        raise UnsupportedError(f"by={by!r} needs an intercept: without one R mixes up the terms")
    if not names:
        return _Effects(np.empty((count, 0)), 0, {})
    require_finite(Matrix(design.values, frame.rows, design.columns), "NA/NaN/Inf in the model")
    x = standardise(design.values[:, 1:], True, False)[0]
    qr = compute_pivoted_qr(x)
    kept, directions = qr.pivot[: qr.rank], qr.compute_basis()
    if by is None or qr.rank in (0, count - 1):
        owned: dict[str, Array] = {"Model": np.arange(qr.rank)}
    elif by == "onedf":
        owned = {names[column]: np.array([index]) for index, column in enumerate(kept)}
    elif by == "terms":
        owned = {labels[t - 1]: np.flatnonzero(assign[kept] == t) for t in np.unique(assign[kept])}
    else:
        owned = {}
        terms = frame.terms.terms
        for number, term in enumerate(terms, 1):
            if not any(term < other for other in terms):
                further = _compute_orthogonal_complement(
                    x[:, assign != number], directions[:, : qr.rank]
                )
                owned[labels[number - 1]] = directions.shape[1] + np.arange(further.shape[1])
                directions = np.hstack([directions, further])
    return _Effects(directions, qr.rank, owned)


def _compute_orthogonal_complement(others: Array, basis: Array) -> Array:
    """Return an orthonormal basis for the part of `basis` that the columns `others` do not span."""
    spanned = basis.T @ compute_pivoted_qr(others).compute_basis()
    return np.asarray(basis @ np.linalg.qr(spanned, mode="complete")[0][:, spanned.shape[1] :])


def _compute_between_group_sums(
    squares: Array, groups: Factor, total: float, permutation_matrix: PermutationMatrix
) -> tuple[Array, Array]:
    """Compute `_compute_explained_sums` for one factor, from within-level pairs only."""

    def compute_explained(sums: Array) -> Array:
        between = total - (sums / groups.count_levels()).sum(axis=-1)
        return np.stack([between, between], axis=-1)

    observed, permuted = compute_within_sums(squares, groups, permutation_matrix, move_objects=True)
    return compute_explained(observed), compute_explained(permuted)


def _compute_explained_sums(
    squares: Array, effects: _Effects, permutation_matrix: PermutationMatrix
) -> tuple[Array, Array]:
    """Return the sums of squares of the whole model and then of each effect, observed and permuted.

    A centred unit direction q explains the sum over pairs of -q[i] q[j] d[i, j]^2. Moving the
    directions, not the distances, makes a batch of permutations one triangular product.
    """
    count, width = effects.directions.shape
    check_memory(count**2, f"a square matrix of {count:,} objects")
    triangle = np.zeros((count, count))
    triangle[~np.tri(count, dtype=bool)] = squares
    directions = np.ascontiguousarray(effects.directions.T)
    owners = [np.arange(effects.rank), *effects.owned.values()]

    def compute_explained(rows: Array) -> Array:
        moved = directions.take(invert_permutations(rows), axis=1).reshape(-1, count)
        products = blas.dtrmm(-1.0, triangle.T, moved.T, lower=True).T
        each = np.einsum("ij,ij->i", moved, products).reshape(width, -1)
        return np.column_stack([each[owned].sum(axis=0) for owned in owners])

    # BLAS uses its own threads, and is efficient on larger batches than a kernel.
    return permutation_matrix.evaluate(compute_explained, 4 * count * width, threaded=False)


def _make_untestable_result(rank: int, count: int, total: float) -> Adonis2:
    sums = [total, 0, total] if rank else [0, total, total]
    tests = {"F": [np.nan if rank else 0], "Pr(>F)": [np.nan]}
    heading = f"No {'residual' if rank else 'constrained'} component\n"
    table = _build_table(["Model"], [rank, count - 1 - rank], sums, tests, count, heading)
    return Adonis2(table=table, f_perm=np.empty((0, 1)))


def _build_table(
    rows: list[str], df: list[int], sums: Any, tests: dict[str, Any], count: int, heading: str
) -> AnovaTable:
    sums = np.array(sums, dtype=float)
    columns = {"Df": [*df, count - 1], "SumOfSqs": sums, "R2": sums / sums[-1]}
    columns |= {name: np.append(values, [np.nan, np.nan]) for name, values in tests.items()}
    return make_anova_table(columns, [*rows, "Residual", "Total"], [heading])
