"""One short generator per port. A model's generator also calls its methods."""
