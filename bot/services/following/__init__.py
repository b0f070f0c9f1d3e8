"""What channels follow, and what a play or a game means to them."""
