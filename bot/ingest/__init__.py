"""Keeping MLB's record. It announces changes, and knows no listener."""
