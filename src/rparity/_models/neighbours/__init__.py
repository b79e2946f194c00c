"""Nearest-neighbour search and voting."""
