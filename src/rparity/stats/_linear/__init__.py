"""Linear models and analysis of variance."""
