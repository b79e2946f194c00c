"""Ports of R's rpart package: classification and regression trees."""

lazy from rparity.rpart._control import rpart_control
lazy from rparity.rpart._model import Rpart, RpartSummary, printcp
lazy from rparity.rpart._rpart import rpart

__all__ = ["Rpart", "RpartSummary", "printcp", "rpart", "rpart_control"]
