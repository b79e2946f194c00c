"""The public comparison functions, which add explanations."""

from rparity.harness.checks._compare import assert_parity, compare, compare_each
from rparity.harness.checks._python_execution import PythonRun, find_warning_differences, run_python

__all__ = [
    "PythonRun",
    "assert_parity",
    "compare",
    "compare_each",
    "find_warning_differences",
    "run_python",
]
