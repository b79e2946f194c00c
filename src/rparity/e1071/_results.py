"""The result classes of `svm`, `Svm.summary` and `Svm.predict`."""

from typing import Any

import pandas as pd

from rparity._core.conditions import warn
from rparity._core.data.arrays import Array, make_frame
from rparity._core.printing.numbers import format_number
from rparity._core.results import Prediction, declare_python_field, declare_r_field, defer_field
from rparity._models.model_call import Model
from rparity._registry.ports import register_port
from rparity.e1071 import _kernels
from rparity.e1071 import _solver as kinds
from rparity.e1071._data import read_new_cases
from rparity.e1071._model import ScaledMachine
from rparity.e1071._probability import compute_class_probabilities
from rparity.errors import InputError
from rparity.typing import FrameLike, MatrixLike, NaAction


class SvmPrediction(Prediction):
    """The result of `Svm.predict` with decision values or probabilities.

    Attributes
    ----------
    class_ : Series
        The predictions, also for a regression.
    decision_values : DataFrame or None
        The decision values of each pair of classes.
    probabilities : DataFrame or None
        The probability of each class.
    """

    class_: pd.Series = declare_r_field(location="itself")
    decision_values: pd.DataFrame | None = declare_r_field("decision.values", location="attribute")
    probabilities: pd.DataFrame | None = declare_r_field(location="attribute")

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        parts = {
            "Predictions": self.class_,
            "Decision values": self.decision_values,
            "Probabilities": self.probabilities,
        }
        return {caption: table for caption, table in parts.items() if table is not None}


class Svm(Model, r_class="svm", omits=("terms", "sparse")):
    """The result of `svm`.

    Attributes
    ----------
    type : int
        R's code of the type.
    kernel : int
        R's code of the kernel.
    cost : float
        The cost parameter.
    degree : int
        The degree of the polynomial kernel.
    gamma : float
        The kernel's scale parameter.
    coef0 : float
        The kernel's offset.
    nu : float
        The nu parameter.
    epsilon : float
        The width of the insensitive loss.
    scaled : ndarray
        Which columns were scaled.
    x_scale : dict[str, Series] or None
        The centres and scales of the predictors.
    y_scale : dict[str, Series] or None
        The centre and scale of the response.
    nclasses : int
        The number of classes.
    levels : object
        The levels of the response.
    labels : ndarray
        The class numbers, in order of appearance.
    tot_n_sv : int
        The number of support vectors.
    n_sv : ndarray
        The number of support vectors in each class.
    sv : DataFrame
        The scaled support vectors.
    index : ndarray
        Their positions among the complete rows.
    rho : ndarray
        The negative intercepts.
    coefs : DataFrame
        The dual coefficients times the labels.
    coefficients : Series or None
        For one linear decision function, its coefficients on the scaled columns.
    compprob : bool
        Whether probabilities were fitted.
    prob_a : ndarray or None
        The slopes of the probability sigmoids.
    prob_b : ndarray or None
        Their intercepts.
    sigma : float or None
        The scale of a regression's Laplace errors.
    na_action : Series or None
        The positions of the dropped rows.
    xlevels : dict[str, list[str]] or None
        The levels of each factor.
    fitted : Series or None
        The fitted values.
    decision_values : DataFrame or None
        The decision values of each pair of classes.
    residuals : Series or None
        The residuals of a regression.
    accuracies : ndarray or None
        The accuracy of each fold, in percent.
    tot_accuracy : float or None
        The overall cross-validated accuracy.
    mse : ndarray or None
        The mean squared error of each fold.
    tot_mse : float or None
        The overall cross-validated mean squared error.
    scorrcoeff : float or None
        The squared correlation of the cross-validated predictions with the response.
    """

    type: int
    kernel: int
    cost: float
    degree: int
    gamma: float
    coef0: float
    nu: float
    epsilon: float
    scaled: Array
    x_scale: dict[str, pd.Series] | None = declare_r_field("x.scale")
    y_scale: dict[str, pd.Series] | None = declare_r_field("y.scale")
    nclasses: int
    levels: Any
    labels: Array
    tot_n_sv: int = declare_r_field("tot.nSV")
    n_sv: Array = declare_r_field("nSV")
    sv: pd.DataFrame = declare_r_field("SV")
    index: Array = declare_r_field(positions=True)
    rho: Array
    coefs: pd.DataFrame
    coefficients: pd.Series | None
    compprob: bool
    prob_a: Array | None = declare_r_field("probA")
    prob_b: Array | None = declare_r_field("probB")
    sigma: float | None
    na_action: pd.Series | None = declare_r_field("na.action", positions=True)
    xlevels: dict[str, list[str]] | None
    fitted: pd.Series | None
    decision_values: pd.DataFrame | None = declare_r_field("decision.values")
    residuals: pd.Series | None
    accuracies: Array | None
    tot_accuracy: float | None = declare_r_field("tot.accuracy")
    mse: Array | None = declare_r_field("MSE")
    tot_mse: float | None = declare_r_field("tot.MSE")
    scorrcoeff: float | None
    _model: ScaledMachine
    _sigmoids: Array | None

    @register_port("e1071::predict.svm")
    def predict(
        self,
        newdata: FrameLike | MatrixLike | None = None,
        decision_values: bool = False,
        probability: bool = False,
        na_action: NaAction = "na.omit",
    ) -> Any:
        """Predict classes or values. Columns are matched by name, or else by position.

        Parameters
        ----------
        newdata : FrameLike or MatrixLike, optional
            The rows to predict. By default, the training rows.
        decision_values : bool, default False
            Whether to include the decision values.
        probability : bool, default False
            Whether to include class probabilities.
        na_action : NaAction, default "na.omit"
            By default incomplete rows are dropped, as in R. "na.exclude" keeps them as missing.

        Returns
        -------
        object
            A Series, or with `decision_values` or `probability` an `SvmPrediction`.

        Notes
        -----
        Port of R's `e1071::predict.svm`.

        Examples
        --------
        >>> from rparity.e1071 import svm
        >>> fit = svm([[0], [1], [3], [4]], list("aabb"), kernel="linear")
        >>> result = fit.predict()
        """
        model, machine, training = self._model, self._model.machine, self._model.training
        if newdata is None:
            fitted = (
                None if self.fitted is None else training.scored.pad_labelled(self.fitted.copy())
            )
            if fitted is None or decision_values or probability:
                raise InputError(
                    "pass 'newdata': without it there are only the stored fitted values"
                )
            return fitted
        cases = read_new_cases(newdata, training.frame_spec, training.cases.columns, na_action)
        decisions = model.compute_decisions(cases)
        outcomes, probabilities = machine.compute_outcomes(decisions), None
        if probability and machine.settings.classifies:
            if self._sigmoids is None:
                # In this case R selects classes with unfitted sigmoids. The port returns the
                # majority-vote classes instead.
                warn(
                    "SVM has not been trained using `probability = TRUE`, "
                    "probabilities not available for predictions."
                )
            else:
                proportions = compute_class_probabilities(decisions, self._sigmoids, self.nclasses)
                outcomes = machine.labels[proportions.argmax(axis=1)]
                probabilities = cases.pad_labelled(
                    make_frame(proportions, cases.kept_labels, model.classes)
                )
        predictions = cases.pad_labelled(model.label_outcomes(outcomes, cases))
        if not (decision_values or probability):
            return predictions
        table = (
            cases.pad_labelled(model.label_decision_table(decisions, cases))
            if decision_values
            else None
        )
        return SvmPrediction(class_=predictions, decision_values=table, probabilities=probabilities)

    @register_port("e1071::coef.svm")
    def coef(self) -> pd.Series:
        """Return `coefficients`, or raise `InputError` if it is None.

        Returns
        -------
        Series
            The coefficients.

        Notes
        -----
        Port of R's `e1071::coef.svm`.

        Examples
        --------
        >>> from rparity.e1071 import svm
        >>> fit = svm([[0], [1], [3], [4]], list("aabb"), kernel="linear")
        >>> result = fit.coef()
        """
        if self.coefficients is None:
            raise InputError(
                "Only implemented for regression or binary classification with linear kernel."
            )
        return self.coefficients

    @register_port("e1071::summary.svm")
    def summary(self) -> SvmSummary:
        """Return a summary whose repr adds the classes and the cross-validation results.

        Returns
        -------
        SvmSummary
            The summary, whose repr has R's layout.

        Notes
        -----
        Port of R's `e1071::summary.svm`.

        Examples
        --------
        >>> from rparity.e1071 import svm
        >>> fit = svm([[0], [1], [3], [4]], list("aabb"), kernel="linear")
        >>> result = fit.summary()
        """
        fields = {name: defer_field(getattr, self, name) for name in Svm.r_fields}
        return SvmSummary(**fields, _call=self._call, _model=self._model, _sigmoids=self._sigmoids)

    def _format_parameters(self) -> dict[str, str]:
        uses_nu = (kinds.NU_CLASSIFICATION, kinds.ONE_CLASS, kinds.NU_REGRESSION)
        # R prints the gamma line according to the type, although gamma belongs to the kernel.
        numbers = {
            "cost": (self.cost, self.type not in uses_nu[:2]),
            "degree": (self.degree, self.kernel == _kernels.POLYNOMIAL),
            "gamma": (self.gamma, self.type in (*uses_nu[:2], kinds.EPS_REGRESSION)),
            "coef.0": (self.coef0, self.kernel in (_kernels.POLYNOMIAL, _kernels.SIGMOID)),
            "nu": (self.nu, self.type in uses_nu),
            "epsilon": (self.epsilon, self.type == kinds.EPS_REGRESSION),
        }
        names = {"SVM-Type": kinds.TYPES[self.type], "SVM-Kernel": _kernels.KERNELS[self.kernel]}
        return names | {
            name: _format_numbers(value)
            for name, (value, displayed) in numbers.items()
            if displayed
        }

    def __repr__(self) -> str:
        lines = [f"{name:>11}:  {value} " for name, value in self._format_parameters().items()]
        if self.type == kinds.EPS_REGRESSION:
            lines += ["", f"Sigma:  {_format_numbers(self.sigma)} ", ""] if self.compprob else [""]
        return "\n".join(
            ["Parameters:", *lines, "", f"Number of Support Vectors:  {self.tot_n_sv}"]
        )

    def _get_html_tables(self) -> dict[str, pd.DataFrame | pd.Series]:
        rows = self._format_parameters() | {"Support vectors": str(self.tot_n_sv)}
        return {"Parameters": pd.Series(rows)}


class SvmSummary(Svm, r_class="summary.svm"):
    """The result of `Svm.summary`.

    Attributes
    ----------
    coefficients : Series or None
        For one linear decision function, its coefficients on the scaled columns.
    """

    coefficients: pd.Series | None = (
        declare_python_field()
    )  # R's coef() has no method for a summary

    def __repr__(self) -> str:
        text = super().__repr__() + "\n\n"
        if self.type < kinds.ONE_CLASS:
            text += (
                f" ( {_format_numbers(*self.n_sv)} )\n\n\nNumber of Classes:  {self.nclasses} \n\n"
            )
            text += f"Levels: \n {' '.join(self.levels)}"
        text += "\n\n\nNumber of Classes: 1\n\n\n" if self.type == kinds.ONE_CLASS else "\n\n"
        heading = "{}-fold cross-validation on training data:\n\n"
        if self.mse is not None:
            text += heading.format(len(self.mse))
            text += f"Total Mean Squared Error: {_format_numbers(self.tot_mse)} \n"
            text += f"Squared Correlation Coefficient: {_format_numbers(self.scorrcoeff)} \n"
            text += f"Mean Squared Errors:\n {_format_numbers(*self.mse)} "
        if self.accuracies is not None:
            text += heading.format(len(self.accuracies))
            text += f"Total Accuracy: {_format_numbers(self.tot_accuracy)} \n"
            text += f"Single Accuracies:\n {_format_numbers(*self.accuracies)} "
        return text.rstrip("\n")


def _format_numbers(*numbers: Any) -> str:
    return " ".join(map(format_number, numbers))
