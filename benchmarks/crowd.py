"""Fans using the commands that are used most, on the players whom their servers follow."""

import asyncio
import random
from contextlib import asynccontextmanager

import discord
import psutil

from benchmarks.commands import as_typed, script
from benchmarks.installation import FIRST_FAN
from bot.ui.card import Tone

# Lines of the commands' script, and how often each comes up.
MIX = {
    "autocomplete": 50,
    "/project": 12,
    "/project OPS": 4,
    "/prior set": 8,
    "/prior list": 2,
    "/pa record": 2,
    "/whatif": 3,
    "/odds": 4,
    "/forreal": 3,
    "/compare": 2,
    "/movers": 1,
    "/crowd": 2,
    "/leaderboard": 3,
    "/me": 2,
    "/status": 1,
    "/help": 1,
}
# A few of last year's regulars have not played or have no club, and games end.
_FAIR_REFUSALS = ("no single games", "not with a major-league club", "is over, and")


class Crowd:
    """The fans whom `installation.add_fans` put in these channels."""

    def __init__(self, loopback, channels, regulars, priors):
        self._loopback, self._channels, self._regulars = loopback, channels, regulars
        self._fans, self._chance = priors // 10, random.Random(0)
        teams = sorted({player.team_id for player in regulars})
        self._lineups = [[player for player in regulars if player.team_id == team] for team in teams]
        self.seconds = {}

    async def use_a_command(self):
        chance = self._chance
        fan = chance.randrange(self._fans)
        server = fan % len(self._channels)
        player = chance.choice(self._lineups[server % len(self._lineups)])
        rival = chance.choice([other for other in self._regulars if other is not player])
        lines = {label: rest for label, _, *rest in script(player, rival, as_typed(player.name, chance))}
        [label] = chance.choices(list(MIX), MIX.values())
        command, options = lines[label]
        member = {"user": FIRST_FAN + fan, "permissions": discord.Permissions.all()}
        reply = await self._loopback.slash(command, self._channels[server], **member, **options)
        refused = reply.message and any(one["color"] == Tone.ERROR for one in reply.message.body.get("embeds", ()))
        if refused and not any(reason in reply.text for reason in _FAIR_REFUSALS):
            raise RuntimeError(f"{label} was refused: {reply.text}")
        if not refused:  # A refusal is quick, and would flatter.
            self.seconds.setdefault(label, []).append(reply.answered_in)

    @asynccontextmanager
    async def arriving(self, a_second):
        """Have fans come at random, whether or not those before them have been answered."""

        async def arrive():
            while True:
                await asyncio.sleep(self._chance.expovariate(a_second))
                fans.create_task(self.use_a_command())

        async with asyncio.TaskGroup() as fans:
            arrivals = fans.create_task(arrive())
            yield
            arrivals.cancel()

    def take_times(self):
        """Return the seconds that commands have taken, and that autocomplete has, and start again."""
        seconds, self.seconds = self.seconds, {}
        suggestions = seconds.pop("autocomplete")
        return [each for times in seconds.values() for each in times], suggestions


def resident_mb(bot):
    return psutil.Process(bot.process.pid).memory_info().rss / 1e6
