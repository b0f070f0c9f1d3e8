"""What the contest's commands cost in September, with 200 fans at the entry cap on 400 invented hitters.

python -m benchmarks.contest_speed
"""

import asyncio
import gc
import tempfile
import time
from datetime import UTC, date, datetime, timedelta
from statistics import median

import numpy as np
from msgspec import structs
from sqlalchemy import insert

from bot.features.contest.crowd_card import crowd_card
from bot.features.contest.fan_record_card import fan_record_card
from bot.features.contest.leaderboard_card import leaderboard_card
from bot.features.projections.cards import projection_card
from bot.ui.caller import Caller
from core.contest.scoring import MAX_LIVE_CALLS, morning_of
from core.game_lines import Credit, GameLine
from core.outcomes import Line, Outcome, Role
from storage import calls
from storage.official import save_lines
from storage.tables.fans import spoiler_delays
from tests.core.samples import MIX
from tests.server import Server, add_red_sox, player_row

FANS, HITTERS, GAMES = 200, 400, 150
PLAIN, DELAYED = Caller(1, 1, 1), Caller(1, 1, 2)


def game(rng, player, number):
    day = date(2015, 4, 7) + timedelta(days=number)
    start = morning_of(day) + 14 * 3600
    turns = tuple(Credit(n, Outcome(code), start, start) for n, code in enumerate(rng.choice(len(MIX), 4, p=MIX)))
    line = Line.of(turn.outcome for turn in turns)._replace(games=1)
    return GameLine(number + 1, player, Role.HITTER, 2015, day, 1, line, started_at=start, seen_at=start, credits=turns)


async def fill(server, rng):
    """Everyone has a prior on hitter 1, half on a total. Their other entries are copies, on random hitters."""
    app = server.app
    await add_red_sox(server)
    await server.store(players=[player_row(n, f"Hitter {n}") for n in range(1, HITTERS + 1)])
    for user in range(1, FANS + 1):
        stat, number = ("ops", round(rng.uniform(0.8, 0.9), 3)) if user % 2 else ("hr", rng.integers(18, 30))
        await app.priors.set_prior(Caller(user, 1, 1), "#1", stat, f"about {number}")
    async with app.db.write() as connection:
        for user in range(1, FANS + 1):
            [call] = await calls.calls_of_user(connection, 1, 2015, user)
            others = 2 + rng.permutation(HITTERS - 1)[: MAX_LIVE_CALLS - 1]
            await calls.start_calls(connection, [structs.replace(call, player_id=int(other)) for other in others])
        for player in range(1, HITTERS + 1):
            await save_lines(connection, [game(rng, player, number) for number in range(GAMES)])
        await connection.execute(insert(spoiler_delays), {"channel_id": 2, "scope_id": 1, "seconds": 600})


async def measure(work, repeats):
    """Return the median CPU milliseconds, and the most that the event loop's thread spent without a break."""
    costs, longest = [], 0.0
    for _ in range(repeats):
        started, task = time.process_time(), asyncio.ensure_future(work())
        while not task.done():
            turn = time.thread_time()
            await asyncio.wait([task], timeout=0.002)
            longest = max(longest, time.thread_time() - turn)
        await task
        costs.append(time.process_time() - started)
    return 1000 * median(costs), 1000 * longest


async def main(url):
    rng = np.random.default_rng(0)
    async with Server.running(url) as server:
        app = server.app
        await fill(server, rng)
        tonight = [game(rng, player, GAMES) for player in range(2, 20)]
        server.clock.set(datetime.fromtimestamp(tonight[0].seen_at + 60, UTC))
        async with app.db.write() as connection:
            await save_lines(connection, tonight)
        gc.freeze()  # As the running bot does.

        unasked = iter(range(20, HITTERS))  # A repeat would be cached.

        async def project():
            projection_card(await app.stories.project(PLAIN, f"#{next(unasked)}", "ops"))

        async def board(caller=PLAIN):
            leaderboard_card(*await app.boards.leaderboard(caller, None), 1)

        async def me():
            fan_record_card(await app.boards.fan_record(PLAIN, None))

        async def pool():
            crowd_card(await app.crowds.crowd(PLAIN, "#1", None))

        unit, _ = await measure(project, 7)
        print(f"{'':48}{'CPU ms':>8}{'/project':>10}{'longest turn':>14}")
        for name, work, repeats in (
            ("scoring all 5,000 entries (the background job)", lambda: app.scorer.rescore(PLAIN.scope_id), 1),
            ("/leaderboard", board, 7),
            ("/leaderboard, 18 hitters behind a spoiler delay", lambda: board(DELAYED), 3),
            ("/me", me, 3),
            ("/crowd of 100", pool, 3),
        ):
            cost, longest = await measure(work, repeats)
            print(f"{name:48}{cost:8.0f}{cost / unit:9.1f}x{longest:11.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(f"sqlite:///{folder}/contest.db"))
