"""Which of a feed's plays are plate appearances, and whom they are charged to."""

import logging
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from bot.mlb.shapes import Count, Id, Moment, Position, Ref, Shape, in_utc
from core.games import Play
from core.outcomes import Outcome

log = logging.getLogger(__name__)

_EVENTS = {
    Outcome.STRIKEOUT: "strikeout strike_out strikeout_double_play strikeout_triple_play",
    Outcome.WALK: "walk",
    Outcome.INTENTIONAL_WALK: "intent_walk",
    Outcome.HIT_BY_PITCH: "hit_by_pitch",
    Outcome.SINGLE: "single",
    Outcome.DOUBLE: "double",
    Outcome.TRIPLE: "triple",
    Outcome.HOME_RUN: "home_run",
    Outcome.OUT: "field_out force_out double_play grounded_into_double_play triple_play grounded_into_triple_play "
    "field_error fielders_choice fielders_choice_out batter_interference fan_interference",
    Outcome.SAC_FLY: "sac_fly sac_fly_double_play",
    Outcome.SAC_BUNT: "sac_bunt sac_bunt_double_play",
    Outcome.INTERFERENCE: "catcher_interf",
}
OUTCOME_OF_EVENT = {event: outcome for outcome, events in _EVENTS.items() for event in events.split()}

# How the codes begin of plays that end on the bases, or wait for the scorer. Any other code is worth a log line.
_NO_RESULT = (
    *("caught_stealing", "cs_double_play", "pickoff", "stolen_base", "other_", "runner_", "wild_pitch", "passed_ball"),
    *("balk", "forced_balk", "error", "defensive_indiff", "game_advisory", "os_ruling_pending"),
)
# Scoring rule 9.16(h): a walk belongs to a pitcher who left at one of these counts.
_HITTERS_COUNTS = {(2, 0), (2, 1), (3, 0), (3, 1), (3, 2)}


class _Result(Shape):
    event_type: str = ""
    description: str = ""
    home_score: Count = 0
    away_score: Count = 0


class _About(Shape):
    at_bat_index: Count
    inning: Count = 0
    half_inning: str = ""
    is_complete: bool = False
    end_time: Moment | None = None


class _Player(Shape):
    id: Id


class _Matchup(Shape):
    batter: _Player
    pitcher: _Player


class _Details(Shape):
    event_type: str = ""


class _BallsAndStrikes(Shape):
    balls: int = 0
    strikes: int = 0


class _Contact(Shape):
    launch_speed: Annotated[float, Meta(ge=0, le=1000)] | None = None
    launch_angle: Annotated[float, Meta(ge=-360, le=360)] | None = None


class _Event(Shape):
    details: _Details = _Details()
    count: _BallsAndStrikes = _BallsAndStrikes()
    hit_data: _Contact | None = None
    player: Ref = Ref()
    replaced_player: Ref = Ref()
    position: Position = Position()


class FeedPlay(Shape):
    about: _About
    matchup: _Matchup | None = None
    result: _Result = _Result()
    play_events: tuple[_Event, ...] = ()

    @property
    def top(self) -> bool:
        return self.about.half_inning == "top"

    def plate_appearance(self, staff: Sequence[int]) -> Play | None:
        """Return the play if it ended a turn at bat. `staff` is the fielding side's pitchers in order."""
        # An open play borrows the code of its latest action.
        if not self.about.is_complete or not self.matchup:
            return None
        code = self.result.event_type
        if (outcome := OUTCOME_OF_EVENT.get(code)) is None:
            if not code.startswith(_NO_RESULT):
                log.info("Unknown event code %r; the box score will settle it.", code[:50])
            return None
        # Only the last pitch can be the one put in play; fouls may be measured too.
        contact = next((event.hit_data for event in reversed(self.play_events) if event.hit_data), None)
        contact = contact if contact and Outcome.SINGLE <= outcome <= Outcome.SAC_BUNT else _Contact()
        return Play(
            index=self.about.at_bat_index,
            batter_id=self._batter_who_left(outcome) or self.matchup.batter.id,
            pitcher_id=self._pitcher_who_left(outcome, staff) or self.matchup.pitcher.id,
            outcome=outcome,
            inning=self.about.inning,
            top=self.top,
            home_score=self.result.home_score,
            away_score=self.result.away_score,
            description=self.result.description,
            ended_at=in_utc(self.about.end_time) if self.about.end_time else None,
            speed=contact.launch_speed,
            angle=contact.launch_angle,
        )

    def _batter_who_left(self, outcome: Outcome) -> int | None:
        """Apply scoring rule 9.15(b): a strikeout belongs to a batter who left with two strikes."""
        if outcome is Outcome.STRIKEOUT:
            for event in self._events("offensive_substitution"):
                if event.position.abbreviation == "PH" and event.count.strikes == 2:
                    return event.replaced_player.id
        return None

    def _pitcher_who_left(self, outcome: Outcome, staff: Sequence[int]) -> int | None:
        if outcome in (Outcome.WALK, Outcome.INTENTIONAL_WALK):
            for event in self._events("pitching_substitution"):
                # The event names only the reliever.
                if (event.count.balls, event.count.strikes) in _HITTERS_COUNTS and event.player.id in staff[1:]:
                    return staff[staff.index(event.player.id, 1) - 1]
        return None

    def _events(self, code: str) -> list[_Event]:
        return [event for event in self.play_events if event.details.event_type == code]
