"""Posts about real games."""
