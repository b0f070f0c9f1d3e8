"""What fans believe."""
