"""Starting, changing and ending a channel's follows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.delivery.outbox import Outbox
from bot.features.following.audience import FOLLOW_GROUP
from bot.ingest.history import HistoryFetcher
from bot.ingest.search import PlayerSearch
from bot.seasons.directory import Directory
from bot.seasons.players import stat_for
from bot.seasons.teams import find_team, suggest_teams
from bot.ui.caller import Caller, check_may_schedule
from core.errors import Refusal
from core.games import MAX_SPOILER_DELAY
from core.people import Player, Team
from core.reading.names import NameIndex
from core.reading.text import quote
from storage import follows as stored
from storage.database import Database
from storage.follows import Follow, Mode
from storage.outbox import drop_waiting
from storage.pauses import Pause, pauses_in, unpause

MAX_FOLLOWS = 500  # In one server.
EVERYTHING = "everything"
EVERYTHING_HERE = "Everything in this channel"  # Its suggestion, whose text a client may send instead.
NO_ROLE = 0
AUTOMATIC = "automatic"  # In place of a stat: whichever the player moved.
_LOOKUP_SECONDS = 8.0


@dataclass(frozen=True)
class Choices:
    """What was asked for. None keeps what the channel has, or else takes the default."""

    mode: Mode | None = None
    stat_key: str | None = None
    delay: int | None = None
    threads: bool | None = None
    live_card: bool | None = None
    ping_role: int | None = None

    def applied_to(self, follow: Follow) -> Follow:
        mode, live_card = self.mode or follow.mode, follow.live_card
        if (mode is Mode.POSTGAME) != (follow.mode is Mode.POSTGAME):
            live_card = mode is not Mode.POSTGAME  # "Postgame only" means it, unless the card is asked for too.
        return follow._replace(
            mode=mode,
            stat_key=None if self.stat_key == AUTOMATIC else self.stat_key or follow.stat_key,
            live_card=follow.is_team and (live_card if self.live_card is None else self.live_card),
            ping_role=follow.ping_role if self.ping_role is None else self.ping_role or None,
        )


@dataclass(frozen=True)
class Followed:
    follow: Follow
    target: Team | Player
    delay: int
    pause: Pause | None = None

    @property
    def label(self) -> str:
        """How `/unfollow` suggests it, which must tell namesakes apart."""
        return self.target.label if isinstance(self.target, Player) else self.target.name


@dataclass
class Follows:
    """A channel's follows."""

    clock: Clock
    db: Database
    outbox: Outbox
    directory: Directory
    fetcher: HistoryFetcher
    search: PlayerSearch

    async def follow_team(self, caller: Caller, text: str, choices: Choices) -> Followed:
        check_may_schedule(caller)
        if not self.directory.teams:
            raise Refusal("The bot has no teams from MLB yet. `/status` says why; try again in a minute.")
        return await self._follow(caller, find_team(self.directory, text), choices)

    async def follow_player(self, caller: Caller, text: str, choices: Choices) -> Followed:
        check_may_schedule(caller)
        found = await self.search.find_at_any_level(caller, text)
        if found.is_custom:
            raise Refusal(f"MLB has no feed of {found.name}'s games. Record them with `/pa record`.")
        if not (player := await self.fetcher.ensure_player(found.id, _LOOKUP_SECONDS)):
            raise Refusal("MLB is not answering just now. Try again soon.")
        if choices.stat_key not in (None, AUTOMATIC):
            choices = replace(choices, stat_key=stat_for(player, choices.stat_key).key)
        return await self._follow(caller, player, choices)

    async def change_settings(self, caller: Caller, choices: Choices) -> list[Followed]:
        """Change all of the channel's follows at once."""
        check_may_schedule(caller)
        async with self.db.write() as connection:
            here = _in_channel(await stored.follows_in(connection, caller.scope_id), caller)
            if not here:
                raise Refusal("This channel follows nobody yet. Start with `/follow team team:Red Sox`.")
            await self._save(connection, caller, [choices.applied_to(follow) for follow in here], choices)
            return await self._listed(connection, caller.scope_id, caller.channel_id)

    async def unfollow(self, caller: Caller, text: str | None) -> tuple[list[Followed], int]:
        """End one of the channel's follows, or all. Return them, and how many are left."""
        check_may_schedule(caller)
        async with self.db.write() as connection:
            here = await self._listed(connection, caller.scope_id, caller.channel_id)
            ended = self._meant(here, text)
            await stored.remove_follows(connection, [each.follow for each in ended])
            if len(ended) == len(here):
                await _clear_channel(connection, caller.channel_id, caller.scope_id)
        return ended, len(here) - len(ended)

    async def forget_deleted_channels(self, caller: Caller) -> int:
        """End the follows of channels that no longer exist, where nobody can type /unfollow."""
        check_may_schedule(caller)
        async with self.db.write() as connection:
            gone = [each.follow for each in await self._listed(connection, caller.scope_id) if is_gone(each)]
            if gone:
                await stored.remove_follows(connection, gone)
            for channel_id in {follow.channel_id for follow in gone}:
                await _clear_channel(connection, channel_id, caller.scope_id)
                await unpause(connection, channel_id)
        return len(gone)

    async def list_follows(self, caller: Caller, *, only_here: bool = False) -> list[Followed]:
        """Return the server's follows, this channel's first."""
        async with self.db.read() as connection:
            listed = await self._listed(connection, caller.scope_id, caller.channel_id if only_here else None)
        return sorted(listed, key=lambda each: each.follow.channel_id not in (caller.channel_id, caller.parent_id))

    async def _follow(self, caller: Caller, target: Team | Player, choices: Choices) -> Followed:
        is_team = isinstance(target, Team)
        async with self.db.write() as connection:
            everyone = await stored.follows_in(connection, caller.scope_id)
            here = {(follow.is_team, follow.target_id): follow for follow in _in_channel(everyone, caller)}
            if (is_team, target.id) not in here and len(everyone) >= MAX_FOLLOWS:
                raise Refusal(f"A server can have {MAX_FOLLOWS} follows. Make room with `/unfollow`.")
            new = Follow(
                *(caller.channel_id, is_team, target.id, caller.scope_id, caller.parent_id),
                mode=Mode.MOMENTS if is_team else Mode.EVERY,
                stat_key=None,
                threads=any(follow.threads for follow in here.values()),
                since=self.clock.now().timestamp(),
                live_card=is_team,
            )
            here[is_team, target.id] = choices.applied_to(here.get((is_team, target.id), new))
            await self._save(connection, caller, list(here.values()), choices)
            listed = await self._listed(connection, caller.scope_id, caller.channel_id)
        return next(each for each in listed if follow_key(each.follow) == follow_key(new))

    async def _save(self, connection: AsyncConnection, caller: Caller, here: list[Follow], choices: Choices) -> None:
        if choices.threads and caller.parent_id:
            raise Refusal("A thread cannot hold a thread for each game. Leave `threads` out, or follow in a channel.")
        if not 0 <= (choices.delay or 0) <= MAX_SPOILER_DELAY:
            raise Refusal(f"A spoiler delay is 0 to {MAX_SPOILER_DELAY} seconds, such as `90`.")
        if choices.threads is not None:
            here = [follow._replace(threads=choices.threads) for follow in here]
        await stored.save_follows(connection, here)
        if choices.delay is not None:
            await stored.set_delay(connection, caller.channel_id, caller.scope_id, choices.delay)
        await self.outbox.resume(connection, caller.channel_id)

    async def _listed(
        self, connection: AsyncConnection, scope_id: int, channel_id: int | None = None
    ) -> list[Followed]:
        follows = [
            each for each in await stored.follows_in(connection, scope_id) if channel_id in (None, each.channel_id)
        ]
        delays, pauses = await stored.delays_in(connection, scope_id), await pauses_in(connection, scope_id)
        return [
            Followed(
                follow,
                _target(self.directory, follow),
                max(delays.get(follow.channel_id, 0), delays.get(follow.parent_id, 0)),
                pauses.get(follow.channel_id),
            )
            for follow in follows
        ]

    def _meant(self, here: list[Followed], text: str | None) -> list[Followed]:
        if not here:
            raise Refusal(
                "This channel follows nobody. `/follow list` shows the channels that do; use `/unfollow` there."
            )
        text = (text or "").strip()
        if text.casefold() in (EVERYTHING, EVERYTHING_HERE.casefold(), "all") or (not text and len(here) == 1):
            return here
        if text:
            players = NameIndex(each.target for each in here if isinstance(each.target, Player))
            alike = [*suggest_teams(self.directory, text), *players.search(text)]
            exact = [each for each in here if text.casefold() in (follow_key(each.follow), each.label.casefold())]
            if len(matches := exact or [each for each in here if each.target in alike]) == 1:
                return matches
        problem = f"{quote(text)} is not exactly one of this channel's follows" if text else "This channel has several"
        raise Refusal(f"{problem}. Pick from the list, or try `{here[0].target.name}` or `{EVERYTHING}`.")


def is_gone(followed: Followed) -> bool:
    return followed.pause is not None and followed.pause.retry_at is None


def follow_key(follow: Follow) -> str:
    """Return the text by which `unfollow` finds exactly this follow."""
    return f"{'team' if follow.is_team else 'player'}:{follow.target_id}"


async def _clear_channel(connection: AsyncConnection, channel_id: int, scope_id: int) -> None:
    await stored.set_delay(connection, channel_id, scope_id, 0)
    await drop_waiting(connection, channel_id, FOLLOW_GROUP)


def _in_channel(follows: Sequence[Follow], caller: Caller) -> list[Follow]:
    return [follow for follow in follows if follow.channel_id == caller.channel_id]


def _target(directory: Directory, follow: Follow) -> Team | Player:
    id_ = follow.target_id
    if follow.is_team:
        return directory.teams.get(id_) or Team(id_, f"Team {id_}", f"Team {id_}", "")
    return directory.players.get(id_) or Player(id_, f"Player {id_}")
