"""Conversion of user input to arrays, factors and labels."""
