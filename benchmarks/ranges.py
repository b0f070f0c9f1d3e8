"""Whether the house's ranges are true: where in its forecast each real outcome fell, as a level from 0 to 1."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bot.backtest.archive import lines_of
from bot.backtest.tables import LINE
from core.outcomes import EMPTY, Role
from core.people import Level
from core.projection import PlayingTime, project
from core.stats import STATS

RATES = {Role.HITTER: ("woba", "avg", "k", "bb"), Role.PITCHER: ("fip", "p_k", "p_bb")}
FEWEST_PA = 50
ROOKIE_PA, VETERAN_PA = 130, 1000  # In the majors, over the six seasons before.


def _what_followed(archive, house, role, day, wanted):
    games = archive.games(role, day.year)
    rest = games[games.day >= pd.Timestamp(day)].groupby("player_id")[LINE].sum()
    lines = dict(zip(rest.index, lines_of(rest), strict=True))
    players = [
        facts
        for facts in archive.players(role, day)
        if role in facts.player.roles and wanted(facts, lines.get(facts.player.id, EMPTY))
    ]
    for facts, outlook in zip(players, house.outlooks(players, archive.league(day)), strict=True):
        yield facts, outlook, lines.get(facts.player.id, EMPTY)


def rate_levels(archive, house, role, day):
    """A rate's luck depends on the sample, so each forecast is told how many turns the player went on to have."""
    rows = []
    for facts, outlook, line in _what_followed(archive, house, role, day, lambda _, line: line.pa >= FEWEST_PA):
        pa = sum(past.line.pa for past in facts.past if past.level is Level.MAJORS)
        career = "rookie" if pa < ROOKIE_PA else "veteran" if pa >= VETERAN_PA else "between"
        for stat in map(STATS.get, RATES[role]):
            rest = project(outlook.project(stat).belief, EMPTY, PlayingTime.fixed(line.pa, 0)).final
            level = float(rest.at_most(np.array([stat.under(outlook.constants).of(line)]))[0])
            rows.append((role, stat.label, day.month, career, level, level))
    return pd.DataFrame(rows, columns=["role", "stat", "month", "career", "low", "high"])


def home_run_levels(archive, house, day):
    """For regulars, chosen on what they had played by then. A count spans a stretch of levels."""

    def is_regular(facts, _):
        return sum(game.line.pa for game in facts.games) >= max(20, 350 * (1 - facts.team_games_left / 162))

    rows = [
        (day.month, *outlook.project(STATS["hr"]).rest.at_most(np.array([line.hr - 1, line.hr])))
        for _, outlook, line in _what_followed(archive, house, Role.HITTER, day, is_regular)
    ]
    return pd.DataFrame(rows, columns=["month", "low", "high"])


def inside(levels, share):
    """Return the part of the outcomes that fell in the central `share` of their forecasts."""
    low, high = levels.low - 1e-9, levels.high + 1e-9
    return ((np.minimum(high, 0.5 + share / 2) - np.maximum(low, 0.5 - share / 2)) / (high - low)).clip(0, 1).mean()


def coverage(levels, keys):
    rows = [
        (*key, len(group), *(inside(group, share) for share in (0.5, 0.8, 0.95))) for key, group in levels.groupby(keys)
    ]
    return pd.DataFrame(rows, columns=[*keys, "forecasts", "cover50", "cover80", "cover95"])


def draw(homers, rates, path):
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    shares = np.linspace(0, 1, 21)
    panels = {
        "Home runs to come": {"regulars": homers},
        "Hitters' rates": dict(list(rates[rates.role == Role.HITTER].groupby("stat"))),
        "Pitchers' rates": dict(list(rates[rates.role == Role.PITCHER].groupby("stat"))),
    }
    for axes, (title, groups) in zip(figure.subplots(1, 3, sharey=True), panels.items(), strict=True):
        axes.plot([0, 100], [0, 100], color="0.6", linestyle="--", linewidth=1, label="perfect")
        for name, levels in groups.items():
            axes.plot(100 * shares, [100 * inside(levels, share) for share in shares], label=name)
        axes.set(title=title, xlabel="Stated range (%)", xlim=(0, 100), ylim=(0, 100))
        axes.legend(frameon=False)
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set_ylabel("Outcomes inside it (%)")
    figure.savefig(path, dpi=100)
