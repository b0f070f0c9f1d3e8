"""Whatever a feed does, the record ends as MLB's."""

from datetime import timedelta

import msgspec
import pytest

from core.games import GameKind, GameState
from core.outcomes import Outcome, Role
from storage import facts
from tests.bot.ingest.tracker.games import DAY, EVENTS, LEADOFF, SECOND, other_game
from tests.fakes.mlb.games import invented_game

FEED = "/v1.1/game/1/feed/live"


def copy_of(game, mlb, moment, stamped=None):
    feed = msgspec.to_builtins(game.feed(moment, mlb.league))
    return feed | ({"metaData": {"timeStamp": f"{stamped:%Y%m%d_%H%M%S}"}} if stamped else {})


async def test_a_final_feed_ends_the_game_however_early_it_is_stamped(bot, mlb, game):
    await bot.at(game.ends[-2])
    mlb.serve(FEED, copy_of(game, mlb, game.end, stamped=game.ends[3]))
    await bot.at(game.end)
    assert bot.watcher.recaps == [1]
    mlb.serve(FEED, copy_of(game, mlb, game.ends[-2]))  # Stamped later, yet older.
    await bot.after(900)
    assert (await bot.game(1)).state is GameState.FINAL
    game.rescore(1, event="double")
    mlb.serve(FEED, copy_of(game, mlb, game.end, stamped=game.ends[3]))
    await bot.after(3 * 3600)
    assert (await bot.season_line(SECOND)).double == 1


async def test_one_feed_stamped_a_day_ahead_holds_up_nothing(bot, mlb, game):
    mlb.serve(FEED, copy_of(game, mlb, game.ends[0], stamped=game.end + timedelta(days=1)))
    await bot.at(game.ends[0])
    mlb.serve(FEED, None)
    await bot.at(game.ends[1])
    assert bot.watcher.plays == [(1, 0), (1, 1)]


@pytest.mark.parametrize(("trouble", "followed"), [(500, True), ("frozen", True), ("never", True), ("never", False)])
async def test_the_schedule_and_the_logs_end_a_game_whose_feed_does_not(bot, mlb, game, trouble, followed):
    bot.watcher.teams = {111 if followed else 112}
    game.decisions[111, 111099] = ["wins"]
    if trouble == "never":
        mlb.fail(500, FEED)
    await bot.at(game.ends[1])
    if trouble == "frozen":
        mlb.serve(FEED, copy_of(game, mlb, game.ends[1]))
    else:
        mlb.fail(500, FEED)
    await bot.at(game.end)
    await bot.until(game.end + timedelta(minutes=40), every=300)
    ended = await bot.game(1)
    assert (ended.state, ended.away_score, bot.watcher.recaps) == (GameState.FINAL, 1, [1] * followed)
    pitcher = await bot.season_line(111099, role=Role.PITCHER)
    assert (pitcher.pa, pitcher.outs_recorded, pitcher.wins) == (7, 6, 1)
    assert (await bot.season_line(LEADOFF)).rbi == 1

    everyone = await bot.everyone()
    mlb.heal()
    mlb.serve(FEED, None)
    await bot.after(86_400)
    await bot.app.backfill.run(pause=0)
    assert (await bot.everyone(), bot.watcher.recaps) == (everyone, [1] * followed)
    assert [credit.outcome for credit in (await bot.lines(111006))[0].credits] == [Outcome.SINGLE]


async def test_a_copy_from_before_a_scoring_change_does_not_undo_it(bot, mlb, game):
    stale = copy_of(game, mlb, game.end + timedelta(minutes=5))
    await bot.at(game.end, 300)
    game.rescore(1, event="double")
    await bot.after(900)
    mlb.serve(FEED, stale)
    await bot.after(3 * 3600)
    assert (await bot.season_line(SECOND)).double == 1
    assert sum(len(change.corrected) for change in bot.watcher.changes) == 1


async def test_nor_does_it_during_the_game(bot, mlb, game):
    stale = copy_of(game, mlb, game.ends[1])
    await bot.at(game.ends[1])
    game.rescore(1, event="single")
    await bot.after(10)
    mlb.serve(FEED, stale)
    await bot.after(10)
    assert (await bot.season_line(SECOND)).single == 1
    mlb.serve(FEED, None)
    game.rescore(1, event="field_error")  # A second ruling comes with the next play.
    await bot.at(game.ends[2])
    assert (await bot.season_line(SECOND)).single == 0


@pytest.mark.parametrize("trouble", ["stale", 500])
async def test_the_logs_overrule_a_feed_that_misses_a_scoring_change(bot, mlb, game, trouble):
    await bot.at(game.end, 300)
    if trouble == "stale":
        mlb.serve(FEED, copy_of(game, mlb, bot.clock.now()))
    else:
        mlb.fail(500, FEED)
    game.rescore(1, event="home_run")
    for _ in range(4):  # Through the feed's later readings.
        await bot.after(86_400)
        line = await bot.season_line(SECOND)
        assert (line.pa, line.hr, line.runs) == (1, 1, 1)


@pytest.mark.parametrize("sign", ["flag", "state"])
async def test_a_play_under_review_is_held_back(bot, game, sign):
    await bot.at(game.ends[1])
    game.rescore(2, under_review=sign == "flag")
    game.status_code = "M" if sign == "state" else None
    await bot.at(game.ends[2])
    assert ((await bot.game(1)).situation.outs, await bot.lines(111003)) == (0, [])
    game.rescore(2, event="home_run", outs=0, under_review=False)
    game.status_code = None
    await bot.after(10)
    change = bot.watcher.changes[-1]
    assert ([play.outcome for play in change.added], change.corrected) == ([Outcome.HOME_RUN], ())


@pytest.mark.parametrize(("year", "pitches", "held"), [(2026, "CSC", True), (2026, "CCS", False), (2025, "CSC", False)])
async def test_a_called_third_strike_waits_out_the_time_for_a_challenge(bot, mlb, year, pitches, held):
    game = mlb.add(invented_game(1, DAY.replace(year=year), EVENTS))
    game.rescore(2, pitches=pitches)
    await bot.at(game.ends[2], 1)
    assert ((1, 2) not in bot.watcher.plays) == held
    await bot.after(15)
    assert bot.watcher.plays == [(1, 0), (1, 1), (1, 2)]


@pytest.mark.parametrize("ruling", [{"event": "double"}, {"complete": False}, {"batter": SECOND}])
async def test_a_delay_shows_a_call_as_it_was_first_made(bot, game, ruling):
    async def seen(seconds_ago):
        async with bot.app.db.read() as connection:
            lines = await facts.season_games(connection, [LEADOFF], 2015)
        shown = [line.as_seen(bot.clock.now().timestamp() - seconds_ago) for line in lines]
        return [(line.line.hr, line.line.rbi) for line in shown if line]

    await bot.at(game.ends[0])
    game.rescore(0, **ruling)
    await bot.after(60)
    assert (await seen(90), await seen(30)) == ([], [(1, 1)])
    assert (1, 1) not in await seen(0)


async def test_a_delay_hides_the_win_with_the_last_out(bot, game):
    game.decisions[111, 111099] = ["wins"]
    await bot.at(game.ends[-2])
    await bot.at(game.end)
    [line], now = await bot.lines(111099, role=Role.PITCHER), bot.clock.now().timestamp()
    assert [(seen.line.wins, seen.final) for seen in map(line.as_seen, (now - 1, now))] == [(0, False), (1, True)]


async def test_an_all_star_game_is_followed_and_counts_for_nothing(bot, mlb):
    game = mlb.add(invented_game(1, DAY, EVENTS, away=159, home=160, type="A"))
    bot.watcher.players.add(159001)
    await bot.at(game.ends[0])
    assert (bot.watcher.plays, bot.watcher.changes[0].after.kind) == ([(1, 0)], GameKind.ALL_STAR)
    assert await bot.lines(159001) == []


async def test_the_schedule_tells_how_an_unfollowed_game_stands(bot, mlb):
    bot.watcher.players.add(-1)  # So that it hears of every game.
    other = other_game(mlb)
    other.lineups[112] = range(112001, 112010)
    await bot.at(other.start, -3600)
    listed = await bot.game(2)
    assert (listed.home_starter_id, listed.away_lineup[0], listed.situation) == (113099, 112001, None)
    await bot.at(other.ends[5])
    now = bot.watcher.changes[-1].after.situation
    assert (now.inning, now.top, now.away_score, mlb.asked("/feed/live")) == (1, False, 1, [])
