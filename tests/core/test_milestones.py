import pytest

from core.milestones import milestones
from core.outcomes import Line, Outcome, Role

H, P = Role.HITTER, Role.PITCHER
CYCLE = Line(single=1, double=1, triple=1, hr=1)


@pytest.mark.parametrize(
    ("role", "outcome", "game", "season", "expected"),
    [
        (H, Outcome.HOME_RUN, Line(hr=1), Line(hr=30), [(30, "home run", True)]),
        (H, Outcome.SINGLE, Line(hr=1, single=1), Line(hr=30, single=20), []),
        (H, Outcome.SINGLE, Line(single=1), Line(single=200), [(200, "hit", True)]),
        (H, Outcome.WALK, Line(single=4, bb=1), Line(single=200), []),
        (H, Outcome.TRIPLE, CYCLE, None, [(1, "cycle", False), (4, "hit", False)]),
        (H, Outcome.SINGLE, CYCLE._replace(single=2), None, [(5, "hit", False)]),
        (H, Outcome.STRIKEOUT, Line(so=1), Line(so=100), []),
        (P, Outcome.STRIKEOUT, Line(so=10), Line(so=150), [(150, "strikeout", True), (10, "strikeout", False)]),
        (P, Outcome.HOME_RUN, Line(so=10, hr=2), Line(so=150, hr=20), []),
    ],
)
def test_a_milestone_belongs_to_the_play_that_reached_it(role, outcome, game, season, expected):
    assert milestones(role, outcome, game, season) == expected
