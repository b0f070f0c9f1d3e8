"""The operator's settings, from the environment or `.env`."""

from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import AliasChoices, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SMALLSAMPLE_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    discord_token: SecretStr | None = Field(None, validation_alias=AliasChoices("DISCORD_TOKEN", "discord_token"))
    data_dir: Path = Field(default_factory=lambda: user_data_path("smallsample", appauthor=False))
    database_url: str = Field(default_factory=lambda known: f"sqlite:///{known['data_dir'] / 'smallsample.db'}")
    mlb_url: str = "https://statsapi.mlb.com/api"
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

    @classmethod
    def scratch(cls, folder: Path) -> "Settings":
        """Return settings that keep everything in `folder`, whatever the environment says."""
        return cls.model_construct(data_dir=folder, database_url=f"sqlite:///{folder / 'scratch.db'}")
