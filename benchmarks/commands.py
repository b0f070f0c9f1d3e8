"""Every slash command through the real `smallsample run`, beside a bare bot on the same loopback Discord."""

import asyncio
import contextlib
import gc
import itertools
import random
import shutil
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

import discord

from benchmarks import installation
from benchmarks.figures import figure, percentile_ms, seconds_of
from benchmarks.fresh_figure import fresh_figure_png
from bot.clock import SetClock
from bot.features.movers.movers import Period
from bot.features.projections.cards import projection_card
from bot.runtime.app import open_app
from bot.ui.caller import Caller
from bot.ui.card import Tone
from core.outcomes import Role
from core.people import Level
from core.stats import STATS
from tests.conftest import SHARED_DATA
from tests.fakes.discord import TOKEN, FakeDiscord
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess

FIRST_PITCH = installation.MIDSEASON + timedelta(hours=9, minutes=5, seconds=1)  # A typed result needs a game.
REPEATS = 40
USUAL_PRIORS, USUAL_FOLLOWS = 10_000, 200
TEXT, CHART, LEAGUE, SUGGESTION = "text", "new chart", "league chart", "autocomplete"
_TARGETS = {TEXT: 10, CHART: 1.25, LEAGUE: 2, SUGGESTION: 2}


def script(player, rival, typed):
    """Return one fan's visit as (label, kind of reply, command, options)."""
    him, other = {"player": f"#{player.id}"}, {"player": f"#{rival.id}"}
    return [
        ("autocomplete", SUGGESTION, "project", {"focused": "player", "player": typed}),
        ("/help", TEXT, "help", {}),
        ("/project", CHART, "project", him),
        ("/project again", TEXT, "project", him),
        ("/project OPS", CHART, "project", him | {"stat": "ops"}),
        ("/prior set", CHART, "prior set", him | {"stat": "avg", "belief": "about .280"}),
        ("/project with a prior", CHART, "project", him),
        ("/prior show", TEXT, "prior show", him),
        ("/prior list", TEXT, "prior list", {}),
        ("/pa record", TEXT, "pa record", him | {"results": "HR, K", "date": "today"}),
        ("/pa list", TEXT, "pa list", {}),
        ("/pa undo", TEXT, "pa undo", {}),
        ("/pa record, on a player not asked about", TEXT, "pa record", other | {"results": "K", "date": "today"}),
        ("/pa undo", TEXT, "pa undo", {}),
        ("/whatif", CHART, "whatif", him | {"results": "3-for-4, 1 HR"}),
        ("/odds", CHART, "odds", him | {"mark": "30 HR"}),
        ("/odds on two marks", CHART, "odds", him | {"mark": "20/20"}),
        ("/odds on a career", CHART, "odds", him | {"mark": "200 career HR"}),
        ("/odds on a title", CHART, "odds", him | {"mark": "batting title"}),
        ("/leaders of a club", CHART, "leaders", {"team": player.team}),
        ("/team", CHART, "team", {"team": player.team}),
        ("/standings", CHART, "standings", {}),
        ("/forreal", CHART, "forreal", him),
        ("/compare", CHART, "compare", him | {"rival": f"#{rival.id}"}),
        ("/movers", CHART, "movers", {"team": player.team}),
        ("/crowd", CHART, "crowd", him | {"stat": "avg"}),
        ("/leaderboard", TEXT, "leaderboard", {}),
        ("/me", TEXT, "me", {}),
        ("/prospect value", CHART, "prospect value", {"rank": str(player.id % 100 + 1)}),
        ("/follow list", TEXT, "follow list", {}),
        ("/status", TEXT, "status", {}),
        ("/prior export", TEXT, "prior export", {}),
        ("/privacy export", TEXT, "privacy export", {}),
        ("/prior delete", TEXT, "prior delete", him),
        ("/player add", TEXT, "player add", {"name": f"Our {player.id}"}),
    ]


def as_typed(name, chance):
    """Return the start of a name, or a surname with two letters swapped."""
    if chance.random() < 0.75:
        return name[: chance.randint(1, len(name))].lower()
    last = name.split()[1]
    return last[0] + last[2:0:-1] + last[3:]


@contextlib.asynccontextmanager
async def floor_bot():
    """Give a function that times one round trip of the bare bot."""
    async with FakeDiscord() as loopback:
        channel = loopback.add_guild().channel
        arguments = ("-m", "benchmarks.floor_bot", loopback.url, loopback.gateway_url, TOKEN)
        process = await asyncio.create_subprocess_exec(sys.executable, *arguments)
        try:
            await loopback.until(lambda: loopback.interactions.syncs)
            await asyncio.sleep(2)

            async def round_trip():
                return (await loopback.slash("ping", channel)).answered_in

            yield round_trip
        finally:
            process.kill()
            await process.wait()


async def time_visits(folder, mlb, regulars, scale):
    """Return the seconds that each line of the script took, and the floor's between them."""
    chance, times, floors = random.Random(0), {}, []
    async with FakeDiscord(answer_within=3) as loopback, floor_bot() as floor:
        channel = loopback.add_guild().channel
        others = [(index, index) for index in range(1, USUAL_FOLLOWS * scale)]
        await installation.add_fans(
            folder, mlb, regulars, [(channel.guild.id, channel.id), *others], USUAL_PRIORS * scale
        )
        await installation.add_old_seasons(folder, mlb, scale - 1)
        async with BotProcess(loopback, folder, clock=mlb.clock, mlb_url=mlb.url, savant_url=mlb.savant_url):
            gc.collect()
            gc.freeze()  # This process's own pauses would be timed as the bot's.
            for visit, player in enumerate(chance.sample(regulars, REPEATS + 2)):
                rival = chance.choice([other for other in regulars if other is not player])
                for label, kind, command, options in script(player, rival, as_typed(player.name, chance)):
                    member = {"user": visit + 1, "permissions": discord.Permissions.all()}
                    reply = await loopback.slash(command, channel, **member, **options)
                    if reply.message and reply.message.body["embeds"][0]["color"] == Tone.ERROR:
                        raise RuntimeError(f"{label} was refused: {reply.text}")
                    if visit >= 2:  # The first visits warm the caches that every later one shares.
                        times.setdefault((label, kind), []).append(reply.answered_in)
                        floors.append(await floor())
            # A repeat would find its chart drawn already, so each of the league's lists is timed once.
            for over, stat in itertools.product(Period, ("woba", "fip")):
                reply = await loopback.slash("movers", channel, over=over.value, stat=stat)
                times.setdefault(("/movers, the league's first", LEAGUE), []).append(reply.answered_in)
            for stat in STATS:
                reply = await loopback.slash("leaders", channel, stat=stat, user=REPEATS + 3)
                times.setdefault(("/leaders, the league's first in each stat", LEAGUE), []).append(reply.answered_in)
    return times, floors


async def time_first_mentions(folder, mlb, regulars):
    """Return the seconds that commands take on a new bot, which has only totals and must fetch game logs."""
    by_team = list({player.team: player for player in regulars}.values())
    asked = [("project", {"player": f"#{player.id}"}) for player in by_team[:20]]
    asked += [("movers", {"team": player.team}) for player in by_team[20:]]
    times = {}
    async with (
        FakeDiscord(answer_within=3) as loopback,
        BotProcess(loopback, folder, clock=mlb.clock, mlb_url=mlb.url, savant_url=mlb.savant_url),
    ):
        channel = loopback.add_guild().channel
        for command, options in asked:
            reply = await loopback.slash(command, channel, **options)
            times.setdefault(f"/{command} on a new bot, with its fetch", []).append(reply.answered_in)
    return times


async def time_fresh_figures(folder, mlb, regulars):
    seconds = []
    async with open_app(installation.settings_for(folder, mlb), mlb.clock, offline=True) as app:
        for player in regulars[: REPEATS + 1]:
            chart = projection_card(await app.stories.project(Caller(1, 1), f"#{player.id}", "hr")).chart
            seconds.append(seconds_of(lambda chart=chart: fresh_figure_png(chart)))
    return seconds[1:]


async def playing_now(folder, mlb, regulars):
    """Leave out last year's regulars who are hurt, about whom some commands have nothing to say."""
    async with (
        open_app(installation.settings_for(folder, mlb), mlb.clock, offline=True) as app,
        app.db.read() as reading,
    ):
        records = await app.book.load_records(reading, [(player, Role.HITTER) for player in regulars])
    return [record.player for record in records if record.line.pa >= 150]


async def _measure(folder):
    async with FakeMlb(SetClock(installation.MIDSEASON)) as mlb:
        mlb.play_season(SHARED_DATA, installation.SEASON)
        regulars = await playing_now(folder / "usual", mlb, await installation.install(folder / "usual", mlb))
        shutil.copytree(folder / "usual", folder / "new")
        new = await time_first_mentions(folder / "new", mlb, regulars)
        await installation.fetch_game_logs(folder / "usual", mlb)
        shutil.copytree(folder / "usual", folder / "large")
        fresh = percentile_ms(await time_fresh_figures(folder / "usual", mlb, regulars))
        mlb.clock.set(FIRST_PITCH)
        games = [
            game for game in mlb.league.games.values() if game.day == FIRST_PITCH.date() and game.start < FIRST_PITCH
        ]
        clubs = {club for game in games for club in (game.away, game.home)}
        regulars = [player for player in regulars if player.team_id in clubs and player.level is Level.MAJORS]
        usual, floors = await time_visits(folder / "usual", mlb, regulars, 1)
        large, _ = await time_visits(folder / "large", mlb, regulars, 10)
    floor = percentile_ms(floors)
    rows = [
        figure(
            f"{label} ({kind}), p95",
            percentile_ms(seconds),
            fresh if kind in (CHART, LEAGUE) else floor,
            "ms",
            _TARGETS[kind],
        )
        for (label, kind), seconds in usual.items()
    ]
    rows += [figure(f"{label}, p95", percentile_ms(seconds), fresh, "ms", 1) for label, seconds in new.items()]
    worst = max(usual, key=lambda key: percentile_ms(large[key], 50) / percentile_ms(usual[key], 50))
    name = f"Ten times the data, worst median: {worst[0]}"
    return [*rows, figure(name, percentile_ms(large[worst], 50), percentile_ms(usual[worst], 50), "ms", 2)]


def measure():
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_measure(Path(folder)))
