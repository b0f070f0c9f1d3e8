"""Risers and fallers."""
