"""Compilation with numba, and the thread pool that runs compiled kernels."""
