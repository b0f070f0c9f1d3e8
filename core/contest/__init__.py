"""The contest: how well a fan's prior predicted what came after, against the house."""
