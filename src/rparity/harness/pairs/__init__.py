"""The implementation of `rparity compare`, which compares two scripts or saved results."""

from rparity.harness.pairs._comparing import compare_files
from rparity.harness.pairs._operands import Options

__all__ = ["Options", "compare_files"]
