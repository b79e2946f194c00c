"""The R worker process and its transports."""

from rparity.harness.process._transports import find_rscript
from rparity.harness.process._watchdog import create_temporary_directory
from rparity.harness.process._worker import RWorker

__all__ = ["RWorker", "create_temporary_directory", "find_rscript"]
