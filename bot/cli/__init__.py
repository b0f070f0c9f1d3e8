"""The `smallsample` command."""
