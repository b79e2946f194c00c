"""Cases of the vegan package."""
