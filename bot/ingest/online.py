"""The way from a use case to MLB."""

from bot.mlb.client import MlbClient
from bot.mlb.errors import FeedError


def online(mlb: MlbClient | None) -> MlbClient:
    """Return the client. Being offline is one more way for a request to fail."""
    if mlb is None:
        raise FeedError("The bot is running offline.")
    return mlb
