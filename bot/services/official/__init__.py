"""Keeping MLB's record: the daily sync, the schedule, games' feeds, and how fresh they are."""
