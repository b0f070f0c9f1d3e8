"""Use cases, a transaction each, shared by Discord, the live tracker and the command line."""
