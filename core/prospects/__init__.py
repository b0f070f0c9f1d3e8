"""What a prospect may become, and what that is worth."""
