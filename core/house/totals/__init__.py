"""How much more a player will play, and the counts that his outcomes do not settle: runs, steals, wins and saves."""
