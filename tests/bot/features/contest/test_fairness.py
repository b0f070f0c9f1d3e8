"""Each way of gaming the contest, tried through the commands."""

from datetime import date, timedelta

import pytest
from msgspec import structs
from sqlalchemy import insert

from bot.features.priors.priors import store_priors
from core.contest.scoring import MAX_LIVE_CALLS
from core.priors import PriorSource
from storage.official import delete_lines, save_lines
from storage.priors import priors_of_user
from storage.tables.fans import spoiler_delays
from tests.bot.features.contest.playing import COLD, HOT, HOUR, entries_of, live_stats, points, say, tap
from tests.bot.features.seasons import evening_of, game_line, play
from tests.server import PEDROIA, PORCELLO, player_row

OPENER = date(2015, 4, 6)


async def unshare(fan):
    return await fan.click(await fan.slash("prior show", player="Pedroia"), "Stop sharing here")


async def record(server, *lines):
    async with server.app.db.write() as connection:
        await save_lines(connection, lines)


async def test_sharing_only_the_winners_or_claiming_them_for_the_preseason_gains_nothing(server):
    early, late, claimant = (server.fan(name) for name in ("early", "late", "claimant"))
    await say(early, "about 20")
    await say(server.fan(user=late.actor.user, where=server.new_guild()), "about 20", preseason=True)
    await play(server, PEDROIA, HOT)

    shared = await late.click(await late.slash("prior show", player="Pedroia"), "Share here")
    assert "Entered in" in shared.text
    await say(claimant, "about 20", preseason=True)
    board = await points(early)
    assert board[early.id] > 10
    assert board[late.id] == board[claimant.id] == 0

    # Both enter with what the hot start had taught their priors, against a house that saw it too.
    [mine], [theirs], [first] = [await entries_of(fan) for fan in (late, claimant, early)]
    assert mine.stakes.fan == pytest.approx(tuple(theirs.stakes.fan), abs=0.1)
    assert mine.stakes.opening.so_far == 6
    assert mine.stakes.house.mean > first.stakes.house.mean


async def test_saving_just_after_a_home_run_gains_nothing_whether_or_not_the_bot_has_heard(server):
    quick, slow = server.fan("quick"), server.fan("slow")
    server.clock.set(evening_of(OPENER))
    whole_game = game_line(server, PEDROIA, OPENER, "HR, HR, HR, HR")
    await say(quick, "about 22")
    await record(server, game_line(server, PEDROIA, OPENER, "HR", final=False))
    await say(slow, "about 22")
    await record(server, whole_game)
    assert await points(quick) == {quick.id: 0, slow.id: 0}

    await play(server, PEDROIA, HOT)
    [first], [second] = await points(quick) and await entries_of(quick), await entries_of(slow)
    assert first.stakes.opening.so_far == second.stakes.opening.so_far == 4


async def test_ending_an_entry_in_mid_game_or_ahead_of_bad_news_sheds_nothing(server):
    fans = stayer, editor, hider, deleter, importer, ender = [server.fan(f"fan{n}") for n in range(6)]
    for fan in fans:
        await say(fan, "about 22")
    server.clock.set(evening_of(OPENER))
    whole_game = game_line(server, PEDROIA, OPENER, "HR, out, out, K, out, out, out")
    await record(server, game_line(server, PEDROIA, OPENER, "HR", final=False))
    peak = (await points(stayer))[stayer.id]

    server.clock.advance(3 * HOUR)  # The fans have watched the outs. The feed is behind.
    await say(editor, "about 3")
    await unshare(hider)
    await deleter.slash("prior delete", player="Pedroia")
    await ender.click(await ender.click(await ender.slash("me"), "My live entries"), "End Dustin Pedroia")
    async with server.app.db.write() as connection:  # An import keeps the date in its file.
        [(prior, _)] = await priors_of_user(connection, importer.id, 2015)
        await store_priors(server.app.clock, connection, [structs.replace(prior, source=PriorSource.IMPORT)])
    await record(server, whole_game)
    after = await points(stayer)
    assert len(after) == 6
    assert set(after.values()) == {after[stayer.id]}
    assert after[stayer.id] < peak

    await play(server, PEDROIA, COLD * 5)
    later = await points(stayer)
    assert later[stayer.id] < after[stayer.id] < later[editor.id]
    assert {later[fan.id] for fan in (hider, deleter, importer, ender)} == {after[stayer.id]}


async def test_about_right_and_the_houses_own_number_score_exactly_nothing(server):
    agreeing, copying, leaning = (server.fan(name) for name in ("agreeing", "copying", "leaning"))
    await play(server, PEDROIA, HOT)
    await agreeing.slash("pa record", player="Pedroia", results="HR, HR, HR", date="today")
    house = await agreeing.slash("project", player="Pedroia", stat="hr")
    saved = await agreeing.click(house, "About right")
    mine, theirs = (line.partition(": ")[2] for line in saved.embed.description.splitlines()[1:3])
    assert mine == theirs

    copied = await say(copying, house.embed.description.split("**")[1])
    assert "neither win nor lose" in saved.text
    assert "neither win nor lose" in copied.text
    await leaning.click(house, "Too high")
    await play(server, PEDROIA, COLD)
    await unshare(agreeing)
    await agreeing.click(await agreeing.slash("prior show", player="Pedroia"), "Share here")
    await play(server, PEDROIA, COLD)
    board = await points(agreeing)
    assert board.keys() == {leaning.id}
    assert board[leaning.id] > 0


async def test_typed_results_and_spoiler_delays_neither_blind_the_house_nor_score(server):
    honest = server.fan("honest", where=server.new_guild())
    sly = server.fan("sly")
    async with server.app.db.write() as connection:
        delay = {"channel_id": server.channel.id, "scope_id": server.guild.id, "seconds": 600}
        await connection.execute(insert(spoiler_delays), delay)
    await play(server, PEDROIA, ["HR, HR, HR"], final=False)
    await sly.slash("pa record", player="Pedroia", results="K, K, K, K, K, K, K")
    hidden = await say(sly, "about 30", season_pa=600)
    await say(honest, "about 30", season_pa=600)
    assert "3 HR" not in hidden.text
    [mine], [theirs] = await entries_of(sly), await entries_of(honest)
    assert mine.stakes == theirs.stakes
    assert mine.stakes.banked.hr == mine.stakes.banked.pa == 3

    server.clock.advance(24 * HOUR)
    await sly.slash("pa record", player="Pedroia", results="HR, HR, HR, HR", date="today")
    assert await points(sly) == {sly.id: 0}


async def test_volume_is_capped_by_entries_and_by_one_stat_a_player(server):
    fan = server.fan()
    await server.store(players=[player_row(n, f"Hitter {n}") for n in range(1, MAX_LIVE_CALLS)])
    await say(fan, "about 20")
    second = await say(fan, ".350", stat="avg")
    assert "one stat for each player" in second.text
    assert await live_stats(fan) == ["hr"]
    assert (await server.fan("other").click(second, "Score this stat instead")).refused
    await fan.click(second, "Score this stat instead")
    assert await live_stats(fan) == ["avg"]

    for player in range(1, MAX_LIVE_CALLS):
        await say(fan, ".350", player, "avg")
    full = await say(fan, "2.50", PORCELLO, "fip")
    assert f"you have {MAX_LIVE_CALLS} live entries" in full.text
    assert "Entered in" in (await say(fan, ".340", stat="avg")).text
    await fan.slash("prior delete", player="#1")
    assert "Entered in" in (await fan.click(full, "Try entering again")).text
    assert len(await live_stats(fan)) == MAX_LIVE_CALLS


@pytest.mark.parametrize(("stat", "belief"), [("hr", "about 2{}"), ("avg", ".35{}")])
async def test_re_entering_for_each_days_matchup_runs_out_but_fixing_a_typo_is_free(server, monkeypatch, stat, belief):
    """Nobody asks for the leaderboard, so no call has been scored."""
    monkeypatch.setattr("bot.features.contest.entering.MAX_CALLS_A_SEASON", 3)
    fan = server.fan()
    for digit in range(4):
        assert "Entered in" in (await say(fan, belief.format(digit), stat=stat)).text
    server.clock.set(evening_of(date(2015, 4, 9)))
    for digit in range(2):
        await play(server, PEDROIA, ["HR, out"], first=date(2015, 4, 10 + digit))
        assert "Entered in" in (await say(fan, belief.format(7 + digit), stat=stat)).text
    await play(server, PEDROIA, ["HR, out"])
    assert "of this season's entries" in (await say(fan, belief.format(9), stat=stat)).text


async def test_an_edit_reaches_every_server_and_privacy_delete_takes_gains_with_losses(server):
    here = server.fan()
    there = server.fan(user=here.actor.user, where=server.new_guild())
    await say(there, "about 2")
    await play(server, PEDROIA, HOT[:1])
    lost = (await points(there))[here.id]
    await say(here, "about 20")
    await server.app.scorer.work_ahead()
    assert [call.ended_at is None for call in await entries_of(there)] == [False, True]
    await play(server, PEDROIA, HOT[:1])
    won = (await points(here))[here.id]
    assert lost < 0 < won
    assert abs((await points(there))[here.id] - (lost + won)) < 0.11

    await here.click(await here.slash("privacy delete"), "Delete my data")
    assert await points(here) == await points(there) == {}
    assert "you can enter again next season" in (await say(here, "about 20")).text
    assert await points(here) == {}


async def test_a_scoring_change_or_a_washed_out_game_reaches_an_entry_that_has_ended(server):
    fan = server.fan()
    await tap(fan, "Too low")
    await play(server, PEDROIA, ["HR, out"])
    await unshare(fan)
    assert (await points(fan))[fan.id] > 0
    server.clock.advance(timedelta(days=9).total_seconds())
    corrected = game_line(server, PEDROIA, OPENER, "3B, out, out, out, out, out, out")
    await record(server, corrected)
    assert (await points(fan))[fan.id] < 0
    async with server.app.db.write() as connection:
        await delete_lines(connection, [corrected])
    assert abs((await points(fan))[fan.id]) < 0.5
