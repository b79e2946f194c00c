"""Evaluation of the linear predictor on training data or new data, in total or by term."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rparity._core.conditions import match_arg, warn
from rparity._core.data.arrays import Array
from rparity._core.data.inputs import as_number, as_numbers
from rparity._core.numerics.least_squares import compute_row_squares
from rparity._core.numerics.qr import get_upper_triangle
from rparity._core.results import Result, declare_r_field
from rparity._formula import ModelFrame, build_design_matrix
from rparity.errors import InputError
from rparity.stats._linear.base import LinearModel
from rparity.stats._linear.inference import resolve_positions
from rparity.stats._linear.labels import label_padded_rows, label_rows

_DEFICIENT = "prediction from rank-deficient fit"
_RANK_DEFICIENT = ("warnif", "simple", "non-estim", "NA", "NAwarn")


class Prediction(Result):
    """Predictions with standard errors.

    Attributes
    ----------
    fit : Series or DataFrame
        The predictions.
    se_fit : Series or DataFrame
        Their standard errors.
    lwr : DataFrame or None
        The lower limits of predictions by term.
    upr : DataFrame or None
        The upper limits of predictions by term.
    df : float or None
        The degrees of freedom of `residual_scale`.
    residual_scale : float
        The residual standard deviation.
    """

    fit: pd.Series | pd.DataFrame
    se_fit: pd.Series | pd.DataFrame = declare_r_field("se.fit")
    lwr: pd.DataFrame | None
    upr: pd.DataFrame | None
    df: float | None
    residual_scale: float = declare_r_field("residual.scale")

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Predictions": self.fit, "Standard errors": self.se_fit}


@dataclass(frozen=True, eq=False)
class Predictor:
    """A model, and the rows to predict.

    `columns` holds the selected term labels for a prediction by term, and is otherwise None.
    """

    model: LinearModel
    frame: ModelFrame
    x: Array
    columns: list[str] | None
    doubtful: Array | None
    blanks_doubtful: bool

    @classmethod
    def from_model(
        cls,
        model: LinearModel,
        newdata: Any,
        na_action: str = "na.pass",
        *,
        by_term: bool = False,
        terms: Any = None,
        rankdeficient: str = "warnif",
        tol: float = 1e-6,
    ) -> Predictor:
        policy = match_arg(rankdeficient, _RANK_DEFICIENT, "rankdeficient")
        frame, x, nonestimable = model._frame, model._design.values, None
        if newdata is not None:
            frame = model._frame.frame_spec.build_frame(newdata, na_action)
            x = build_design_matrix(frame, model._design.contrasts).values
            if model.rank < x.shape[1]:
                nonestimable = _find_nonestimable_rows(model, x, policy, as_number(tol, "tol"))
        labels, columns = model._frame.terms.labels, None
        if by_term:
            columns = [labels[index] for index in resolve_positions(terms, labels, "terms")]
        return cls(model, frame, x, columns, nonestimable, policy.startswith("NA"))

    @property
    def is_new(self) -> bool:
        return self.frame is not self.model._frame

    def compute_values(self) -> Array:
        coefficients = self.model._coefficients
        if self.columns is not None:
            return self._stack_columns(
                [x @ coefficients[indices] for indices, x in self._get_centred_terms()]
            )
        x, estimable = self.x, ~self.model._first_solution.aliased
        # A missing value in an aliased column must not make the row's prediction NaN.
        values = x @ coefficients if estimable.all() else x[:, estimable] @ coefficients[estimable]
        for offset in self._get_offsets():
            values = (values.T + offset).T
        if self.blanks_doubtful and self.doubtful is not None:
            values[self.doubtful] = np.nan
        return np.asarray(values)

    def compute_unscaled_variances(self) -> Array:
        whitener, estimable = self.model._solution.whitener, ~self.model._solution.aliased
        if self.columns is not None:
            terms = self._get_centred_terms()
            return self._stack_columns(
                [compute_row_squares(x, whitener[indices]) for indices, x in terms]
            )
        return compute_row_squares(
            self.x if estimable.all() else self.x[:, estimable], whitener[estimable]
        )

    def label(self, values: Array, columns: Any = None) -> Any:
        names = columns or (self.model._responses if self.columns is None else self.columns)
        return (label_rows if self.is_new else label_padded_rows)(self.frame, values, names)

    def label_fit(self, values: Array, columns: Any = None) -> Any:
        """Label `values`, and store R's attribute "constant" or "non-estim" in `attrs`."""
        fit = self.label(values, columns)
        if self.columns is not None:
            fit.attrs["constant"] = float(self._compute_centre() @ self.model._coefficients)
        elif self.doubtful is not None and len(self.doubtful) and not self.blanks_doubtful:
            fit.attrs["non-estim"] = self.doubtful.tolist()
        return fit

    def _get_offsets(self) -> list[Array]:
        offsets = [] if self.frame.offset is None else [self.frame.offset]
        argument = self.model._call.arguments.get("offset")
        if not self.is_new or argument is None or isinstance(argument, str):
            return offsets
        if np.size(argument) != len(self.frame.all_rows):
            raise InputError(
                f"the offset was given as {np.size(argument)} values, which do not extend to the "
                f"{len(self.frame.all_rows)} rows of 'newdata': name it in the formula, as "
                "offset(...), or give the name of its column"
            )
        return [*offsets, as_numbers(argument, "offset")[self.frame.kept]]

    def _compute_centre(self) -> Array:
        design_values = self.model._design.values
        return np.asarray(
            design_values.mean(axis=0)
            if self.frame.terms.intercept
            else np.zeros(design_values.shape[1])
        )

    def _get_centred_terms(self) -> list[tuple[Array, Array]]:
        """Return the indices and centred values of the estimable columns of each selected term."""
        centre, labels = self._compute_centre(), self.frame.terms.labels
        assign = np.where(self.model._first_solution.aliased, -1, self.model._design.assign)
        indices = [np.flatnonzero(assign == labels.index(term) + 1) for term in self.columns or ()]
        return [
            (term_indices, self.x[:, term_indices] - centre[term_indices])
            for term_indices in indices
        ]

    def _stack_columns(self, columns: list[Array]) -> Array:
        return np.array(columns).reshape(len(columns), len(self.x)).T


def _find_nonestimable_rows(model: LinearModel, x: Array, policy: str, tol: float) -> Array | None:
    """Return the indices of rows whose prediction depends on the choice of aliased columns."""
    if policy == "simple":
        warn(f'{_DEFICIENT}; consider predict(., rankdeficient="NA")')
        return None
    qr = model._solution.qr
    spanned = get_upper_triangle(qr.packed[: qr.rank])
    null_space = np.empty((x.shape[1], x.shape[1] - qr.rank))
    null_space[qr.pivot] = np.linalg.qr(spanned.T, "complete").Q[:, qr.rank :]
    outside = compute_row_squares(x, null_space)
    nonestimable = np.flatnonzero(tol**2 * np.einsum("ij,ij->i", x, x) <= outside)
    if len(nonestimable) and policy == "warnif":
        warn(f'{_DEFICIENT}; attr(*, "non-estim") has doubtful cases: see .attrs["non-estim"]')
    elif len(nonestimable) and policy == "NAwarn":
        warn(f"{_DEFICIENT}: NAs produced for non-estimable cases")
    return nonestimable
