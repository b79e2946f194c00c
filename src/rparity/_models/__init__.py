"""Code shared by the fitted models of different packages."""
