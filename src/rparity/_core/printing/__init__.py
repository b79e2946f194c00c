"""R's text layouts for numbers and tables."""
