import pytest

from bot.features.contest.jobs import post_awards
from tests.bot.features.contest.playing import points
from tests.bot.features.teams.league import GAMES, finish, games_on, go_to
from tests.core.clubs.leagues import day

RED_SOX = 111


def wins_of(club):
    return sum(club == (g.home_id if g.home_score > g.away_score else g.away_id) for g in GAMES)


async def believe(fan, belief, **options):
    return await fan.slash("prior set", player="Red Sox", belief=belief, **options)


async def test_a_club_takes_priors_taps_and_a_crowd(server):
    await go_to(server, 20)
    bull, tapper = server.fan("bull"), server.fan("tapper")
    assert "With your prior: **38 wins**" in (await believe(bull, "about 38")).text
    assert "With your prior: **70%** to make the playoffs" in (await believe(bull, "70% to make the playoffs")).text
    assert "they win the division" in (await believe(bull, "win the division")).text
    assert "cannot get to 59 wins" in (await believe(bull, "59")).text
    assert (await believe(bull, "30", stat="hr")).refused
    assert "**Red Sox**, playoff odds: 70%" in (await bull.slash("prior list")).text
    assert "about 38 wins" in (await bull.slash("team", team="Red Sox")).text

    assert "Entered in" in (await tapper.click(await tapper.slash("team", team="Red Sox"), "Too high")).text
    assert "1 above the house, 0 with it, 1 below" in (await bull.slash("crowd", player="Boston")).text
    assert (await bull.slash("crowd", player="Red Sox", stat="playoffs")).message.attachments
    assert "Prior deleted" in (await bull.slash("prior delete", player="Red Sox", stat="division")).text


async def test_the_fan_who_names_a_club_s_wins_beats_the_house_and_one_far_off_loses(server):
    await go_to(server, 10)
    right, wrong, total = server.fan("right"), server.fan("wrong"), wins_of(RED_SOX)
    await believe(right, f"{total - 1} to {total + 1}")
    await believe(wrong, f"about {total + 9}")
    await go_to(server, 63)
    await post_awards(server.app.closer)
    assert (await right.slash("leaderboard")).embed.title == "2023 final standings"
    board = await points(right)
    assert board[wrong.id] < 0 < board[right.id]
    assert f"The total was {total}." in (await right.slash("me")).text


async def test_a_result_that_the_fan_saw_before_the_bot_gains_nothing(server):
    await go_to(server, 50)
    fan = server.fan()
    await believe(fan, f"about {wins_of(RED_SOX) + 2}")
    server.clock.advance(30)
    await finish(server, games_on(50))
    for _ in range(20):
        server.clock.advance(60)
        await server.app.scorer.work_ahead()
    assert server.app.clock.today() == day(50)
    assert (await points(fan))[fan.id] == pytest.approx(0, abs=0.05)
