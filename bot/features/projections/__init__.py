"""Where a player's season is headed."""
