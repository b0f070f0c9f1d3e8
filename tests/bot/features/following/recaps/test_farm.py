import re
from datetime import timedelta

import pytest

from bot.features.prospects.cards import appraisal_card
from bot.features.prospects.saving import save_ranking
from core.prospects.prospect import Opinion
from core.prospects.typed import ValueRequest
from tests.fakes.mlb.games import invented_game
from tests.following import DAY, EVENTS, words_of

CASTILLO = 533001


@pytest.mark.parametrize(
    "refetch",
    [lambda app: app.line_fetcher.fetch_careers([CASTILLO]), lambda app: app.line_fetcher.fetch_minors(2015)],
    ids=["his", "all"],
)
async def test_a_refetch_between_the_games_of_a_doubleheader_counts_the_first_once(bot, mlb, refetch):
    mlb.league.add_team(533, "Pawtucket PawSox", 11)
    mlb.league.add_team(534, "Buffalo Bisons", 11)
    mlb.league.add_person(CASTILLO, "Rusney Castillo", team=533)
    clubs, day = {"away": 533, "home": 534, "sport": 11}, DAY + timedelta(days=2)
    mlb.add(invented_game(2, day - timedelta(days=1), EVENTS, **clubs))
    first, second = (mlb.add(invented_game(2 + number, day, EVENTS, number=number, **clubs)) for number in (1, 2))
    first.retime(second.start - timedelta(hours=5))
    await bot.at(first.start, -3600)
    room = await bot.room().follow(player=CASTILLO)
    await bot.at(first.end, 200)
    await refetch(bot.app)
    await bot.at(second.end, 200)
    one, two = await room.posts()
    assert "4 HR in 4 PA" in one.text
    assert "6 HR in 6 PA" in two.text


async def test_a_recap_asked_for_on_the_next_day_counts_the_game_once(bot, mlb):
    mlb.league.add_team(533, "Pawtucket PawSox", 11)
    mlb.league.add_team(534, "Buffalo Bisons", 11)
    mlb.league.add_person(CASTILLO, "Rusney Castillo", team=533)
    events = ["home_run"] * 90 + EVENTS
    game = mlb.add(invented_game(2, DAY + timedelta(days=1), events, away=533, home=534, sport=11, pace=60))
    await bot.at(game.start, -3600)
    room = await bot.room().follow(player=CASTILLO)
    await bot.at(game.end, 200)
    [post] = await room.posts()
    await bot.after(20 * 3600)
    await bot.app.line_fetcher.fetch_careers([CASTILLO])
    asked = await bot.app.past_games.find_recap(room.caller)
    assert asked.fields[0].value.splitlines()[-1] == post.card.fields[0].value.splitlines()[-1]


async def test_a_game_since_a_mid_season_ranking_moves_the_odds_as_the_command_does(bot, mlb):
    mlb.league.add_team(533, "Pawtucket PawSox", 11)
    mlb.league.add_team(534, "Buffalo Bisons", 11)
    mlb.league.add_person(CASTILLO, "Rusney Castillo", team=533)
    clubs, day = {"away": 533, "home": 534, "sport": 11}, DAY + timedelta(days=4)
    _, game = (mlb.add(invented_game(4 - ago, day - timedelta(days=ago), EVENTS, **clubs)) for ago in (1, 0))
    await bot.at(game.start, -3600)
    room, app, name = await bot.room().follow(player=CASTILLO), bot.app, f"#{CASTILLO}"
    await save_ranking(app.db, app.prospect_finder, room.caller, name, Opinion((10,), day=day))
    await bot.at(game.end, 200)
    [post] = await room.posts()
    then, now = re.search(r"or better: \*\*(\d+)% → (\d+)%", post.text).groups()
    assert int(now) > int(then)
    await bot.at(game.start, 24 * 3600)
    card = words_of(appraisal_card(await app.appraiser.appraise(room.caller, name, ValueRequest(Opinion()))))
    assert f"His record since: {then}% → {now}%" in card
    assert re.findall(r"Triple-A: (\d+) PA", card) == ["2", "2"]
