"""Small Sample, the Discord bot and its command line."""
