"""Taking posts from the outbox to Discord, each once."""
