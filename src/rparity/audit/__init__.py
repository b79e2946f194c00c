"""Auditing of R scripts: report which of a script's calls the ports reproduce."""

from rparity.audit._auditing import PER_LINE, audit
from rparity.audit._recorded import Recorded

__all__ = ["PER_LINE", "Recorded", "audit"]
