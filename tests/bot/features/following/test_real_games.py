"""True games and careers, from the history."""

import re
from datetime import UTC, date, datetime

from bot.clock import SetClock
from bot.ui.card import Tone
from storage.follows import Mode
from tests.fakes.mlb.server import FakeMlb
from tests.following import NEW_YORK, FollowedBot, arrow

COLE, TORRES, MOP_UP_MAN = 543037, 650402, 598287
ROLE = 5


async def test_germans_perfect_game_and_the_next_days_roster_news(shared_data, sqlite_url, migrated_file):
    async with FakeMlb(SetClock(datetime(2023, 6, 28, 16, tzinfo=UTC))) as mlb:
        mlb.play_season(shared_data, 2023, teams={NEW_YORK})
        [game] = [game for game in mlb.games_of(NEW_YORK) if game.day == date(2023, 6, 28)]
        async with FollowedBot.running(mlb, sqlite_url, start_from=migrated_file) as bot:
            await bot.after(0)
            ours, theirs = await bot.room(1).follow("Yankees", ping_role=ROLE), await bot.room(2).follow("Athletics")
            await theirs.follow("Athletics", ping_role=ROLE)
            his = await bot.room(3).follow(player=TORRES, mode=Mode.POSTGAME)
            for index in (47, 54, 60):
                await bot.at(game.ends[index])
            assert "**Perfect game going: Germán**" in (await ours.live_cards())[-1].text
            await bot.at(game.end)

            *bids, last, recap = await ours.posts()
            assert [post.card.title.partition(" ")[2] for post in bids] == [
                f"Domingo Germán has a perfect game through {inning}" for inning in (6, 7, 8)
            ]
            assert (last.card.title, last.card.tone) == ("🚨 Domingo Germán throws a perfect game", Tone.GOLD)
            assert [post.card.ping_role for post in await ours.posts()] == [None, ROLE, ROLE, ROLE, None]
            assert recap.card.text.startswith("Domingo Germán threw a perfect game against the Athletics.")
            assert "⭐ **Domingo Germán**: 9.0 IP, 0 H, 0 R, 0 BB, 9 K, W (5)" in recap.text
            before, after = arrow(recap.text, "ERA")
            assert after < before
            assert {(post.card.tone, post.card.ping_role) for post in await theirs.posts()} == {(Tone.BAD, None)}

            await bot.after(12 * 3600)
            await bot.app.moves.fetch(bot.watcher)
            for player in (COLE, MOP_UP_MAN, TORRES):
                mlb.league.move(player, "injured", NEW_YORK, 60)
                await bot.app.moves.fetch(bot.watcher)
            news = await ours.post("roster")
            assert news.card.title == "2 roster moves, Jun 29"
            figures = re.findall(r"Now headed for \*\*(\d+) (IP|HR)\*\*, from (\d+)", news.text)
            assert [(unit, int(now) < int(then)) for now, unit, then in figures] == [("IP", True), ("HR", True)]
            assert (await his.post("roster")).card.title == "Gleyber Torres goes on the 60-day injured list"
            assert "roster" not in await theirs.names()
