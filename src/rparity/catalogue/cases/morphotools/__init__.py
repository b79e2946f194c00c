"""Cases for MorphoTools2, whose expected results are computed by `reference.R`."""

from rparity.catalogue.cases.morphotools._reference import REFERENCE, make_reference_suite

__all__ = ["REFERENCE", "make_reference_suite"]
