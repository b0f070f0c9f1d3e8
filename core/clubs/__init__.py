"""Clubs: how strong they are, and where their seasons will end."""
