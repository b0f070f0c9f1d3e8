from datetime import timedelta

from bot.features.following.status_card import status_card
from tests.fakes.mlb.games import evening
from tests.following import DAY, add_game, words_of


async def status(bot, room):
    return words_of(status_card(await bot.app.status.of_server(room.caller)))


async def test_a_game_stays_until_it_ends_however_late(bot, game):
    game.retime(evening(DAY) + timedelta(hours=9, minutes=30))
    room = await bot.room().follow(player=111002)
    await bot.at(game.ends[15])
    assert bot.clock.today() > DAY
    assert "Apr 2: under way, Red Sox 1, Yankees 1" in await status(bot, room)


async def test_a_suspended_game_is_shown_as_such_and_then_on_the_day_that_it_ends(bot, game, mlb):
    later = DAY + timedelta(days=3)
    add_game(mlb, 2, DAY + timedelta(days=1))
    game.suspend(9, evening(later))
    room = await bot.room().follow()
    await bot.at(game.ends[8], 600)
    await bot.after(2 * 86_400)
    assert "suspended, Red Sox 1, Yankees 1" in await status(bot, room)
    await bot.at(game.end, 600)
    assert "Apr 2 (resumed Apr 5): final, Red Sox 2, Yankees 1" in await status(bot, room)
    for day in (None, "today", "Apr 2"):
        assert "Apr 2" in (await bot.app.past_games.find_recap(room.caller, day_text=day)).footer


async def test_a_frozen_game_is_not_well(bot, game):
    game.retime(game.start, pace=3000)
    room = await bot.room().follow(live_card=False)
    await bot.at(game.start, 60)
    assert (await status(bot, room)).startswith("All is well")
    await bot.after(1500)
    assert (await status(bot, room)).startswith("Something needs a look")
    assert "No news from MLB since" in await status(bot, room)


async def test_posts_that_discord_has_not_taken_are_not_well(bot, game):
    room = await bot.room().follow(live_card=False)
    await bot.play(game, last=0)
    assert (await status(bot, room)).startswith("All is well")
    await bot.after(180)
    assert "<#1>: 1 post not yet taken by Discord" in await status(bot, room)
