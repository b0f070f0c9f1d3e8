from datetime import date

from bot.services.caller import Caller
from bot.services.entries import record_results
from bot.services.privacy import delete_data
from bot.services.projections import project
from tests.bot.commands.seasons import play, play_april
from tests.server import PEDROIA

HERE, ELSEWHERE = Caller(1, 1), Caller(2, 2)


async def projected(server, caller=HERE):
    return (await project(server.app, caller, f"#{PEDROIA}", "hr")).standing.house


async def test_a_projection_is_reused_only_while_the_facts_are_the_same(server):
    await play_april(server)
    first = await projected(server)
    assert await projected(server, ELSEWHERE) is first

    await play(server, PEDROIA, ["HR, out, K, out"], first=date(2015, 4, 6))  # His first single is scored again.
    corrected = await projected(server)
    assert (corrected.banked.pa, corrected.banked.hr) == (first.banked.pa, 1)
    server.app.forget_workings()
    assert (await projected(server)).final.spread == corrected.final.spread

    await record_results(server.app, HERE, f"#{PEDROIA}", "HR", day_text="today", number=2)
    assert [(await projected(server, caller)).banked.hr for caller in (HERE, ELSEWHERE, HERE)] == [2, 1, 2]


async def test_a_forgotten_fan_s_entries_leave_the_caches(server):
    await record_results(server.app, HERE, f"#{PEDROIA}", "HR")
    await projected(server)
    assert [entry.user_id for record in server.app.records.values() for entry in record.typed] == [HERE.user_id]
    await delete_data(server.app, HERE)
    assert not server.app.records
    assert not server.app.paths
