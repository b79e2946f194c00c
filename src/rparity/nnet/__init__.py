"""Ports of R's nnet package."""

lazy from rparity.nnet._multinom import Multinom, SteppedMultinom, multinom
lazy from rparity.nnet._summary import MultinomSummary

__all__ = ["Multinom", "MultinomSummary", "SteppedMultinom", "multinom"]
