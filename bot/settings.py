"""The operator's settings, from the environment or `.env`."""

from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_data_path
from pydantic import AliasChoices, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from core.errors import Refusal

_MLB_URL, _MLB_PUSH_URL = "https://statsapi.mlb.com/api", "wss://ws.statsapi.mlb.com/api"
_LIST_EXAMPLES = {"shard_ids": "[0,1]", "arbitration_shares": "[0.4,0.6,0.8]"}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SMALLSAMPLE_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    discord_token: SecretStr | None = Field(None, validation_alias=AliasChoices("DISCORD_TOKEN", "discord_token"))
    data_dir: Path = Field(default_factory=lambda: user_data_path("smallsample", appauthor=False))
    database_url: str = Field(default_factory=lambda known: f"sqlite:///{known['data_dir'] / 'smallsample.db'}")
    backup_dir: Path = Field(default_factory=lambda known: known["data_dir"] / "backups")
    daily_backups: int = Field(7, ge=0, le=365)  # How many are kept. With 0, none is made.
    mlb_url: str = _MLB_URL
    mlb_push_url: str | None = None  # Or "off".
    savant_url: str = "https://baseballsavant.mlb.com"
    discord_url: str = "https://discord.com/api/v10"
    discord_gateway_url: str = "wss://gateway.discord.gg/"
    shard_count: int | None = Field(None, ge=1)  # Over all processes. Discord recommends one when this is unset.
    shard_ids: list[int] | None = None  # This process's share of them.
    # These replace the dated figures that value prospects.
    dollars_per_win: float | None = Field(None, gt=0, le=1e9)
    minimum_salary: float | None = Field(None, ge=0, le=1e9)
    arbitration_shares: tuple[Annotated[float, Field(ge=0, le=1)], ...] | None = Field(None, max_length=6)
    discount_rate: float | None = Field(None, ge=0, le=1)

    def __init__(self, **values: Any) -> None:
        # Neither message repeats the value, which may be a token or hold a password.
        try:
            super().__init__(**values)
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0])
            example = f" Write it like `{_LIST_EXAMPLES[name]}`." if name in _LIST_EXAMPLES else ""
            raise Refusal(f"SMALLSAMPLE_{name.upper()} is wrong: {first['msg']}.{example}") from None
        except SettingsError as error:
            raise Refusal(f"A list in the settings is wrong ({error}). Write it like `[0, 1]`.") from None
        except UnicodeDecodeError:
            raise Refusal("The .env file is not UTF-8 text. Save it again as UTF-8.") from None
        if self.shard_ids and not all(0 <= shard < (self.shard_count or 0) for shard in self.shard_ids):
            raise Refusal(
                "SMALLSAMPLE_SHARD_IDS must be below SMALLSAMPLE_SHARD_COUNT, "
                "as in SMALLSAMPLE_SHARD_IDS=[0,1] with SMALLSAMPLE_SHARD_COUNT=4."
            )

    @property
    def push_url(self) -> str | None:
        """The socket to listen on, if any. MLB's own goes only with MLB's own API."""
        url = (self.mlb_push_url or _MLB_PUSH_URL).strip()
        is_stray = ".mlb.com" in url.lower() and self.mlb_url.rstrip("/") != _MLB_URL
        return None if url.lower() == "off" or is_stray else url

    @classmethod
    def scratch(cls, folder: Path) -> "Settings":
        """Return settings that keep everything in `folder`, whatever the environment says."""
        return cls.model_construct(data_dir=folder, database_url=f"sqlite:///{folder / 'scratch.db'}")


def require_token(settings: Settings) -> str:
    token = settings.discord_token.get_secret_value().strip() if settings.discord_token else ""
    if not (token.isascii() and token.isprintable()):
        raise Refusal("DISCORD_TOKEN has a character that no token has, such as a curly quote. Paste it again, bare.")
    if not token:
        raise Refusal(
            "Set DISCORD_TOKEN to your bot's token, in the environment or in a .env file here. "
            "To get one: https://discord.com/developers/applications, New Application, Bot, Reset Token."
        )
    return token
