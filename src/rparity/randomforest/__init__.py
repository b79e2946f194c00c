"""Ports of R's randomForest package."""

lazy from rparity.randomforest._forest import RandomForest
lazy from rparity.randomforest._inspection import get_tree, importance, treesize
lazy from rparity.randomforest._prediction import WithNodes
lazy from rparity.randomforest._random_forest import random_forest

__all__ = ["RandomForest", "WithNodes", "get_tree", "importance", "random_forest", "treesize"]
