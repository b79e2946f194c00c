"""The declarations that map R's functions and calls to Python's."""
