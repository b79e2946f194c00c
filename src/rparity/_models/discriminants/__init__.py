"""Group statistics for discriminant analysis."""
