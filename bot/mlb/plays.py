"""One entry of a feed's `allPlays`: a batter's time at the plate, with all that happened during it."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from bot.mlb.shapes import Code, Count, Id, Instant, Position, Ref, Shape
from core.outcomes import Outcome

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
NO_RESULT = (
    *("caught_stealing", "cs_double_play", "pickoff", "stolen_base", "other_", "runner_", "wild_pitch", "passed_ball"),
    *("balk", "forced_balk", "error", "defensive_indiff", "game_advisory", "os_ruling_pending"),
)
# Scoring rule 9.16(h): a walk belongs to a pitcher who left at one of these counts.
_HITTERS_COUNTS = {(2, 0), (2, 1), (3, 0), (3, 1), (3, 2)}


# MLB's calls, by `PITCH_LETTERS`. An automatic ball or strike is no pitch.
_CALLS = {"B": "B *B P I H", "C": "C K", "S": "S W M Q", "T": "T O", "F": "F L R", "X": "X D E Y J Z"}
_LETTER_OF_CALL = {call: letter for letter, calls in _CALLS.items() for call in calls.split()}
_FASTBALLS = ("FF", "FA", "FT", "SI")

_Speed = Annotated[float, Meta(ge=0, le=1000)]


class _Result(Shape):
    event_type: str = ""
    description: str = ""
    rbi: Count = 0
    home_score: Count | None = None
    away_score: Count | None = None


class _About(Shape):
    at_bat_index: Count
    inning: Count = 0
    half_inning: str = ""
    is_complete: bool = False
    end_time: Instant | None = None


class _Player(Shape):
    id: Id


class _Matchup(Shape):
    batter: _Player
    pitcher: _Player


class _Details(Shape):
    event_type: str = ""
    description: str = ""
    code: str = ""
    type: Code = Code()


class _Tally(Shape):
    balls: int = 0
    strikes: int = 0
    outs: Annotated[int, Meta(ge=0, le=4)] | None = None


class HitData(Shape):
    launch_speed: _Speed | None = None
    launch_angle: Annotated[float, Meta(ge=-360, le=360)] | None = None
    total_distance: _Speed | None = None
    trajectory: str = ""


class _Flight(Shape):
    start_speed: _Speed | None = None
    zone: int = 0  # 1 to 9 are in the strike zone, 11 to 14 outside it.


class _Review(Shape):
    in_progress: bool = False


class Event(Shape):
    """A pitch, a throw to a base, or an action such as a steal or a substitution."""

    details: _Details = _Details()
    count: _Tally = _Tally()
    is_pitch: bool = False
    end_time: Instant | None = None
    pitch_data: _Flight = _Flight()
    hit_data: HitData | None = None
    review_details: _Review = _Review()
    player: Ref = Ref()
    replaced_player: Ref = Ref()
    position: Position = Position()
    base: int = 0  # Where a pinch runner or the extra-innings runner is put.


class _Movement(Shape):
    start: str | None = None  # "1B"; None for the batter.
    end: str | None = None  # Or "score".
    is_out: bool | None = None


class _Advance(Shape):
    runner: _Player
    play_index: int = 0  # Of the event on which he moved.
    event_type: str | None = None
    movement_reason: str | None = None
    responsible_pitcher: Ref | None = None
    earned: bool = False


class Runner(Shape):
    """One leg of a runner's or the batter's way around the bases."""

    details: _Advance
    movement: _Movement = _Movement()


class FeedPlay(Shape):
    about: _About
    matchup: _Matchup | None = None
    result: _Result = _Result()
    count: _Tally = _Tally()
    play_events: tuple[Event, ...] = ()
    runners: tuple[Runner, ...] = ()
    review_details: _Review = _Review()

    @property
    def top(self) -> bool:
        return self.about.half_inning == "top"

    @property
    def outcome(self) -> Outcome | None:
        # An open play borrows the code of its latest action.
        return OUTCOME_OF_EVENT.get(self.result.event_type) if self.about.is_complete else None

    @property
    def is_under_review(self) -> bool:
        return self.review_details.in_progress or any(
            event.review_details.in_progress for event in self.play_events[-2:]
        )

    @property
    def pitches(self) -> str:
        return "".join(_LETTER_OF_CALL.get(event.details.code, "") for event in self.play_events)

    @property
    def pitches_outside(self) -> str:
        outside = (event for event in self.play_events if event.pitch_data.zone > 10)
        return "".join(_LETTER_OF_CALL.get(event.details.code, "") for event in outside)

    @property
    def contact(self) -> HitData:
        # Only the last pitch can be the one put in play; fouls may be measured too.
        in_play = self.outcome is not None and Outcome.SINGLE <= self.outcome <= Outcome.SAC_BUNT
        return next((event.hit_data for event in self.play_events[::-1] if event.hit_data and in_play), HitData())

    def speeds(self, *, fastballs: bool = False) -> list[float]:
        """Return the speed of each pitch that was measured."""
        thrown = (event for event in self.play_events if not fastballs or event.details.type.code in _FASTBALLS)
        return [event.pitch_data.start_speed for event in thrown if event.pitch_data.start_speed]

    def batter_who_left(self) -> int | None:
        """Apply scoring rule 9.15(b): a strikeout belongs to a batter who left with two strikes."""
        if self.outcome is Outcome.STRIKEOUT:
            for event in self._events("offensive_substitution"):
                if event.position.abbreviation == "PH" and event.count.strikes == 2:
                    return event.replaced_player.id
        return None

    def pitcher_who_left(self, staff: Sequence[int], after_event: int | None = None) -> int | None:
        """Return who was relieved after an event or, by default, is charged with the walk although he was.

        `staff` is the fielding side's pitchers in order, since a substitution names only the reliever.
        """
        for event in self._events("pitching_substitution", after_event or 0):
            behind = (event.count.balls, event.count.strikes) in _HITTERS_COUNTS
            charged = after_event is not None or (behind and self.outcome in (Outcome.WALK, Outcome.INTENTIONAL_WALK))
            if charged and event.player.id in staff[1:]:
                return staff[staff.index(event.player.id, 1) - 1]
        return None

    def _events(self, code: str, first: int = 0) -> list[Event]:
        return [event for event in self.play_events[first:] if event.details.event_type == code]
