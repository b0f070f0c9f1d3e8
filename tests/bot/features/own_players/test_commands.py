import json
import re

from sqlalchemy import delete

from bot.ui.caller import Caller
from storage.tables.fans import custom_players
from tests.server import Server, player_row

HOSTILE = "@everyone **$x^{$**"


async def test_with_no_feed_the_bot_works_on_a_wide_guess_and_says_so(database_url):
    async with Server.running(database_url) as server:
        fan = server.fan()
        assert "/player add" in (await fan.slash("project", player="Pedroia")).text
        await fan.slash("player add", name="Dustin Pedroia", season_pa=640)
        await fan.slash("prior set", player="pedroia", stat="hr", belief="8 or 16", season_pa=640)
        update = await fan.slash("pa record", player="Pedroia", results="HR, out, HR, 1B, K")
        assert "Now **79%**" in update.text
        assert "a wide guess" in update.text
        assert "8 or 16" in (await fan.slash("prior list")).text
        assert "`#1`" in (await fan.slash("pa list")).text


async def test_a_softball_hitter_is_not_taken_for_a_major_leaguer(server):
    fan, maria = server.fan(), {"player": "He Maria"}
    await fan.slash("player add", name="He Maria", season_pa=60)
    await fan.slash("pa record", **maria, results="14-for-27, 2 2B, 1 K, 1 BB")
    await fan.slash("prior set", **maria, stat="obp", belief=".400 or .600")
    replies = [await fan.slash("project", **maria, stat="avg"), await fan.slash("pa record", **maria, results="2-2")]
    replies += [await fan.click(replies[1], label) for label in ("Why?", "Show the math")]
    replies += [await fan.slash("forreal", **maria), await fan.slash("odds", **maria, mark=".500")]
    replies.append(await fan.slash("prior set", **maria, stat="hits", belief="3"))
    for reply in replies:
        assert not re.search(r"\b(he|his|him|guy)\b", reply.text.replace("He Maria", ""), re.IGNORECASE), reply.text
        assert "bot's side" not in reply.text
    assert "He Maria" in replies[0].embed.title
    assert re.search(r"Headed for \*\*\.(4[6-9]|5[01])", replies[0].text)


async def test_the_lead_stat_suits_and_the_season_can_be_changed(server):
    fan = server.fan()
    await fan.slash("player add", name="Maria")
    await fan.slash("player add", name="Ace", pitcher=True, season_pa=200)
    assert "AVG" in (await fan.slash("pa record", player="Maria", results="2-2")).embed.description
    assert "ERA" in (await fan.slash("pa record", player="Ace", results="7 IP, 9 H, 6 R")).embed.description
    assert (await server.fan("other").slash("player season", player="Maria", season_pa=50)).refused
    await fan.slash("player season", player="Maria", season_pa=50)
    caller = Caller(fan.id, server.guild.id)
    record = (await server.app.projector.find_subject(caller, "Maria", None)).record
    assert server.app.book.outlooks([record])[0].time.mean == 48


async def test_teammates_teach_the_level_and_other_leagues_do_not(server):
    fan = server.fan()
    for name, season_pa in (("Ana", 60), ("Bea", 60), ("Cam", 70), ("Kim", 600)):
        await fan.slash("player add", name=name, season_pa=season_pa)
    for name in ("Bea", "Kim"):
        await fan.slash("pa record", player=name, results="24-for-40")
    why = await fan.click(await fan.slash("pa record", player="Ana", results="BB"), "Why?")
    wide, taught = map(float, re.findall(r"\*\*(\.\d+)", why.text)[:2])
    assert "1 other player" in why.text
    assert taught > wide + 0.1


async def test_a_hostile_name_stays_text(server):
    fan = server.fan()
    await fan.slash("player add", name=HOSTILE, season_pa=60)
    replies = [
        await fan.slash("prior set", player=HOSTILE, stat="avg", belief=".600"),
        await fan.slash("pa record", player=HOSTILE, results="HR, 1B"),
        await fan.slash("project", player=HOSTILE),
        await fan.slash("pa list"),
        await fan.slash("prior list"),
        await fan.slash("player add", name=HOSTILE),
    ]
    for reply in replies:
        assert "@\u200beveryone \\*\\*$x^{$\\*\\*" in reply.text
    assert HOSTILE in replies[2].message.attachments[0].description


async def test_own_players_belong_to_their_server_and_their_maker(server):
    maker, other = server.fan("maker"), server.fan("other")
    await maker.slash("player add", name="Shortstop")
    await maker.slash("pa record", player="Shortstop", results="HR")
    stranger = server.fan("stranger", where=server.new_guild(), administrator=True)
    assert (await stranger.slash("project", player="#-1")).refused
    assert (await other.slash("player rename", player="Shortstop", name="Mine")).refused
    assert (await maker.slash("player remove", player="Pedroia")).refused
    await maker.slash("player rename", player="Shortstop", name="Captain")
    assert "in 1 PA" in (await other.slash("project", player="Captain")).text
    await maker.click(await maker.slash("player remove", player="Captain"), "Remove")
    assert (await other.slash("project", player="Captain")).refused
    assert "Nothing recorded" in (await other.slash("pa list")).text


async def test_autocomplete_tells_namesakes_apart(server):
    await server.store(
        players=[player_row(1, "Will Smith", "C"), player_row(2, "Will Smith", "P"), player_row(3, "Ronald Acuña Jr.")]
    )
    fan = server.fan()
    choices = await fan.actor.autocomplete(fan.channel, "project", "player", "will smtih")
    assert {choice["name"][:13] for choice in choices} == {"Will Smith (C", "Will Smith (P"}
    assert (await fan.slash("project", player="Will Smith")).refused
    pitcher = next(choice for choice in choices if "(P" in choice["name"])
    for text in (pitcher["value"], pitcher["name"]):
        assert "pitcher" in (await fan.slash("project", player=text)).text
    assert "Acuña" in (await fan.slash("project", player="ACUNA")).embed.title


async def test_privacy_export_and_delete(server):
    fan, other = server.fan(), server.fan("other")
    for someone in (fan, other):
        await someone.slash("prior set", player="Pedroia", stat="hr", belief="8 or 16")
    await fan.slash("pa record", player="Pedroia", results="HR")

    async def exported(someone):
        reply = await someone.slash("privacy export")
        assert reply.private
        return {table: rows for table, rows in json.loads(await reply.message.attachments[0].read()).items() if rows}

    data = await exported(fan)
    assert {"priors", "prior_shares", "entries"} <= data.keys()
    assert {row["user_id"] for rows in data.values() for row in rows} == {fan.id}
    await fan.click(await fan.slash("privacy delete"), "Delete my data")
    assert await exported(fan) == {}
    assert len((await exported(other))["priors"]) == 1
    assert "by a former member" in (await other.slash("pa list")).text


async def test_nothing_is_recorded_for_a_player_who_is_only_in_memory(server):
    fan = server.fan()
    await fan.slash("player add", name="Later")
    async with server.app.db.write() as connection:
        await connection.execute(delete(custom_players))  # As restoring an earlier backup does.
    assert "not here any more" in (await fan.slash("pa record", player="Later", results="HR")).text
    assert "Nothing recorded" in (await fan.slash("pa list")).text
