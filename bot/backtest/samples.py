"""Past forecasts to learn from: what was known on a day, beside what happened next."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from bot.backtest.archive import Archive
from bot.backtest.tables import LINE
from core.house import talent
from core.house.environment import League, log_odds, season_days
from core.house.features import Features
from core.house.history import History
from core.house.inputs import InputReader, share_played
from core.house.links import Link
from core.house.parameters import ContactParameters, HistoryParameters
from core.house.rows import chosen, joined, sums
from core.house.tally import LINKS, Tally
from core.outcomes import Floats, Ints, Role, as_rows

_MEMORY = 0.9  # What a season counts for, next to the one after it.
_SHARES_PLAYED = (0.04, 0.1, 0.19, 0.34, 0.5, 0.68)
# Ranges are stated, and forecasts scored, for those who go on to play. The rest were mostly sent down for failing.
_FEWEST_TO_COME = 50


class SeasonRows(NamedTuple):
    """A row for each player and season."""

    year: Floats
    history: History
    results: Floats  # The whole season's, shaped as a tally's.
    setting: Floats  # His parks', and the league's as it turned out: its surprises are not the players'.
    sign_levels: Floats

    @property
    def recency(self) -> Floats:
        """Each row's weight. The game keeps changing, and so does how clubs use players."""
        weights = _MEMORY ** (self.year.max() - self.year)
        return np.asarray(weights * weights.sum() / (weights**2).sum())  # They add up to the sample's real worth.


class DayRows(NamedTuple):
    """A row for each player and day."""

    owner: Ints  # His row of `SeasonRows`.
    results: Floats  # Until then, as a tally has them.
    use: Features
    so_far: Floats  # The league's log odds until then.
    sign_levels: Floats
    setting: Floats  # From then on, as are the rest.
    successes: Floats
    tries: Floats


class TalentSample(NamedTuple):
    seasons: SeasonRows
    days: DayRows


def combined(samples: Sequence[TalentSample]) -> TalentSample:
    firsts = np.cumsum([0, *(len(sample.seasons.year) for sample in samples[:-1])])
    days = [each.days._replace(owner=each.days.owner + first) for each, first in zip(samples, firsts, strict=True)]
    return TalentSample(joined([sample.seasons for sample in samples]), joined(days))


def season_sample(
    archive: Archive,
    role: Role,
    year: int,
    league: League,
    centres: HistoryParameters,
    contact: ContactParameters | None,
) -> TalentSample:
    season, reader = archive.season(year), InputReader(role, league, centres, contact)
    opening, length = season_days(season)
    eve = archive.league(season.first_day)
    players = [
        facts
        for facts in archive.players(role, date(year, 12, 31))
        if facts.games and ((facts.player.position == "P") == (role is Role.PITCHER) or not archive.pitchers)
    ]
    count, games = len(players), [game for facts in players for game in facts.games]
    owners = np.repeat(np.arange(count), [len(facts.games) for facts in players])
    history, played = reader.history(players, eve), reader.game_rows(players, eve)
    lines, environment = as_rows([game.line for game in games]), league.environment(eve)
    results = reader.results(games, lines, environment)
    # What is to be predicted is what really happened, with no credit for contact.
    results[:, :, LINKS] = InputReader(role, league, centres).results(games, lines, environment)[:, :, LINKS]
    daily = archive.without_pitchers(archive.games(Role.HITTER, year)).groupby("day")[LINE].sum()
    league_days = np.array([day.toordinal() - opening for day in daily.index])

    def from_day(day: float) -> tuple[Floats, Floats]:
        """Return the results from a day on, and the setting that they came in."""
        later = sums(owners, results * (played.last_day >= day)[:, None, None], count)
        turned_out = log_odds(daily.to_numpy(float)[league_days >= day].sum(axis=0))
        return later, turned_out + later[:, 2, LINKS] / (later[:, 1, LINKS] + 1e-9)

    def on_day(day: int) -> DayRows:
        environment, earlier = (
            league.environment(archive.league(date.fromordinal(opening + day))),
            played.last_day < day,
        )
        tally = Tally.of(chosen(played, earlier), owners[earlier], count, float(day), role)
        later, setting = from_day(day)
        rows = DayRows(
            np.arange(count),
            tally.results,
            talent.use_features(role, history, tally, share_played(tally.day, season)),
            np.tile(environment.by_year[0], (count, 1)),
            np.tile(environment.signs, (count, 1)),
            setting,
            later[:, 0, LINKS],
            later[:, 1, LINKS],
        )
        return chosen(
            rows, rows.tries[:, Link.STRIKEOUT] >= min(_FEWEST_TO_COME, np.median(rows.tries[:, Link.STRIKEOUT]))
        )

    days = joined([on_day(round(length * share)) for share in _SHARES_PLAYED])
    sign_levels = np.tile(league.environment(archive.league(date(year, 12, 31))).signs, (count, 1))
    return TalentSample(SeasonRows(np.full(count, float(year)), history, *from_day(-np.inf), sign_levels), days)
