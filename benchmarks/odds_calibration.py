"""Do the odds that `/odds` states, and the ranges on the cards, come true as often as stated?

python -m benchmarks.odds_calibration --data DIR --keep FOLDER
"""

import argparse
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.totals import SEASONS, house_before
from bot.backtest.archive import Archive, lines_of
from bot.backtest.tables import LINE
from core.house.parks import NATIONAL_LEAGUE
from core.joint_odds import joint_chance
from core.odds import chance_of, settled
from core.outcomes import EMPTY, Role
from core.outlook import project_all
from core.people import Level
from core.published import Publisher
from core.reading.marks import Mark
from core.stats import STATS
from core.titles import contenders, lowest_leads, needed_to_qualify, title_chances

# fmt: off
MARKS = {
    "pa": (200, 400, 502, 600, 700), "hr": (10, 15, 20, 25, 30, 35, 40, 45, 50), "hits": (50, 100, 150, 180, 200),
    "r": (25, 50, 75, 100, 120), "rbi": (25, 50, 75, 100, 120), "sb": (5, 10, 20, 30, 40, 50),
    "doubles": (10, 20, 30, 40), "tb": (100, 200, 250, 300, 350), "avg": (0.225, 0.25, 0.275, 0.3, 0.32),
    "obp": (0.3, 0.35, 0.4), "slg": (0.4, 0.5, 0.6), "ops": (0.7, 0.8, 0.9, 1.0), "woba": (0.3, 0.35, 0.4),
    "wrc_plus": (80, 100, 120, 150), "k": (0.15, 0.2, 0.3), "bb": (0.05, 0.1, 0.15),
    "ip": (50, 100, 162, 180, 200), "p_so": (50, 100, 150, 200, 250), "w": (5, 10, 15, 20), "sv": (5, 10, 20, 30, 40),
    "p_hr": (10, 20, 30), "era": (2.5, 3.0, 3.5, 4.0, 5.0), "whip": (1.0, 1.15, 1.3, 1.5), "fip": (3.0, 3.5, 4.0, 5.0),
    "k9": (8, 10, 12), "p_k": (0.2, 0.25, 0.3), "p_bb": (0.05, 0.08, 0.11),
}
JOINT_MARKS = (
    {"hr": 20, "sb": 20}, {"hr": 30, "sb": 30}, {"hr": 30, "rbi": 100}, {"avg": 0.28, "hr": 20}, {"r": 80, "rbi": 80},
    {"w": 12, "p_so": 180}, {"era": 3.5, "ip": 150},
)
# fmt: on
TITLES = ("hr", "rbi", "sb", "avg", "w", "p_so", "sv", "era")
MONTHS = (5, 7, 9)
EDGES = (0, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 1)
REGULAR = {Role.HITTER: 200, Role.PITCHER: 170}  # Turns expected of him, at a whole season's pace.
ROOKIE_PA = 130  # In the majors, before this season.


class Day:
    """One role's outlooks on a past morning, beside the final lines. Nothing later decides who is asked about."""

    def __init__(self, archive, house, role, day):
        self.role, self.day, self.season = role, day, archive.season(day.year)
        self.players = [facts for facts in archive.players(role, day) if _on_a_club(facts, day.year)]
        self.outlooks = house.outlooks(self.players, archive.league(day))
        totals = archive.stints(role, day.year).groupby("player_id")[LINE].sum()
        lines = dict(zip(totals.index, lines_of(totals), strict=True))
        self.finals = [lines.get(facts.player.id, EMPTY) for facts in self.players]
        left = [(facts.team_games_left or self.season.games) / 162 for facts in self.players]
        self.regulars = [n for n, view in enumerate(self.outlooks) if view.time.mean >= REGULAR[role] * left[n]]
        self.when = "Opening Day" if day <= self.season.first_day else "in season"

    def projections(self, stat):
        """Counts are asked of everyone, and rates of regulars. A rate of nothing is no answer."""
        places = range(len(self.players)) if stat.is_count else self.regulars
        for place, projection in zip(places, project_all(stat, [self.outlooks[n] for n in places]), strict=True):
            if (final := projection.basis.stat.of(self.finals[place])) is not None:
                yield place, projection, final

    def odds(self, keys):
        for stat in self._of_role(keys):
            for _, projection, final in self.projections(stat):
                for mark in (_mark(stat.key, threshold) for threshold in MARKS[stat.key]):
                    if settled(mark, projection.so_far, season_over=False) is None:
                        yield stat.key, chance_of(mark, projection), settled(mark, final, season_over=True)

    def joint_odds(self):
        for marks in ([_mark(*each) for each in joint.items()] for joint in JOINT_MARKS):
            for place in self.regulars if marks[0].stat.role is self.role else ():
                view, final = self.outlooks[place], self.finals[place]
                if 0.02 < min(chance_of(mark, view.project(mark.stat)) for mark in marks) < 1:
                    happened = all(settled(mark, mark.stat.of(final), season_over=True) for mark in marks)
                    yield "joint", joint_chance(marks, view), happened

    def title_odds(self):
        """Each is taken to stay in the league of his last club, since a history knows no other."""
        for stat in self._of_role(TITLES):
            need, games = needed_to_qualify(self.role, self.season.games), self.season.games
            volume = STATS["pa" if self.role is Role.HITTER else "ip"]
            for national in (False, True):
                league = [n for n, f in enumerate(self.players) if (f.player.team_id in NATIONAL_LEAGUE) == national]
                figures = {
                    n: stat.of(self.finals[n]) for n in league if stat.is_count or volume.of(self.finals[n]) >= need
                }
                best = (min if lowest_leads(stat) else max)(figures.values())
                field = [league[n] for n in contenders(stat, [self.outlooks[n] for n in league], games)]
                for place, chance in zip(
                    field, title_chances(stat, [self.outlooks[n] for n in field], games), strict=True
                ):
                    yield "title", chance, figures.get(place) == best

    def levels(self):
        """Yield the stretch of levels, from 0 to 1, at which each regular's final figure fell in its forecast."""
        regulars = set(self.regulars)
        for stat in self._of_role(MARKS):
            for place, projection, final in self.projections(stat):
                if place in regulars:
                    pa = sum(past.line.pa for past in self.players[place].past if past.level is Level.MAJORS)
                    ends = np.array([final - stat.step / 2, final + stat.step / 2])
                    yield stat.key, self.when, pa < ROOKIE_PA, *projection.final.at_most(ends)

    def _of_role(self, keys):
        return [STATS[key] for key in keys if STATS[key].role is self.role]


def _mark(key, threshold):
    return Mark(STATS[key], threshold, not lowest_leads(STATS[key]))


def _on_a_club(facts, year):
    lately = facts.games or any(line.season == year - 1 and line.level is Level.MAJORS for line in facts.past)
    return bool(facts.published_by(Publisher.STEAMER) or (lately and facts.role in facts.player.roles))


def odds_table(answers):
    return pd.DataFrame(answers, columns=["mark", "stated", "happened"]).astype({"happened": float})


def calibration(odds, edges=EDGES):
    bands = odds.groupby(pd.cut(odds.stated, edges, include_lowest=True), observed=True)
    return bands.agg(questions=("stated", "size"), stated=("stated", "mean"), happened=("happened", "mean"))


def by_mark(odds):
    """Return how often marks were reached over how often they were said to be, and both tails in percent."""
    rows = {}
    for mark, part in odds.groupby("mark", sort=False):
        opening = part[part.when == "Opening Day"]
        rows[mark] = {
            "all": part.happened.sum() / part.stated.sum(),
            "Opening Day": opening.happened.sum() / opening.stated.sum(),
        }
        for name, low, high in (("1-10%", 0.01, 0.1), ("35-65%", 0.35, 0.65), ("over 95%", 0.95, 1)):
            band = part[part.stated.between(low, high)]
            rows[mark][name] = f"{100 * band.stated.mean():.1f} / {100 * band.happened.mean():.1f} ({len(band)})"
    return pd.DataFrame.from_dict(rows, orient="index")


def coverage(levels):
    """Return the percent of final figures inside the 80% range. A tie with one of its ends counts in part."""
    low, high = levels.low - 1e-9, levels.high + 1e-9
    levels = levels.assign(inside=100 * ((np.minimum(high, 0.9) - np.maximum(low, 0.1)) / (high - low)).clip(0, 1))
    table = levels.pivot_table("inside", "stat", "when", sort=False)
    return table.assign(rookies=levels[levels.rookie].groupby("stat").inside.mean())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the history folder")
    parser.add_argument("--keep", type=Path, required=True, help="a folder for the fits, which are reused")
    arguments = parser.parse_args()
    archive, odds, levels = Archive(arguments.data), [], []
    for year in SEASONS:
        house = house_before(archive, year, arguments.keep)
        for as_of in (archive.season(year).first_day, *(date(year, month, 1) for month in MONTHS)):
            for day in (Day(archive, house, role, as_of) for role in Role):
                odds.append(odds_table([*day.odds(MARKS), *day.joint_odds(), *day.title_odds()]).assign(when=day.when))
                levels += day.levels()
    odds = pd.concat(odds)
    counts = odds.mark.isin([key for key in MARKS if STATS[key].is_count])
    kinds = {
        "counts": counts,
        "rates": odds.mark.isin(MARKS) & ~counts,
        **{k: odds.mark == k for k in ("joint", "title")},
    }
    for kind, rows in kinds.items():
        print(kind, calibration(odds[rows]).round(4), sep="\n", end="\n\n")
    print(by_mark(odds).round(2).to_string(), end="\n\n")
    print(coverage(pd.DataFrame(levels, columns=["stat", "when", "rookie", "low", "high"])).round(1).to_string())


if __name__ == "__main__":
    main()
