from datetime import timedelta

from storage.follows import Mode
from tests.fakes.mlb.games import evening
from tests.following import DAY, LEADOFF, add_game, arrow, on_both_databases


@on_both_databases
async def test_one_card_follows_the_game_from_before_the_first_pitch(bot, game):
    room, others = await bot.room(1).follow(), [await bot.room(2).follow(live_card=False)]
    others += [await bot.room(3).follow(mode=Mode.POSTGAME), await bot.room(4).follow(player=LEADOFF)]
    await bot.at(game.start, -3600)
    assert await room.live_cards() == []
    await bot.at(game.start, -1800)
    [card] = await room.live_cards()
    assert card.card.title == "Red Sox at Yankees, Apr 2"
    assert "Red Sox win chance: **4" in card.text
    await bot.play(game, 0, 2)
    [card] = await room.live_cards()
    assert card.card.title == "Red Sox 1, Yankees 0 · Top 1st"
    rows = card.card.fields[0].value.splitlines()
    assert [row.split(" · ")[0] for row in rows] == ["111003: strikeout", "Pedroia: error", "**Betts: solo homer**"]
    assert arrow(rows[2]) == arrow((await room.post(0)).text)
    await bot.at(game.end)
    [card] = await room.live_cards()
    assert card.card.title == "Red Sox 2, Yankees 1 · Final"
    assert [await other.live_cards() for other in others] == [[], [], []]


async def test_before_the_game_it_names_the_servers_boldest_priors(bot, game):
    game.lineups = {111: list(range(LEADOFF, LEADOFF + 9))}
    ours, theirs = await bot.room(1, server=1).follow(), await bot.room(2, server=2).follow()
    await ours.prior(7, LEADOFF, "about .350", "avg")
    await bot.at(game.start, -1800)
    [card], [other] = await ours.live_cards(), await theirs.live_cards()
    assert "<@7> said about .350 AVG for Betts; the house says .2" in card.text
    assert "<@7>" not in other.text


async def test_a_game_that_was_missed_gets_no_card(bot, game):
    room = await bot.room().follow()
    await bot.at(game.end, 60)
    assert await room.live_cards() == []


async def test_a_postponed_games_card_says_so_and_the_makeup_gets_its_own(bot, game):
    room = await bot.room().follow()
    await bot.at(game.start, -1800)
    game.postpone(bot.clock.now(), DAY + timedelta(days=1))
    await bot.at(evening(DAY), 600)
    await bot.at(game.start, -1800)
    off, on = await room.live_cards()
    assert (off.card.text, on.card.title) == ("Postponed.", "Red Sox at Yankees, Apr 3")


async def test_a_doubleheaders_second_card_waits_for_the_first_game(bot, game, mlb):
    second = add_game(mlb, 2, number=2)
    second.retime(game.start + timedelta(minutes=40))
    room = await bot.room().follow()
    await bot.at(game.start, -7200)
    await bot.play(game, last=0)
    assert [card.key for card in await room.live_cards()] == [f"live:1:{DAY}"]
