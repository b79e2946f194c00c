"""Correlation, distances, clustering and ordination."""
