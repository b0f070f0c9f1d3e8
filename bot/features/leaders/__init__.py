"""Projected leaders, and their chances of a title."""
