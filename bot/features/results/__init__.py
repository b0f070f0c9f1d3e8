"""Results that fans type."""
