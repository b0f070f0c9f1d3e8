"""Priors from files, and back."""
