import asyncio
import itertools
from datetime import UTC, date, datetime, timedelta

import pytest

from bot.clock import SetClock
from bot.services.official.history import ensure_history
from core.games import GameKind, GameState
from core.outcomes import Outcome, Role
from core.people import Level
from storage.notes import read_note, write_note
from tests.fakes.mlb.games import evening, invented_game
from tests.fakes.mlb.server import FAULTS, FakeMlb, recording
from tests.tracking import Bot, Recorder

BOSTON, LEADOFF, SECOND = 111, 111001, 111002
DAY = date(2015, 4, 2)
ONE_DAY = timedelta(days=1)
OUTS = ["strikeout", "field_out", "field_out"]
EVENTS = ["home_run", "field_error", *OUTS, "walk", *OUTS, "single", *OUTS, *OUTS]


def noon(day):
    return datetime(day.year, day.month, day.day, 16, tzinfo=UTC)


@pytest.fixture
async def mlb():
    async with FakeMlb(SetClock(noon(DAY))) as mlb:
        mlb.league.keep_clubs(BOSTON, 147)
        yield mlb


@pytest.fixture
async def bot(mlb, database_url, migrated_file):
    async with Bot.running(mlb, database_url, Recorder([BOSTON]), migrated_file) as bot:
        yield bot


@pytest.fixture
def game(mlb):
    return mlb.add(invented_game(1, DAY, EVENTS))


def other_game(mlb, pk=2, day=DAY, **options):
    return mlb.add(invented_game(pk, day, EVENTS, **{"away": 112, "home": 113, **options}))


async def test_a_followed_game_is_polled_at_the_feeds_wait_and_another_is_read_once(bot, mlb, game):
    other = other_game(mlb)
    game.retime(game.start, pace=20)
    await bot.at(game.start, -600)
    assert not mlb.asked("/feed/live")
    await bot.at(game.start)
    await bot.until(game.end, every=5)
    times = [request.at for request in mlb.asked("game/1/")]
    assert {later - earlier for earlier, later in itertools.pairwise(times)} == {10}
    assert bot.watcher.plays == [(1, index) for index in range(len(EVENTS))]
    assert all(len(change.added) <= 1 for change in bot.watcher.changes)
    assert not mlb.asked("game/2/")
    await bot.until(other.end + timedelta(hours=1), every=300)
    assert ["description" in request.query["fields"] for request in mlb.asked("game/2/")] == [False]
    assert (await bot.season_line(112001)).hr == 1
    assert bot.watcher.recaps == [1]  # Once for "game over" and "final" together.


async def test_a_restart_at_any_point_repeats_and_loses_no_play(bot, game):
    for moment in (game.start, *game.ends, game.end + timedelta(minutes=20)):
        bot.restart()
        await bot.at(moment)
    assert bot.watcher.plays == [(1, index) for index in range(len(EVENTS))]
    assert bot.watcher.recaps == [1]


async def test_a_change_and_its_posts_commit_together(bot, game):
    record = bot.watcher.game_changed

    async def broken(connection, change):
        await write_note(connection, "post", "queued")
        raise RuntimeError("a bug in the posts")

    await bot.at(game.start)
    bot.watcher.game_changed = broken
    await bot.at(game.ends[0])
    async with bot.app.db.read() as connection:
        assert await read_note(connection, "post") is None
    assert await bot.lines(LEADOFF) == []
    bot.watcher.game_changed = record
    await bot.after(10)
    assert bot.watcher.plays == [(1, 0)]


async def test_a_doubleheader_is_two_games_in_order(bot, mlb):
    mlb.add(invented_game(7, DAY, EVENTS, number=2))
    mlb.add(invented_game(8, DAY, EVENTS, start=evening(DAY) - timedelta(hours=5)))
    await bot.after(0)
    await bot.at(noon(DAY + ONE_DAY))
    assert bot.watcher.recaps == [8, 7]
    assert sorted((line.number, line.line.hr) for line in await bot.lines(LEADOFF)) == [(1, 1), (2, 1)]


@pytest.mark.parametrize("makeup_known", [True, False])
async def test_a_postponement_is_told_once_and_the_makeup_counts_on_its_own_day(bot, mlb, game, makeup_known):
    announced, makeup = noon(DAY) + timedelta(hours=3), DAY + 3 * ONE_DAY
    game.postpone(announced, makeup if makeup_known else None, number=2)
    await bot.after(0)
    await bot.until(noon(DAY + ONE_DAY), every=8 * 3600)
    if not makeup_known:
        game.postpone(announced, makeup, number=2)
    await bot.until(noon(makeup + ONE_DAY), every=18 * 3600)
    assert [change.after.postponed_from for change in bot.watcher.changes if change.postponed] == [DAY]
    assert bot.watcher.recaps == [1]
    assert [(line.day, line.number) for line in await bot.lines(LEADOFF)] == [(makeup, 2)]


async def test_a_postponement_during_an_outage_is_told_although_the_makeup_is_already_listed(bot, game):
    await bot.after(0)
    game.postpone(noon(DAY) + timedelta(hours=3), DAY + 3 * ONE_DAY)
    await bot.at(noon(DAY + ONE_DAY))
    await bot.at(noon(DAY + 2 * ONE_DAY))
    assert sum(change.postponed for change in bot.watcher.changes) == 1
    assert (await bot.game(1)).day == DAY + 3 * ONE_DAY


async def test_a_game_washed_out_after_it_began_counts_for_nothing(bot, game):
    await bot.at(game.ends[1])
    assert (await bot.season_line(LEADOFF)).hr == 1
    game.status_code = "C"
    await bot.after(10)
    assert await bot.lines(LEADOFF) == []
    assert [play.index for play in bot.watcher.changes[-1].removed] == [0, 1]
    assert (await bot.game(1)).state is GameState.CANCELLED


@pytest.mark.parametrize("in_totals", [False, True])
@pytest.mark.parametrize("installed", ["before", "between"])
@pytest.mark.parametrize("followed", [True, False])
async def test_a_suspended_game_counts_once_on_its_first_day(bot, mlb, game, installed, in_totals, followed):
    mlb.league.counts_suspended_games = in_totals
    bot.watcher.teams = {BOSTON} if followed else set()
    mlb.add(invented_game(2, DAY + ONE_DAY, EVENTS))
    resumes = noon(DAY + 30 * ONE_DAY)
    game.suspend(4, resumes)
    if installed == "before":
        await bot.at(game.ends[1])
        await bot.at(game.ends[3], 400)
        assert (await bot.game(1)).state is GameState.SUSPENDED
    await bot.at(noon(DAY + 3 * ONE_DAY))
    await bot.at(resumes, -3600)
    await bot.at(game.ends[9])
    if followed:
        assert bot.watcher.plays[-1] == (1, 9)
    await bot.at(game.end, 400)
    for _ in ("at once", "after the daily check"):
        assert sorted((line.day, line.line.hr) for line in await bot.lines(LEADOFF)) == [(DAY, 1), (DAY + ONE_DAY, 1)]
        assert (await bot.season_line(111006)).single == 2
        await bot.after(86_400)
    assert bot.watcher.recaps.count(1) == followed
    first = next(line for line in await bot.lines(LEADOFF) if line.game_id == 1)
    assert first.started_at == game.start.timestamp()


async def test_a_game_is_followed_past_midnight_and_past_the_change_of_day(bot, game):
    game.retime(datetime(2015, 4, 3, 8, 40, tzinfo=UTC))  # The baseball day changes at 09:00 UTC.
    await bot.after(0)
    for moment in (game.start, *game.ends):
        await bot.at(moment)
    assert [len(change.added) for change in bot.watcher.changes if change.added] == [1] * len(EVENTS)
    assert [(line.day, line.line.hr) for line in await bot.lines(LEADOFF)] == [(DAY, 1)]


async def test_a_scoring_change_days_later_corrects_the_play(bot, game):
    await bot.at(game.end)
    await bot.after(2 * 86_400)
    game.rescore(1, event="double")
    await bot.after(86_400)
    ((old, new),) = bot.watcher.changes[-1].corrected
    assert (old.outcome, new.outcome, new.index) == (Outcome.OUT, Outcome.DOUBLE, 1)
    assert (await bot.season_line(SECOND)).double == 1
    assert bot.watcher.recaps == [1]


@pytest.mark.parametrize("installed_after", [False, True])
async def test_a_scoring_change_to_any_game_of_any_age_is_found(bot, mlb, installed_after):
    other = other_game(mlb)
    await bot.at(other.end, 86_400 if installed_after else 0)
    await bot.after(40 * 86_400)
    other.rescore(1, event="triple")
    await bot.after(86_400)
    line = await bot.season_line(112002)
    assert (line.triple, line.pa) == (1, 1)
    assert (await bot.season_line(113099, role=Role.PITCHER)).triple == 1


async def test_new_wording_is_no_correction_and_an_overturned_call_is(bot, game):
    await bot.at(game.ends[1])
    game.rescore(0, description="Umpire reviewed (home run), call on the field was upheld.")
    await bot.after(10)
    assert bot.watcher.changes[-1].plays[0].description.startswith("Umpire")
    assert not any(change.corrected for change in bot.watcher.changes)
    game.rescore(0, event="double")
    game.rescore(1, complete=False)
    await bot.after(10)
    change = bot.watcher.changes[-1]
    assert ([new.outcome for _, new in change.corrected], [play.index for play in change.removed]) == (
        [Outcome.DOUBLE],
        [1],
    )
    assert await bot.lines(SECOND) == []


async def test_the_recap_waits_for_the_plays_and_then_the_box_score_wins(bot, game):
    game.rescore(1, event="a_code_from_the_future", boxed_as="single")
    await bot.at(game.ends[2])
    await bot.at(game.end)
    await bot.until(game.end + timedelta(minutes=9), every=60)
    assert bot.watcher.recaps == []
    await bot.until(game.end + timedelta(minutes=12), every=60)
    assert bot.watcher.recaps == [1]
    assert (await bot.season_line(SECOND)).single == 1


async def test_the_recap_comes_as_soon_as_the_plays_agree(bot, game):
    game.rescore(1, event="os_ruling_pending_primary", boxed_as="single")
    await bot.at(game.end)
    game.rescore(1, event="single")
    await bot.after(30)
    assert (bot.watcher.recaps, bot.watcher.plays[-1]) == ([1], (1, 1))


async def test_an_unknown_status_code_does_not_lose_the_game(bot, game):
    await bot.after(0)
    game.status_code = "Z"
    await bot.at(game.ends[0])
    await bot.at(game.ends[1])
    assert bot.watcher.plays == [(1, 0), (1, 1)]
    game.status_code = None
    await bot.at(game.end)
    assert bot.watcher.recaps == [1]


async def test_a_stale_copy_changes_nothing(bot, mlb, game):
    stale = game.feed(game.ends[0], mlb.league)
    await bot.at(game.ends[3])
    mlb.serve("/v1.1/game/1/feed/live", stale)
    await bot.after(10)
    assert len(bot.watcher.changes) == 1
    assert (await bot.season_line(SECOND)).pa == 1


@pytest.mark.parametrize(("code", "kind"), [("S", GameKind.SPRING), ("W", GameKind.POSTSEASON)])
async def test_other_kinds_of_game_are_told_and_leave_the_season_alone(bot, mlb, code, kind):
    game, _ = mlb.add(invented_game(1, DAY, EVENTS, type=code)), other_game(mlb, type=code)
    await bot.at(game.end, 200)
    assert (bot.watcher.recaps, bot.watcher.changes[-1].after.kind) == ([1], kind)
    assert await bot.lines(LEADOFF) == []
    assert not mlb.asked("game/2/")
    assert (await bot.game(2)).state is GameState.FINAL


async def test_a_followed_minor_leaguer_is_followed_there_and_after_his_call_up(bot, mlb):
    mlb.league.add_team(533, "Pawtucket Red Sox", 11)
    mlb.league.add_team(534, "Rochester Red Wings", 11)
    mlb.league.add_person(533001, "Rusney Castillo", team=533)
    minor = mlb.add(invented_game(1, DAY, EVENTS, away=533, home=534, sport=11))
    major = mlb.add(invented_game(2, DAY + ONE_DAY, EVENTS))
    major.rescore(0, batter=533001)
    bot.watcher.teams, bot.watcher.players = set(), {533001}
    await bot.after(0)
    await bot.at(minor.end, 200)
    assert (bot.watcher.recaps, bot.watcher.changes[-1].after.level) == ([1], Level.TRIPLE_A)
    assert await bot.lines(533001) == []
    mlb.league.assignments[533001] = BOSTON
    await bot.at(major.ends[0])
    assert bot.watcher.plays[-1] == (2, 0)
    assert bot.app.directory.players[533001].level is Level.MAJORS


@pytest.mark.parametrize("fault", FAULTS)
async def test_one_bad_game_stops_no_other_and_is_read_when_it_mends(bot, mlb, game, fault):
    bot.watcher.teams.add(112)
    other_game(mlb)
    await bot.after(0)
    bot.app.mlb.timeout = 0.5 if fault == "hang" else 10
    mlb.fail(fault, "game/1/", times=2 if fault == "reset" else 1)  # aiohttp itself tries a dropped connection again.
    await bot.at(game.ends[0])
    assert (1, 0) not in bot.watcher.plays
    assert "games" in [name for names in (await bot.health()).problems.values() for name in names]
    if fault not in (406, 429):  # Those speak for the whole service.
        assert bot.watcher.plays == [(2, 0)]
    bot.app.mlb.timeout = 10
    await bot.after(3600)
    assert sorted(bot.watcher.recaps) == [1, 2]
    assert not (await bot.health()).of("games").problem


async def test_a_hanging_game_holds_up_no_other_in_the_running_loop(bot, mlb, game):
    bot.watcher.teams.add(112)
    other_game(mlb)
    await bot.at(game.start)
    bot.app.mlb.timeout = 300
    mlb.fail("hang", "game/1/")
    running = asyncio.create_task(bot.tracker.run())
    try:
        for index in range(3):
            bot.clock.set(game.ends[index])
            async with asyncio.timeout(60):
                while (2, index) not in bot.watcher.plays:
                    await asyncio.sleep(0.002)
    finally:
        running.cancel()
        await asyncio.wait([running])
    assert bot.watcher.plays == [(2, 0), (2, 1), (2, 2)]


async def test_an_outage_is_backed_off_from_said_on_cards_and_caught_up(bot, mlb, game):
    for pk in range(2, 8):
        other_game(mlb, pk, away=200 + pk)
        bot.watcher.teams.add(200 + pk)
    await bot.at(game.ends[0])
    mlb.fail(503)
    mlb.requests.clear()
    await bot.until(game.ends[0] + timedelta(minutes=30), every=10)
    assert len(mlb.requests) < 1260 / 10  # Seven games, every ten seconds for half an hour, would be 1,260.
    assert "No word from MLB for 30 minutes" in await bot.warning()
    mlb.heal()
    await bot.after(1200)
    assert sorted(bot.watcher.recaps) == list(range(1, 8))
    assert await bot.warning() is None


async def test_a_refused_host_is_told_plainly_and_asks_once_an_hour(bot, mlb, game, caplog):
    await bot.after(0)
    caplog.clear()
    mlb.fail(406)
    await bot.after(3600)
    mlb.requests.clear()
    await bot.until(bot.clock.now() + timedelta(minutes=55), every=300)
    assert mlb.requests == []
    assert (await bot.health()).refused
    assert caplog.text.count("refuses requests from this machine (HTTP 406)") == 1


async def test_a_clock_that_jumps_back_does_not_stall_the_polling(bot, game):
    await bot.at(game.start, -60)
    game.retime(game.start + timedelta(days=30))
    await bot.after(5 * 86_400)
    game.retime(evening(DAY))
    await bot.at(game.ends[0])
    assert bot.watcher.plays == [(1, 0)]


async def test_a_long_outage_is_made_good_from_game_logs(bot, mlb):
    games = [mlb.add(invented_game(pk, DAY + pk * ONE_DAY, EVENTS)) for pk in range(1, 31)]
    await bot.at(games[0].end)
    mlb.requests.clear()
    await bot.at(games[-1].end, 86_400)
    assert (await bot.season_line(LEADOFF)).hr == 30
    assert len(mlb.asked("/feed/live")) <= 16


async def test_the_next_season_starts_by_itself(bot, mlb, game):
    opener = mlb.add(invented_game(2, date(2016, 4, 4), EVENTS))
    await bot.at(game.end)
    await bot.at(noon(date(2015, 12, 1)))
    assert bot.app.season().year == 2016
    assert bot.app.directory.league_past[2015].hr == 1
    await bot.at(opener.ends[0])
    assert bot.watcher.plays[-1] == (2, 0)
    assert [(await bot.season_line(LEADOFF, year)).hr for year in (2015, 2016)] == [1, 1]


async def test_a_log_fetched_during_a_game_does_not_count_it_twice(bot, mlb, game):
    mlb.add(invented_game(2, DAY - ONE_DAY, EVENTS))
    await bot.at(game.end)
    assert [line.is_total for line in await bot.lines(LEADOFF)].count(True) == 1
    assert await ensure_history(bot.app, bot.app.directory.players[LEADOFF])
    assert sorted((line.game_id, line.line.hr, bool(line.turns)) for line in await bot.lines(LEADOFF)) == [
        (1, 1, True),
        (2, 1, False),
    ]


# A runner's third out, a rain-shortened game with an open play, a two-way player, and extra innings.
@pytest.mark.parametrize("name", ["718322_F", "630851_FR", "823035_F", "631182_F"])
async def test_a_recorded_game_unrolls_into_its_box_score(bot, mlb, shared_data, name):
    feed = recording(shared_data, f"feed_live/{name}")
    game = mlb.unroll(feed)
    bot.watcher.teams = {game.home}
    for moment in (*game.ends[::12], game.end + timedelta(minutes=3)):
        await bot.at(moment)
    assert bot.watcher.recaps == [game.pk]
    assert not any(change.corrected or change.removed for change in bot.watcher.changes)
    sides = feed["liveData"]["boxscore"]["teams"].values()
    assert len(bot.watcher.plays) == sum(side["teamStats"]["batting"]["plateAppearances"] for side in sides)
    for entry in (entry for side in sides for entry in side["players"].values()):
        player = entry["person"]["id"]
        batted, pitched = [await bot.season_line(player, game.day.year, role) for role in Role]
        assert batted.pa == entry["stats"]["batting"].get("plateAppearances", 0)
        assert pitched.outs_recorded == entry["stats"]["pitching"].get("outs", 0)
