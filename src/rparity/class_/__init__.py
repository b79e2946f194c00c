"""Ports of R's class package."""

lazy from rparity.class_._knn import Knn, KnnWithProb, knn, knn_cv

__all__ = ["Knn", "KnnWithProb", "knn", "knn_cv"]
