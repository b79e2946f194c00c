"""`multinom` and its methods."""

import copy
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from rparity._core.conditions import match_arg
from rparity._core.data.arrays import Array
from rparity._core.data.factors import Factor
from rparity._core.data.inputs import as_count, as_frame, as_number
from rparity._core.printing.tables import print_table, print_vector
from rparity._core.random.draws import draw_random_argmax
from rparity._core.random.generator import Rng, resolve_rng
from rparity._core.results import declare_python_field, declare_r_field, defer_field
from rparity._formula import (
    Design,
    ModelFrame,
    ModelFrameSpec,
    build_design_matrix,
    build_model_frame,
)
from rparity._models.likelihood import LogLik
from rparity._models.model_call import ModelCall
from rparity._models.rows import RowMask
from rparity._models.specification import ModelSpecification, register_model
from rparity._models.step_path import Stepped
from rparity._models.term_scope import Selectable, TermChanges, TermTests
from rparity._registry.ports import register_port
from rparity.errors import InputError, UnsupportedError
from rparity.nnet._comparison import compute_multinom_anova, compute_multinom_term_tests
from rparity.nnet._fitting import minimise_objective
from rparity.nnet._problem import build_problem, get_predictors, split_terms_and_offsets
from rparity.nnet._solution import HessianInverse, Solution
from rparity.nnet._summary import (
    NETWORK,
    MultinomSummary,
    build_coefficient_table,
    compute_wald_intervals,
    fit_lines,
    summarise_fit,
)
from rparity.typing import (
    Contrasts,
    FrameLike,
    MatrixLike,
    NaAction,
    RowValues,
    Variables,
    VectorLike,
)


class Multinom(Selectable, r_class="multinom", omits=(*NETWORK, "coefnames", "formula")):
    """The result of `multinom`.

    Attributes
    ----------
    coefficients : DataFrame
        One row per class but the first.
    deviance : float
        The residual deviance.
    aic : float
        Akaike's information criterion.
    edf : int
        The effective number of coefficients.
    rank : int
        The rank of the design matrix.
    convergence : int
        1 if `maxit` was reached. 0 does not imply that the maximum was found.
    value : float
        The final value of the objective.
    decay : float
        The weight decay.
    wts : ndarray
        The weights of the equivalent neural network.
    fitted_values : DataFrame
        The fitted probabilities.
    residuals : DataFrame
        The observed proportions minus the fitted probabilities.
    weights : Series
        The case weights.
    hessian : DataFrame or None
        The Hessian, if requested.
    lev : list[str] or None
        The levels of the response.
    lab : list[str] or None
        The class labels, unless there are two.
    vcoefnames : list[str]
        The names of the design's columns.
    contrasts : dict[str, object] or None
        The coding of each factor.
    xlevels : dict[str, list[str]]
        The levels of each factor.
    na_action : Series or None
        The indices of the dropped rows.
    formula : str
        The model formula.
    """

    coefficients: pd.DataFrame
    deviance: float
    aic: float = declare_r_field("AIC")
    edf: int
    rank: int
    convergence: int
    value: float
    decay: float
    wts: Array
    fitted_values: pd.DataFrame = declare_r_field("fitted.values")
    residuals: pd.DataFrame
    weights: pd.Series
    hessian: pd.DataFrame | None = declare_r_field("Hessian")
    lev: list[str] | None
    lab: list[str] | None
    vcoefnames: list[str]
    contrasts: dict[str, Any] | None
    xlevels: dict[str, list[str]]
    na_action: pd.Series | None = declare_r_field("na.action", positions=True)
    formula: str = declare_python_field()
    _solution: Solution
    _frame_spec: ModelFrameSpec

    def fitted(self) -> pd.Series | pd.DataFrame:
        """Return the fitted probabilities, padded with NaN under "na.exclude".

        Returns
        -------
        Series or DataFrame
            One value per row.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.nnet import multinom
        >>> fit = multinom("species ~ bill_length_mm", penguins())
        >>> result = fit.fitted()
        """
        return self.predict(type="probs")

    @register_port("nnet::predict.multinom")
    def predict(
        self,
        newdata: FrameLike | MatrixLike | None = None,
        type: Literal["class", "probs"] = "class",
        *,
        rng: Rng = None,
    ) -> pd.Series | pd.DataFrame:
        """Predict classes or probabilities. Incomplete rows give missing values.

        Parameters
        ----------
        newdata : FrameLike or MatrixLike, optional
            The rows to predict. By default, the training rows.
        type : {"class", "probs"}, default "class"
            What to predict.
        rng : Rng, optional
            The random number generator or its seed. None uses the shared one that
            `rparity.set_seed` sets.

        Returns
        -------
        Series or DataFrame
            The classes, or a frame of probabilities.

        Notes
        -----
        Port of R's `nnet::predict.multinom`.

        With three or more classes, near-ties consume random numbers, even between classes that are
        not predicted. A two-level response has one probability column, for the second level.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.nnet import multinom
        >>> fit = multinom("species ~ bill_length_mm", penguins())
        >>> result = fit.predict()
        """
        requested, fit = match_arg(type, ("class", "probs"), "type"), self._solution
        if newdata is None:
            result, mask = fit.probabilities, fit.row_mask
        else:
            table = newdata if isinstance(newdata, Mapping) else as_frame(newdata, "newdata")
            frame = self._frame_spec.build_frame(table, "na.omit")
            design = build_design_matrix(frame, self.contrasts)
            result = fit.compute_probabilities(*get_predictors(frame, design, fit.layout))
            mask = RowMask(frame.all_rows, frame.kept, pads=True)
        probabilities, rows = mask.pad(result.T).T, mask.result_labels
        if requested == "probs":
            return fit.label_by_case(probabilities, rows)
        if fit.layout.logistic:
            codes = np.where(np.isnan(probabilities[1]), -1, probabilities[1] > 0.5)
        else:
            codes = draw_random_argmax(probabilities.T, resolve_rng(rng))
        return Factor(codes, fit.layout.classes).to_class_series(rows)

    @register_port("nnet::summary.multinom")
    def summary(
        self,
        correlation: bool = False,
        digits: int = 7,
        wald_ratios: bool = False,
        *,
        hessian_inverse: HessianInverse | None = None,
    ) -> MultinomSummary:
        """Return the coefficients with their standard errors; see `vcov`.

        Parameters
        ----------
        correlation : bool, default False
            Whether to include the correlations of the coefficients.
        digits : int, default 7
            The number of significant digits to print.
        wald_ratios : bool, default False
            Whether to include the ratios of the coefficients to their standard errors.
        hessian_inverse : HessianInverse, optional
            "full" inverts the whole Hessian. "pseudo" reproduces R's pseudo-inverse, which can
            understate the variances. The methods default to the choice made in `multinom`.

        Returns
        -------
        MultinomSummary
            The summary, whose repr has R's layout.

        Notes
        -----
        Port of R's `nnet::summary.multinom`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.nnet import multinom
        >>> fit = multinom("species ~ bill_length_mm", penguins())
        >>> result = fit.summary()
        """
        covariance = self._solution.get_covariance(hessian_inverse)
        return summarise_fit(
            self._solution, covariance, correlation, as_count(digits, "digits", 1), wald_ratios
        )

    @register_port("nnet::vcov.multinom")
    def vcov(self, *, hessian_inverse: HessianInverse | None = None) -> pd.DataFrame:
        """Return the covariance matrix of the coefficients, the inverse of the Hessian.

        With `hessian_inverse="pseudo"` it is R's pseudo-inverse, which drops singular values below
        2^-26 of the largest, and then understates the variances.

        Parameters
        ----------
        hessian_inverse : HessianInverse, optional
            "full" inverts the whole Hessian. "pseudo" reproduces R's pseudo-inverse, which can
            understate the variances. The methods default to the choice made in `multinom`.

        Returns
        -------
        DataFrame
            The covariance matrix.

        Notes
        -----
        Port of R's `nnet::vcov.multinom`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.nnet import multinom
        >>> fit = multinom("species ~ bill_length_mm", penguins())
        >>> result = fit.vcov()
        """
        return self._solution.label_by_pair(self._solution.get_covariance(hessian_inverse))

    @register_port("nnet::confint.multinom")
    def confint(
        self,
        parm: str | int | VectorLike | None = None,
        level: float = 0.95,
        *,
        hessian_inverse: HessianInverse | None = None,
    ) -> pd.DataFrame:
        """Return Wald confidence intervals, with rows named as in `vcov`.

        `parm` selects columns of `coefficients` by name or by 0-based index.

        Parameters
        ----------
        parm : str or int or VectorLike, optional
            The coefficients, by name or by 0-based index. By default, all.
        level : float, default 0.95
            The confidence level.
        hessian_inverse : HessianInverse, optional
            "full" inverts the whole Hessian. "pseudo" reproduces R's pseudo-inverse, which can
            understate the variances. The methods default to the choice made in `multinom`.

        Returns
        -------
        DataFrame
            The lower and upper limit of each coefficient.

        Notes
        -----
        Port of R's `nnet::confint.multinom`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.nnet import multinom
        >>> fit = multinom("species ~ bill_length_mm", penguins())
        >>> result = fit.confint()
        """
        names = self.vcoefnames
        requested = names if parm is None else np.atleast_1d(np.asarray(parm)).tolist()
        if unknown := [n for n in requested if n not in names and n not in range(len(names))]:
            raise InputError(f"'parm' has {unknown[0]!r}, which is no coefficient")
        selected = [names.index(n) if isinstance(n, str) else int(n) for n in requested]
        intervals = compute_wald_intervals(
            self._solution, self._solution.get_covariance(hessian_inverse), level
        )
        return intervals.iloc[
            np.arange(len(intervals)).reshape(-1, len(names))[:, selected].ravel()
        ]

    @register_port("broom::tidy.multinom")
    def tidy(
        self,
        conf_int: bool = False,
        conf_level: float = 0.95,
        exponentiate: bool = False,
        *,
        hessian_inverse: HessianInverse | None = None,
    ) -> pd.DataFrame:
        """Return the coefficient table in broom's format.

        Parameters
        ----------
        conf_int : bool, default False
            Whether to add confidence intervals.
        conf_level : float, default 0.95
            The confidence level of the intervals.
        exponentiate : bool, default False
            Whether to exponentiate the estimates and their intervals.
        hessian_inverse : HessianInverse, optional
            "full" inverts the whole Hessian. "pseudo" reproduces R's pseudo-inverse, which can
            understate the variances. The methods default to the choice made in `multinom`.

        Returns
        -------
        DataFrame
            The table under broom's column names.

        Notes
        -----
        Port of R's `broom::tidy.multinom`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.nnet import multinom
        >>> fit = multinom("species ~ bill_length_mm", penguins())
        >>> result = fit.tidy()
        """
        covariance = self._solution.get_covariance(hessian_inverse)
        return build_coefficient_table(
            self._solution, covariance, conf_level if conf_int else None, exponentiate
        )

    @register_port("broom::glance.multinom")
    def glance(self) -> pd.DataFrame:
        """Return the degrees of freedom, deviance, AIC and row count.

        Returns
        -------
        DataFrame
            One row of fit statistics under broom's column names.

        Notes
        -----
        Port of R's `broom::glance.multinom`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.nnet import multinom
        >>> fit = multinom("species ~ bill_length_mm", penguins())
        >>> result = fit.glance()
        """
        row = {"edf": self.edf, "deviance": self.deviance, "AIC": self.aic}
        return pd.DataFrame([row | {"nobs": len(self._solution.row_mask.kept)}])

    @register_port("nnet::coef.multinom")
    def coef(self) -> pd.DataFrame:
        """Return `coefficients`.

        Returns
        -------
        DataFrame
            The coefficients.

        Notes
        -----
        Port of R's `nnet::coef.multinom`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.nnet import multinom
        >>> fit = multinom("species ~ bill_length_mm", penguins())
        >>> result = fit.coef()
        """
        return self.coefficients

    @register_port("nnet::logLik.multinom")
    def log_lik(self) -> LogLik:
        """Return the log-likelihood, `-deviance / 2`; its `nobs` is the sum of the weights.

        Returns
        -------
        LogLik
            The log-likelihood, with its `df` and `nobs`.

        Notes
        -----
        Port of R's `nnet::logLik.multinom`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.nnet import multinom
        >>> fit = multinom("species ~ bill_length_mm", penguins())
        >>> result = fit.log_lik()
        """
        return LogLik(-0.5 * self.deviance, self.edf, float(self._solution.problem.weights.sum()))

    @property
    def bic(self) -> float:
        """The Bayesian information criterion, as computed by R's `BIC`."""
        return self.log_lik().bic

    def nobs(self) -> int:
        """Return the number of fitted rows with nonzero weight.

        Returns
        -------
        int
            The row count.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.nnet import multinom
        >>> fit = multinom("species ~ bill_length_mm", penguins())
        >>> result = fit.nobs()
        """
        return int(np.count_nonzero(self._solution.problem.weights))

    @register_port("nnet::anova.multinom")
    def anova(self, *others: Selectable, test: Literal["Chisq", "none"] = "Chisq") -> pd.DataFrame:
        """Return likelihood-ratio tests between two or more fits, sorted by increasing `edf`.

        Parameters
        ----------
        *others : Selectable
            Further fits to compare.
        test : {"Chisq", "none"}, default "Chisq"
            Whether to include p-values.

        Returns
        -------
        DataFrame
            One row per term or model.

        Notes
        -----
        Port of R's `nnet::anova.multinom`.

        Examples
        --------
        >>> from rparity.datasets import penguins
        >>> from rparity.nnet import multinom
        >>> fit = multinom("species ~ bill_length_mm", penguins())
        >>> result = fit.anova(multinom("species ~ bill_depth_mm + bill_length_mm", penguins()))
        """
        return compute_multinom_anova([self, *others], test)

    def _extract_aic(self, scale: float, k: float) -> tuple[float, float]:
        return self.edf, self.aic + (k - 2) * self.edf

    def _try_terms(self, changes: TermChanges) -> TermTests:
        return compute_multinom_term_tests(self, changes)

    def __repr__(self) -> str:
        logistic, table = self._solution.layout.logistic, self.coefficients
        displayed = print_vector(table.iloc[0]) if logistic else print_table(table)
        return f"Coefficients:\n{displayed}\n\n{fit_lines(self.deviance, self.aic)}"

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        return {"Coefficients": self.coefficients}


@register_port("nnet::multinom", renamed={"MaxNWts": "max_n_wts"})
def multinom(
    formula: str,
    data: FrameLike | None = None,
    weights: RowValues | None = None,
    subset: RowValues | None = None,
    na_action: NaAction = "na.omit",
    contrasts: Contrasts | None = None,
    hess: bool = False,
    summ: int = 0,
    censored: bool = False,
    model: bool = False,
    decay: float = 0,
    maxit: int = 100,
    trace: bool = True,
    max_n_wts: int = 1000,
    abstol: float = 1e-4,
    reltol: float = 1e-8,
    *,
    hessian_inverse: HessianInverse = "full",
    env: Variables | None = None,
) -> Multinom:
    """Fit a multinomial logistic regression, log(p_k / p_1) = x'b_k.

    Parameters
    ----------
    formula : str
        The model. The response is a factor or a matrix of counts. An offset is a matrix with one
        column per class, or a vector for two classes.
    data : FrameLike, optional
        The variables of the formula.
    weights : RowValues, optional
        Case weights: one value per row, a column name or an R expression.
    subset : RowValues, optional
        The rows to use: a boolean mask, 0-based indices, a column name or an R expression.
    na_action : NaAction, default "na.omit"
        How to treat rows with missing values: drop them ("na.omit"), drop them but pad per-row
        results ("na.exclude"), raise ("na.fail") or keep them ("na.pass").
    contrasts : Contrasts, optional
        The coding of each named factor: a name such as "contr.sum", or a matrix.
    hess : bool, default False
        Whether to keep the Hessian.
    summ : int, default 0
        Not supported.
    censored : bool, default False
        Not supported.
    model : bool, default False
        Not supported.
    decay : float, default 0
        The multiple of the sum of squared coefficients that is added to the negative
        log-likelihood.
    maxit : int, default 100
        The maximum number of iterations.
    trace : bool, default True
        Accepted as in R. Nothing is printed.
    max_n_wts : int, default 1000
        Accepted as in R. The number of coefficients is not limited.
    abstol : float, default 0.0001
        The search stops when the objective falls below this.
    reltol : float, default 1e-08
        The search stops when the relative improvement falls below this.
    hessian_inverse : HessianInverse, default "full"
        "full" inverts the whole Hessian. "pseudo" reproduces R's pseudo-inverse, which can
        understate the variances. The methods default to the choice made in `multinom`.
    env : Variables, optional
        Variables that the formula uses from outside `data`. A dot never includes them.

    Returns
    -------
    Multinom
        The fitted model.

    Raises
    ------
    InputError
        If an argument is invalid.

    Notes
    -----
    Port of R's `nnet::multinom`.

    The optimiser starts at zero and uses the same iterations and stopping criteria as R. With
    unscaled predictors, it can terminate far from the maximum.

    References
    ----------
    Venables and Ripley (2002). Modern Applied Statistics with S, 4th edition. Springer.

    Examples
    --------
    >>> from rparity.datasets import penguins
    >>> fit = multinom("species ~ bill_length_mm + flipper_length_mm + body_mass_g", penguins())
    >>> fit.coefficients["(Intercept)"].round(2).tolist(), round(fit.aic, 1)
    ([-95.24, -158.0], 43.0)
    """
    call = ModelCall.capture(multinom, locals())
    for name, requested in (("summ", summ), ("censored", censored), ("model", model)):
        if requested:
            raise UnsupportedError(f"multinom() does not support {name}={requested!r}")
    if not 0 <= (decay := as_number(decay, "decay")) < np.inf:
        raise InputError(f"'decay' must be a finite number of at least 0, not {decay!r}")
    limits = as_count(maxit, "maxit"), as_number(abstol, "abstol"), as_number(reltol, "reltol")
    match_arg(hessian_inverse, ("full", "pseudo"), "hessian_inverse")
    data = call.arguments["data"]
    terms, offsets = split_terms_and_offsets(formula, data, env)
    frame = build_model_frame(
        terms, data, env=env, subset=subset, weights=weights, na_action=na_action
    )
    design = build_design_matrix(frame, contrasts)
    problem, layout = build_problem(frame, design, offsets, decay)
    point, value, convergence = minimise_objective(problem, *limits)
    recoded = _recode_with_default_contrasts(frame, design) if contrasts and not hess else None
    fit = Solution(
        problem,
        layout,
        point,
        2 * value,
        design.columns,
        RowMask.from_frame(frame),
        recoded,
        hessian_inverse,
    )
    return Multinom(
        coefficients=defer_field(fit.label_by_class, point),
        deviance=fit.deviance,
        aic=defer_field(fit.get_aic),
        edf=defer_field(fit.get_edf),
        rank=defer_field(fit.get_rank),
        convergence=convergence,
        value=value,
        decay=decay,
        wts=defer_field(fit.get_network_weights),
        fitted_values=defer_field(fit.get_fitted_values),
        residuals=defer_field(fit.get_residuals),
        weights=defer_field(fit.get_weights),
        hessian=fit.label_by_pair(fit.information) if hess else None,
        lev=None if layout.counts else list(layout.classes),
        lab=None if layout.logistic else list(layout.classes),
        vcoefnames=list(design.columns),
        contrasts=copy.deepcopy(design.contrasts) or None,
        xlevels={name: list(levels) for name, levels in frame.frame_spec.xlevels.items()},
        na_action=defer_field(fit.row_mask.get_na_action),
        formula=frame.terms.formula,
        _call=call,
        _solution=fit,
        _frame_spec=frame.frame_spec,
    )


def _recode_with_default_contrasts(frame: ModelFrame, design: Design) -> Array | None:
    """Return the design under default contrasts, which R's `vcov` uses if no Hessian is stored."""
    default = build_design_matrix(frame).values
    if default.shape != design.values.shape or np.array_equal(default, design.values):
        return None
    return np.ascontiguousarray(default.T)


class SteppedMultinom(Multinom, Stepped):
    """The final `Multinom` of a stepwise search, with its path.

    Attributes
    ----------
    anova : StepPath
        The steps of the search. Calling it compares fits.
    keep : DataFrame or None
        The values that the `keep` function returned.
    """


register_model(
    multinom,
    "multinom",
    ModelSpecification(
        name="multinom",
        fit=multinom,
        accepts_matrix=False,
        predict_classes=lambda fit, newdata, rng: fit.predict(newdata, rng=rng),
        predict_probabilities=lambda fit, newdata, rng: fit.predict(newdata, type="probs"),
    ),
)
