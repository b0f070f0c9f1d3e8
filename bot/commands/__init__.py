"""Slash commands, a cog a topic: parse, call one use case, show a card."""
