import json

import pytest

from bot.features.privacy import export
from bot.features.privacy.privacy import EXPORTS_PER_HOUR
from storage import quotas


async def test_an_upload_that_awaits_confirmation_is_exported_and_deleted(server):
    fan = server.fan()
    preview = await fan.slash(
        "prior import", file=("mine.csv", b"player,stat,belief\nPedroia,hr,about 17\nNobody,hr,3\n")
    )
    exported = json.loads(await (await fan.slash("privacy export")).message.attachments[0].read())
    assert "Dustin Pedroia" in str(exported["upload_awaiting_confirmation"])
    await fan.click(await fan.slash("privacy delete"), "Delete my data")
    assert (await fan.click(preview, "Import 1 prior")).refused


async def test_an_export_too_large_for_one_file_comes_in_parts_that_hold_every_row_once(server, monkeypatch):
    fan = server.fan()
    for number in range(12, 19):
        await fan.slash("prior set", player="Pedroia", stat="hr", belief=f"about {number}")
    whole = await exported_rows(await fan.slash("privacy export"))
    monkeypatch.setattr(export, "PART_BYTES", len(json.dumps(whole)) // 4)
    monkeypatch.setattr(export, "_BATCH", 2)
    parts = [await fan.slash("privacy export")]
    while parts[-1].buttons:
        parts.append(await fan.click(parts[-1], "Next part"))
    assert len(parts) > 2
    assert [row for part in parts for row in await exported_rows(part)] == whole


async def exported_rows(reply):
    sections = json.loads(await reply.message.attachments[0].read())
    return [[name, row] for name, rows in sections.items() for row in rows]


async def test_exports_are_limited_for_each_user(server):
    fan = server.fan()
    replies = [await fan.slash("privacy export") for _ in range(EXPORTS_PER_HOUR + 1)]
    assert [reply.refused for reply in replies] == [False] * EXPORTS_PER_HOUR + [True]
    assert not (await server.fan("other").slash("privacy export")).refused


async def test_only_the_latest_replaced_priors_are_kept(server, monkeypatch):
    monkeypatch.setattr(quotas, "EARLIER_PRIORS_KEPT", 2)
    fan, other = server.fan(), server.fan("other")
    for who in (other, other, *[fan] * 6):
        await who.slash("prior set", player="Pedroia", stat="hr", belief="about 15")
    for who, ids in ((fan, [6, 7, 8]), (other, [1, 2])):
        rows = await exported_rows(await who.slash("privacy export"))
        assert [row["id"] for name, row in rows if name == "priors"] == ids


@pytest.mark.parametrize(
    ("table", "command", "options"),
    [
        ("entries", "pa record", {"player": "Pedroia", "results": "HR"}),
        ("prior_shares", "prior set", {"player": "Pedroia", "stat": "hr", "belief": "about 15"}),
        ("contest_calls", "prior set", {"player": "Pedroia", "stat": "hr", "belief": "about 15"}),
        ("custom_players", "player add", {"name": "Casey Jones"}),
    ],
)
async def test_a_quota_holds_across_servers(server, monkeypatch, table, command, options):
    monkeypatch.setitem(quotas.QUOTAS, table, (1, "of these"))
    fan = server.fan()
    assert not (await fan.slash(command, **options)).refused
    elsewhere = server.fan(where=server.new_guild(), user=fan.actor.user)
    assert "can have 1 of these" in (await elsewhere.slash(command, **options)).text
    assert [name for name, _ in await exported_rows(await fan.slash("privacy export"))].count(table) == 1
