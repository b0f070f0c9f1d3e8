import re
from datetime import date

import pytest
from sqlalchemy import insert

from bot.clock import SetClock
from bot.features.prospects import finding, saving
from bot.ui.caller import Caller
from core.outcomes import Line, Role
from core.published import PublishedLine, Publisher
from storage.privacy import forget_scope, forget_user
from storage.prospects import rankings_of_player
from storage.reference import replace_published
from storage.tables.prospects import prospect_rankings
from tests.fakes.mlb.server import FakeMlb
from tests.server import OPENING_DAY, Server, add_red_sox, player_row, text_of

HOTSHOT, RAW = 700001, 700002
SEASON = {"gamesPlayed": 120, "plateAppearances": 520, "atBats": 450, "hits": 145, "doubles": 30, "homeRuns": 20}
ODDS = {"bust": 5, "contributor": 15, "everyday": 40, "star": 40}


@pytest.fixture
async def mlb():
    async with FakeMlb(SetClock(OPENING_DAY)) as mlb:
        mlb.league.add_person(HOTSHOT, "Sam Hotshot", "SS", born="1994-01-15")
        mlb.league.add_person(RAW, "Ray Raw", "P", born="1996-01-15")
        mlb.league.extra_lines[HOTSHOT, 2014, 12, 500] = SEASON | {"baseOnBalls": 70, "strikeOuts": 55}
        yield mlb


@pytest.fixture
async def farm(mlb, database_url):
    async with Server.running(database_url, clock=mlb.clock, mlb_url=mlb.url) as server:
        await add_red_sox(server)
        yield server


def star_odds(reply):
    return [int(share) for share in re.findall(r"(\d+)%", re.search(r"Star: .*", reply.text)[0])]


async def test_typed_numbers_by_both_methods_and_the_money_on_request(server):
    fan = server.fan()
    reply = await fan.slash("prospect value", rank="31, 14, 22", woba=".349", pa=1056, method="classic")
    assert "Everyday: 20% → **70%**" in reply.text
    assert "11-25 group" in reply.text
    assert reply.message.attachments
    money = await fan.click(reply, "Money settings")
    assert money.private
    assert all(words in money.text for words in ("2026", "$11,230,000", "$780,000", "FanGraphs", "7% a year"))
    pitcher = await fan.slash("prospect value", fv="55", role="pitcher", level="Double-A", pa=500, strikeouts="33%")
    assert "500 batters faced, 33% K" in pitcher.text
    for options in ({}, {"rank": "0"}, {"rank": "22", "woba": ".350"}, {"player": "Nobody Atall"}):
        assert (await fan.slash("prospect value", **options)).refused


async def test_a_minor_leaguers_age_and_lines_come_from_mlb(farm, mlb, monkeypatch):
    monkeypatch.setattr("bot.ingest.search._TYPING_PAUSE", 0)
    fan = farm.fan()
    choices = await fan.actor.autocomplete(fan.channel, "prospect value", "player", "hotsh")
    assert choices[0]["value"] == f"#{HOTSHOT}"
    reply = await fan.slash("prospect value", player=choices[0]["value"], rank="22")
    assert "age 21: No. 22" in reply.text
    assert "2014 Double-A: 520 PA" in reply.text
    before, after = star_odds(reply)
    assert after > before
    assert re.search("In his favor: strikeouts.*wOBA", reply.text)
    assert "no rank or grade" in (await fan.slash("prospect value", player="sam hotshot")).text
    assert len(mlb.asked("milb_all")) == 1
    assert "no minor-league line" in (await fan.slash("prospect value", player="Ray Raw", fv="50")).text
    assert (await fan.slash("prospect value", player="Ray Raw")).refused


async def test_namesakes_veterans_and_an_outage_get_clear_words(farm, mlb):
    fan = farm.fan()
    await farm.store(players=[player_row(1, "Sam Hotshot", prominence=2000)])
    reply = await fan.slash("prospect value", player="Sam Hotshot")
    assert reply.refused
    assert "Sam Hotshot (SS, b. 1994)" in reply.text
    assert "520 PA" in (await fan.slash("prospect value", player="Sam Hotshot (SS, b. 1994)")).text
    assert "established" in (await fan.slash("prospect value", player="#1")).text
    await fan.slash("prospect rank", player="Ray Raw", rank="5")
    mlb.fail(406)
    assert "520 PA" in (await fan.slash("prospect value", player=f"#{HOTSHOT}")).text
    reply = await fan.slash("prospect value", player="Ray Raw", rank="5")
    assert reply.refused
    assert "MLB is not answering" in reply.text


async def test_a_ranking_belongs_to_its_server_and_its_author(farm):
    author, other, stranger = farm.fan("author"), farm.fan("other"), farm.fan("stranger", where=farm.new_guild())
    await author.slash("prospect rank", player="Hotshot", rank="3, 5")
    assert (await other.slash("prospect rank", player="Hotshot", rank="99")).refused
    assert (await other.slash("prospect forget", what="server ranking", player="Hotshot")).refused
    assert (
        "No. 4 (average of 3 and 5) before the 2015 season. That is"
        in (await other.slash("prospect value", player="Hotshot")).text
    )
    assert "No. 50 before the 2015 season.\n" in (await other.slash("prospect value", player="Hotshot", rank="50")).text
    assert "no rank or grade" in (await stranger.slash("prospect value", player="Hotshot")).text
    moderator = farm.fan("moderator", manage_messages=True)
    assert "It was No. 4" in (await moderator.slash("prospect rank", player="Hotshot", fv="60")).text
    assert "60 FV" in (await other.slash("prospect list")).text
    await moderator.slash("prospect forget", what="server ranking", player="Hotshot")
    assert "Nothing yet" in (await other.slash("prospect list")).text


async def test_own_odds_follow_a_fan_but_show_only_where_he_saved_them(farm):
    fan = farm.fan()
    away = farm.fan(where=farm.new_guild(), user=fan.actor.user)
    assert (await fan.slash("prospect odds", player="Hotshot", **ODDS | {"star": 90})).refused
    for name in ("Hotshot", "Ray Raw"):
        await fan.slash("prospect odds", player=name, **ODDS)
    assert "From your own odds" in (await fan.slash("prospect value", player="Hotshot")).text
    assert "your own" not in (await farm.fan("other").slash("prospect value", player="Hotshot")).text
    reply = await away.slash("prospect value", player="Hotshot")
    assert "your own" not in reply.text
    assert reply.result.followups[0].ephemeral
    assert "From your own odds" in text_of(reply.result.followups[0].embeds[0])
    only_his = await away.slash("prospect value", player="Ray Raw")
    assert only_his.private
    assert star_odds(only_his) == [40]
    assert (await away.slash("prospect trade", give="Ray Raw", get="#5")).private
    async with farm.app.db.write() as connection:
        await forget_scope(connection, farm.guild.id)
    assert "Sam Hotshot" in (await away.slash("prospect list", what="my odds")).text
    async with farm.app.db.write() as connection:
        await forget_user(connection, fan.id)
    assert "Nothing yet" in (await away.slash("prospect list", what="my odds")).text


async def test_saved_lists_page_and_have_a_limit(server, monkeypatch):
    monkeypatch.setattr(saving, "MAX_SAVED", 11)
    await server.store(
        players=[player_row(number, f"Kid {chr(96 + number)}x", prominence=0) for number in range(1, 13)]
    )
    fan = server.fan()
    replies = [await fan.slash("prospect rank", player=f"#{number}", rank=str(20 - number)) for number in range(1, 13)]
    assert [reply.refused for reply in replies] == [False] * 11 + [True]
    first = await fan.slash("prospect list")
    assert first.embed.description.startswith("**Kid kx**: No. 9")
    assert "Kid ax" in (await fan.click(first, "Next")).text


async def test_a_trade(farm):
    fan = farm.fan()
    reply = await fan.slash("prospect trade", give="#90 pitcher, Ray Raw 45 FV", get="Sam Hotshot #2")
    assert reply.embed.title == "The side you get is the better bet"
    assert "**Ray Raw** (45 FV)" in reply.text
    assert (await fan.slash("prospect trade", give="#22", get="#22")).embed.title == "Close to even"
    for give in ("Hotshot", "#0", "Nobody Atall", ", ".join(["#5"] * 7)):
        assert (await fan.slash("prospect trade", give=give, get="Hotshot")).refused


async def test_a_game_post_gets_the_odds_that_the_command_shows(farm):
    fan, app = farm.fan(), farm.app
    await fan.slash("prospect rank", player="Hotshot", rank="8")
    player = await app.search.find_at_any_level(Caller(fan.id, farm.guild.id), "Hotshot")
    lines = await app.search.career_lines(player)
    async with app.db.read() as connection:
        rankings = await rankings_of_player(connection, HOTSHOT)
    odds = finding.tier_odds(
        app.parameters.prospects, app.clock.today(), player, Role.HITTER, lines, rankings[farm.guild.id]
    )
    assert round(100 * odds.star) == star_odds(await fan.slash("prospect value", player="Hotshot"))[1]


async def test_a_typed_line_is_after_the_rank_unless_the_fan_says_otherwise(server):
    fan, line = server.fan(), {"rank": "5", "age": 19, "level": "Double-A", "pa": 300, "woba": ".450"}
    since = await fan.slash("prospect value", **line)
    assert "up from" in since.text
    assert "His record since" in since.text
    for said in ({"before_rank": True}, {"ranked": "today"}):
        assert "His record before that" in (await fan.slash("prospect value", **line, **said)).text
    assert "An old ranking" in (await fan.slash("prospect value", rank="5", ranked="2013")).text
    for options in ({"rank": "5", "before_rank": True}, {"ranked": "today"}, {"rank": "5", "ranked": "2031"}):
        assert (await fan.slash("prospect value", **options)).refused


async def test_a_ranking_saved_without_a_date_dates_from_its_saving(farm):
    old = {"scope_id": farm.guild.id, "player_id": HOTSHOT, "name": "Sam Hotshot", "saved_day": date(2014, 6, 28)}
    async with farm.app.db.write() as connection:
        await connection.execute(insert(prospect_rankings), old | {"opinion": '{"ranks":[7],"grade":null,"odds":null}'})
    reply = await farm.fan().slash("prospect value", player="Hotshot")
    assert "No. 7 on Jun 28, 2014" in reply.text
    assert re.findall(r"Double-A: (\d+) PA", reply.text) == ["259", "261"]
    assert "divided by the calendar" in reply.text


@pytest.mark.parametrize(
    ("player", "seasons"),
    [({}, range(2006, 2013)), ({"debut": date(2006, 5, 1)}, ()), ({"level": 11, "debut": date(2013, 4, 1)}, [2013])],
    ids=["seven seasons", "an old debut", "on rehab"],
)
async def test_a_veteran_who_has_not_played_lately_is_no_prospect(server, player, seasons):
    line = {"player_id": 1, "role": "hitter", "level": 1, "team_id": 111} | Line(out=600)._asdict()
    await server.store(
        players=[player_row(1, "Old Hand", prominence=0, **player)],
        season_lines=[line | {"season": season} for season in seasons],
    )
    fan = server.fan()
    assert "established" in (await fan.slash("prospect value", player="#1", rank="5")).text
    assert "years of control" in (await fan.slash("prospect trade", give="Old Hand", get="#5")).text


async def test_a_trade_for_a_major_leaguer_with_typed_or_published_war(farm):
    lines = [
        PublishedLine(1, Role.HITTER, 2015, by, pa=600, war=war) for by, war in zip(Publisher, (4, 5), strict=True)
    ]
    await farm.store(players=[player_row(1, "Old Hand"), player_row(2, "Other Guy")])
    async with farm.app.db.write() as connection:
        for line in lines:
            await replace_published(connection, [line])
    fan = farm.fan()
    published = await fan.slash("prospect trade", give="#60 pitcher", get="Old Hand, 2 years, $10M")
    assert published.embed.title == "The side you get is the better bet"
    assert "(age 31, $10M a year through 2016)" in published.text
    assert re.search(r"4.5 a season, aging to 3.\d, by preseason Steamer and ZiPS", published.text)
    dump = await fan.slash("prospect trade", give="#60 pitcher", get="Old Hand 1 WAR 4 years/$120M")
    assert re.search(r"\$30M a year through 2018\): -\$\d+M", dump.text)
    for get, words in (
        ("Other Guy 2 years $5M", "no published WAR"),
        ("Old Hand 2 years", "salary"),
        ("Old Hand $5M", "years of control"),
    ):
        assert words in (await fan.slash("prospect trade", give="#60", get=get)).text
