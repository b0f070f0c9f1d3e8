"""What matters in a game: its course, its big moments, its milestones and its story."""
