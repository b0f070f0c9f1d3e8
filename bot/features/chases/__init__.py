"""Following the odds of a mark."""
