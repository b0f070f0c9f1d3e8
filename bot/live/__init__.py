"""Following games, and delivering posts."""
