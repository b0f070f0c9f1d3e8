"""Seeing and deleting what is stored."""
