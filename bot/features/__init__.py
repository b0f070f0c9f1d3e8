"""A folder a capability, each with its commands, use cases, cards and jobs."""
