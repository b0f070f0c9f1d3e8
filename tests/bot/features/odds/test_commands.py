import re
from datetime import date

import pytest
from sqlalchemy import func, select

from bot.clock import SetClock
from bot.runtime.app import open_app
from bot.settings import Settings
from bot.ui.caller import Caller
from core.odds import chance_of
from storage.database import upsert
from storage.tables.base import metadata
from storage.tables.fans import spoiler_delays
from tests.bot.features.seasons import ORTIZ, QUIET, add_others, evening_of, play, play_april
from tests.fakes.mlb.server import FakeMlb
from tests.server import PEDROIA, PORCELLO, text_of


def percents(text):
    return [int(number) for number in re.findall(r"(\d+)%", text)]


async def test_odds_rise_with_home_runs_until_the_mark_falls(server):
    fan = server.fan()
    before = await fan.slash("odds", player="Pedroia", mark="10 HR")
    await play(server, PEDROIA, ["HR, out, out, 1B", *QUIET] * 6)
    during = await fan.slash("odds", player="Pedroia", mark="10 homers")
    assert percents(during.text)[0] > percents(before.text)[0] + 20
    assert "up from" in during.text
    assert "It takes 4 more" in during.text
    assert before.message.attachments
    assert during.message.attachments
    await play(server, PEDROIA, ["HR, HR, HR, HR"])
    assert "Done." in (await fan.slash("odds", player="Pedroia", mark="10 HR")).text
    assert "Not this season" in (await fan.slash("odds", player="Pedroia", mark="under 10 HR")).text


async def test_odds_on_rates_for_hitters_and_pitchers_and_after_the_season(server):
    await play_april(server)
    fan = server.fan()
    assert "AVG or higher from here" in (await fan.slash("odds", player="Pedroia", mark=".300")).text
    easy, hard = [await fan.slash("odds", player="Porcello", mark=f"under {fip} FIP") for fip in ("4.80", "3.50")]
    assert percents(easy.text)[0] > 50 > percents(hard.text)[0]
    assert (await fan.slash("odds", player="Porcello", mark=".300")).refused
    assert (await fan.slash("odds", player="Pedroia", mark="lots")).refused
    server.clock.set(evening_of(date(2015, 10, 6)))
    assert "Done." in (await fan.slash("odds", player="Pedroia", mark=".250")).text
    assert "Not this season" in (await fan.slash("odds", player="Pedroia", mark="1 HR")).text
    assert (await fan.slash("whatif", player="Pedroia", results="HR")).refused


async def test_a_prior_from_another_server_is_shown_to_its_owner_alone(server):
    await add_others(server)
    fan = server.fan()
    await fan.slash("prior set", player="Pedroia", stat="hr", belief="about 33")
    away = server.fan(where=server.new_guild(), user=fan.actor.user)
    asked = {"odds": {"mark": "30 HR"}, "whatif": {"results": "HR"}, "compare": {"rival": "Ortiz"}}
    for command, options in asked.items():
        at_home, elsewhere = [await who.slash(command, player="Pedroia", **options) for who in (fan, away)]
        assert "fan\u200b" in at_home.text
        assert "fan\u200b" not in elsewhere.text
        (aside,) = elsewhere.result.followups
        assert aside.ephemeral
        assert "fan\u200b" in text_of(aside.embeds[0])


async def test_no_question_spoils_a_play_that_the_channel_has_yet_to_see(server):
    await play_april(server)
    await add_others(server)
    async with server.app.db.write() as connection:
        await upsert(connection, spoiler_delays, [{"channel_id": server.channel.id, "scope_id": 1, "seconds": 120}])
    server.clock.set(evening_of(date(2015, 5, 6)))
    fan, player = server.fan(), {"player": "Pedroia"}
    asked = {"odds": player | {"mark": "1 HR"}, "forreal": player, "compare": player | {"rival": "Ortiz"}, "movers": {}}
    before = [(await fan.slash(command, **options)).embed.description for command, options in asked.items()]
    server.clock.advance(300)
    await play(server, PEDROIA, ["HR, HR, HR"])
    assert [(await fan.slash(command, **options)).embed.description for command, options in asked.items()] == before
    server.clock.advance(900)
    for (command, options), old in zip(asked.items(), before, strict=True):
        if command == "movers":
            server.clock.advance(86_400)  # It waits for the game's end, which this test's record does not have.
        assert (await fan.slash(command, **options)).embed.description != old


async def test_what_if_gives_the_numbers_of_the_real_thing_and_stores_nothing(server):
    async def rows():
        async with server.app.db.read() as connection:
            return [await connection.scalar(select(func.count()).select_from(t)) for t in metadata.tables.values()]

    fan = server.fan()
    await fan.slash("prior set", player="Pedroia", stat="hr", belief="8 or 16", season_pa=640)
    stored = await rows()
    imagined = await fan.slash("whatif", player="Pedroia", results="HR, out, HR, 1B, K")
    assert "Now **79%** a 16-HR guy, up from 50%. Headed for **16 HR**, likely 9 to 22." in imagined.text
    assert await rows() == stored
    real = await fan.slash("pa record", player="Pedroia", results="HR, out, HR, 1B, K")
    assert imagined.embed.fields[0].value == real.embed.fields[0].value


@pytest.mark.parametrize("record", ["none, in winter", "a final game today", "typed totals through today"])
async def test_an_imagined_game_always_comes_on_top_of_the_record(server, record):
    fan, homers = server.fan(), 3
    if record == "none, in winter":
        server.clock.set(evening_of(date(2015, 1, 10)))
        homers = 2
    elif record == "a final game today":
        await play(server, PEDROIA, ["HR, out"])
    else:
        await fan.slash("pa record", player="Pedroia", results="30 PA, 8 H, 1 HR", date="today")
    reply = await fan.slash("whatif", player="Pedroia", results="2-for-4, 2 HR", mark="15 HR")
    assert f"2015, with that\n{homers} HR" in reply.text
    before, after = percents(reply.text)[:2]
    assert after > before


async def test_what_if_tells_a_pitcher_s_line_from_a_hitter_s(server):
    await add_others(server)
    fan = server.fan()
    assert "ERA" in (await fan.slash("whatif", player="Ohtani", results="9 IP, 2 H, 14 K")).embed.description
    assert (await fan.slash("whatif", player="Pedroia", results="9 IP, 2 H, 14 K")).refused


async def test_compare_favors_the_leader_whichever_is_named_first(server):
    await add_others(server)
    await play(server, ORTIZ, ["HR, out, out, K", *QUIET] * 5)
    await play(server, PEDROIA, QUIET * 7)
    fan = server.fan()
    one, other = [
        await fan.slash("compare", player=a, rival=b) for a, b in (("Pedroia", "Ortiz"), ("Ortiz", "Pedroia"))
    ]
    assert one.embed.description == other.embed.description
    assert "that David Ortiz finishes with more home runs" in one.text
    assert "the lower ERA" in (await fan.slash("compare", player="Ohtani", rival="Porcello")).text
    assert (await fan.slash("compare", player="Pedroia", rival="Porcello")).refused
    assert (await fan.slash("compare", player="Pedroia", rival="Dustin Pedroia")).refused
    server.clock.set(evening_of(date(2015, 10, 6)))
    assert "**David Ortiz** finished with more" in (await fan.slash("compare", player="Pedroia", rival="Ortiz")).text


async def test_for_real_tells_a_good_week_from_an_impossible_one(server):
    fan = server.fan()
    assert (await fan.slash("forreal", player="Pedroia")).refused
    await play_april(server)
    await play(server, PEDROIA, ["1B, 2B, out, out", "1B, BB, out, K"] * 3)
    good = await fan.slash("forreal", player="Pedroia", games=6)
    assert "hot streak" in good.embed.title
    assert "Nothing that luck can't explain" in good.text
    assert "9-for-21" in good.text
    await play(server, PEDROIA, ["HR, HR, out, 1B"] * 7)
    absurd = await fan.slash("forreal", player="Pedroia", stat="hr")
    assert "Hard to put down to luck" in absurd.text
    assert "His last 7 games" in absurd.text
    await play(server, PORCELLO, ["3 IP, 9 H, 4 BB, 1 K, 3 HR"] * 3, every=5)
    assert "slump" in (await fan.slash("forreal", player="Porcello")).embed.title
    assert "His last 9 games" in (await fan.slash("forreal", player="Porcello", games=100)).text


async def test_a_server_s_own_player_can_be_asked_about_whatever_his_name(server):
    fan, name = server.fan(), "@everyone **$x^{$**"
    await fan.slash("player add", name=name, season_pa=80)
    await fan.slash("pa record", player=name, results="HR, 1B, out")
    asked = {"odds": {"mark": "5 HR"}, "forreal": {}, "whatif": {"results": "HR"}, "compare": {"rival": "Pedroia"}}
    for command, options in asked.items():
        reply = await fan.slash(command, player=name, **options)
        assert reply.message.attachments
        assert "@everyone" not in reply.text
        assert r"\*\*$x^{$\*\*" in reply.embed.title


async def test_the_odds_before_the_season_are_the_ones_that_the_house_gave_then(sqlite_url, shared_data):
    async with FakeMlb(SetClock(evening_of(date(2023, 3, 29)))) as mlb:
        mlb.play_season(shared_data, 2023, teams={111})
        answers = []
        for day in (date(2023, 3, 29), date(2023, 7, 12)):
            mlb.clock.set(evening_of(day))
            settings = Settings(_env_file=None, database_url=sqlite_url, mlb_url=mlb.url, savant_url=mlb.savant_url)
            async with open_app(settings, mlb.clock) as app:
                await app.daily_sync.sync()
                answers.append(await app.questions.odds(Caller(1, 1), "Rafael Devers", "30 HR"))
    (spring, mark, _), (summer, *_) = answers
    assert len(summer.path) > 10
    assert chance_of(mark, summer.path[0].house) == pytest.approx(chance_of(mark, spring.projections.house), abs=0.015)


async def test_a_pitcher_who_got_nobody_out_has_no_fip(server):
    fan = server.fan()
    card = await fan.slash("pa record", player="Porcello", results="HR, BB, HR", stat="fip")
    assert "FIP" not in card.embed.fields[-1].value
    assert 3 < float(re.search(r"Headed for \*\*([\d.]+) FIP", card.text)[1]) < 7
    assert "Try another `stat`" in (await fan.slash("forreal", player="Porcello")).text


async def test_an_imagined_save_or_steal_is_shown_in_saves_or_steals(server):
    fan = server.fan()
    for player, results, unit in (("Porcello", "SV, 1 IP, 3 K", "saves"), ("Pedroia", "2-for-4, 3 SB", "SB")):
        card = await fan.slash("whatif", player=player, results=results)
        assert re.match(rf"Headed for \*\*\d+ {unit}", card.embed.description)
