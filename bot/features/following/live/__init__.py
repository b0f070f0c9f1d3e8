"""The one card a game that is edited as it goes."""
