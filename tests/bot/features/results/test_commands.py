import asyncio
import csv
import gzip
from collections import defaultdict
from datetime import UTC, datetime

import pytest

from bot.ui.caller import Caller
from tests.server import PEDROIA

GAME = "HR, out, HR, 1B, K"


async def believe(fan, belief="8 or 16", **options):
    return await fan.slash("prior set", player="Pedroia", stat="hr", belief=belief, season_pa=640, **options)


async def record(fan, results, **options):
    return await fan.slash("pa record", player="Pedroia", results=results, **options)


def numbers(reply):
    """What a `/project` card says, which entries' numbers and dates are no part of."""
    return reply.embed.description, [(field.name, field.value) for field in reply.embed.fields]


async def test_opening_day_2015(server):
    fan = server.fan()
    await believe(fan)
    update = await record(fan, GAME)
    assert not update.private
    assert "Now **79%** a 16-HR guy, up from 50%. Headed for **16 HR**, likely 9 to 22." in update.text
    assert "The house" in update.text
    steps = await fan.click(update, "Show the math")
    for figure in ("0.579%", "0.150%", "0.365%", "79.4%", "14.35", "16.24", "9 to 22", "17.9"):
        assert figure in steps.text


async def test_pedroia_s_whole_2015_with_a_restart_midway(server, shared_data):
    spoken = {"reached_on_error": "out", "fielders_choice": "out", "catcher_interference": "CI"}
    games = defaultdict(list)
    with gzip.open(shared_data / "history/plate_appearances/2015.csv.gz", "rt") as file:
        for row in csv.DictReader(file):
            if row["batter_id"] == str(PEDROIA):
                game = row["date"], max(int(row["game_id"][-1]), 1)
                games[game].append(spoken.get(row["outcome"], row["outcome"].replace("_", " ")))
    fan = server.fan()
    await believe(fan)
    for played, ((day, number), outcomes) in enumerate(games.items()):
        if played == 46:
            await server.restart()
        server.clock.set(datetime.fromisoformat(f"{day}T23:0{number}Z"))
        update = await record(fan, ", ".join(outcomes), date=day, game=number)
    assert len(games) == 93
    assert "12 HR" in update.text
    assert "in 425 PA" in update.text
    assert "**95.5%**" in (await fan.click(update, "Show the math")).text


async def test_undo_restores_the_earlier_projection_exactly(server):
    fan = server.fan()
    await believe(fan, "about 12")
    await record(fan, "1B, K")
    before = numbers(await fan.slash("project", player="Pedroia"))
    await record(fan, "HR")
    assert numbers(await fan.slash("project", player="Pedroia")) != before
    assert "Undone" in (await fan.slash("pa undo")).text
    assert numbers(await fan.slash("project", player="Pedroia")) == before


async def test_order_and_batching_change_nothing(server):
    cards = []
    for batches in ([GAME], ["K", "1B, HR", "out", "HR"], ["3-for-5, 2 HR, 1 K"]):
        fan = server.fan(where=server.new_guild())
        await believe(fan)
        for batch in batches:
            await record(fan, batch)
        cards.append(str(numbers(await fan.slash("project", player="Pedroia"))).replace(str(fan.id), ""))
    assert len(set(cards)) == 1


async def test_buttons_record_the_next_turn_after_a_restart(server):
    fan = server.fan()
    update = await record(fan, "HR")
    await server.restart()
    again = await server.fan("other").click(update, "HR")
    assert "2 HR" in again.text
    assert "in 2 PA" in again.text


async def test_a_tap_on_yesterday_s_card_goes_to_today_s_game(server):
    fan = server.fan()
    update = await record(fan, "HR")
    server.clock.advance(86_400)
    assert "Apr 7, game 1" in (await fan.click(update, "K")).text


async def test_two_people_reporting_one_home_run_count_it_once(server):
    first, second = server.fan("first"), server.fan("second")
    await record(first, "HR")
    doubt = await record(second, "homer")
    assert doubt.private
    assert "not been counted" in doubt.text
    assert "in 1 PA" in (await first.slash("project", player="Pedroia")).text
    assert "in 2 PA" in (await second.click(doubt, "It's new, count it too")).text
    assert (await second.click(doubt, "It's new, count it too")).refused


async def test_a_second_press_of_one_button_is_questioned(server):
    fan = server.fan()
    update = await record(fan, "K")
    await fan.click(update, "HR")
    doubt = await fan.click(update, "HR")
    await fan.click(doubt, "Same thing, don't count it")
    assert "in 2 PA" in (await fan.slash("project", player="Pedroia")).text


@pytest.mark.parametrize(
    ("answer", "pa"), [("It's the whole game, replace", 3), ("It's from the next game that day", 7)]
)
async def test_a_box_score_never_silently_wipes_out_another(server, answer, pa):
    fan = server.fan()
    await record(fan, "2-for-4")
    assert f"in {pa} PA" in (await fan.click(await record(fan, "1-for-3"), answer)).text


async def test_members_undo_their_own_entries_and_moderators_anyone_s(server):
    update = await record(server.fan("author"), "HR")
    assert (await server.fan("other").click(update, "Undo")).refused
    stranger = server.fan("stranger", where=server.new_guild(), manage_messages=True)
    assert (await stranger.slash("pa undo", entry=1)).refused
    assert "No results yet" in (await stranger.slash("project", player="Pedroia")).text
    assert "Undone" in (await server.fan("mod", manage_messages=True).slash("pa undo", entry=1)).text


async def test_admins_can_limit_recording_to_a_role(server):
    scorers = server.guild.create_role("Scorers")
    fan, admin = server.fan(), server.fan("admin", manage_guild=True)
    assert (await fan.slash("pa restrict", role=scorers)).refused
    await admin.slash("pa restrict", role=scorers)
    update = await record(server.fan("scorer", roles=[scorers]), "HR")
    assert not update.private
    assert (await record(fan, "K")).refused
    assert (await fan.click(update, "K")).refused
    await admin.slash("pa restrict")
    assert not (await record(fan, "K")).private


async def test_totals_catch_up_and_later_games_add_to_them(server):
    server.clock.set(datetime(2015, 6, 10, 16, tzinfo=UTC))
    fan = server.fan()
    assert "season through Jun 9" in (await record(fan, "250 PA, 68 H, 8 HR, 20 BB, 30 K")).text
    assert "already cover" in (await record(fan, "HR", date="June 1")).text
    assert "9 HR" in (await record(fan, "HR")).embed.fields[-1].value


@pytest.mark.parametrize(
    "options",
    [
        {"results": "banana"},
        {"results": "HR", "date": "2015-03-01"},
        {"results": "6 IP, 8 K"},
        {"results": "HR", "stat": "fip"},
    ],
)
async def test_bad_input_is_refused_privately_with_an_example(server, options):
    fan = server.fan()
    reply = await fan.slash("pa record", player="Pedroia", **options)
    assert reply.refused
    assert "`" in reply.text
    assert "Nothing recorded" in (await fan.slash("pa list")).text


async def test_a_pitcher_s_start(server):
    update = await server.fan().slash("pa record", player="Porcello", results="6 IP, 5 H, 2 BB, 8 K, 1 HR")
    assert "6.0 IP, 5 H, 1 HR, 2 BB, 8 K" in update.text
    assert "ERA" in update.embed.description


async def test_the_list_pages(server):
    fan = server.fan()
    for _ in range(11):
        await record(fan, "out")
    listing = await fan.slash("pa list", player="Pedroia")
    assert "`#11`" in listing.text
    assert "`#1`" not in listing.text
    await fan.click(listing, "Next")
    assert "`#1`" in listing.text


async def test_fifty_simultaneous_entries_lose_none(server):
    caller = Caller(user_id=1, scope_id=server.guild.id)
    await asyncio.gather(*(server.app.scorebook.record_results(caller, "Pedroia", "1B") for _ in range(50)))
    assert (await server.app.projector.find_subject(caller, "Pedroia", "hr")).record.line.single == 50


async def test_fifty_people_reporting_at_once_count_one_home_run(server):
    callers = [Caller(user_id=user, scope_id=server.guild.id) for user in range(1, 51)]
    updates = await asyncio.gather(
        *(server.app.scorebook.record_results(caller, "Pedroia", "HR") for caller in callers)
    )
    assert sorted(update.verdict for update in updates) == ["held"] * 49 + ["recorded"]


async def test_the_math_of_a_long_shot_needs_no_exponents(server):
    fan = server.fan()
    await believe(fan)
    steps = await fan.click(await record(fan, "HR, HR, HR, HR"), "Show the math")
    assert "8 HR: (1 in 41,000,000)" in steps.text
