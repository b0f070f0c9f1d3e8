"""The outbox, and sending each post once."""
