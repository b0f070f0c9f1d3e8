"""The running bot's log: one line for a fault of the surroundings, a traceback for a surprise, and never the token."""

import logging

import aiohttp
import discord
from sqlalchemy.exc import DBAPIError, IntegrityError, ProgrammingError

from core.errors import Refusal

_SURROUNDINGS = (
    Refusal,
    OSError,
    DBAPIError,
    aiohttp.ClientError,
    discord.HTTPException,
    discord.RateLimited,
    discord.GatewayNotFound,
)


class _WithoutToken(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)-7s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return super().format(record).replace(self._token, "[token]")


def start_logging(token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutToken(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in ("bot", "storage", "discord.gateway"):
        logging.getLogger(name).setLevel(logging.INFO)
    logging.captureWarnings(True)


def is_surprise(error: BaseException) -> bool:
    """Tell a bug from a fault of the network, the disk or another service."""
    bad_query = isinstance(error, IntegrityError | ProgrammingError) and error.statement is not None
    return bad_query or not isinstance(error, _SURROUNDINGS)


def one_line(error: BaseException) -> str:
    text = f"the database says: {error.orig}" if isinstance(error, DBAPIError) else str(error) or type(error).__name__
    return " ".join(text.split())[:300]


def log_failure(log: logging.Logger, what: str, error: Exception) -> None:
    if is_surprise(error):
        log.error("%s.", what, exc_info=error)
    else:
        log.warning("%s: %s", what, one_line(error))
