"""One batter's time at the plate in the loopback MLB, and how a feed shows it."""

from datetime import timedelta
from typing import NamedTuple

from msgspec import Struct

_HIT = ("plateAppearances", "atBats", "hits")
_AT_BAT = ("plateAppearances", "atBats")
_OUTS = ("field_out", "force_out", "double_play", "grounded_into_double_play", "fielders_choice_out", "triple_play")
# The box score's columns that each event adds to, written apart from the bot's own table.
COLUMNS = {
    "single": _HIT,
    "double": (*_HIT, "doubles"),
    "triple": (*_HIT, "triples"),
    "home_run": (*_HIT, "homeRuns"),
    "strikeout": (*_AT_BAT, "strikeOuts"),
    "strikeout_double_play": (*_AT_BAT, "strikeOuts"),
    **dict.fromkeys((*_OUTS, "field_error", "fielders_choice"), _AT_BAT),
    "walk": ("plateAppearances", "baseOnBalls"),
    "intent_walk": ("plateAppearances", "baseOnBalls", "intentionalWalks"),
    "hit_by_pitch": ("plateAppearances", "hitByPitch"),
    "sac_fly": ("plateAppearances", "sacFlies"),
    "sac_bunt": ("plateAppearances", "sacBunts"),
    "catcher_interf": ("plateAppearances", "catchersInterference"),
}
MAKES_AN_OUT = {*_OUTS, "strikeout", "strikeout_double_play", "sac_fly", "sac_bunt"}
LAST_EVENT = -1

_BASES = {0: None, 1: "1B", 2: "2B", 3: "3B"}
_PLACES = {1: "1st", 2: "2nd", 3: "3rd", 4: "home"}
_VERBS = {
    "single": "singles",
    "double": "doubles",
    "triple": "triples",
    "home_run": "homers",
    "walk": "walks",
    "strikeout": "strikes out",
    "strikeout_double_play": "strikes out",
    "hit_by_pitch": "hit by pitch",
    "intent_walk": "is walked intentionally",
    "catcher_interf": "reaches on catcher interference",
    "field_error": "reaches on a fielding error",
    "fielders_choice": "reaches on a fielder's choice",
    "sac_fly": "out on a sacrifice fly",
    "sac_bunt": "out on a sacrifice bunt",
    "force_out": "hits into a force out",
    "grounded_into_double_play": "grounds into a double play",
    "double_play": "hits into a double play",
    "triple_play": "hits into a triple play",
}
_BY_THE_PITCHER = {
    "wild_pitch": "Wild pitch by pitcher {}.",
    "balk": "Balk by pitcher {}.",
    "passed_ball": "Passed ball.",
}


class Leg(NamedTuple):
    """A runner's move. `start` is 0 for the batter; `end` is 0 for out, 4 for an earned run, 5 for an unearned."""

    runner: int
    start: int
    end: int
    reason: str | None = None
    pitcher: int = 0  # Who answers for his run, if not the play's pitcher.
    event: int = LAST_EVENT  # Its place in `playEvents`.

    @classmethod
    def recorded(cls, runner, events):
        move, details, numbers = runner["movement"], runner["details"], {name: n for n, name in _BASES.items()}
        end = 0 if move["isOut"] else 5 - details["earned"] if move["end"] == "score" else numbers[move["end"]] or -1
        place = details["playIndex"] if details["playIndex"] < events - 1 else LAST_EVENT
        pitcher = (details["responsiblePitcher"] or {}).get("id", 0)
        return cls(details["runner"]["id"], numbers[move["start"]], end, details["movementReason"], pitcher, place)

    @property
    def columns(self):
        reason = self.reason or ""
        counted = {"runs": self.end >= 4, "stolenBases": "stolen" in reason, "caughtStealing": "caught" in reason}
        return [column for column, counts in counted.items() if counts]

    def json(self, pitcher, last_event):
        scored = self.end >= 4
        end = "score" if scored else _BASES.get(self.end)
        return {
            "movement": {"start": _BASES[self.start], "end": end, "isOut": self.end == 0},
            "details": {
                "runner": {"id": self.runner},
                "movementReason": self.reason,
                "responsiblePitcher": {"id": self.pitcher or pitcher} if scored else None,
                "earned": scored and self.end != 5,
                "playIndex": last_event if self.event == LAST_EVENT else self.event,
            },
        }

    def words(self, league):
        name, reason = league.person(self.runner)["fullName"], self.reason or ""
        if "stolen" in reason or "caught" in reason:
            verb = "steals" if "stolen" in reason else "caught stealing"
            return f"{name} {verb} {_PLACES[self.start + 1]}{' base' * (self.start < 3)}."
        return f"{name} {'scores' if self.end >= 4 else f'to {_PLACES[self.end]}' if self.end else 'is out'}."


class Action(NamedTuple):
    """Something in `playEvents` that is no pitch."""

    after_pitches: int
    code: str
    player: int = 0
    base: int = 0
    pitcher: int = 0  # Who was on the mound.
    outs: int = 0


class FakePlay(Struct, gc=False):
    batter: int
    pitcher: int
    event: str
    inning: int = 1
    top: bool = True
    outs: int = 0  # Made on this play.
    away_score: int = 0
    home_score: int = 0
    grounder: bool = False
    description: str = ""
    events: list | tuple = ()  # The feed's `playEvents`. Without them they are made from `pitches` and `actions`.
    boxed_as: str | None = None  # What the box score makes of it, where that differs.
    complete: bool = True
    runners: list | tuple | None = None  # `Leg`s. Without them only the batter moves.
    rbi: int | None = None
    pitches: str = ""  # MLB's calls.
    actions: tuple = ()
    on_base: tuple = (0, 0, 0)  # As he came up.
    contact: tuple | None = None  # Speed and angle.
    pitch_speed: float | None = None
    under_review: bool = False

    @property
    def legs(self):
        if self.runners is not None:
            return self.runners
        end = 4 if self.event == "home_run" else int(self.event not in MAKES_AN_OUT)
        return [Leg(self.batter, 0, end)] if self.event in COLUMNS else []

    @property
    def early_legs(self):
        return [leg for leg in self.runners or () if leg.event != LAST_EVENT]

    @property
    def runs_batted_in(self):
        return int(self.event == "home_run") if self.rbi is None else self.rbi

    def json(self, index, league, shown, outs_before, end, pace):
        """Return its entry in `allPlays`. `shown` is "whole", "open", or "bases" once runners have moved in it."""
        done = shown == "whole" and self.complete
        legs = self.legs if done else self.early_legs if shown == "bases" else []
        events = self._events(league, stamp(end - timedelta(seconds=pace / 2))) if done or legs else []
        about = {"atBatIndex": index, "inning": self.inning, "halfInning": "top" if self.top else "bottom"}
        if done:
            result = {"eventType": self.event, "description": self.description or self._words(league)}
            result |= {"rbi": self.runs_batted_in, "awayScore": self.away_score, "homeScore": self.home_score}
            about["endTime"] = stamp(end)
        else:
            result = {"eventType": "batter_timeout", "description": "Batter Timeout."}
            events = events[: max((leg.event for leg in legs), default=-1) + 1]
        return {
            "result": {"type": "atBat", **result},
            "about": {**about, "isComplete": done},
            "count": {"outs": min(outs_before + self.outs * done, 3)},
            "matchup": {"batter": {"id": self.batter}, "pitcher": {"id": self.pitcher}},
            "runners": [leg.json(self.pitcher, max(len(events) - 1, 0)) for leg in legs],
            "playEvents": events,
        } | ({"reviewDetails": {"inProgress": True}} if self.under_review else {})

    def _events(self, league, halfway):
        if self.events:
            return [event | {"endTime": halfway} if "endTime" in event else event for event in self.events]
        flight = {"pitchData": {"startSpeed": self.pitch_speed}} if self.pitch_speed else {}
        events = [{"details": {"code": call}, "isPitch": True, **flight} for call in self.pitches]
        if self.pitches.endswith("X"):
            measured = dict(zip(("launchSpeed", "launchAngle"), self.contact or (), strict=False))
            events[-1]["hitData"] = measured | {"trajectory": "ground_ball" if self.grounder else "fly_ball"}
        for count, action in enumerate(self.actions):
            place = action.after_pitches + count
            words = self._words_on_the_bases(league, action.code, [leg for leg in self.legs if leg.event == place])
            details = {"eventType": action.code, "description": words}
            event = {"details": details, "player": {"id": action.player}, "base": action.base, "endTime": halfway}
            events.insert(place, event)
        return [*events, {"details": {"code": "N"}}] if self.actions and "endTime" in events[-1] else events

    def _words(self, league):
        name = league.person(self.batter)["fullName"]
        if self.runners is None:
            return f"{name}: {self.event.replace('_', ' ')}."
        others = [leg for leg in self.legs if leg.event == LAST_EVENT and leg.start]
        if self.event not in COLUMNS:
            return self._words_on_the_bases(league, self.event, others)
        verb = _VERBS.get(self.event, "grounds out" if self.grounder else "flies out")
        return " ".join([f"{name} {verb}.", *(leg.words(league) for leg in others)])

    def _words_on_the_bases(self, league, code, legs):
        opening = _BY_THE_PITCHER.get(code, "").format(league.person(self.pitcher)["fullName"])
        return " ".join([opening, *(leg.words(league) for leg in legs)]).strip()


def stamp(moment):
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
