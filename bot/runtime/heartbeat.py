"""The file by which a running bot shows that it is well. It imports little, since a health check runs often."""

import time
from pathlib import Path

from bot.settings import Settings
from core.errors import Refusal

BEAT_SECONDS = 10
_STALE_SECONDS = 60


def heartbeat_file(settings: Settings) -> Path:
    return settings.data_dir / f"heartbeat-{min(settings.shard_ids or [0])}"


def check_health(settings: Settings) -> None:
    try:
        silent = time.time() - heartbeat_file(settings).stat().st_mtime
    except FileNotFoundError:
        raise Refusal("Small Sample is not running, or has not yet connected to Discord.") from None
    if silent > _STALE_SECONDS:
        raise Refusal(f"Small Sample has been stopped, or without Discord or its database, for {silent:.0f} seconds.")
