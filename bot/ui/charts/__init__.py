"""Charts: `spec` says what one shows, and `painter` turns that into a PNG."""
