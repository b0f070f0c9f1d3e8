"""Playing the contest in a test server."""

import re

from storage.calls import calls_of_user
from storage.fan_names import names_in
from tests.server import PEDROIA

HOT = ["HR, out, HR, 1B, K"] * 3
COLD = ["K, out, out, out, out"] * 8
HOUR = 3600


async def say(fan, belief, player=PEDROIA, stat="hr", **options):
    reply = await fan.slash("prior set", player=f"#{player}", stat=stat, belief=belief, **options)
    assert "Prior saved" in reply.text, reply.text
    return reply


async def tap(fan, label, **options):
    return await fan.click(await fan.slash("project", player="Pedroia", stat="hr", **options), label)


async def rows_of(fan, reply):
    """Return the rank and points of each fan on a leaderboard, in order."""
    async with fan.server.app.db.read() as connection:
        ids = {name: user_id for user_id, name in (await names_in(connection, fan.channel.guild.id)).items()}
    rows = re.findall(r"`\s*(\d+)` (.+?) \*\*(\S+)\*\*", reply.text)
    return {ids[name]: (int(rank), float(points.replace(",", ""))) for rank, name, points in rows}


async def points(fan, **options):
    """Return everyone's points on the first page, as this fan's channel shows them."""
    return {user: worth for user, (_, worth) in (await rows_of(fan, await fan.slash("leaderboard", **options))).items()}


async def entries_of(fan):
    async with fan.server.app.db.read() as connection:
        return await calls_of_user(connection, fan.channel.guild.id, 2015, fan.id)


async def live_stats(fan):
    return [call.stat_key for call in await entries_of(fan) if call.ended_at is None]
