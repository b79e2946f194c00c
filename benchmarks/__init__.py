"""Benchmarks of the ports against R and other Python libraries (peers). Run scripts/benchmark."""
