import re
from datetime import date

import pytest

from core.stats import STATS
from tests.bot.features.seasons import ORTIZ, QUIET, TROUT, add_others, evening_of, play, play_april
from tests.server import player_row

HARPER = 547180


@pytest.fixture
async def may(server):
    """Trout leads Ortiz and Pedroia in the AL, and Harper is alone in the NL."""
    await add_others(server)
    await server.store(
        teams=[{"id": 120, "name": "Washington Nationals", "club": "Nationals", "abbreviation": "WSH", "level": 1}],
        players=[player_row(HARPER, "Bryce Harper", "RF", team_id=120)],
    )
    await play_april(server)
    for player_id, games in ((TROUT, ["HR, 1B, out, K"]), (ORTIZ, ["HR, out, out, out", *QUIET]), (HARPER, QUIET)):
        await play(server, player_id, (list(games) * 30)[:30])
    return server


def pictured(reply):
    return reply.message.attachments[0].description


async def test_each_league_has_its_favorite_at_the_figure_that_project_gives(may):
    fan = may.fan()
    leaders = await fan.slash("leaders")
    assert "**Mike Trout** (LAA) is the favorite for the AL home run title" in leaders.text
    assert "**Bryce Harper** (WSH) is the favorite for the NL home run title" in leaders.text
    projected = re.search(r"Headed for \*\*(\d+) HR", (await fan.slash("project", player="Trout")).text)[1]
    assert pictured(leaders).startswith(f"AL: Mike Trout {projected}, David Ortiz")
    assert "502 plate appearances" in (await fan.pick(leaders, "avg")).text


async def test_a_club_s_table_has_only_its_own_players_in_every_stat(may):
    fan = may.fan()
    for key, stat in STATS.items():
        table = pictured(await fan.slash("leaders", team="Red Sox", stat=key))
        assert ("Ortiz" if stat.role == "hitter" else "Porcello") in table
        assert "Trout" not in table


async def test_title_odds_know_the_league_and_the_season_s_end(may):
    fan = may.fan()
    assert "The favorite is Mike Trout" in (await fan.slash("odds", player="Ortiz", mark="HR title")).text
    assert "over 99%" in (await fan.slash("odds", player="Harper", mark="HR title")).text
    assert "under 1 in 1,000" in (await fan.slash("odds", player="Harper", mark="lead the majors in HR")).text
    assert (await fan.slash("odds", player="Harper", mark="AL HR title")).refused
    may.clock.set(evening_of(date(2015, 10, 6)))
    assert "Done." in (await fan.slash("odds", player="Trout", mark="HR title")).text
    assert "**Mike Trout** took the AL home run title" in (await fan.slash("leaders")).text


async def test_joint_marks_are_no_likelier_than_either_and_career_marks_count_earlier_seasons(may):
    fan = may.fan()

    async def percent(player, mark):
        return int(re.search(r"\*\*(\d+)%", (await fan.slash("odds", player=player, mark=mark)).text)[1])

    alone = [await percent("Ortiz", mark) for mark in ("25 HR", "70 RBI")]
    assert alone[0] * alone[1] / 100 < await percent("Ortiz", "25 HR and 70 RBI") <= min(alone)
    assert await percent("Pedroia", "11 career HR") == await percent("Pedroia", "4 HR")  # He has 7 on record.
    assert "Done." in (await fan.slash("odds", player="Pedroia", mark="5 career HR")).text
    assert "more seasons" in (await fan.slash("odds", player="Pedroia", mark="1000 career hits")).text
