from datetime import UTC, date, datetime

import numpy as np
import pytest
from msgspec import structs
from sqlalchemy import insert, select

from bot.delivery.outbox import decode_card
from bot.features.contest.crowd_card import crowd_card
from bot.features.contest.jobs import post_awards
from bot.ui.caller import Caller
from core.contest.opinions import Lean
from core.games import Game, GameKind, GameState
from core.outcomes import Line, Role
from core.reading.stats import samples
from core.stats import STATS
from storage.contests import contests_of
from storage.official import StoredGame, save_games
from storage.tables.fans import spoiler_delays
from storage.tables.outbox import outbox
from tests.bot.features.contest.playing import COLD, HOT, HOUR, entries_of, live_stats, points, rows_of, say, tap
from tests.bot.features.seasons import START, play
from tests.server import PEDROIA, PORCELLO, Server, add_red_sox, player_row


@pytest.fixture
async def server_on_each_database(database_url):
    async with Server.running(database_url) as server:
        await add_red_sox(server)
        yield server


async def posts_of(server):
    async with server.app.db.read() as connection:
        return [(row.channel_id, decode_card(row.card)) for row in await connection.execute(select(outbox))]


async def test_the_leaderboard_pages_shares_tied_ranks_and_always_shows_the_caller(server):
    fans = [server.fan(f"fan{n}") for n in range(12)]
    assert "Nobody has entered yet" in (await fans[0].slash("leaderboard")).text
    assert "no entries" in (await fans[0].slash("me")).text
    assert (await fans[0].slash("leaderboard", season=10**15)).refused
    for fan, homers in zip(fans, [22, 22, *np.arange(21, 14.5, -0.75), 1], strict=True):
        await say(fan, f"about {homers}")
    await play(server, PEDROIA, HOT)
    first = await fans[-1].slash("leaderboard")
    assert "11 of 12 fans are ahead of the house" in first.text
    assert list(await rows_of(fans[0], first)) == [fan.id for fan in (*fans[:10], fans[-1])]
    assert [rank for rank, _ in (await rows_of(fans[0], first)).values()] == [1, 1, *range(3, 11), 12]
    await server.restart()
    assert list(await rows_of(fans[0], await fans[-1].click(first, "Next"))) == [fan.id for fan in fans[10:]]
    assert await points(server.fan(where=server.new_guild())) == {}


async def test_a_spoiler_delay_holds_back_points(server_on_each_database):
    server = server_on_each_database
    fan = server.fan()
    behind = server.fan(user=fan.actor.user, where=(server.guild, server.guild.create_text_channel("delayed")))
    async with server.app.db.write() as connection:
        delay = {"channel_id": behind.channel.id, "scope_id": server.guild.id, "seconds": 120}
        await connection.execute(insert(spoiler_delays), delay)
    await say(fan, "about 20")
    await play(server, PEDROIA, COLD)
    server.clock.advance(24 * HOUR)
    await play(server, PORCELLO, [START], first=server.app.clock.today())
    before = await points(fan)
    await play(server, PEDROIA, ["HR"], final=False)
    after = await points(fan)
    assert await points(behind) == before != after
    assert "with 0 so far" in (await behind.slash("me")).text
    server.clock.advance(120)
    assert await points(behind) == after


async def test_a_tap_asks_before_replacing_a_typed_prior(server):
    fan = server.fan()
    await say(fan, "8 or 16")
    asked = await tap(fan, "Too low")
    assert asked.private
    assert "8 or 16" in asked.text
    assert "8 or 16" in (await fan.slash("prior list")).text

    await say(fan, "12 to 25")
    asked = await fan.click(asked, 'Replace it with "too low"')
    assert "12 to 25" in asked.text  # The answer was about a prior that has since changed.
    assert "Entered in" in (await fan.click(asked, 'Replace it with "too low"')).text
    [up] = await entries_of(fan)
    assert (await tap(fan, "Too high")).private
    [down] = await entries_of(fan)
    assert down.stakes.fan.mean < up.stakes.house.mean < up.stakes.fan.mean


async def test_an_import_ends_the_entry_that_it_replaces_and_starts_none(server):
    fan = server.fan()
    await say(fan, "about 20")
    await play(server, PEDROIA, HOT[:1])
    earned = await points(fan)
    sheet = b"player,stat,belief\nDustin Pedroia,HR,about 45\nRick Porcello,FIP,2.50\n"
    preview = await fan.slash("prior import", file=("mine.csv", sheet))
    await fan.click(preview, next(label for label in preview.buttons if "replac" in label.lower()))
    await server.app.scorer.work_ahead()
    await play(server, PEDROIA, HOT[:1])
    assert await points(fan) == earned
    assert not await live_stats(fan)
    await fan.click(await fan.slash("prior show", player="Pedroia"), "Share and enter the contest")
    assert await live_stats(fan) == ["hr"]


async def test_the_crowd_pools_only_what_is_shared_here(server):
    low, high, outsider = server.fan("low"), server.fan("high"), server.fan("outsider", where=server.new_guild())
    await say(outsider, ".400", stat="avg")
    empty = await low.slash("crowd", player="Pedroia", stat="avg")
    assert "Nobody here" in empty.text
    assert "Too low" in empty.buttons
    await say(low, ".200 or .240", stat="avg")
    await say(high, ".340", stat="avg")
    crowd = await low.slash("crowd", player="Pedroia")
    assert "This server says **.266 AVG**" in crowd.text  # The pool's median, without the outsider's .400.
    assert "1 above the house, 0 with it, 1 below" in crowd.text
    assert "Highest: @high, .340" in crowd.text.replace("\N{ZERO WIDTH SPACE}", "")
    assert crowd.message.attachments


async def test_me_shows_best_and_worst_calls_and_calibration(server):
    fan = server.fan()
    await say(fan, "about 60", season_pa=600)
    await say(fan, "about 5.00", PORCELLO, "fip")
    await play(server, PORCELLO, [START.replace("1 HR", "2 HR")] * 3, every=5)
    await play(server, PEDROIA, COLD * 2)
    me = await fan.slash("me")
    best, worst, calibration = me.embed.fields
    assert me.private
    assert "Rick Porcello, about 5.00 FIP" in best.value
    assert "Dustin Pedroia, about 60 HR\nIn 80 PA from Apr 6: 0 HR" in worst.value
    assert "of 2 calls" in calibration.value
    assert f"{(await points(fan))[fan.id]:+.1f}" in me.embed.description


async def test_what_cannot_be_scored_says_so(sqlite_url):
    async with Server.running(sqlite_url) as server:
        fan = server.fan()
        await server.store(players=[player_row(PEDROIA, "Dustin Pedroia")])
        assert "the house has no data" in (await say(fan, "about 20")).text
        await fan.slash("player add", name="Softball Sam")
        own = await fan.slash("prior set", player="Softball Sam", stat="avg", belief=".400")
        assert "only MLB's official results" in own.text
        assert await points(fan) == {}


async def test_awards_are_posted_once_and_the_next_season_opens_by_itself(server_on_each_database):
    server = server_on_each_database
    winner, loser = server.fan("winner"), server.fan("loser")
    lounge = server.fan(user=winner.actor.user, where=(server.guild, server.guild.create_text_channel("lounge")))
    await say(winner, "about 6")
    await say(loser, "about 25")
    await play(server, PEDROIA, HOT)
    await points(lounge)

    september = await loser.slash("project", player="Pedroia", stat="hr")
    server.clock.set(datetime(2015, 10, 6, 16, tzinfo=UTC))
    await post_awards(server.app.closer)
    assert not await posts_of(server)
    assert "this season is over" in (await say(loser, ".350", stat="avg")).text
    assert (await loser.click(september, "Too low")).refused

    server.clock.set(datetime(2015, 10, 7, 16, tzinfo=UTC))
    await post_awards(server.app.closer)
    final = await points(winner)
    assert "The total was 6." in (await winner.slash("me")).text
    assert "Call of the year" in (await loser.click(await loser.slash("leaderboard"), "Awards")).text
    await server.restart()
    await play(server, PEDROIA, COLD, first=date(2015, 5, 1))  # Too late to change anything.
    await post_awards(server.app.closer)
    [(channel_id, card)] = await posts_of(server)
    assert channel_id == lounge.channel.id
    assert card.text.replace("\N{ZERO WIDTH SPACE}", "") == "@winner takes the 2015 title. 1 of 2 fans beat the house."
    assert [field.name for field in card.fields] == ["Podium", "Call of the year", "Bravest miss", "Next"]

    server.clock.set(datetime(2015, 12, 1, tzinfo=UTC))
    line = {"player_id": PEDROIA, "role": "hitter", "season": 2015, "level": 1, "team_id": 111}
    await server.store(season_lines=[line | Line(hr=6, out=40)._asdict()])
    assert "The 2016 contest is open" in (await loser.slash("leaderboard")).text
    assert "Entered in" in (await say(loser, "about 20")).text
    board = await loser.slash("leaderboard")
    assert (board.embed.title, await rows_of(loser, board)) == ("2016 leaderboard", {loser.id: (1, 0)})
    assert (await loser.click(board, "2015")).embed.title == "2015 final standings"
    assert await points(loser, season=2015) == final

    await winner.click(await winner.slash("privacy delete"), "Delete my data")
    assert await rows_of(loser, await loser.slash("leaderboard", season=2015)) == {loser.id: (2, final[loser.id])}


async def test_the_awards_never_move_to_a_channel_where_the_bot_cannot_post(server):
    fan = server.fan()
    await say(fan, "about 20")
    await server.app.boards.leaderboard(Caller(fan.id, server.guild.id, 5, bot_can_post=False), None)
    async with server.app.db.read() as connection:
        assert (await contests_of(connection, server.guild.id))[2015].channel_id == server.channel.id


async def test_a_date_alone_does_not_close_a_season_that_has_games_to_play(server):
    await say(server.fan(), "about 20")
    start = datetime(2015, 8, 1, 23, tzinfo=UTC)
    game = Game(1, 2015, start.date(), 1, GameKind.REGULAR, GameState.SCHEDULED, start, 111, 147)
    async with server.app.db.write() as connection:
        await save_games(connection, [StoredGame(structs.replace(game, id=number)) for number in range(1, 16)])
    server.clock.set(datetime(2017, 4, 6, 16, tzinfo=UTC))
    await post_awards(server.app.closer)
    async with server.app.db.read() as connection:
        assert not (await contests_of(connection, server.guild.id))[2015].closed


async def test_a_call_on_a_man_who_never_plays_is_won_as_the_season_runs_out(server):
    doubter, believer = server.fan("doubter"), server.fan("believer")
    await say(doubter, "out for the year", stat="pa")
    await say(believer, "plays every day", stat="pa")
    server.clock.set(datetime(2015, 10, 6, 16, tzinfo=UTC))
    board = await points(doubter)
    assert board[believer.id] < 0 < board[doubter.id]


async def test_every_stat_can_be_tapped_typed_pooled_and_scored(server):
    app, scope = server.app, server.guild.id
    players = {stat: f"#{PEDROIA if stat.role is Role.HITTER else PORCELLO}" for stat in STATS.values()}
    for number, (stat, player) in enumerate(players.items(), 1):
        await app.priors.set_prior(Caller(number, scope), player, stat.key, " to ".join(samples(stat)))
        await app.taps.tap(Caller(100 + number, scope), player, stat.key, Lean.TOO_LOW)
    await play(server, PEDROIA, HOT[:1])
    await play(server, PORCELLO, [START])
    for stat, player in players.items():
        crowd = crowd_card(await app.crowds.crowd(Caller(1, scope), player, stat.key))
        assert crowd.fields[0].name == "Where 2 fans stand"
    board, _ = await app.boards.leaderboard(Caller(1, scope), None)
    assert [(place.calls, abs(place.points) < 100) for place in board.places] == [(1, True)] * 2 * len(STATS)
