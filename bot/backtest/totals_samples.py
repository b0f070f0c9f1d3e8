"""Past days to learn totals from: what was known that morning, beside what each player went on to do."""

from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
from msgspec import structs

from bot.backtest.archive import Archive, lines_of
from bot.backtest.tables import LINE, OUTCOMES
from core.house.environment import season_days
from core.house.facts import LeagueFacts, PlayerFacts
from core.house.talent_model import Mixes, TalentModel
from core.house.totals.work import columns_of
from core.house.totals.workload import STATUSES, Workload, read
from core.outcomes import Floats, Role
from core.people import RosterStatus
from core.published import Publisher

_SHARES_PLAYED = (0.02, 0.08, 0.17, 0.3, 0.45, 0.6, 0.75, 0.87, 0.96)
_LONG_SHOTS = 8  # Most who have neither a job nor a recent game will never play, so one stands for this many.
_FIRST_WEEK = timedelta(days=7)


class TotalsSample(NamedTuple):
    """A row for each player and day."""

    load: Workload
    talent: Mixes
    year: Floats
    weight: Floats
    followed: Floats  # Work, from that day on.
    outcomes: Floats  # Likewise his outcomes.


def season_sample(archive: Archive, role: Role, year: int, talent: TalentModel) -> list[TotalsSample]:
    opening, length = season_days(archive.season(year))
    # Days differ from year to year, so that no weekday or deadline is learned by heart.
    days = [opening, *(opening + round(length * share) + year % 5 - 2 for share in _SHARES_PLAYED)]
    return [day_sample(archive, role, date.fromordinal(day), talent) for day in days]


def day_sample(archive: Archive, role: Role, as_of: date, talent: TalentModel) -> TotalsSample:
    players, weights = [], []
    for facts in archive.players(role, as_of):
        if facts.player.position == "P" and role is Role.HITTER and not facts.published:
            continue
        lately = facts.games or any(line.season == as_of.year - 1 and line.team_id for line in facts.past)
        weight = 1 if lately or facts.published_by(Publisher.STEAMER) else _LONG_SHOTS
        if (facts.player.id + as_of.toordinal()) % weight == 0:
            players.append(facts)
            weights.append(weight)
    games, league = archive.games(role, as_of.year), archive.league(as_of)
    future = games[games.day >= pd.Timestamp(as_of)].groupby("player_id")[LINE].sum()
    followed = future.reindex([facts.player.id for facts in players], fill_value=0)
    return TotalsSample(
        read(_with_whole_rosters(archive, players, league), league),
        talent.assess(players, league),
        np.full(len(players), float(as_of.year)),
        np.array(weights, dtype=np.float64),
        columns_of(list(lines_of(followed)), role),
        followed[OUTCOMES].to_numpy(float),
    )


def _with_whole_rosters(archive: Archive, players: list[PlayerFacts], league: LeagueFacts) -> list[PlayerFacts]:
    """Give everyone a status, as the bot's rosters do. Moves alone miss whoever has not moved or played.

    This looks a week ahead to see who made the club, which is fair in a fit and never done in a forecast.
    """
    if all(facts.player.status is RosterStatus.UNKNOWN for facts in players) and league.so_far.pa:
        return players
    season, role = league.season, players[0].role
    opening = date.fromordinal(season_days(season)[0])
    # The lists are filled on Opening Day itself.
    moved = archive.rosters.statuses(max(league.as_of, opening + timedelta(days=1)), season.first_day, {})
    if not moved:
        return players
    made_it = set(archive.games_before(role, opening + _FIRST_WEEK).player_id)

    def status_of(facts: PlayerFacts) -> RosterStatus:
        if league.as_of > opening and (facts.games or facts.player.status is not RosterStatus.UNKNOWN):
            return facts.player.status
        if moved.get(facts.player.id, RosterStatus.UNKNOWN) is not RosterStatus.UNKNOWN:
            return moved[facts.player.id]
        if facts.player.id in made_it:
            return RosterStatus.ACTIVE
        return RosterStatus.MINORS if facts.published or not league.publishers else RosterStatus.INACTIVE

    return [replace(facts, player=structs.replace(facts.player, status=status_of(facts))) for facts in players]


def with_gaps(load: Workload, random: np.random.Generator) -> Workload:
    """Withhold inputs from some rows, so that one model serves whatever the bot could not fetch."""
    count = len(load.day)
    kept = np.array([[1, 1], [0, 0], [1, 0], [0, 1]])[random.choice(4, count, p=[0.72, 0.2, 0.04, 0.04])]
    roster = random.choice(3, count, p=[0.5, 0.35, 0.15])  # All of it, only the injured lists, or none.
    return load._replace(
        published=load.published * kept[:, :, None],
        publishers=load.publishers * kept,
        status=np.where(roster == 0, load.status, STATUSES.index(RosterStatus.UNKNOWN)),
        hurt=load.hurt * (roster < 2),
    )
