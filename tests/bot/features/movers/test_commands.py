import asyncio
from datetime import UTC, date, datetime, timedelta

import pytest
from msgspec import structs

from bot.clock import SetClock
from bot.delivery.outbox import decode_card
from bot.features.movers import movers
from bot.features.movers.cards import movers_card
from bot.runtime.app import open_app
from bot.settings import Settings
from bot.ui.caller import Caller
from core.stats import STATS
from storage.movers import MANY
from storage.official import save_lines
from storage.outbox import waiting_posts
from tests.bot.features.seasons import ORTIZ, QUIET, TROUT, add_others, game_line, play, play_april
from tests.fakes.mlb.server import FakeMlb
from tests.following import DAY, NOON, FollowedBot, add_game
from tests.server import PEDROIA, PORCELLO

HOT, COLD = "HR, 2B, out, BB", "K, out, K, out"


@pytest.fixture
async def may(server):
    """To Tuesday, May 12. Ortiz was hot and has had a cold week; Pedroia's week was hot but for its last day."""
    await add_others(server)
    await play_april(server)
    await play(server, ORTIZ, [HOT] * 30 + [COLD] * 6 + [HOT])
    await play(server, PEDROIA, [HOT] * 6 + [COLD])
    await play(server, TROUT, [*QUIET * 10, *[COLD] * 7])
    await play(server, PORCELLO, ["9 IP, 2 H, 15 K"], every=5)
    return server


def names(reply):
    return {
        field.name: [row.split("**")[1].split()[1] for row in field.value.splitlines()] for field in reply.embed.fields
    }


async def test_each_span_team_and_role_has_its_own_movers(may):
    fan = may.fan()
    week = await fan.slash("movers")
    assert week.embed.title == "MLB risers and fallers, May 6 to May 12"
    assert names(week)["Risers"] == ["Pedroia"]
    assert set(names(week)["Fallers"]) == {"Ortiz", "Trout"}
    assert names(await fan.slash("movers", team="red sox", over="day")) == {"Risers": ["Ortiz"], "Fallers": ["Pedroia"]}
    assert names(await fan.click(week, "Season"))["Risers"][0] == "Ortiz"
    assert names(await fan.click(week, "Pitchers")) == {"Risers": ["Porcello"]}
    assert "after 6 HR in 28 PA" in (await fan.slash("movers", team="BOS", stat="hr")).text
    assert ", after 28 PA\n" in (await fan.slash("movers", team="BOS", stat="pa")).text
    assert (await fan.slash("movers", team="Expos")).refused


async def test_a_new_bot_claims_only_the_days_that_it_has_games_for(may):
    total = structs.replace(game_line(may, TROUT, date(2015, 5, 9), "1B, out"), game_id=0, credits=())
    async with may.app.db.write() as connection:
        await save_lines(connection, [structs.replace(total, player_id=number + 1) for number in range(MANY)])
    assert (await may.fan().slash("movers")).embed.title.endswith("May 10 to May 12")


async def test_a_total_through_an_off_day_is_not_the_last_day_s_game(may):
    total = structs.replace(game_line(may, ORTIZ, date(2015, 5, 13), "1B, out"), game_id=0, player_id=1, credits=())
    async with may.app.db.write() as connection:
        await save_lines(connection, [total])
    may.clock.set(datetime(2015, 5, 14, 16, tzinfo=UTC))
    reply = await may.fan().slash("movers", team="BOS", over="day")
    assert names(reply) == {"Risers": ["Ortiz"], "Fallers": ["Pedroia"]}


async def test_a_bot_installed_in_may_fetches_a_team_s_week(sqlite_url, shared_data):
    clock = SetClock(datetime(2015, 5, 13, 14, tzinfo=UTC))
    async with FakeMlb(clock) as mlb:
        mlb.play_season(shared_data, 2015, teams={111})
        async with open_app(
            Settings(_env_file=None, database_url=sqlite_url, mlb_url=mlb.url, savant_url=mlb.savant_url), clock
        ) as app:
            await app.daily_sync.sync()
            team, league = [
                await app.rankings.movers(Caller(1, 1), name, movers.Period.WEEK, "woba") for name in ("BOS", None)
            ]
    assert team.days == (date(2015, 5, 7), date(2015, 5, 12))
    assert team.risers
    assert all(0 < mover.line.pa < 35 for mover in (*team.risers, *team.fallers))
    assert "only from May 13 on" in movers_card(league).text


async def test_before_any_game_there_are_none(server):
    assert "No games are on record" in (await server.fan().slash("movers")).text


async def test_after_an_outage_the_list_says_so_and_follows_the_catching_up_at_once(sqlite_url, migrated_file):
    async with FakeMlb(SetClock(NOON)) as mlb:
        games = [add_game(mlb, number + 1, DAY + timedelta(days=number)) for number in range(3)]
        async with FollowedBot.running(mlb, sqlite_url, start_from=migrated_file) as bot:

            async def card():
                return movers_card(await bot.app.rankings.movers(Caller(1, 1), None, movers.Period.DAY, "woba"))

            await bot.after(0)
            mlb.clock.set(games[-1].end + timedelta(days=1))
            assert "yet to fetch this season's games" in (await card()).text
            await bot.after(0)
            assert (await card()).title == "MLB risers and fallers, Apr 4"


async def test_servers_that_ask_together_share_one_calculation(may, monkeypatch):
    loads, load = [], may.app.book.load_records
    monkeypatch.setattr(may.app.book, "load_records", lambda *arguments: loads.append(1) or load(*arguments))
    await asyncio.gather(
        *(
            may.app.rankings.find_movers(None, movers.Period.WEEK, STATS[key], date(2015, 5, 12), spoiler_free=False)
            for key in ("woba", "hr", "woba")
        )
    )
    assert len(loads) == 1


async def test_weekly_movers_come_once_on_monday_and_not_for_a_week_without_games(may):
    async def titles_on(day, hour):
        may.clock.set(datetime(2015, 5, day, hour, tzinfo=UTC))
        await may.app.weekly_movers.post_weekly_movers()
        async with may.app.db.read() as connection:
            return [decode_card(entry.card).title for entry in await waiting_posts(connection)]

    mod = may.fan("mod", manage_channels=True)
    assert (await may.fan().slash("movers", weekly=True)).refused
    assert "from May 18" in (await mod.slash("movers", team="BOS", weekly=True)).text
    assert await titles_on(18, 10) == []
    await may.restart()
    assert await titles_on(18, 14) == ["Red Sox risers and fallers, May 11 to May 12"]
    assert len(await titles_on(19, 14)) == len(await titles_on(25, 14)) == 1
    assert not (await mod.slash("movers", weekly=False)).refused
    assert (await mod.slash("movers", weekly=False)).refused
