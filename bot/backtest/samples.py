"""Past forecasts to learn from: what was known on a day, beside what happened next."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from bot.backtest.archive import Archive
from bot.backtest.tables import LINE
from core.house import links, talent
from core.house.environment import League, log_odds, season_days
from core.house.history import History
from core.house.parameters import HistoryParameters
from core.house.reading import Reader, Rows
from core.house.tally import Tally
from core.outcomes import Floats, Role

_MEMORY = 0.9  # What a season counts for, next to the one after it.
SHARES_PLAYED = (0.0, 0.03, 0.09, 0.18, 0.33, 0.5, 0.67, 0.82, 0.94)


class Sample(NamedTuple):
    """A row for each player and day."""

    year: Floats
    history: History
    tally: Tally
    signs: Floats
    so_far: Floats  # The league's log odds until then.
    setting: Floats  # His parks' from then on, and the league's as it turned out: its surprises are not the players'.
    games_left: Floats
    known: Floats  # 1 for a player who had played by then, so that nothing later put him in the sample.
    successes: Floats  # From then on, as are the rest.
    tries: Floats
    pa: Floats

    @property
    def recency(self) -> Floats:
        """Each row's weight. The game keeps changing, and so does how clubs use players."""
        return np.asarray(_MEMORY ** (self.year.max() - self.year))


def joined(parts: Sequence[Rows]) -> Rows:
    columns = zip(*parts, strict=True)
    return type(parts[0])(
        *(joined(column) if isinstance(column[0], tuple) else np.concatenate(column) for column in columns)
    )


def season_sample(archive: Archive, role: Role, year: int, league: League, history: HistoryParameters) -> Sample:
    opening, length = season_days(archive.season(year))
    reader = Reader(role, league, history)
    days = (archive.season(year).first_day, *(date.fromordinal(opening + round(length * s)) for s in SHARES_PLAYED[1:]))
    return joined([day_sample(archive, role, day, reader) for day in days])


def day_sample(archive: Archive, role: Role, as_of: date, reader: Reader, until: date = date.max) -> Sample:
    def from_then(role: Role) -> pd.DataFrame:
        games = archive.games(role, as_of.year)
        return games[games.day.between(pd.Timestamp(as_of), pd.Timestamp(until))]

    future = from_then(role).groupby("player_id")[LINE].sum()
    players = [
        facts
        for facts in archive.players(role, as_of, also=future.index)
        if (facts.player.position == "P") == (role is Role.PITCHER) or not archive.pitchers
    ]
    lines = future.reindex([facts.player.id for facts in players], fill_value=0).to_numpy(float)
    successes, tries = links.trials(lines)
    now = reader.now(players, archive.league(as_of))
    turned_out = log_odds(archive.without_pitchers(from_then(Role.HITTER))[LINE].to_numpy(float).sum(axis=0))
    return Sample(
        year=np.full(len(players), float(as_of.year)),
        history=now.history,
        tally=now.tally,
        signs=talent.signs(role, now.history, now.tally, now.share_played),
        so_far=np.tile(now.environment.by_year[0], (len(players), 1)),
        setting=turned_out + now.schedule,
        games_left=now.games_left,
        known=np.array([facts.player.team_id is not None for facts in players], dtype=np.float64),
        successes=successes * links.heeded(role),
        tries=tries * links.heeded(role),
        pa=links.usage(lines)[:, links.PA],
    )
