"""Projection files and exported priors: bytes in, rows out, and back."""
