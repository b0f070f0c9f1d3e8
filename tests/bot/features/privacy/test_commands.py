import json


async def test_an_upload_that_awaits_confirmation_is_exported_and_deleted(server):
    fan = server.fan()
    preview = await fan.slash(
        "prior import", file=("mine.csv", b"player,stat,belief\nPedroia,hr,about 17\nNobody,hr,3\n")
    )
    exported = json.loads(await (await fan.slash("privacy export")).message.attachments[0].read())
    assert "Dustin Pedroia" in str(exported["upload_awaiting_confirmation"])
    await fan.click(await fan.slash("privacy delete"), "Delete my data")
    assert (await fan.click(preview, "Import 1 prior")).refused
