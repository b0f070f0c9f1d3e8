from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest

from core.game_lines import Credit, GameLine
from core.ledger import merge, season_line
from core.outcomes import Line, Outcome, Role
from core.outlook import Outlook
from core.prior_moves import prior_moves
from core.priors import Prior, state_terms
from core.projection import PlayingTime
from core.reading.beliefs import parse_belief
from core.stats import STATS

START = datetime(2015, 4, 20, 23, tzinfo=UTC)
MIX = np.array([20, 8, 1, 1, 15, 5, 0.5, 3, 45, 0.7, 0.7, 0.1]) / 100
BELIEFS = {
    "hr": ["8 or 16", "about 30", "10 to 25", "about 10 or 40"],
    "avg": [".250 or .300", "about .280"],
    "ops": [".700 or .900", "about .800", ".650 to .850"],
    "fip": ["about 3.50", "3.00 or 4.50"],
}


def outlook(mix, ledger=()):
    line = season_line(ledger)
    time = PlayingTime(np.array([200, 400, 600]) - line.pa, np.array([0.2, 0.3, 0.5]))
    return Outlook(mix, np.diag(mix) / 800, time, line)


def season(random):
    """A total, then games with and without their plays, of which one was suspended for a fortnight."""
    games = [GameLine(0, 1, Role.HITTER, 2015, date(2015, 4, 19), 0, Line(so=9, single=9, hr=2, out=30))]
    for count in range(20):
        start, outcomes = START + timedelta(days=count), list(map(Outcome, random.choice(12, 4, p=MIX)))
        hours = [1, 2, 340, 341] if count == 3 else [1, 2, 3, 4]
        ends = [start.timestamp() + 3600 * hour for hour in hours]
        turns = tuple(Credit(index, outcomes[index], end, end) for index, end in enumerate(ends) if count % 5)
        game = (count + 1, 1, Role.HITTER, 2015, start.date(), 1, Line.of(outcomes))
        games.append(GameLine(*game, started_at=start.timestamp(), credits=turns))
    return games


@pytest.mark.parametrize("key", BELIEFS)
@pytest.mark.parametrize("kept", [0, 17])
def test_many_at_once_agree_with_one_at_a_time(key, kept):
    random, stat, priors = np.random.default_rng(1), STATS[key], []
    for count in range(60):
        saved = START + timedelta(hours=random.uniform(-200, 550) if count % 3 else 24 * (count % 20) + 2.5)
        guesses = parse_belief(BELIEFS[key][count % len(BELIEFS[key])], stat)
        mix = MIX if count % 2 else random.dirichlet(MIX * 2000)
        terms = state_terms(stat, guesses, outlook(mix), 600 if count % 3 else None, preseason=count % 7 == 0)
        priors.append(Prior(count, 1, key, 2015, terms, saved.timestamp(), (saved - timedelta(hours=9)).date()))
    games = season(random)
    ledgers = [merge(games[:kept], []), merge(games, [])]
    views = [outlook(MIX, ledger) for ledger in ledgers]
    moves = {move.prior.user_id: move for move in prior_moves(priors, views, ledgers)}
    assert len(moves) > 40
    for prior in priors:
        assert prior.evidence(ledgers[1]) == Line.total(map(prior.sees, ledgers[1]))
        before, after = (prior.project_each([view], [ledger])[0] for view, ledger in zip(views, ledgers, strict=True))
        together = prior.project_each(views, ledgers)
        assert [each.expected for each in together] == pytest.approx([before.expected, after.expected])
        figures = [each.expected if stat.is_count else each.belief.mean for each in (before, after)]
        if (move := moves.get(prior.user_id)) is None:
            assert prior.evidence(ledgers[0]) == prior.evidence(ledgers[1])
            continue
        assert [move.before, move.after] == pytest.approx(figures, rel=1e-4)
        if move.leading:
            assert move.leading.after == pytest.approx(max(after.scenario_chances), abs=1e-4)
