import asyncio
from datetime import UTC, date, datetime

import pytest

from bot.clock import SetClock
from bot.mlb.transactions import parse_moves
from core.people import Level, MoveKind, RosterStatus
from tests.fakes.mlb.games import invented_game
from tests.fakes.mlb.server import FakeMlb, recorded_bytes
from tests.tracking import Bot

STAR, ROOKIE, SALE = 111001, 7, 519242


@pytest.fixture
async def mlb():
    async with FakeMlb(SetClock(datetime(2016, 5, 1, 16, tzinfo=UTC))) as mlb:
        mlb.league.keep_clubs(111, 147)
        mlb.league.add_team(533, "Worcester Red Sox", 11)
        mlb.add(invented_game(1, date(2016, 4, 6), ["home_run", "walk"]))
        mlb.league.add_person(STAR, "Lee Star")
        mlb.league.people[STAR] |= {"mlbDebutDate": "2010-05-01", "nickName": "Starry"}
        yield mlb


@pytest.fixture
async def bot(mlb, database_url, migrated_file):
    async with Bot.running(mlb, database_url, start_from=migrated_file) as bot:
        await bot.app.daily_sync.sync()
        yield bot


async def test_a_move_changes_the_player_and_is_told_once(bot, mlb):
    async def fetch():
        await bot.app.moves.fetch(bot.watcher)
        return bot.app.directory.players

    mlb.league.move(111002, "sent_down", 111)
    await fetch()
    mlb.league.add_person(ROOKIE, "New Kid", team=533)
    mlb.league.move(STAR, "injured", 111, days=60)
    mlb.league.move(ROOKIE, "called_up", 111)
    mlb.league.move(147099, "traded", 111)
    mlb.fail(503, "transactions", times=1)
    for _ in range(3):
        players = await fetch()
    assert [(move.player_id, move.kind, move.status_before, move.from_team_id) for move in bot.watcher.moves] == [
        (STAR, MoveKind.INJURED, RosterStatus.ACTIVE, 0),
        (ROOKIE, MoveKind.CALLED_UP, RosterStatus.MINORS, 0),
        (147099, MoveKind.TRADED, RosterStatus.ACTIVE, 147),
    ]
    assert (players[STAR].status, players[STAR].nickname) == (RosterStatus.LONG_INJURY, "Starry")
    assert (players[ROOKIE].level, players[ROOKIE].team, players[147099].team) == (Level.MAJORS, "BOS", "BOS")
    mlb.league.move(STAR, "activated", 111, days=60)
    assert (await fetch())[STAR].status is RosterStatus.ACTIVE


def test_recorded_moves_are_only_those_of_major_league_clubs(shared_data):
    moves = parse_moves(recorded_bytes(shared_data, "transactions/one_club"), {134})
    assert [move.kind for move in moves if move.kind is not MoveKind.SENT_DOWN] == [
        MoveKind.CALLED_UP,
        MoveKind.DROPPED,
    ]
    assert (len(moves), {move.team_id for move in moves}) == (7, {134})
    league = parse_moves(recorded_bytes(shared_data, "transactions/league"), range(108, 159))
    assert not [move for move in league if "Stanford" in move.sentence or "DSL" in move.sentence]


async def test_whoever_cannot_play_stops_being_active(bot, mlb):
    codes = {
        "BN": "inactive",
        "ADM": "inactive",
        "NEW": "inactive",
        "D45": "long_injury",
        "TAX": "minors",
        "40M": "unknown",
    }
    for code, status in codes.items():
        mlb.league.statuses[STAR] = code
        bot.clock.advance(86_400)
        await bot.app.daily_sync.sync()
        assert bot.app.directory.players[STAR].status == status, code


async def test_a_rehab_or_a_winter_league_does_not_change_a_mans_level(bot, mlb):
    async def with_club(player, team):
        mlb.league.assignments[player] = team
        await bot.app.fetcher.look_up_players([player])
        found = bot.app.directory.players[player]
        return found.level, found.team_id

    mlb.league.statuses[STAR] = "D10"
    bot.clock.advance(86_400)
    await bot.app.daily_sync.sync()
    assert await with_club(STAR, 533) == (Level.MAJORS, 111)
    assert await with_club(111002, 533) == (Level.TRIPLE_A, 533)
    assert await with_club(111002, 671) == (Level.TRIPLE_A, 533)
    mlb.league.add_person(ROOKIE, "New Kid")
    assert await with_club(ROOKIE, 671) == (Level.ROOKIE, None)


async def test_typing_a_name_is_one_search(bot, mlb):
    await bot.app.search.finder.suggest_players(1, "")  # Connecting takes longer than a pause in typing.
    mlb.league.add_person(ROOKIE, "Ethan Salas", team=533)
    suggest = bot.app.search.suggest_at_any_level
    await asyncio.gather(*(suggest(1, "Ethan S"[:typed]) for typed in range(1, 8)))
    for text in ("Ethan Sa", "Ethan Sal", "Ethan Salas"):
        first, *_ = await suggest(1, text)
        assert (first.name, first.level) == ("Ethan Salas", Level.TRIPLE_A)
    assert len(mlb.asked("/search")) == 1


async def test_a_real_injury_is_news_and_lasts_until_he_is_activated(shared_data, sqlite_url, migrated_file):
    async with FakeMlb(SetClock(datetime(2023, 6, 1, 16, tzinfo=UTC))) as mlb:
        mlb.use_history(shared_data)
        mlb.league.injuries, mlb.league.history = mlb.league.history.injuries(2023, {111}), None
        mlb.league.keep_clubs(111)
        mlb.add(invented_game(1, date(2023, 4, 6), ["walk"]))
        mlb.league.add_person(SALE, "Chris Sale", "P", team=111)
        async with Bot.running(mlb, sqlite_url, start_from=migrated_file) as bot:
            statuses = []
            for month, day in ((6, 1), (6, 2), (7, 14), (8, 11)):
                mlb.clock.set(datetime(2023, month, day, 16, tzinfo=UTC))
                await bot.app.daily_sync.sync()
                await bot.app.moves.fetch(bot.watcher)
                statuses.append(bot.app.directory.players[SALE].status)
    assert statuses == ["active", "long_injury", "long_injury", "active"]
    assert [(move.kind, move.status_before) for move in bot.watcher.moves if move.player_id == SALE] == [
        (MoveKind.INJURED, RosterStatus.ACTIVE),
        (MoveKind.ACTIVATED, RosterStatus.LONG_INJURY),
    ]
