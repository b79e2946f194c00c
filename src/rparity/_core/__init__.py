"""Base layer of the ports and the harness, which imports from neither of them."""
