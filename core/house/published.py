"""Steamer's and ZiPS's preseason lines, as second opinions on each link."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.house import links
from core.house.environment import log_odds
from core.house.facts import PlayerFacts
from core.house.features import Features, named
from core.house.links import GAMES, PA, STARTS, Link
from core.outcomes import EMPTY, Floats, Line, Role, as_rows
from core.people import Level, SeasonLine
from core.published import PublishedLine, Publisher

PUBLISHED_LINKS = (Link.STRIKEOUT, Link.WALK, Link.HIT_BY_PITCH, Link.HOME_RUN, Link.HIT, Link.EXTRA_BASES, Link.TRIPLE)
_REGULARS = 300
_ROUNDING = 2.0  # Lines come in whole numbers, so one with this many of a thing is half believed on it.


def league_lines(
    published: Iterable[PublishedLine], last_season: Iterable[SeasonLine]
) -> dict[tuple[Role, Publisher], Line]:
    """Return the league that each publisher has in mind: the sum of its lines for last season's busiest players."""
    pa: dict[Role, Counter[int]] = {role: Counter() for role in Role}
    for row in last_season:
        if row.level is Level.MAJORS:
            pa[row.role][row.player_id] += row.line.pa
    regulars = {
        (role, player_id)
        for role in Role
        for player_id in sorted(pa[role], key=lambda i: (-pa[role][i], i))[:_REGULARS]
    }
    lines = defaultdict(list)
    for line in published:
        if (line.role, line.player_id) in regulars:
            lines[line.role, line.publisher].append(line.line)
    return {key: Line.total(found) for key, found in lines.items()}


class Opinions(NamedTuple):
    """Indexed [player, publisher], and then by link."""

    log_odds: Floats  # Above the publisher's league, in a neutral park.
    trust: Floats  # 0 where there is no line.
    usage: Floats  # Its plate appearances, games and starts.

    @classmethod
    def of(
        cls, players: Sequence[PlayerFacts], role: Role, leagues: Mapping[tuple[Role, Publisher], Line], parks: Floats
    ) -> "Opinions":
        # A line means little without its publisher's league to set it against.
        found = [
            line.line if (role, publisher) in leagues and (line := facts.published_by(publisher)) else EMPTY
            for facts in players
            for publisher in Publisher
        ]
        lines = as_rows(found).reshape(len(players), len(Publisher), -1)
        level = log_odds(as_rows([leagues.get((role, publisher), EMPTY) for publisher in Publisher]))
        successes = links.trials(lines)[0] * [link in PUBLISHED_LINKS for link in Link] * links.heeded(role)
        if role is Role.PITCHER:
            successes[..., Link.HIT_BY_PITCH] = 0  # `PublishedLine` only fills these in.
        trust = successes**2 / (successes**2 + _ROUNDING**2)
        return cls(log_odds(lines) - level - parks[:, None], trust, links.usage(lines))

    @property
    def given(self) -> Floats:
        """1 for a player who has any line."""
        return np.asarray(self.trust[:, :, Link.STRIKEOUT].max(axis=1) > 0, dtype=np.float64)

    def starting(self, otherwise: Floats) -> Floats:
        """Return the share of his games that the lines have him start as the pitcher."""
        used = self.usage.sum(axis=1)
        return np.where(used[:, GAMES] > 0, used[:, STARTS] / np.maximum(used[:, GAMES], 1), otherwise)

    def features(self, centre: Floats, newness: Floats) -> Features:
        """Return how the lines differ from the house's own `centre`. All are zero for a player without any."""
        gaps = self.trust * (self.log_odds - centre[:, None])
        shared = (gaps.sum(axis=1) / np.maximum(self.trust.sum(axis=1), 1))[:, PUBLISHED_LINKS]
        steamer, zips = map(list(Publisher).index, (Publisher.STEAMER, Publisher.ZIPS))
        apart = (self.trust.prod(axis=1) * (self.log_odds[:, steamer] - self.log_odds[:, zips]))[:, PUBLISHED_LINKS]
        job = np.sqrt(self.usage[:, steamer, PA] / 600)
        return {
            **named("gap", PUBLISHED_LINKS, shared),
            **named("gap_if_new", PUBLISHED_LINKS, shared * newness[:, None]),
            **named("steamer_over_zips", PUBLISHED_LINKS, apart),
            "given": self.given,
            "given_if_new": self.given * newness,
            "job": job,
            "job_if_new": job * newness,
        }
