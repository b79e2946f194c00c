"""A linear model with a matrix response: the same design fitted to each column."""

import dataclasses
from typing import Any, Literal, cast

import numpy as np
import pandas as pd

from rparity._core.data.inputs import as_number
from rparity._core.printing.coefficients import align_right
from rparity._core.printing.numbers import format_numbers
from rparity._core.printing.tables import lay_out_table
from rparity._formula.tree import Call, deparse
from rparity._models.likelihood import LogLik
from rparity._models.term_scope import Selectable, TermChanges, TermTests
from rparity._registry.ports import register_port
from rparity.errors import InputError
from rparity.stats._linear.inference import compute_wald_intervals
from rparity.stats._linear.labels import label_values
from rparity.stats._linear.manova import compute_mlm_anova
from rparity.stats._linear.model import Lm
from rparity.stats._linear.prediction import Predictor
from rparity.stats._linear.summary import ByResponse
from rparity.typing import FrameLike, MatrixLike, NaAction


class Mlm(Lm, r_class="mlm"):
    """The result of `lm` for a matrix response.

    Fields that are a Series in `Lm` are a DataFrame with one column per response.
    """

    def _get_response_names(self) -> list[str]:
        names, left = self._responses, self._frame.terms.variables[0]
        count = self._fitted.shape[1]
        if names is None and isinstance(left, Call) and left.function == "cbind":
            names = tuple(map(deparse, left.arguments))
        if names is None or len(names) != count:
            names = ("",) * count
        return [name or f"Y{index + 1}" for index, name in enumerate(names)]

    def _split_by_response(self) -> list[Lm]:
        """Return one `Lm` per response; only `_coefficients`, `_fitted` and `_residuals` differ."""
        fields = {field.name: self.__dict__[field.name] for field in dataclasses.fields(self)}
        fields["_first_solution"] = self._solution
        split_fields = ("_coefficients", "_fitted", "_residuals")
        return [
            Lm(**{**fields, **{name: fields[name][:, index] for name in split_fields}})
            for index in range(self._fitted.shape[1])
        ]

    def _get_stacked_names(self, terms: Any) -> list[str]:
        responses = self._responses or [""] * self._fitted.shape[1]
        return [f"{response}:{term}" for response in responses for term in terms]

    @property
    def deviance(self) -> Any:
        """Return the residual sum of squares of each response."""
        return label_values(self._squares, self._responses)

    @register_port("stats::summary.mlm")
    def summary(self, correlation: bool = False, symbolic_cor: bool = False) -> Any:
        """Return one summary per response, in a dict with keys such as "Response y".

        Parameters
        ----------
        correlation : bool, default False
            Whether to include the correlations of the coefficients.
        symbolic_cor : bool, default False
            Whether to print those correlations as symbols.

        Returns
        -------
        object
            The summary, whose repr has R's layout.

        Notes
        -----
        Port of R's `stats::summary.mlm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("cbind(bill_length_mm, bill_depth_mm) ~ species", penguins())
        >>> result = fit.summary()
        """
        return ByResponse(
            (f"Response {name}", single.summary(correlation, symbolic_cor))
            for name, single in zip(
                self._get_response_names(), self._split_by_response(), strict=True
            )
        )

    @register_port("stats::vcov.mlm")
    def vcov(self, complete: bool = True) -> pd.DataFrame:
        """Return the covariance matrix of all coefficients, ordered by response.

        Parameters
        ----------
        complete : bool, default True
            Whether to keep aliased coefficients, as NaN.

        Returns
        -------
        DataFrame
            The covariance matrix.

        Notes
        -----
        Port of R's `stats::vcov.mlm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("cbind(bill_length_mm, bill_depth_mm) ~ species", penguins())
        >>> result = fit.vcov()
        """
        unscaled = self._split_by_response()[0]._get_inference().compute_covariance(1, complete)
        residuals = self._weighted_residuals
        names = self._get_stacked_names(unscaled)
        return cast(
            "pd.DataFrame",
            label_values(
                np.kron(residuals @ residuals.T / self.df_residual, unscaled), names, names
            ),
        )

    def _compute_wald_intervals(self, df: float, parm: Any, level: float) -> pd.DataFrame:
        estimates, errors = np.vstack(
            [fit._get_inference().compute_tests() for fit in self._split_by_response()]
        ).T[:2]
        names = self._get_stacked_names(self._design.columns)
        return compute_wald_intervals(names, estimates, errors, df, parm, level)

    @register_port("broom::tidy.mlm")
    def tidy(  # type: ignore[override]
        self, conf_int: bool = False, conf_level: float = 0.95
    ) -> pd.DataFrame:
        """Return a table with one row per response and estimable coefficient.

        Parameters
        ----------
        conf_int : bool, default False
            Whether to add confidence intervals.
        conf_level : float, default 0.95
            The confidence level of the intervals.

        Returns
        -------
        DataFrame
            The table under broom's column names.

        Notes
        -----
        Port of R's `broom::tidy.mlm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("cbind(bill_length_mm, bill_depth_mm) ~ species", penguins())
        >>> result = fit.tidy()
        """
        tables = [
            fit.tidy(conf_int, conf_level)[~self._solution.aliased]
            for fit in self._split_by_response()
        ]
        stacked = pd.concat(tables, keys=self._get_response_names(), names=["response"])
        return stacked.reset_index("response").reset_index(drop=True)

    @register_port("stats::predict.mlm")
    def predict(  # type: ignore[override]
        self,
        newdata: FrameLike | MatrixLike | None = None,
        se_fit: bool = False,
        na_action: NaAction = "na.pass",
    ) -> pd.DataFrame:
        """Return the predictions, with one column per response.

        Parameters
        ----------
        newdata : FrameLike or MatrixLike, optional
            The rows to predict. By default, the training rows.
        se_fit : bool, default False
            Not supported, as in R.
        na_action : NaAction, default "na.pass"
            How to treat rows with missing values: drop them ("na.omit", "na.exclude"), raise
            ("na.fail") or keep them ("na.pass").

        Returns
        -------
        DataFrame
            The predictions.

        Notes
        -----
        Port of R's `stats::predict.mlm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("cbind(bill_length_mm, bill_depth_mm) ~ species", penguins())
        >>> result = fit.predict()
        """
        if se_fit:
            raise _make_multiple_response_error("the 'se.fit' argument")
        if newdata is None:
            return pd.DataFrame(self.fitted_values, copy=True)
        rows = Predictor.from_model(self, newdata, na_action, rankdeficient="non-estim")
        return cast("pd.DataFrame", rows.label_fit(rows.compute_values()))

    def resid(
        self, type: Literal["working", "response", "deviance", "pearson", "partial"] = "working"
    ) -> Any:
        """Return the residuals as `Lm.resid` does; `type="partial"` is not supported.

        Parameters
        ----------
        type : {"working", "response", "deviance", "pearson", "partial"}, default "working"
            The type of residual.

        Returns
        -------
        object
            One residual per row; one column per term for "partial".

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("cbind(bill_length_mm, bill_depth_mm) ~ species", penguins())
        >>> result = fit.resid()
        """
        if isinstance(type, str) and type.startswith("pa"):
            raise _make_multiple_response_error("type='partial'")
        return super().resid(type)

    def log_lik(self, reml: bool = False) -> LogLik:
        """Raise `InputError`: as in R, this method does not support multiple responses.

        Parameters
        ----------
        reml : bool, default False
            Whether to return the restricted log-likelihood.

        Returns
        -------
        LogLik
            The log-likelihood, with its `df` and `nobs`.
        """
        raise _make_multiple_response_error("'logLik.lm'")

    @register_port("stats::anova.mlm")
    def anova(  # type: ignore[override]
        self,
        *others: Selectable,
        test: Literal["Pillai", "Wilks", "Hotelling-Lawley", "Roy", "Spherical"] = "Pillai",
        m: str | MatrixLike | None = None,
        x: str | MatrixLike | None = None,
        idata: FrameLike | None = None,
        tol: float = 1e-7,
    ) -> pd.DataFrame:
        """Compute multivariate tests of the terms, or between fits.

        Parameters
        ----------
        *others : Selectable
            Further fits to compare.
        test : {"Pillai", "Wilks", "Hotelling-Lawley", "Roy", "Spherical"}, default "Pillai"
            The test statistic.
        m : str or MatrixLike, optional
            For repeated measures, the outer design over the responses: a matrix, or a formula in
            `idata`.
        x : str or MatrixLike, optional
            The inner design. The part of `m` that is orthogonal to it is tested.
        idata : FrameLike, optional
            The variables of `m` and `x`, with one row per response.
        tol : float, default 1e-07
            The tolerance that decides the rank of the residuals.

        Returns
        -------
        DataFrame
            One row per term or model.

        Notes
        -----
        Port of R's `stats::anova.mlm`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.stats import lm
        >>> fit = lm("cbind(bill_length_mm, bill_depth_mm) ~ species", penguins())
        >>> result = fit.anova()
        """
        return compute_mlm_anova(self, others, test, as_number(tol, "tol"), m, x, idata)

    def _extract_aic(self, scale: float, k: float) -> tuple[float, float]:
        raise _make_multiple_response_error("model selection")

    def _try_terms(self, changes: TermChanges) -> TermTests:
        raise _make_multiple_response_error("model selection")

    def glance(self) -> pd.DataFrame:
        """Raise `InputError`: as in R, this method does not support multiple responses.

        Returns
        -------
        DataFrame
            One row of fit statistics under broom's column names.
        """
        raise _make_multiple_response_error("glance")

    def _print_coefficients(self) -> str:
        values = self.coefficients.to_numpy()
        texts = format_numbers(values.ravel(), 4)
        cells = np.reshape(align_right(texts), values.shape).T.tolist()
        headers = self._responses or [f"[,{index + 1}]" for index in range(len(cells))]
        table = lay_out_table(self._design.columns, headers, cells, gap=2, right=False)
        return f"Coefficients:\n{table}"


def _make_multiple_response_error(description: str) -> InputError:
    return InputError(f"{description} does not support multiple responses; fit each by itself")
