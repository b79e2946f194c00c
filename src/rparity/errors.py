"""Everything that rparity raises or warns with."""


class RParityError(Exception):
    """The base of every error raised on purpose."""


class InputError(RParityError, ValueError):
    """The data or an argument cannot be used."""


class FormulaError(InputError):
    """A formula cannot be parsed or evaluated."""


class LimitError(InputError):
    """The input is beyond a stated limit."""


class FitError(RParityError, ValueError):
    """The model cannot be fitted to these data."""


class UnsupportedError(RParityError, NotImplementedError):
    """R offers this argument, method or formula function, and the port does not."""


class HarnessError(RParityError):
    """The check could not be made, so nothing is known about parity."""


class RUnavailableError(HarnessError):
    """R, rpy2 or an R package is missing."""


class RPackageError(RUnavailableError):
    """R runs, but lacks a package."""


class RCodeError(HarnessError):
    """The R code stopped with an error."""


class RCrashError(HarnessError):
    """R quit or crashed before it answered."""


class RTimeoutError(HarnessError):
    """R did not answer in time."""


class RecordingError(HarnessError):
    """A recording is missing, stale or unreadable."""


class RParityWarning(UserWarning):
    """Issued where R warns."""


class AdvisoryWarning(RParityWarning):
    """A hazard that R does not warn about. Comparisons with R ignore these warnings."""


class ConvergenceWarning(RParityWarning):
    """An iteration stopped before it converged, or at a boundary."""
