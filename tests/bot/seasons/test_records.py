from datetime import date

from bot.ui.caller import Caller
from tests.bot.features.seasons import play, play_april
from tests.server import PEDROIA

HERE, ELSEWHERE = Caller(1, 1), Caller(2, 2)


async def projected(server, caller=HERE):
    return (await server.app.stories.project(caller, f"#{PEDROIA}", "hr")).projections.house


async def test_a_projection_is_reused_only_while_the_facts_are_the_same(server):
    await play_april(server)
    first = await projected(server)
    assert await projected(server, ELSEWHERE) is first

    await play(server, PEDROIA, ["HR, out, K, out"], first=date(2015, 4, 6))  # His first single is scored again.
    corrected = await projected(server)
    assert (corrected.banked.pa, corrected.banked.hr) == (first.banked.pa, 1)
    server.app.book.forget()
    server.app.stories.forget()
    assert (await projected(server)).final.spread == corrected.final.spread

    await server.app.scorebook.record_results(HERE, f"#{PEDROIA}", "HR", day_text="today", number=2)
    assert [(await projected(server, caller)).banked.hr for caller in (HERE, ELSEWHERE, HERE)] == [2, 1, 2]


async def test_a_forgotten_fan_s_entries_leave_the_caches(server):
    await server.app.scorebook.record_results(HERE, f"#{PEDROIA}", "HR")
    await projected(server)
    assert [entry.user_id for record in server.app.book._records.values() for entry in record.typed] == [HERE.user_id]
    await server.app.user_data.delete_data(HERE)
    assert not server.app.book._records
    assert not server.app.stories._paths
