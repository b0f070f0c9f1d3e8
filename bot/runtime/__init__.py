"""Wiring, starting and stopping, background jobs, backups and the doctor."""
