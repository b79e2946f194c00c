"""Classical hypothesis tests."""
