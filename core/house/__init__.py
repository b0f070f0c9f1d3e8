"""The house projection: what the bot believes when a fan has said nothing."""
