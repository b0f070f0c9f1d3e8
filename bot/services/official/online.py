"""The way from a use case to MLB."""

from bot.app import App
from bot.mlb.client import MlbClient
from bot.mlb.errors import FeedError


def mlb(app: App) -> MlbClient:
    """Return the client. Being offline is one more way for a request to fail."""
    if app.mlb is None:
        raise FeedError("The bot is running offline.")
    return app.mlb
