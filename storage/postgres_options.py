"""Connecting to PostgreSQL with a URL as a hosted service hands it out, written for libpq."""

import logging
from typing import Any
from urllib.parse import urlencode

import certifi
from sqlalchemy import URL

log = logging.getLogger(__name__)

# asyncpg has no such options, and would send them to the server, which refuses them.
_UNSUPPORTED = (
    "channel_binding",
    "fallback_application_name",
    "gssencmode",
    "keepalives",
    "load_balance_hosts",
    "sslcompression",
    "sslsni",
    "tcp_user_timeout",
)


def asyncpg_options(url: URL) -> dict[str, Any]:
    """Return the arguments of `asyncpg.connect` that stand for the URL's parameters."""
    query = {name: values[-1] for name, values in url.normalized_query.items()}
    if query.get("channel_binding") == "require" and query.get("sslmode") != "verify-full":
        log.warning(
            "channel_binding is not supported. To check the server, use sslmode=verify-full&sslrootcert=system."
        )
    if mode := query.pop("ssl", None):
        query["sslmode"] = {"true": "require", "false": "disable"}.get(mode, mode)
    if query.get("sslrootcert") == "system":
        query = {"sslmode": "verify-full", **query, "sslrootcert": certifi.where()}
    timeout = float(query.pop("connect_timeout", 0)) or 60
    known = {name: value for name, value in query.items() if not name.startswith(_UNSUPPORTED)}
    return {
        "dsn": f"postgresql://?{urlencode(known)}",
        "timeout": timeout,
        # A frozen process would otherwise keep the one write lock, and stop all the others.
        "server_settings": {"idle_in_transaction_session_timeout": "30s"},
    }
