"""Honest slips and stale cards, none of which may misfile a result or show a private prior."""

from datetime import UTC, date, datetime

import pytest

from tests.bot.features.seasons import QUIET, add_others, play
from tests.server import PEDROIA

BEFORE_THE_SEASON = "I believed this before the season"


async def record(fan, results, player="Pedroia", **options):
    return await fan.slash("pa record", player=player, results=results, **options)


async def believe(fan, belief, player="Pedroia", stat="hr", **options):
    return await fan.slash("prior set", player=player, stat=stat, belief=belief, **options)


async def test_marking_a_prior_preseason_does_not_share_or_enter_it(server):
    user = server.env.create_user("fan")
    home, away = server.fan(user=user), server.fan(user=user, where=server.new_guild())
    await believe(home, "about 33")
    marked = await away.click(await away.slash("prior show", player="Pedroia"), BEFORE_THE_SEASON)
    assert marked.private
    assert "** before the season" in marked.text
    assert "about 33" not in (await away.slash("project", player="Pedroia")).text
    assert str(away.id) not in (await away.slash("leaderboard")).text
    assert "about 33" in (await home.slash("project", player="Pedroia")).text


async def test_an_old_card_does_not_backdate_a_newer_prior(server):
    fan = server.fan()
    old = await believe(fan, "about 10")
    await believe(fan, "about 25")
    assert (await fan.click(old, BEFORE_THE_SEASON)).refused
    assert "** on Apr 6" in (await fan.slash("prior show", player="Pedroia")).text


async def test_a_tap_has_seen_the_season_and_cannot_be_updated_on_it_again(server):
    fan = server.fan()
    assert BEFORE_THE_SEASON not in (await fan.click(await fan.slash("project", player="Pedroia"), "Too low")).buttons


async def test_a_two_way_player_s_results_go_by_the_line_and_not_by_the_latest_prior(server):
    await add_others(server)
    fan = server.fan()
    await believe(fan, "3.20", "Ohtani", "fip")
    assert "goes 2-for-4" in (await fan.slash("whatif", player="Ohtani", results="2-for-4, HR")).text
    imagined = await fan.slash("whatif", player="Ohtani", results="7 IP, 3 H, 10 K", mark="under 20 HR")
    assert "innings" in imagined.text
    assert "league rates" in (await fan.slash("whatif", player="Ohtani", results="300 PA, 25 HR")).text
    assert "1 HR, 1 RBI, .500/" in (await record(fan, "2-for-4, HR", "Ohtani")).text
    assert "in 5 PA" in (await record(fan, "K", "Ohtani")).text
    assert "24 batters, 5 H" in (await record(fan, "24 BF, 5 H, 9 K, HR", "Ohtani", stat="hr")).text


async def test_a_weekend_s_line_does_not_replace_the_official_season(server):
    await play(server, PEDROIA, QUIET * 3)
    server.clock.advance(86_400)
    fan = server.fan()
    assert (await record(fan, "5-for-12, 2 HR", date="today")).refused
    assert (await record(fan, "season 5-for-12, 2 HR", date="today")).refused
    assert "in 39 PA" in (await fan.slash("project", player="Pedroia")).text


async def test_shrinking_a_typed_season_needs_saying_so(server):
    server.clock.set(datetime(2015, 5, 1, 16, tzinfo=UTC))
    fan = server.fan()
    await record(fan, "25-for-90, 3 HR")
    assert "add `season`" in (await record(fan, "5-for-12, 2 HR")).text
    assert "in 12 PA" in (await record(fan, "season 5-for-12, 2 HR")).text


async def test_totals_through_today_offer_no_taps_and_say_that_they_lack_walks(server):
    card = await record(server.fan(), "5-for-12", date="today")
    assert "HR" not in card.buttons
    assert "no walks" in card.text


async def test_a_play_that_is_not_added_is_not_announced(server):
    await play(server, PEDROIA, ["out, K, out"])
    card = await record(server.fan(), "HR")
    assert card.embed.title == "Dustin Pedroia: nothing added"
    assert "0-for-3, 1 K" in card.embed.description


async def test_taps_carry_on_a_game_where_the_feed_stopped(server):
    await play(server, PEDROIA, ["out"], first=date(2015, 4, 6), final=False)
    fan = server.fan()
    walked = await record(fan, "BB")
    assert "in 3 PA" in (await fan.click(walked, "Out")).text
    assert "nothing added" in (await fan.click(walked, "Out")).text


async def test_october_has_no_ranges_on_what_is_over(server):
    await play(server, PEDROIA, ["HR, out"])
    server.clock.set(datetime(2015, 10, 10, 16, tzinfo=UTC))
    fan = server.fan()
    card = await fan.slash("project", player="Pedroia")
    assert "Finished with **1 HR**.\n" in card.text
    assert "Too low" not in card.buttons
    assert "Did not play." in (await fan.slash("project", player="Porcello")).text
    assert "preseason:True" in (await believe(fan, "about 12")).text
    assert not (await believe(fan, "about 12", preseason=True)).refused


@pytest.mark.parametrize("earlier", [["HR, out"], ["HR", "out"], ["1-for-2, HR"], ["2-for-4, 2 HR"]])
async def test_typing_the_game_again_from_its_start_does_not_count_it_twice(server, earlier):
    fan = server.fan()
    for results in earlier:
        await record(fan, results)
    doubt = await record(fan, "HR, out, HR, out")
    assert doubt.private
    assert "2 HR, 2 RBI, .500/.500/2.000 in 4 PA" in (await fan.click(doubt, "It's the whole game, replace")).text


async def test_the_wrong_one_of_two_like_named_stats_is_forgiven_or_explained(server):
    fan = server.fan()
    assert "**about 12% K**" in (await believe(fan, "12%", stat="p_k")).text
    assert "pick `strikeouts`" in (await believe(fan, "180", "Porcello", "p_k")).text


async def test_a_softball_hitter_s_hits_are_refused_only_if_impossible(server):
    fan = server.fan()
    await fan.slash("player add", name="Slugger", season_pa=40)
    assert "With your prior: **28 hits**" in (await believe(fan, "28", "Slugger", "hits")).text
    assert "cannot get to 41 hits" in (await believe(fan, "41", "Slugger", "hits")).text
