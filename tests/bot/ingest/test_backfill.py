"""A first start in mid-season, and an upgrade, each end with all the detail of a bot that was always there."""

import csv
import gzip
import zlib
from collections import Counter
from datetime import UTC, datetime
from itertools import takewhile

import pytest
from msgspec import msgpack
from sqlalchemy import delete, select, update

from bot.clock import SetClock
from core.game_lines import PITCH_LETTERS
from core.games import Play
from core.outcomes import Line, Role
from storage import official
from storage.tables.base import notes
from storage.tables.official import feeds, game_lines
from storage.tables.reference import season_lines
from tests.fakes.mlb.server import FakeMlb
from tests.tracking import Bot, Recorder

BOSTON, DEVERS, KLUBER = 111, 646240, 446372
OPENING_DAY, LATER = datetime(2023, 3, 30, 14, tzinfo=UTC), datetime(2023, 4, 6, 14, tzinfo=UTC)
PITCHES = {name: name for name in PITCH_LETTERS}
COLUMNS = {
    "batter": {"hr": "hr", "r": "runs", "rbi": "rbi", "sb": "sb", "cs": "cs"} | PITCHES,
    "pitcher": {"outs": "outs_recorded", "r": "runs", "er": "earned_runs", "w": "wins", "l": "losses", "sv": "saves"}
    | {"hold": "holds", "started": "starts"}
    | PITCHES,
}


def game_tables(shared_data, before):
    """Return the sums of the history's lines in Boston's games, keyed as `Bot.everyone` keys them."""
    sums = Counter()
    for (side, columns), role in zip(COLUMNS.items(), Role, strict=True):
        with gzip.open(shared_data / "history" / f"{side}_games" / "2023.csv.gz", "rt") as file:
            rows = list(takewhile(lambda row: row["date"] < before, csv.DictReader(file)))
        played = {row["game_id"] for row in rows if row["team"] == "BOS"}
        for row in (row for row in rows if row["game_id"] in played):
            sums.update({(int(row[f"{side}_id"]), role, ours): int(row[name]) for name, ours in columns.items()})
    return +sums


def comparable(everyone):
    wanted = dict(zip(Role, (set(columns.values()) for columns in COLUMNS.values()), strict=True))
    return {key: count for key, count in everyone.items() if key[2] in wanted[key[1]]}


@pytest.fixture
async def bot(shared_data, sqlite_url, migrated_file):
    async with FakeMlb(SetClock(OPENING_DAY)) as mlb:
        mlb.play_season(shared_data, 2023, teams={BOSTON})
        mlb.league.keep_clubs(BOSTON)
        mlb.league.history = None  # Earlier seasons play no part here, and are most of a first start.
        async with Bot.running(mlb, sqlite_url, Recorder([BOSTON]), migrated_file) as bot:
            yield bot


async def test_a_late_first_start_fills_in_pitches_and_batted_balls_and_posts_nothing(bot, shared_data):
    await bot.app.backfill.run(pause=0)
    await bot.at(LATER)
    assert not bot.mlb.asked("/feed/live")
    for _ in range(2):
        await bot.app.backfill.run(pause=0)
    assert (len(bot.mlb.asked("/feed/live")), bot.watcher.changes) == (6, [])
    assert comparable(await bot.everyone(2023)) == game_tables(shared_data, "2023-04-06")
    devers, kluber = (min(lines, key=lambda line: line.day) for lines in await both(bot))
    assert (devers.slot, len(devers.batted_balls), kluber.pitch_speed) == (2, devers.line.in_play, pytest.approx(84.2))
    assert devers.as_seen(bot.clock.now().timestamp() - 600) == devers


async def both(bot):
    return await bot.lines(DEVERS, 2023), await bot.lines(KLUBER, 2023, Role.PITCHER)


async def test_an_upgraded_database_gains_the_new_columns_and_posts_nothing(bot, shared_data):
    await bot.at(OPENING_DAY)
    await bot.at(LATER)
    async with bot.app.db.write() as connection:
        await as_first_released(connection)
        assert (await official.feed_of(connection, bot.mlb.games_of(BOSTON)[0].pk)).plays[1].outcome.name == "HOME_RUN"
    bot.watcher.changes.clear()
    bot.mlb.requests.clear()
    bot.restart()
    await bot.after(60)
    expected = game_tables(shared_data, "2023-04-06")
    assert comparable(await bot.everyone(2023)) == {key: n for key, n in expected.items() if key[2] not in PITCHES}
    assert bot.mlb.asked("yearByYear")
    assert not bot.mlb.asked("/feed/live")
    await bot.app.backfill.run(pause=0)
    assert (comparable(await bot.everyone(2023)), bot.watcher.changes) == (expected, [])


async def as_first_released(connection):
    """Leave the record as the first release kept it."""
    new_columns = dict.fromkeys(Line._fields[Line._fields.index("runs") :], 0)
    await connection.execute(delete(notes).filter_by(name="fetched_format"))
    await connection.execute(update(season_lines).values(new_columns))
    for row in (await connection.execute(select(game_lines))).all():
        turns = [credit[:6] for credit in msgpack.decode(row.turns) if credit[1] is not None]
        his = {"game_id": row.game_id, "player_id": row.player_id, "role": row.role}
        await connection.execute(
            update(game_lines).filter_by(**his).values(turns=msgpack.encode(turns), slot=None, **new_columns)
        )
    kept = Play.__struct_fields__[:10]
    for row in (await connection.execute(select(feeds))).all():
        plays = [{name: play[name] for name in kept} for play in msgpack.decode(zlib.decompress(row.plays))]
        packed = zlib.compress(msgpack.encode([play for play in plays if play["outcome"] is not None]))
        await connection.execute(update(feeds).filter_by(game_id=row.game_id).values(plays=packed, changed_at=None))
