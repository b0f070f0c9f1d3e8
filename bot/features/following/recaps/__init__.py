"""Posts about finished games."""
