"""One request of every kind that the bot makes, so that `doctor` can name the kind that fails."""

import asyncio
from collections.abc import Awaitable, Callable, Sized
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from bot.mlb import push
from bot.mlb.client import MlbClient
from bot.mlb.errors import FeedError
from bot.mlb.published import PUBLISHER_NAMES
from core.games import GameState
from core.outcomes import Role
from core.people import Level, SeasonLine
from core.published import Publisher

_BOSTON = 111
_LISTENING_SECONDS = 2


class Probe(NamedTuple):
    name: str
    run: Callable[[], Awaitable[str]]  # Says what came, or raises `FeedError`.
    required: bool = True  # Otherwise the bot only does a little worse without it.


def probes(mlb: MlbClient, today: date) -> list[Probe]:
    """Return the probes, to be run in order. Most ask about last season, since that has an answer all year."""
    year, found = today.year - 1, _Found()

    def counting(name: str, what: str, ask: Callable[[], Awaitable[Sized]], *, required: bool = True) -> Probe:
        async def run() -> str:
            if not (count := len(await ask())) and what:
                raise FeedError(f"The answer has no {what}.")
            return f"{count:,} {what}" if what else "answered"

        return Probe(name, run, required)

    async def calendar() -> Sized:
        return [season] if (season := await mlb.season(year)) else []

    async def schedule() -> Sized:
        games = await mlb.schedule(date(year, 1, 1), date(year, 12, 31), team_ids=[_BOSTON])
        found.game_id = next((game.id for game in games if game.counts and game.state is GameState.FINAL), 0)
        return games

    async def season_lines() -> Sized:
        lines = await mlb.season_lines(year, Role.HITTER)
        found.hitter = max(lines, key=lambda line: line.line.pa, default=None)
        return lines

    async def feed() -> Sized:
        return (await mlb.game(found.game())).plays

    async def people() -> Sized:
        players = await mlb.people(found.players())
        found.name = players[0].name if players else found.name
        return players

    async def socket() -> str:
        if not mlb.push_url:
            return "turned off"
        with suppress(TimeoutError):
            await asyncio.wait_for(push.listen(mlb.push_url, found.game(), lambda _: None), _LISTENING_SECONDS)
        return "not refused"

    june = (date(year, 6, 1), date(year, 6, 7))
    return [
        counting("today's scores", "", partial(mlb.scores, today, today)),
        counting("calendar", "season", calendar),
        counting("teams", "teams", partial(mlb.teams, year)),
        counting("players", "players", partial(mlb.players, year)),
        counting("roster", "players", partial(mlb.roster, _BOSTON, year)),
        counting("schedule", "games", schedule),
        counting("game feed", "plays", feed),
        Probe("push socket", socket, required=False),
        counting("season lines", "hitters", season_lines),
        counting("season totals", "pitchers", partial(mlb.lines_through, *june, Role.PITCHER, Level.MAJORS)),
        counting("player lookup", "player", people),
        counting("player search", "", lambda: mlb.search(found.name), required=False),
        counting("careers", "lines", lambda: mlb.careers(found.players(), minors=False)),
        counting("game logs", "games", lambda: mlb.game_logs(found.players(), year)),
        counting("minor-league careers", "", lambda: mlb.careers(found.players(), minors=True)),
        counting("minor-league game logs", "", lambda: mlb.game_logs(found.players(), year, minors=True)),
        counting(
            "minor-league totals", "", partial(mlb.lines_through, *june, Role.HITTER, Level.TRIPLE_A), required=False
        ),
        counting("roster moves", "", partial(mlb.moves, today - timedelta(days=1), today, [_BOSTON]), required=False),
        *(
            counting(
                f"{PUBLISHER_NAMES[publisher]} {role}s",
                "lines",
                partial(mlb.published, publisher, year, role),
                required=False,
            )
            for publisher in Publisher
            for role in Role
        ),
        counting("Statcast contact", "hitters", partial(mlb.statcast, year), required=False),
        *(
            counting(f"Statcast {role}s", f"{role}s", partial(mlb.pitch_measures, year, role), required=False)
            for role in Role
        ),
    ]


class _Found:
    """What earlier probes found for later ones to ask about."""

    game_id = 0
    hitter: SeasonLine | None = None
    name = "Smith"

    def game(self) -> int:
        if not self.game_id:
            raise FeedError("Not tried, since the schedule gave no game to ask about.")
        return self.game_id

    def players(self) -> list[int]:
        if not self.hitter:
            raise FeedError("Not tried, since the season lines gave no player to ask about.")
        return [self.hitter.player_id]
