"""Diagnosis of the causes of a difference.

The inverse of each common cause is applied, and the cause is reported only if the values then
agree.
"""

from rparity.harness.diagnosis._hypothesis_check import Context
from rparity.harness.diagnosis._layouts import explain_difference

__all__ = ["Context", "explain_difference"]
