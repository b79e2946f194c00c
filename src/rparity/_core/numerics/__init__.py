"""Numerical routines that several packages use."""
