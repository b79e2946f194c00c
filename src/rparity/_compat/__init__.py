"""Every use of a dependency's private interface. `parity_tests/core/test_compat.py` checks each."""
