import re

from core.outcomes import Line
from core.stats import STATS
from tests.bot.features.seasons import OHTANI, QUIET, START, add_others, play, play_april
from tests.server import PEDROIA, player_row


def pictured(reply):
    return reply.message.attachments[0].description


def headed_for(reply):
    return float(re.search(r"Headed for \*\*([\d.]+)", reply.text)[1])


async def test_the_whole_line_is_one_card_whose_menu_reaches_every_stat(server):
    await play_april(server)
    fan = server.fan()
    for player, who, role in (("Pedroia", "Red Sox · 2B · age 31", "hitter"), ("Porcello", "pitcher", "pitcher")):
        card = await fan.slash("project", player=player)
        assert who in card.text
        for stat in (stat for stat in STATS.values() if stat.role == role):
            card = await fan.pick(card, stat.key)
            assert f"{stat.noun}, 2015" in card.embed.title
            assert "batters faced" not in card.text
        assert who in (await fan.pick(card, "all")).text
    whole_line = pictured(await fan.slash("project", player="Pedroia"))
    assert all(label in whole_line for label in ("RBI", "SB", "wRC+", "PA"))


async def test_a_two_way_player_shows_both_halves(server):
    await add_others(server)
    await play(server, OHTANI, [*QUIET, START])
    card = await server.fan().slash("project", player="Ohtani")
    assert all(label in pictured(card) for label in ("HR", "ERA"))
    assert all(unit in card.text for unit in ("13 PA", "6.0 IP"))


async def test_an_injury_is_named_with_what_it_costs(server):
    await play_april(server)
    server.clock.advance(3 * 86_400)
    fan = server.fan()
    healthy = headed_for(await fan.slash("project", player="Pedroia", stat="hits"))
    await server.store(players=[player_row(PEDROIA, "Dustin Pedroia", status="long_injury")])
    hurt = await fan.slash("project", player="Pedroia", stat="hits")
    cost = float(re.search(r"On the 60-day injured list, which takes about (\d+) hits off", hurt.text)[1])
    assert cost > 20
    assert abs(healthy - cost - headed_for(hurt)) <= 0.1 * cost + 2
    imagined = await fan.slash("whatif", player="Pedroia", results="K, K, K, K", stat="hits")
    assert "injured list, but this game counts him as back" in imagined.text


async def test_a_minor_leaguer_s_card_says_that_it_means_the_majors(server):
    line = Line.from_box(ab=100, h=31, hr=6, walks=10)._asdict()
    await server.store(
        players=[player_row(7, "Blake Swihart", "C", status="minors")],
        season_lines=[{"player_id": 7, "role": "hitter", "season": 2014, "level": 11, "team_id": 533, **line}],
    )
    text = (await server.fan().slash("project", player="Swihart")).text
    assert "only what he does in the majors" in text
    assert "2014 in the minors\nTriple-A: .310 AVG" in text


async def test_a_prior_on_playing_time_carries_to_his_counts_but_a_private_one_moves_nothing_public(server):
    fan = server.fan()
    house = headed_for(await fan.slash("project", player="Pedroia", stat="hits"))
    await fan.slash("prior set", player="Pedroia", stat="pa", belief="680-720")
    assert headed_for(await fan.slash("project", player="Pedroia", stat="hits")) > house + 20
    away = server.fan(where=server.new_guild(), user=fan.actor.user)
    assert headed_for(await away.slash("project", player="Pedroia", stat="hits")) == house


async def test_a_prior_on_playing_time_leaves_the_usual_stat_in_the_lead(server):
    fan = server.fan()
    for player, unit in (("Pedroia", "HR"), ("Porcello", "ERA")):
        await fan.slash("prior set", player=player, belief="about 100", stat="pa" if unit == "HR" else "ip")
        card = await fan.slash("project", player=player)
        assert re.search(rf"With the prior below:\nHeaded for \*\*[\d.]+ {unit}", card.text)
        assert "You said about 100" in (await fan.click(card, "Show the math")).text
    await fan.slash("prior set", player="Porcello", belief="out for the year")
    assert "Not expected to play enough for ERA" in (await fan.slash("project", player="Porcello")).text


async def test_out_for_the_year_means_the_total_that_he_has(server):
    await play(server, PEDROIA, QUIET)
    fan = server.fan()
    saved = (await fan.slash("prior set", player="Pedroia", belief="out for the year")).text
    assert "You said **out for the year**.\nWith your prior: **13 PA**.\n" in saved
    assert "Prior: out for the year\n" in (await fan.slash("project", player="Pedroia", stat="hits")).text


async def test_why_starts_a_base_stealer_from_the_same_league_as_anyone(server):
    line = Line.from_box(ab=600, h=170, walks=50)._replace(sb=60, games=155)._asdict()
    await server.store(
        players=[player_row(7, "Billy Hamilton", "CF")],
        season_lines=[{"player_id": 7, "role": "hitter", "season": 2014, "level": 1, "team_id": 111, **line}],
    )
    fan, levels = server.fan(), []
    for player in ("Hamilton", "Pedroia"):
        text = (await fan.click(await fan.slash("project", player=player, stat="sb"), "Why?")).text
        levels.append(float(re.search(r"league's level: ([\d.]+)", text)[1]))
        assert "This season's results" not in text
    assert abs(levels[0] - levels[1]) < 1
