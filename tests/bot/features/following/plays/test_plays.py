from datetime import timedelta

import pytest

from bot.features.following.plays.posts import BUSY_AFTER
from storage.follows import Mode
from tests.fakes.mlb.games import FakePlay
from tests.following import ACE, LEADOFF, OUTS, SECOND, add_game, arrow, on_both_databases

BOSTON_BATS = ["0", "1", "2", "3", "4", "9", "10", "11", "12", "16", "17", "18", "19"]


async def test_each_mode_gets_its_plays_and_one_recap(bot, game):
    team, every = await bot.room(1).follow(), await bot.room(2).follow(mode=Mode.EVERY)
    postgame, other = await bot.room(3).follow(mode=Mode.POSTGAME), await bot.room(4).follow("Cubs")
    hitter, pitcher = await bot.room(5).follow(player=SECOND), await bot.room(6).follow(player=ACE)
    scoring = await bot.room(7).follow(mode=Mode.SCORING)
    await bot.play(game)
    await bot.after(3600)
    assert await team.names() == ["0", "5", "16", "recap"]
    assert await scoring.names() == ["0", "5", "16", "recap"]
    assert await every.names() == [*sorted([*BOSTON_BATS, "5"], key=int), "recap"]
    assert await postgame.names() == ["recap"]
    assert await other.names() == []
    assert await hitter.names() == ["1", "17", "recap"]
    assert await pitcher.names() == ["5", "6", "7", "8", "13", "14", "15", "20", "21", "22", "recap"]
    assert (await pitcher.post(5)).card.title == "Yankees tie it on Player 147001's solo homer"
    before, after = arrow((await pitcher.post(5)).text, "ERA")
    assert after > before
    assert (await pitcher.post(6)).card.title == "Joe Kelly strikes out Player 147002"
    assert arrow((await pitcher.post(6)).text, "strikeouts")
    # The game's last play must not be superseded by the recap that it arrives with.
    assert [post.kind for post in await pitcher.posts()][-3:] == ["play", "notice", "recap"]


async def test_a_post_has_the_play_the_score_and_the_numbers_that_project_gives(bot, game):
    room = await bot.room().follow()
    await bot.play(game, last=15)
    before = bot.app.projector.project(await bot.app.projector.find_subject(room.caller, "Betts", None)).house.expected
    await bot.play(game, 16, 16)
    after = bot.app.projector.project(await bot.app.projector.find_subject(room.caller, "Betts", None)).house.expected
    post = await room.post(16)
    assert post.card.title == "💣 Mookie Betts hits his 2nd home run of the game"
    assert "**Red Sox 2, Yankees 1** · Top 3rd, 0 out\nRed Sox win chance: 4" in post.text
    assert "Betts today: 2-for-2, 2 HR (2), 2 RBI" in post.text
    assert arrow(post.text) == (round(before, 1), round(after, 1))


async def test_plays_that_arrive_together_read_as_if_they_had_come_one_by_one(bot, game, mlb, tmp_path):
    game.retime(game.start, pace=15)
    rooms = [await bot.room(1).follow(mode=Mode.EVERY), await bot.room(2).follow(player=ACE)]
    await rooms[0].prior(7, LEADOFF, "8 or 16")
    await bot.play(game, last=20)
    one_by_one = [await room.posts() for room in rooms]
    bot.clock.set(game.start - timedelta(hours=7, minutes=5))
    async with type(bot).running(mlb, f"sqlite:///{tmp_path / 'late.db'}") as late:
        await late.after(0)
        rooms = [await late.room(1).follow(mode=Mode.EVERY), await late.room(2).follow(player=ACE)]
        await rooms[0].prior(7, LEADOFF, "8 or 16")
        await late.at(game.ends[20])
        assert [await room.posts() for room in rooms] == one_by_one


async def test_a_server_sees_only_its_own_priors_those_that_moved_most(bot, game):
    ours, theirs = await bot.room(1, server=1).follow(), await bot.room(2, server=2).follow()
    for user, belief in ((11, "8 or 16"), (12, "5 or 40"), (13, "10 to 30"), (14, "19 or 20")):
        await ours.prior(user, LEADOFF, belief, season_pa=640)
    await theirs.prior(21, LEADOFF, "about .350", "woba")
    await bot.play(game, last=0)
    rows = (await ours.post(0)).card.fields[0].value.splitlines()
    assert [row.split()[0] for row in rows] == ["<@12>", "<@13>", "<@11>"]
    assert "said 8 or 16 HR: 50% → **67%** a 16-HR guy" in rows[2]
    assert "<@21>" not in (await ours.post(0)).text
    assert [row.split()[0] for row in (await theirs.post(0)).card.fields[0].value.splitlines()] == ["<@21>"]


async def test_a_swing_in_a_prior_is_a_big_moment_only_in_its_server_and_cannot_flood_it(bot, mlb):
    game = add_game(mlb, events=["walk"] * 27 + OUTS * 2)
    ours, theirs = await bot.room(1, server=1).follow(), await bot.room(2, server=2).follow()
    for player in range(LEADOFF, LEADOFF + 9):
        await ours.prior(11, player, "5% or 12%", "bb")
    game.rescore(26, event="home_run")
    game.retime(game.start, pace=15)
    await bot.at(game.ends[5])
    assert (len(await ours.names()), await theirs.names()) == (6, [])
    await bot.at(game.ends[26])
    assert await ours.names() == [*map(str, range(BUSY_AFTER)), "26"]


async def test_a_pitchers_tenth_strikeout_and_a_real_swing_are_big_moments(bot, mlb):
    game = add_game(mlb, events=(["field_out"] * 3 + ["strikeout"] * 3) * 5)
    game.retime(game.start, pace=15)
    room = await bot.room().follow()
    await bot.at(game.ends[-2])
    posts = await room.posts()
    assert [post.card.title for post in posts].count("🔥 Joe Kelly gets his 10th strikeout of the game") == 1
    assert ["His true talent" in post.text for post in posts].count(True) == 1
    assert len(posts) <= 3


async def test_following_both_sides_of_a_play_gives_one_post_in_the_chosen_stat(bot, game):
    room = await bot.room().follow(player=LEADOFF, stat_key="woba")
    await room.follow(player=147099, stat_key="k")
    await room.follow()
    await bot.play(game, last=0)
    [post] = await room.posts()
    assert arrow(post.card.text, "wOBA")


async def test_only_plate_appearances_are_posted_and_to_whom_the_box_score_charges(bot, game):
    room = await bot.room().follow(player=SECOND)
    pinch_hit = {"details": {"eventType": "offensive_substitution"}, "position": {"abbreviation": "PH"}}
    pinch_hit |= {"replacedPlayer": {"id": SECOND}, "count": {"balls": 0, "strikes": 2}}
    game.plays[1:4] = [
        FakePlay(SECOND, 147099, "caught_stealing_2b", outs=1),
        FakePlay(SECOND, 147099, "abducted_by_aliens"),
        FakePlay(111010, 147099, "strikeout", outs=1, events=[pinch_hit]),
    ]
    await bot.at(game.ends[3])
    assert [(post.name, post.card.title) for post in await room.posts()] == [("3", "Dustin Pedroia strikes out")]


async def test_an_overturned_call_edits_the_post_and_new_wording_does_not(bot, game):
    room, unasked = await bot.room(1).follow(), await bot.room(2).follow(player=SECOND)
    await bot.play(game, last=0)
    first = await room.post(0)
    game.rescore(0, description="Betts goes deep.")
    await bot.after(20)
    assert await room.posts() == [first]
    game.rescore(0, event="double", away_score=0)
    await bot.after(20)
    [post] = await room.posts()
    assert post.card.title == "Mookie Betts doubles"
    assert "first scored as a home run" in post.text
    assert "Red Sox 0, Yankees 0" in post.text
    assert await unasked.posts() == []


async def test_review_can_make_a_big_moment_and_take_a_play_back(bot, game):
    room = await bot.room().follow()
    await bot.play(game, last=1)
    game.rescore(1, event="home_run")
    await bot.after(20)
    assert await room.names() == ["0", "1"]
    game.rescore(1, complete=False)
    await bot.after(20)
    assert (await room.post(1)).card.title == "This play was taken back"
    game.rescore(1, complete=True, event="strikeout")
    await bot.after(20)
    assert (await room.post(1)).card.title == "Dustin Pedroia strikes out"


@pytest.mark.parametrize(("back_after", "names"), [(15, ["12"]), (None, ["recap"])])
async def test_an_outage_ends_without_stale_plays(bot, game, back_after, names):
    room = await bot.room().follow(mode=Mode.EVERY)
    game.retime(game.start, pace=190)
    await (bot.at(game.ends[back_after]) if back_after else bot.at(game.end, 3600))
    assert await room.names() == names


async def test_a_new_follow_gets_nothing_from_before_it(bot, game):
    await bot.at(game.ends[0], 5)
    during = await bot.room(1).follow()
    await bot.after(30)
    bot.clock.set(game.end + timedelta(seconds=5))
    too_late = await bot.room(2).follow()
    await bot.after(600)
    assert (await during.names(), await too_late.names()) == (["recap"], [])


@on_both_databases
async def test_a_delay_holds_every_post_in_the_channel_and_its_threads(bot, game):
    room = await bot.room(1).follow(delay=90, threads=True)
    thread, prompt = await bot.room(2, parent=1).follow(), await bot.room(3).follow()
    await bot.play(game, last=0)
    await bot.at(game.end, 1200)
    held = [game.ends[0].timestamp() + 90, game.end.timestamp() + 1290]
    assert [post.due_at for post in await room.posts()] == [post.due_at for post in await thread.posts()] == held
    assert [post.due_at for post in await prompt.posts()] == [0, 0]
    assert ((await room.post(0)).thread, (await prompt.post(0)).thread) == ("Red Sox at Yankees, Apr 2", None)
