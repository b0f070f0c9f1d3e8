from datetime import UTC, date, datetime

import msgspec
import pytest
from msgspec import structs
from sqlalchemy import update

from bot.ui.caller import Caller
from core.outcomes import Line
from core.stats import STATS
from storage.official import save_lines
from storage.tables.contest import calls
from storage.tables.fans import priors
from tests.bot.features.contest.playing import HOT, entries_of, points
from tests.bot.features.seasons import ORTIZ, QUIET, add_others, game_line, play
from tests.core.samples import MIX
from tests.server import PEDROIA, Reply, text_of


async def believe(fan, belief, stat="hr", **options):
    return await fan.slash("prior set", player="Pedroia", stat=stat, belief=belief, **options)


async def view_of(server, fan):
    caller = Caller(fan.id, server.guild.id)
    return server.app.projector.project(await server.app.projector.find_subject(caller, "Pedroia", "hr")).fan.now


@pytest.mark.parametrize(
    ("stat", "belief"),
    [
        *(("hr", belief) for belief in ("8 or 16", "8:30%, 16:70%", "70% 16, 30% 8", "12-25", "about 8 or about 16")),
        *[("hits", "about 180"), ("avg", ".300"), ("obp", "350"), ("slg", ".400-.500"), ("ops", ".700 or .900")],
        *[("woba", "about .340"), ("k", "25%"), ("bb", "8% or about 12%")],
    ],
)
async def test_a_belief_is_saved_drawn_updated_and_explained(server, stat, belief):
    fan = server.fan()
    saved = await believe(fan, belief, stat)
    assert saved.embed.title == f"Prior saved: Dustin Pedroia, {STATS[stat].noun}, 2015"
    assert saved.message.attachments[0].description.startswith("The prior")
    update = await fan.slash("pa record", player="Pedroia", results="HR, BB, K")
    assert "Bayes' theorem" in (await fan.click(update, "Show the math")).text
    assert "His earlier seasons" in (await fan.click(update, "Why?")).text
    assert "through the season" in (await fan.click(update, "Chart")).message.attachments[0].description


async def test_about_30_saved_in_march_projects_about_30(server):
    server.clock.set(datetime(2015, 3, 10, tzinfo=UTC))
    fan = server.fan()
    assert "With your prior: **30 HR**" in (await believe(fan, "about 30")).text
    assert (await view_of(server, fan)).expected == pytest.approx(30, abs=0.01)


async def test_a_prior_saved_in_july_is_not_moved_by_june_unless_marked_preseason(server):
    server.clock.set(datetime(2015, 7, 1, 16, tzinfo=UTC))
    fan = server.fan()
    await fan.slash("pa record", player="Pedroia", results="HR, HR", date="June 10")
    saved = await believe(fan, "8 or 16", season_pa=640)
    update = await fan.slash("pa record", player="Pedroia", results="HR, HR", date="June 20")
    assert "before the prior was saved" in update.text
    assert (await view_of(server, fan)).belief.hump_chances == pytest.approx([0.5, 0.5])
    assert (await server.fan("other").click(saved, "I believed this before the season")).refused
    await fan.click(saved, "I believed this before the season")
    assert (await view_of(server, fan)).belief.hump_chances == pytest.approx([1 / 17, 16 / 17])


async def test_a_count_in_mid_season_is_a_final_total(server):
    server.clock.set(datetime(2015, 7, 1, 16, tzinfo=UTC))
    fan = server.fan()
    await fan.slash("pa record", player="Pedroia", results="320 PA, 88 H, 9 HR, 26 BB, 40 K")
    assert "about 20 HR** in all" in (await believe(fan, "about 20")).text
    assert (await view_of(server, fan)).expected == pytest.approx(20, abs=0.01)
    assert "already has 9" in (await believe(fan, "about 5")).text


async def test_the_card_says_when_the_season_falls_outside_the_prior(server):
    fan = server.fan()
    await believe(fan, "1 or 2", season_pa=640)
    for day in range(3):
        update = await fan.slash("pa record", player="Pedroia", results="HR, HR, " + "out, " * 8 + "K", game=day + 1)
    assert "above anything this prior allowed" in update.text


async def test_a_prior_follows_its_owner_but_shows_only_where_shared(server):
    user = server.env.create_user("traveller")
    await believe(server.fan(user=user), "7 or 33")
    abroad = server.fan(user=user, where=server.new_guild())
    for reply in (
        await abroad.slash("project", player="Pedroia"),
        await abroad.slash("pa record", player="Pedroia", results="HR"),
    ):
        assert "7 or 33" not in reply.text
        (aside,) = reply.result.followups
        assert aside.ephemeral
        assert "7 or 33" in text_of(aside.embeds[0])
    await abroad.click(aside, "Share this prior here")
    shared = await abroad.slash("project", player="Pedroia")
    assert "7 or 33" in shared.text
    await abroad.click(await abroad.slash("prior show", player="Pedroia"), "Stop sharing here")
    neighbor = server.fan("neighbor", where=(abroad.actor.guild, abroad.channel))
    assert (await neighbor.click(shared, "Show the math")).refused


async def test_edits_keep_their_history_and_nobody_else_can_touch_them(server):
    fan, other = server.fan(), server.fan("other", administrator=True)
    await believe(fan, "about 10")
    await believe(fan, "about 20")
    assert (await other.slash("prior delete", player="Pedroia")).refused
    shown = await fan.slash("prior show", player="Pedroia")
    assert "Earlier versions\nApr 6: about 10" in shown.text
    assert "about 20" in (await fan.slash("prior list")).text
    await believe(fan, ".300", "avg")
    assert "Say which" in (await fan.slash("prior delete", player="Pedroia")).text
    await fan.slash("prior delete", player="Pedroia", stat="hr")
    assert (await fan.slash("prior list")).embed.title == "Your 1 prior"


async def test_the_guided_form(server):
    fan = server.fan()
    form = await fan.slash("prior set", player="Pedroia", stat="hr")
    saved = Reply(await fan.actor.submit_modal(form.result, {"0": "", "1": "12", "2": "25"}))
    assert "With your prior: **18 HR**, likely 12 to 25." in saved.text
    form = await fan.slash("prior set", player="Pedroia", stat="hr")
    assert Reply(await fan.actor.submit_modal(form.result, {"0": "", "1": "12", "2": ""})).refused


async def test_in_winter_priors_are_for_next_season(server):
    server.clock.set(datetime(2015, 12, 10, tzinfo=UTC))
    fan = server.fan()
    assert "home runs, 2016" in (await believe(fan, "about 12")).text
    assert "/whatif" in (await fan.slash("pa record", player="Pedroia", results="HR")).text


async def test_a_belief_can_name_its_own_stat(server):
    fan = server.fan()
    assert "RBI, 2015" in (await fan.slash("prior set", player="Pedroia", belief="100 RBI")).embed.title
    assert "Say which stat" in (await fan.slash("prior set", player="Pedroia", belief="about 20")).text
    await fan.slash("prior set", player="Pedroia", belief="out for the year")
    assert "Headed for **0 HR**" in (await fan.slash("project", player="Pedroia", stat="hr")).text


async def test_in_december_last_season_s_priors_say_their_year_and_can_be_shown_and_deleted(server):
    fan = server.fan()
    await believe(fan, "about 12")
    server.clock.set(datetime(2015, 12, 10, tzinfo=UTC))
    await believe(fan, ".300", "avg")
    listed = (await fan.slash("prior list")).text
    assert "home runs in 2015: about 12" in listed
    assert "batting average: about .300" in listed
    assert (await fan.slash("prior show", player="Pedroia", stat="hr")).embed.title == "Your 2015 prior"
    await fan.slash("prior delete", player="Pedroia", stat="hr")
    assert "2015" not in (await fan.slash("prior list")).text


async def test_a_count_saved_by_the_first_release_is_read_again_from_what_was_typed_and_when(server):
    new, old, talent = server.fan("new"), server.fan("old"), server.fan("talent")
    await add_others(server)
    the_league = game_line(server, ORTIZ, date(2015, 4, 6), "out")
    async with server.app.db.write() as connection:
        await save_lines(connection, [structs.replace(the_league, line=Line(*(MIX * 20_000).astype(int).tolist()))])
    await play(server, PEDROIA, QUIET * 3)
    server.clock.advance(20 * 3600)
    for fan in (new, old):
        await believe(fan, "about 18")
    await believe(talent, "about 18", season_pa=600)
    guesses, humps, blank = [["about", 18, 1, None]], [[0.1, 0.01, 1]], [0] * 17
    terms = {"guesses": guesses, "humps": humps, "mix": MIX.tolist(), "banked": 0, "expected_pa": 180}
    stakes = {"guesses": guesses, "humps": humps, "mix": MIX.tolist()}
    stakes |= {"evidence": blank, "banked": blank, "house": [0.02, 0.005, 1]}
    async with server.app.db.write() as connection:
        text = msgspec.json.encode(terms | {"season_pa": None, "preseason": False}).decode()
        await connection.execute(update(priors).filter_by(user_id=old.id).values(terms=text))
        first_release = update(calls).where(calls.c.user_id.in_([old.id, talent.id]))
        await connection.execute(first_release.values(stakes=msgspec.json.encode(stakes).decode(), on_total=False))
    await play(server, PEDROIA, HOT * 2, first=date(2015, 4, 17))
    assert (await view_of(server, old)).expected > 40

    await server.app.rereader.reread()
    assert (await view_of(server, old)).expected == pytest.approx((await view_of(server, new)).expected, abs=0.3)
    board = await points(new)
    assert board[old.id] == pytest.approx(board[new.id], abs=2)
    assert [call.on_total for fan in (old, talent) for call in await entries_of(fan)] == [True, False]


async def test_a_total_in_a_season_of_known_length_is_the_article_s_reading(server):
    fan = server.fan()
    await fan.slash("player add", name="Laser Show", season_pa=640)
    await fan.slash("prior set", player="Laser Show", stat="hr", belief="8 or 16")
    assert "**79%**" in (await fan.slash("pa record", player="Laser Show", results="HR, out, HR, 1B, K")).text
