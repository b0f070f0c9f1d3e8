"""Who the players are, and what was known of them at a given moment."""
