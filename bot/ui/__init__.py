"""What fans see: cards, words, charts and replies."""
