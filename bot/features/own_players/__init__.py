"""A server's own players."""
