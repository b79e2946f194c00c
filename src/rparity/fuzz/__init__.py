"""`rparity fuzz`: differential fuzzing of the ports against a live R process."""

from rparity.fuzz._campaign import CampaignCounts, Finding, run_target
from rparity.fuzz._cases import write_case
from rparity.fuzz._examples import Example, Target, find_targets
from rparity.fuzz._reporting import build_outcomes
from rparity.fuzz._verdicts import KINDS, DifferentialRunner, Verdict

__all__ = [
    "KINDS",
    "CampaignCounts",
    "DifferentialRunner",
    "Example",
    "Finding",
    "Target",
    "Verdict",
    "build_outcomes",
    "find_targets",
    "run_target",
    "write_case",
]
