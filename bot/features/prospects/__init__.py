"""Valuing prospects and trades."""
