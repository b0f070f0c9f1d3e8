"""The first things that a fan reads."""
