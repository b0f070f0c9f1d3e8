import re
from datetime import timedelta

import pytest

from bot.features.following.recaps.box_score import box_score_card
from bot.ui.message import to_embed
from core.games import GameState
from core.prospects.prospect import Opinion
from storage.follows import Mode
from storage.prospects import Saved, rankings_of
from tests.fakes.mlb.games import evening, invented_game
from tests.following import (
    ACE,
    BOSTON,
    DAY,
    EVENTS,
    LEADOFF,
    NEW_YORK,
    OUTS,
    SECOND,
    add_game,
    arrow,
    on_both_databases,
    words_of,
)

ONE_DAY = timedelta(days=1)


def row_of(post, name):
    """Return each paragraph about a player."""
    return [paragraph for paragraph in post.card.text.split("\n\n") if f"**{name}**: " in paragraph]


async def box_score(bot, room, game):
    return box_score_card(await bot.app.past_games.finished_game(room.caller, game.pk))


async def projections(bot, room):
    return bot.app.projector.project(await bot.app.projector.find_subject(room.caller, "Betts", None))


@on_both_databases
async def test_both_teams_and_a_player_make_one_recap(bot, game):
    room = await bot.room().follow(mode=Mode.POSTGAME)
    await room.follow("Yankees", mode=Mode.POSTGAME)
    await room.follow(player=SECOND, mode=Mode.POSTGAME, stat_key="obp")
    await room.prior(11, LEADOFF, "40")
    await room.prior(12, LEADOFF, "3")
    before = (await projections(bot, room)).house.expected
    await bot.at(game.end)
    await bot.after(4 * 3600)
    [post] = await room.posts()
    assert post.card.title == "Final: Red Sox 2, Yankees 1"
    assert post.card.text.startswith("The Red Sox beat the Yankees, going ahead for good on Mookie Betts's solo homer")
    [betts], [pedroia] = (row_of(post, name) for name in ("Mookie Betts", "Dustin Pedroia"))
    assert betts.startswith("⭐ **Mookie Betts**: 2-for-2, 2 HR (2), 2 RBI")
    assert arrow(betts) == (round(before, 1), round((await projections(bot, room)).house.expected, 1))
    assert arrow(pedroia, "OBP")
    graph, movers = post.card.chart.panels
    assert (graph.top, len(graph.chances), graph.chances[-1]) == ("BOS", len(EVENTS) + 1, 1)
    assert all((row.cells[1].size > 0) == row.cells[2].better for row in movers.rows)
    assert [field.value for field in post.card.fields] == ["<@11>, who said about 40 HR for Betts"]
    assert await bot.app.past_games.find_recap(room.caller) == post.card
    [today, _] = (await bot.app.status.of_server(room.caller)).games
    assert today.view.game.state is GameState.FINAL
    box = words_of(await box_score(bot, room, game))
    assert re.search(r"Betts +2  2  2  2  0  0", box)
    assert re.search(r"Kelly +3.0  1  1  1  0  3", box)
    assert "BOS  1 0 1\nNYY  1 0 0" in box


async def test_the_box_score_wins_when_the_plays_never_agree(bot, game):
    room = await bot.room().follow(mode=Mode.POSTGAME)
    game.rescore(1, boxed_as="single")
    await bot.at(game.end)
    assert await room.posts() == []
    await bot.after(700)
    assert await room.names() == ["recap"]
    assert re.search(r"Pedroia +2  0  1", words_of(await box_score(bot, room, game)))


async def test_a_scoring_change_days_later_edits_the_posts_and_lets_no_later_game_in(next_game, bot, game):
    room, quiet = await bot.room(1).follow(player=SECOND), await bot.room(2).follow(mode=Mode.POSTGAME)
    await bot.play(game, 1, 1)
    await bot.play(game, 17, 17)
    await bot.at(game.end)
    old = await quiet.post("recap")
    newcomer = await bot.room(3).follow(player=LEADOFF)
    await bot.at(next_game.end, 3600)
    game.rescore(1, event="single")
    await bot.at(game.end + 3 * ONE_DAY, 60)
    error, next_time, recap, _ = await room.posts()
    assert error.card.title == "Dustin Pedroia singles"
    assert "today: 1-for-1" in error.text
    assert "today: 1-for-2" in next_time.text
    assert "1-for-2" in row_of(recap, "Dustin Pedroia")[0]
    new, _ = await quiet.posts()
    assert "Corrected" in new.card.footer
    assert row_of(new, "Mookie Betts") == row_of(old, "Mookie Betts")
    assert [post.key for post in await newcomer.posts()] == ["recap:2"]


async def test_a_doubleheader_caught_up_on_gets_two_recaps_that_follow_on(bot, game, mlb):
    game.retime(game.start - timedelta(hours=5))
    second = add_game(mlb, 2, number=2)
    room = await bot.room().follow()
    await bot.at(second.end, 3600)
    first, last = await room.posts()
    assert "Apr 2, game 2" in last.text
    assert arrow(row_of(first, "Mookie Betts")[0])[1] == arrow(row_of(last, "Mookie Betts")[0])[0]


async def test_a_postponement_gets_one_notice_and_the_makeup_its_recap(bot, game):
    rooms = [await bot.room(1).follow(threads=True), await bot.room(2).follow(player=SECOND)]
    game.postpone(game.start - timedelta(hours=1), DAY + ONE_DAY)
    await bot.at(evening(DAY))
    await bot.after(3600)
    await bot.at(game.end, 3600)
    for room in rooms:
        notice, recap = await room.posts()
        assert (notice.card.title, notice.thread) == ("Postponed: Red Sox at Yankees", None)
        assert notice.card.text == "No game on Apr 2. The makeup will be followed when it is played."
        assert "Apr 3" in recap.text


async def test_a_game_washed_out_is_posted_afresh(bot, game):
    room = await bot.room().follow()
    await bot.play(game, last=0)
    game.postpone(bot.clock.now(), DAY + ONE_DAY)
    await bot.after(600)
    await bot.play(game, last=0)
    assert await room.names() == ["0", "postponed", "0"]
    assert "do not count" in (await room.post("postponed")).text


async def test_a_suspended_game_resumes_with_the_games_played_meanwhile(bot, game, mlb):
    between = add_game(mlb, 2, DAY + ONE_DAY)
    game.suspend(9, evening(DAY + 2 * ONE_DAY))
    room = await bot.room().follow()
    await bot.play(game, 7, 8)
    await bot.after(600)
    await bot.at(between.end, 3600)
    await bot.play(game, 16, 16)
    await bot.at(game.end, 600)
    assert await room.names() == ["5", "suspended", "recap", "16", "recap"]
    assert (await room.post(16)).text.count("2 HR (4)") == 1


async def test_a_game_cut_short_past_midnight_says_so_under_its_own_day(bot, game):
    game.retime(game.start + timedelta(hours=9, minutes=30))
    game.final_detail = "Completed Early: Rain"
    room = await bot.room().follow()
    await bot.at(game.end, 3600)
    assert "Red Sox at Yankees, Apr 2 · 3 innings · Completed Early: Rain" in (await room.post("recap")).text


@pytest.mark.parametrize(("code", "mark"), [("S", "Spring training"), ("D", "Postseason")])
async def test_other_kinds_of_game_are_marked_and_move_nothing(bot, game, code, mark):
    game.type = code
    room = await bot.room().follow()
    await room.prior(11, LEADOFF, "8 or 16")
    await bot.play(game, last=0)
    await bot.at(game.end)
    assert await room.names() == ["0", "recap"]
    for post in await room.posts():
        assert post.card.title.startswith(f"{mark} · ")
        assert "eaded for" not in post.text
    assert (await projections(bot, room)).record.line.pa == 0


async def test_a_traded_player_is_followed_to_his_new_club_with_his_season(bot, game, mlb):
    cubs = mlb.add(invented_game(2, DAY + ONE_DAY, EVENTS, away=112, home=113))
    cubs.rescore(0, batter=LEADOFF)
    mlb.league.assignments[LEADOFF] = BOSTON
    his, old_club = await bot.room(1).follow(player=LEADOFF), await bot.room(2).follow()
    await bot.at(game.end, 3600)
    mlb.league.assignments[LEADOFF] = 112
    await bot.at(cubs.start, -3600)
    await bot.play(cubs, last=0)
    assert "HR (3)" in (await his.post(0)).text
    assert await old_club.names() == ["recap"]


async def test_a_two_way_player_has_both_projections_and_a_pitcher_who_bats_has_one(bot, mlb):
    mlb.league.add_person(112001, "Shohei Ohtani", "TWP", 112)
    game = mlb.add(invented_game(2, DAY + ONE_DAY, EVENTS, away=112, home=BOSTON))
    for index, play in enumerate(game.plays):
        game.rescore(index, **({} if play.top else {"pitcher": 112001}))
    game.rescore(6, batter=ACE)
    await bot.at(game.start, -3600)
    room = await bot.room().follow(player=112001, mode=Mode.POSTGAME)
    await room.follow(player=ACE, mode=Mode.POSTGAME)
    await bot.at(game.end)
    post = await room.post("recap")
    assert {re.search(r"\d (\w+)\*\*", row)[1] for row in row_of(post, "Shohei Ohtani")} == {"HR", "ERA"}
    assert {"-for-" in row: "→" in row for row in row_of(post, "Joe Kelly")} == {True: False, False: True}


async def test_a_typed_play_is_replaced_by_the_official_one_and_never_enters_a_post(bot, game):
    room = await bot.room().follow()
    await bot.at(game.start, 5)
    await bot.app.scorebook.record_results(room.caller, "Betts", "HR, HR, HR")
    await bot.play(game, last=0)
    assert (await projections(bot, room)).record.line.hr == 3
    assert "HR (1)" in (await room.post(0)).text
    await bot.at(game.end)
    assert (await projections(bot, room)).record.line.hr == 2


async def test_the_longest_game_fits_discord_whole(bot, mlb):
    game = add_game(mlb, events=OUTS * 18)
    for index, play in enumerate(game.plays):
        batting, fielding = (BOSTON, NEW_YORK) if play.top else (NEW_YORK, BOSTON)
        game.rescore(index, batter=batting * 1000 + 100 + index, pitcher=fielding * 1000 + 200 + index // 6)
        mlb.league.add_person(play.batter, f"Jarrod Saltalamacchia {index}")
        mlb.league.add_person(play.pitcher, f"Christian Encarnacion {index}", "P")
    room = await bot.room().follow()
    await room.follow("Yankees")
    await bot.at(game.end, 3600)
    assert len((await room.post("recap")).text) < 400
    card = await box_score(bot, room, game)
    assert [field.value for field in to_embed(card).fields] == [field.value for field in card.fields]
    assert sum(field.value.count("Saltalamacch  1") for field in card.fields) == 54


async def test_a_minor_leaguer_gets_postgame_odds_from_each_servers_ranking_until_his_call_up(bot, mlb):
    mlb.league.add_team(533, "Pawtucket PawSox", 11)
    mlb.league.add_team(534, "Buffalo Bisons", 11)
    mlb.league.add_person(533001, "Rusney Castillo", team=533)
    minor = mlb.add(invented_game(2, DAY + ONE_DAY, EVENTS, away=533, home=534, sport=11))
    major = add_game(mlb, 3, DAY + 2 * ONE_DAY)
    major.rescore(0, batter=533001)
    await bot.at(minor.start, -3600)
    ranked, unranked = await bot.room(1, 1).follow(player=533001), await bot.room(2, 2).follow(player=533001)
    async with bot.app.db.write() as connection:
        await rankings_of(1).save(connection, Saved(533001, "Rusney Castillo", Opinion((1,)), DAY, 1))
    await bot.play(minor, last=0)
    await bot.at(minor.end, 200)
    [ours], [theirs] = await ranked.posts(), await unranked.posts()
    assert ours.card.title == "Triple-A · Final: PawSox 2, Bisons 1"
    assert row_of(ours, "Rusney Castillo") == ["**Rusney Castillo**: 2-for-2, 2 HR, 2 RBI"]
    assert "Triple-A this season: 1.000 AVG, 1.000 OBP, 4.000 SLG, 2 HR in 2 PA" in ours.text
    busts = [int(post.text.split("% bust")[0].split()[-1]) for post in (ours, theirs)]
    assert busts[0] < busts[1]
    mlb.league.assignments[533001] = BOSTON
    await bot.at(major.start, -3600)
    await bot.play(major, last=0)
    assert (await ranked.post(0)).card.title == "💣 Rusney Castillo hits his first career home run"
