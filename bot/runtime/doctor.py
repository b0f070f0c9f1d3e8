"""Checking an installation without changing it. It opens no gateway connection, so a running bot is undisturbed."""

import asyncio
import os
import shutil
import sqlite3
import time
from collections.abc import AsyncIterator, Awaitable
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, cast

import discord

from bot.clock import HOUR, Clock
from bot.delivery.pacer import Pacer
from bot.logs import is_surprise, one_line
from bot.mlb.client import MlbClient
from bot.mlb.probes import Probe, probes
from bot.runtime.backups import Backups
from bot.runtime.client import WRONG_TOKEN, point_at_discord
from bot.runtime.date_check import MOST_AHEAD
from bot.settings import Settings, require_token
from bot.ui.permissions import invite_link, missing_permissions
from bot.ui.words import plural
from core.errors import Refusal
from storage.backup import is_damaged, opened
from storage.database import Database
from storage.migrate import Age, name_of, schema_age
from storage.peers import Peers
from storage.servers import PostingChannel, posting_channels

MOST_CHANNELS = 100
_PATIENCE = 20.0  # Seconds, for the database to connect and for each answer from Discord.
_BETWEEN_CHANNELS = 0.1  # A running bot needs most of the token's 50 requests a second.


class Grade(StrEnum):
    OK = "ok"
    NOTE = "note"  # Not checked, or not wrong enough to stop the bot.
    FAIL = "FAIL"


class Finding(NamedTuple):
    grade: Grade
    subject: str
    text: str


class _Note(Exception):
    pass


async def examine(settings: Settings, clock: Clock, server_id: int | None = None) -> AsyncIterator[Finding]:
    point_at_discord(settings)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    pacer = Pacer(Peers())
    async with discord.Client(
        intents=discord.Intents(guilds=True), max_ratelimit_timeout=30, http_trace=pacer.trace
    ) as client:
        yield (token := await _check("token", _token(settings, client)))
        if client.application:
            yield await _check("portal", _portal(client.application))
            yield await _check("clock", _clock(clock, pacer))
        yield (database := await _check("database", _database(settings, clock)))
        yield await _check("backups", _backups(settings, clock))
        if token.grade is database.grade is Grade.OK:
            async for finding in _permissions(settings, client, server_id):
                yield finding
        else:
            yield Finding(Grade.NOTE, "permissions", "not checked, as that takes the token and the database")
    mlb = MlbClient(settings.mlb_url, settings.savant_url, clock, push_url=settings.push_url)
    try:
        first, *others = probes(mlb, clock.today())
        yield (answer := await _check("feed", _probe(first)))
        for probe in others if answer.grade is Grade.OK else ():
            yield await _check("feed", _probe(probe))
    finally:
        await mlb.close()


async def _check(subject: str, check: Awaitable[str]) -> Finding:
    try:
        return Finding(Grade.OK, subject, await check)
    except _Note as note:
        return Finding(Grade.NOTE, subject, str(note))
    except Exception as error:
        if is_surprise(error) and not isinstance(error, sqlite3.Error):
            raise
        return Finding(Grade.FAIL, subject, "no answer" if isinstance(error, TimeoutError) else one_line(error))


async def _token(settings: Settings, client: discord.Client) -> str:
    try:
        await asyncio.wait_for(client.login(require_token(settings)), _PATIENCE)
    except discord.LoginFailure:
        raise Refusal(WRONG_TOKEN) from None
    return f"Discord knows it as {client.user}"


async def _portal(application: discord.AppInfo) -> str:
    if application.interactions_endpoint_url:
        raise Refusal("Commands go to another program. Under General Information, clear Interactions Endpoint URL.")
    if application.bot_require_code_grant:
        raise Refusal("No invite link can work. Under Bot, turn off Requires OAuth2 Code Grant.")
    config, notes = application.guild_integration_config, []
    defaults = config.oauth2_install_params if config else None
    if defaults and "bot" not in defaults.scopes:
        notes.append("Its Add App button adds no bot. Under Installation, Guild Install, add the scope `bot`.")
    if application.bot_public:
        notes.append("Anyone can add it to a server. To stop that, under Bot, turn off Public Bot.")
    invite = f"Invite it with {invite_link(application.id)}"
    if notes:
        raise _Note(" ".join([*notes, invite]))
    return f"only its owner can add it. {invite}"


async def _clock(clock: Clock, pacer: Pacer) -> str:
    ahead = clock.now().timestamp() - pacer.discord_now()
    if ahead > MOST_AHEAD:
        raise Refusal(f"This host's clock is {ahead / HOUR:,.0f} hours ahead of Discord's. Set it right.")
    if abs(ahead) > 60:
        raise _Note(f"this host's is {abs(ahead) / 60:,.0f} minutes {'ahead of' if ahead > 0 else 'behind'} Discord's")
    return "it agrees with Discord's"


async def _database(settings: Settings, clock: Clock) -> str:
    async with opened(settings.database_url) as database:
        name, backups = name_of(database), Backups(settings, database, clock)
        if file := database.file:
            _require_writable(file)
            if not file.exists():
                await backups.refuse_if_emptied()
                raise _Note(f"{name} will be made at the first start")
            if await asyncio.to_thread(is_damaged, file):
                raise Refusal(f"{name} is damaged. `smallsample restore` lists the backups.")
        age = await asyncio.wait_for(schema_age(database), _PATIENCE)
        await backups.refuse_if_emptied()
        if age in (Age.NEWER, Age.FOREIGN):
            raise Refusal(f"{name} was made by {'a newer Small Sample' if age is Age.NEWER else 'another program'}.")
        if not file and await _is_read_only(database):
            raise Refusal(f"{name} is read-only.")
    if age is not Age.CURRENT:
        raise _Note(f"{name} will be {'set up' if age is Age.BLANK else 'backed up and upgraded'} at the next start")
    return f"{name} is {'sound, ' if file else ''}writable and up to date"


async def _is_read_only(database: Database) -> bool:
    async with database.read() as connection:
        return (await connection.exec_driver_sql("SHOW transaction_read_only")).scalar() == "on"


def _require_writable(path: Path) -> None:
    """Check a file and its folder or, if they are yet to be made, where they will be."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder.")
    for each in (folder, path):
        if each.exists() and not os.access(each, os.W_OK):
            raise Refusal(f"This user cannot write to {each}.")


async def _backups(settings: Settings, clock: Clock) -> str:
    if not settings.daily_backups:
        raise _Note("daily backups are turned off")
    _require_writable(settings.backup_dir / "next.db")
    async with opened(settings.database_url) as database:
        stored = Backups(settings, database, clock).stored()
    if stored and (free := shutil.disk_usage(settings.backup_dir).free) < stored[0].stat().st_size:
        raise Refusal(f"{settings.backup_dir} has {free / 1e6:,.0f} MB free, too little for another.")
    if not stored:
        raise _Note(f"none yet in {settings.backup_dir}")
    if (days := int(time.time() - stored[0].stat().st_mtime) // 86_400) > 1:
        raise _Note(f"the newest, {stored[0]}, is {days} days old")
    return f"the newest is {stored[0]}"


async def _permissions(settings: Settings, client: discord.Client, server_id: int | None) -> AsyncIterator[Finding]:
    async with opened(settings.database_url) as database, database.read() as connection:
        channels = await posting_channels(connection, server_id)
    if server_id and not channels:
        yield Finding(Grade.NOTE, "permissions", f"nothing is posted to server {server_id}; is that its id?")
        return
    checked, failed = sorted(channels[:MOST_CHANNELS]), False
    for scope_id, of_server in groupby(checked, key=lambda channel: channel.scope_id):
        finding = await _check("permissions", _server(client, scope_id, list(of_server)))
        if finding.grade is not Grade.OK:
            failed = True
            yield finding._replace(text=f"server {scope_id}: {finding.text}")
    if len(checked) < len(channels):
        yield Finding(Grade.NOTE, "permissions", f"checked {len(checked)} of {len(channels)} channels; see --server")
    if not failed:
        yield Finding(Grade.OK, "permissions", f"none is missing in {plural(len(checked), 'followed channel')}")


async def _server(client: discord.Client, scope_id: int, channels: list[PostingChannel]) -> str:
    try:
        guild = await asyncio.wait_for(client.fetch_guild(scope_id, with_counts=False), _PATIENCE)
    except (discord.NotFound, discord.Forbidden):
        raise _Note("the bot is no longer in it") from None
    member = await asyncio.wait_for(guild.fetch_member(client.user.id if client.user else 0), _PATIENCE)
    problems = []
    for channel in channels:
        await asyncio.sleep(_BETWEEN_CHANNELS)
        if problem := await asyncio.wait_for(_lacking(member, channel), _PATIENCE):
            problems.append(problem)
    if problems:
        raise Refusal("; ".join(problems))
    return ""


async def _lacking(member: discord.Member, posting: PostingChannel) -> str | None:
    guild = member.guild
    try:
        channel = await guild.fetch_channel(posting.channel_id)
        if not isinstance(channel, discord.Thread):
            granted = channel.permissions_for(member)
        elif channel.locked:
            return f"the thread {channel.name!r} is locked"
        else:
            # A thread has its parent's overwrites, but not a text channel's rule that embeds need Send Messages.
            parent = cast(discord.abc.GuildChannel, await guild.fetch_channel(channel.parent_id))
            granted = discord.abc.GuildChannel.permissions_for(parent, member)
    except discord.NotFound:
        return None  # Deleted, so there is nothing to put right.
    except discord.Forbidden:
        return f"channel {posting.channel_id} lacks View Channel"
    in_thread = isinstance(channel, discord.Thread)
    missing = missing_permissions(granted, in_thread=in_thread, game_threads=posting.threads)
    return f"channel {channel.name!r} lacks {', '.join(missing)}" if missing else None


async def _probe(probe: Probe) -> str:
    try:
        return f"{probe.name}: {await probe.run()}"
    except Exception as error:  # An answer in a form that nobody foresaw is just what this is for.
        problem = f"{probe.name}: {one_line(error)}"
        raise (Refusal(problem) if probe.required else _Note(f"{problem} The bot can do without it.")) from None
