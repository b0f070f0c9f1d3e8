"""Games written as a word a play."""

from functools import cache

from bot.parameters import load_parameters
from core.game_night.course import course_of
from core.games import Play, Situation
from core.outcomes import Outcome
from core.win_probability import Rules, WinProbability

QUIET = "K K K "
# The outcome, outs and runs. "E" is an error, "WP" a run on a wild pitch, and "new" a new pitcher.
_PLAYS = {
    "K": (Outcome.STRIKEOUT, 1, 0),
    "HR": (Outcome.HOME_RUN, 0, 1),
    "slam": (Outcome.HOME_RUN, 0, 4),
    "1B": (Outcome.SINGLE, 0, 0),
    "BB": (Outcome.WALK, 0, 0),
    "E": (Outcome.OUT, 0, 0),
    "WP": (None, 0, 1),
}


@cache
def _model(innings):
    return WinProbability(load_parameters().win_probability, Rules(innings), 0.5)


def steps_of(text, innings=9):
    plays, now, pitchers = [], Situation(), {True: 200, False: 100}
    for word in text.split():
        if word == "new":
            pitchers[now.top] += 1
            continue
        (outcome, outs, runs), batter = _PLAYS[word], 1000 + len(plays)
        scores = (now.home_score + runs * (not now.top), now.away_score + runs * now.top)
        runners = (batter, 0, 0) if word in ("1B", "BB", "E") else (0, 0, 0)
        about = (len(plays), batter, pitchers[now.top], outcome, now.inning, now.top, *scores, "")
        plays.append(Play(*about, before=now, outs=now.outs + outs, runners=runners))
        now = plays[-1].after
        if now.outs == 3:
            now = Situation(now.inning + (not now.top), not now.top, 0, (0, 0, 0), now.away_score, now.home_score)
    return course_of(plays, _model(innings))
