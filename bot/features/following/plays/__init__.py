"""Posts about single plays."""
