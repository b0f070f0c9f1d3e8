"""Valuing prospects."""
