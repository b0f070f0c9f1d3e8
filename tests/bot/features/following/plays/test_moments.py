"""Moments that are no ordinary plate appearance."""

from dataclasses import replace
from datetime import timedelta

from msgspec import structs

from bot.features.following.plays.moments import speed_news
from core.outcomes import Role
from storage import official
from storage.chases import Chase, save_chases
from storage.follows import Mode
from tests.fakes.mlb.games import invented_game
from tests.following import ACE, DAY, EVENTS, LEADOFF, OUTS, add_game

ROLE = 5


async def test_a_walk_off_pings_only_the_winners_and_outlasts_the_recap(bot, mlb):
    game = add_game(mlb, events=["single", *OUTS] * 17 + ["home_run"])
    winners, losers = await bot.room(1).follow("Yankees", ping_role=ROLE), await bot.room(2).follow(ping_role=ROLE)
    await bot.at(game.end)
    (won, _), (lost, _) = (await winners.posts())[-2:], (await losers.posts())[-2:]
    assert (won.card.title.endswith("'s walk-off homer"), won.kind, won.card.ping_role) == (True, "notice", ROLE)
    assert won.card.text.startswith("## Yankees win!")
    assert (lost.card.title.startswith("Yankees win on"), lost.kind, lost.card.ping_role) == (True, "notice", None)


async def test_a_chase_that_is_reached_is_big_only_in_its_server(bot, game):
    ours, theirs = await bot.room(1, 1).follow(ping_role=ROLE), await bot.room(2, 2).follow(ping_role=ROLE)
    async with bot.app.db.write() as connection:
        await save_chases(connection, [Chase(1, 2015, LEADOFF, "hr", 1, True, 1, 0, 0.5, 0.5)])
    await bot.play(game, last=0)
    post, other = await ours.post(0), await theirs.post(0)
    assert ("Betts has reached 1 HR" in post.text, post.card.ping_role) == (True, ROLE)
    assert ("Chase" in other.text, other.card.ping_role) == (False, None)


async def test_a_followed_players_all_star_game_is_posted_and_counts_for_nothing(bot, game, mlb):
    mlb.league.add_team(159, "American League All-Stars", 1)
    mlb.league.add_team(160, "National League All-Stars", 1)
    stars = mlb.add(invented_game(2, DAY + timedelta(days=1), EVENTS, away=159, home=160, type="A"))
    stars.rescore(0, batter=LEADOFF)
    mlb.league.assignments[LEADOFF] = 111
    await bot.at(stars.start, -3600)
    room = await bot.room().follow(player=LEADOFF)
    await bot.play(stars, last=0)
    await bot.at(stars.end, 200)
    assert await room.names() == ["0", "recap"]
    assert all(post.card.title.startswith("All-Star Game · ") for post in await room.posts())
    assert not any("Headed for" in post.text for post in await room.posts())


async def test_a_strikeout_under_challenge_is_not_posted_and_the_home_run_that_follows_is_news(bot, game):
    room = await bot.room().follow(player=LEADOFF, mode=Mode.EVERY)
    game.rescore(0, event="strikeout", away_score=0, under_review=True)
    await bot.play(game, last=0)
    assert await room.posts() == []
    game.rescore(0, event="home_run", away_score=1, under_review=False)
    await bot.after(20)
    [post] = await room.posts()
    assert "solo homer" in post.card.title
    assert "Corrected" not in post.text


async def test_a_changed_fastball_is_told_once_at_the_end_of_an_inning(bot, game, next_game):
    await bot.room().follow()
    await bot.at(game.end, 600)
    await bot.at(next_game.end, 600)
    performances, part = bot.app.live_cards.performances, (ACE, Role.PITCHER)

    def throwing(line, mph):
        credits = tuple(structs.replace(credit, fastballs=4, fastball_speed=mph) for credit in line.credits)
        return structs.replace(line, credits=credits)

    async with bot.app.db.read() as connection:
        lines, feed = await official.lines_of_game(connection, 1), await official.feed_of(connection, 1)
        for mph, told in ((95.0, []), (92.0, [(8, 95.0, 92.0)])):
            view = bot.app.game_views.of(await bot.game(1), feed.plays, [throwing(line, mph) for line in lines])
            season = (await performances.seasons_at(connection, view, [part], bot.clock.now()))[part]
            usual = tuple(throwing(line, 95.0) for line in season.record.official)
            seasons = {part: replace(season, record=replace(season.record, official=usual))}
            ours = (step for step in view.steps if step.play.pitcher_id == ACE)
            news = {s.play.index: speed_news(view, s, performances.of(view, seasons, part, s.play)) for s in ours}
            assert [(index, *map(round, change)) for index, change in news.items() if change] == told
