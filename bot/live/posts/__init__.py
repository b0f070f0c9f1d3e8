"""What is posted about a game, and to whom."""
