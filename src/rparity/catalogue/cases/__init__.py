"""Case modules: one directory per R package, and one module with a `suite` per function."""
