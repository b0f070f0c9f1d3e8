"""The mathematics: no Discord, SQL, HTTP, files or clock."""
