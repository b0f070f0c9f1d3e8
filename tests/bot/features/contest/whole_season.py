"""A season's contest among 30 fans, through the slash commands, on 2023's plate appearances from the loopback MLB.

Nobody knows a real player's true talent, so a fan's belief is the player's actual 2023 rate plus an error. The first
fan's errors are the smallest, and the last fan's the largest.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from sqlalchemy import select

from bot.clock import SetClock
from bot.delivery.outbox import decode_card
from bot.features.contest.jobs import post_awards
from bot.ui import words
from core.guesses import about_sd
from core.outcomes import Line, Outcome
from core.stats import STATS
from storage.tables.outbox import outbox
from tests.bot.features.contest.playing import rows_of, say
from tests.fakes.mlb.server import FakeMlb
from tests.server import Server

FANS = 30
ERRORS = np.linspace(0.2, 2.5, FANS)  # In the spread that "about" means.
_STATS = [STATS[key] for key in ("hr", "avg", "ops", "k", "bb")]
_REGULAR = 400  # Plate appearances.
_OUTCOMES = {
    "strikeout": Outcome.STRIKEOUT,
    "walk": Outcome.WALK,
    "intent_walk": Outcome.INTENTIONAL_WALK,
    "hit_by_pitch": Outcome.HIT_BY_PITCH,
    "single": Outcome.SINGLE,
    "double": Outcome.DOUBLE,
    "triple": Outcome.TRIPLE,
    "home_run": Outcome.HOME_RUN,
    "sac_fly": Outcome.SAC_FLY,
    "sac_bunt": Outcome.SAC_BUNT,
}


@dataclass
class Outcomes:
    ranks: list  # Of each fan, the truest first.
    points: list
    champion_named: bool


async def play_season(shared_data, database_url, *, entries, teams=None, same_players=False, seed=0):
    rng, clock = np.random.default_rng(seed), SetClock(datetime(2023, 3, 28, 16, tzinfo=UTC))
    async with FakeMlb(clock) as mlb, Server.running(database_url, clock=clock, mlb_url=mlb.url) as server:
        mlb.play_season(shared_data, 2023, teams)
        await server.app.daily_sync.sync()
        server.env.bot.get_cog("Help").replies._painter = None  # Hundreds of charts that nobody looks at.
        regulars = [pair for pair in _regulars(mlb) if pair[0] in server.app.directory.players]
        fans = [server.fan(f"fan{number}") for number in range(FANS)]

        async def enter(count, first):
            for fan, error, chosen in zip(fans, ERRORS, picks, strict=True):
                for turn, index in enumerate(chosen[first : first + count], first):
                    player, line = regulars[index]
                    await _believe(fan, player, line, _STATS[turn % len(_STATS)], error * rng.standard_normal())

        # Most entries are made before Opening Day, and the rest in June.
        picks, late = [rng.permutation(len(regulars)) for _ in fans], entries // 5
        picks = picks[:1] * FANS if same_players else picks
        await enter(entries - late, 0)
        clock.set(datetime(2023, 6, 1, 14, tzinfo=UTC))
        await server.app.daily_sync.sync()
        await enter(late, entries - late)
        clock.set(datetime(2023, 10, 5, 14, tzinfo=UTC))
        await post_awards(server.app.closer)  # Too early: the bot has not caught up with MLB.
        await server.app.daily_sync.sync()
        await post_awards(server.app.closer)

        page = await fans[0].slash("leaderboard")
        assert page.embed.title == "2023 final standings", page.text
        rows = await rows_of(fans[0], page)
        for _ in range(2):
            page = await fans[0].click(page, "Next")
            rows |= await rows_of(fans[0], page)
        async with server.app.db.read() as connection:
            [card] = map(decode_card, await connection.scalars(select(outbox.c.card)))
        ranks, points = zip(*(rows[fan.id] for fan in fans), strict=True)
        return Outcomes(ranks, points, card.text.startswith(words.printed_name(f"fan{ranks.index(1)}")))


async def _believe(fan, player, line, stat, error):
    actual = float(stat.true_value(line.counts / line.pa))
    value = max(actual + error * about_sd(stat, actual), actual / 4)
    if stat.is_count:  # In June he may already have more than a wild fan's number, who then names none.
        await fan.slash("prior set", player=f"#{player}", stat=stat.key, belief=f"about {value * line.pa:.0f}")
    else:
        await say(fan, f"about {words.number(stat, value)}", player, stat.key)


def _regulars(mlb):
    outcomes = defaultdict(list)
    for game in mlb.league.games.values():
        for play in game.plays:
            outcomes[play.batter].append(_OUTCOMES.get(play.event, Outcome.OUT))
    return [(player, Line.of(seen)) for player, seen in sorted(outcomes.items()) if len(seen) >= _REGULAR]
