"""Channels that follow games, with the posts read straight from the outbox."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime

import pytest
from sqlalchemy import select

from bot.delivery.outbox import decode_card
from bot.features.following import follows
from bot.ui.caller import Caller
from bot.ui.card import Card
from storage.tables.outbox import outbox
from tests.fakes.mlb.games import invented_game
from tests.tracking import Bot

BOSTON, NEW_YORK = 111, 147
LEADOFF, SECOND, ACE = 111001, 111002, 111099
DAY = date(2015, 4, 2)
NOON = datetime(2015, 4, 2, 16, tzinfo=UTC)
OUTS = ["strikeout", "field_out", "field_out"]
# Boston bats first. Its leadoff man homers on plays 0 and 16, and New York's on play 5.
EVENTS = ["home_run", "field_error", *OUTS, "home_run", *OUTS, "walk", *OUTS, *OUTS, "home_run", *OUTS, *OUTS]

on_both_databases = pytest.mark.parametrize("url", ["sqlite_url", "postgres_url"], indirect=True)


def add_game(mlb, pk=1, day=DAY, events=EVENTS, **options):
    """Add a Boston game, in a season long enough to leave something to project."""
    for player, name, position in (
        (LEADOFF, "Mookie Betts", "OF"),
        (SECOND, "Dustin Pedroia", "2B"),
        (ACE, "Joe Kelly", "P"),
    ):
        if player not in mlb.league.people:
            mlb.league.add_person(player, name, position)
    for count in range(100):
        mlb.add(invented_game(900 + count, date.fromordinal(date(2015, 6, 1).toordinal() + count), OUTS))
    return mlb.add(invented_game(pk, day, events, **options))


def words_of(card):
    return "\n".join([card.title, card.text, *(f"{field.name}\n{field.value}" for field in card.fields), card.footer])


def arrows(text):
    """Return the numbers and unit of each "14.2 → 16.2 HR"."""
    return [(float(old), float(new), unit) for old, new, unit in re.findall(r"([\d.]+) → ([\d.]+) (\w+)", text)]


def arrow(text, unit="HR"):
    """Return the numbers of the first "14.2 → 16.2 HR"."""
    return tuple(map(float, re.search(rf"([\d.]+) → ([\d.]+) {unit}", text).groups()))


@dataclass
class Queued:
    key: str
    kind: str
    card: Card
    due_at: float
    thread: str | None

    @property
    def text(self):
        return words_of(self.card)

    @property
    def name(self):
        """The key without its game: "17" for a play, or "recap"."""
        kind, *_, last = self.key.split(":")
        return last if kind == "play" else kind


@dataclass
class Room:
    """A channel, in which a manager types."""

    bot: "FollowedBot"
    caller: Caller

    async def follow(self, team="Red Sox", *, player=None, **choices):
        follow, text = (
            (self.bot.app.follows.follow_player, f"#{player}") if player else (self.bot.app.follows.follow_team, team)
        )
        await follow(self.caller, text, follows.Choices(**choices))
        await self.bot.after(0)
        return self

    async def prior(self, user_id, player, belief, stat="hr", **options):
        await self.bot.app.priors.set_prior(
            Caller(user_id, self.caller.scope_id), f"#{player}", stat, belief, **options
        )

    async def live_cards(self):
        return await self._waiting(outbox.c.kind == "live")

    async def posts(self):
        return await self._waiting(outbox.c.kind.not_in(["live", "version"]))

    async def _waiting(self, kind):
        query = select(outbox).filter_by(channel_id=self.caller.channel_id, state="waiting").where(kind)
        async with self.bot.app.db.read() as connection:
            rows = await connection.execute(query.order_by(outbox.c.id))
        return [Queued(row.key, row.kind, decode_card(row.card), row.due_at, row.thread_name) for row in rows]

    async def names(self):
        return [post.name for post in await self.posts()]

    async def post(self, name):
        [found] = [post for post in await self.posts() if post.name == str(name)]
        return found


class FollowedBot(Bot):
    def __init__(self, app, mlb, _watcher=None):
        super().__init__(app, mlb, app.announcer)

    def room(self, channel=1, server=1, parent=0):
        return Room(self, Caller(1, server, channel, parent, manages_channels=True))

    async def at(self, moment, seconds=0):
        await super().at(moment, seconds)
        await self.app.live_cards.refresh()

    async def play(self, game, first=0, last=None):
        """Be there for each of these plays."""
        for ended in game.ends[first : None if last is None else last + 1]:
            await self.at(ended)
