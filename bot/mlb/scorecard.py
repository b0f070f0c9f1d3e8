"""Keeping score from a feed: each play with how it found and left the game, and what it credited to whom."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from msgspec import structs

from bot.mlb.plays import NO_RESULT, Event, FeedPlay, HitData, Runner
from bot.mlb.shapes import Ref, in_utc
from core.game_lines import Credit
from core.games import AT_THE_PLATE, Play, Situation
from core.outcomes import Outcome, PlayerRole, Role

log = logging.getLogger(__name__)


_BASES = {"1B": 0, "2B": 1, "3B": 2}
_PUT_ON_BASE = ("runner_placed", "offensive_substitution")
_IN_THE_FIELD = (Outcome.OUT, Outcome.SAC_FLY, Outcome.SAC_BUNT)


class Scorecard:
    def __init__(self, away_id: int, home_id: int, listed_start: float) -> None:
        self.plays: list[Play] = []
        self.credits: defaultdict[PlayerRole, list[Credit]] = defaultdict(list)  # Each with its club.
        self.now = Situation()
        self.unreadable = 0
        self._clubs = (away_id, home_id)
        self.time = listed_start  # When the latest play ended.

    def enter(self, at_bat: FeedPlay, staff: Sequence[int]) -> None:
        """Enter one batter's time at the plate, finished or not. `staff` is the fielding side's pitchers in order."""
        finished, code = at_bat.about.is_complete, at_bat.result.event_type
        self.unreadable += finished and not (at_bat.matchup and code and (at_bat.runners or at_bat.outcome is None))
        if not at_bat.matchup:
            return
        if finished and at_bat.outcome is None and not code.startswith(NO_RESULT):
            log.info("Unknown event code %r; the box score will settle it.", code[:50])
        if (at_bat.about.inning, at_bat.top) != (self.now.inning, self.now.top):
            self.now = Situation(
                at_bat.about.inning, at_bat.top, 0, (0, 0, 0), self.now.away_score, self.now.home_score
            )
        batter, pitcher = at_bat.matchup.batter.id, at_bat.matchup.pitcher.id
        # Whatever came with the batter's own move is part of his play.
        his_move = min((leg.details.play_index for leg in at_bat.runners if leg.movement.start is None), default=None)
        at_the_plate = at_bat.outcome is not None or his_move is not None
        last_move = max((leg.details.play_index for leg in at_bat.runners), default=0)
        ending = his_move if his_move is not None else last_move if finished else len(at_bat.play_events)
        if not finished and at_bat.play_events and at_bat.play_events[-1].is_pitch:
            ending = min(ending, len(at_bat.play_events) - 1)  # The ball is still alive.
        step = 0
        for place, event in enumerate(at_bat.play_events):
            if event.details.event_type in _PUT_ON_BASE and 1 <= event.base <= 3:
                self.now = structs.replace(self.now, runners=_with(self.now.runners, event.base - 1, event.player.id))
            if place < ending and (legs := [leg for leg in at_bat.runners if leg.details.play_index == place]):
                self._write(at_bat, step, batter, at_bat.pitcher_who_left(staff, place) or pitcher, legs, event)
                step += 1
        legs = [leg for leg in at_bat.runners if not 0 <= leg.details.play_index < min(ending, len(at_bat.play_events))]
        if finished and (at_the_plate or legs or at_bat.count.outs not in (None, self.now.outs)):
            batter, pitcher = at_bat.batter_who_left() or batter, at_bat.pitcher_who_left(staff) or pitcher
            self._write(at_bat, AT_THE_PLATE if at_the_plate else step, batter, pitcher, legs, None)

    def _write(
        self, at_bat: FeedPlay, step: int, batter: int, pitcher: int, legs: Sequence[Runner], event: Event | None
    ) -> None:
        """Write down the play that an event was or, without one, the play that ended the at-bat."""
        before, result = self.now, at_bat.result
        put_out = _ids(leg for leg in legs if leg.movement.is_out)
        scored = _ids(leg for leg in legs if leg.movement.end == "score")
        outs = before.outs + len(put_out)
        away, home = before.away_score + len(scored) * at_bat.top, before.home_score + len(scored) * (not at_bat.top)
        if event is None:
            outs = outs if at_bat.count.outs is None else at_bat.count.outs
            if result.away_score is not None and result.home_score is not None:
                away, home = result.away_score, result.home_score
        ended_at = event.end_time if event else at_bat.about.end_time
        contact = HitData() if event else at_bat.contact
        play = Play(
            index=at_bat.about.at_bat_index,
            step=step,
            batter_id=batter,
            pitcher_id=pitcher,
            outcome=None if event else at_bat.outcome,
            event=(event.details.event_type or legs[0].details.event_type or "") if event else result.event_type,
            description=(event.details if event else result).description.strip(),
            inning=before.inning,
            top=before.top,
            ended_at=in_utc(ended_at) if ended_at else None,
            speed=contact.launch_speed,
            angle=contact.launch_angle,
            distance=contact.total_distance,
            before=before,
            outs=min(outs, 3),
            runners=_advanced(before.runners, legs, gone=(*put_out, *scored)),
            away_score=away,
            home_score=home,
            rbi=0 if event else result.rbi,
            scored=scored,
            stole=_ids(leg for leg in legs if _is_for(leg, "stolen_base")),
            put_out=put_out,
        )
        self.plays.append(play)
        self.now = play.after
        self.time = play.ended_at.timestamp() if play.ended_at else self.time
        self._credit(play, max(play.outs - before.outs, 0), legs, None if event else at_bat)

    def _credit(self, play: Play, outs: int, legs: Sequence[Runner], ended: FeedPlay | None) -> None:
        shares: defaultdict[PlayerRole, dict[str, Any]] = defaultdict(lambda: defaultdict(int))
        batter, pitcher = shares[play.batter_id, Role.HITTER], shares[play.pitcher_id, Role.PITCHER]
        if ended:
            path = ended.contact.trajectory if play.outcome in _IN_THE_FIELD else ""
            both = {"outcome": play.outcome, "speed": play.speed, "angle": play.angle, "pitches": ended.pitches}
            both["grounder"] = path in ("ground_ball", "bunt_grounder") if path else None
            outside = ended.pitches_outside
            chases = sum(letter not in "BC" for letter in outside)
            batter |= both | {"rbi": play.rbi, "outside": len(outside), "chases": chases}
            pitcher |= both | {"outs": outs}
            if speeds := ended.speeds():
                pitcher["pitch_speed"] = round(fmean(speeds), 2)
            if speeds := ended.speeds(fastballs=True):
                pitcher |= {"fastballs": len(speeds), "fastball_speed": round(fmean(speeds), 2)}
        elif outs:
            pitcher["outs"] = outs
        for leg in legs:
            runner = shares[leg.details.runner.id, Role.HITTER]
            if leg.movement.end == "score":
                charged = shares[(leg.details.responsible_pitcher or Ref()).id or play.pitcher_id, Role.PITCHER]
                runner["runs"] += 1
                charged["runs"] += 1
                charged["earned_runs"] += leg.details.earned
            for name, reason in (("sb", "stolen_base"), ("cs", "caught_stealing")):
                if _is_for(leg, reason):
                    runner[name] += 1
        for (player_id, role), share in shares.items():
            if share:
                fields = {"outcome": None, "team_id": self._clubs[play.top == (role is Role.PITCHER)], **share}
                self.credits[player_id, role].append(
                    Credit(index=play.index, step=play.step, ended_at=self.time, seen_at=0.0, **fields)
                )


def _ids(legs: Iterable[Runner]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(leg.details.runner.id for leg in legs))


def _is_for(leg: Runner, reason: str) -> bool:
    # The leg's `eventType` will not do: those who move up on the throw share it.
    return reason in (leg.details.movement_reason or "")


def _with(runners: tuple[int, int, int], base: int, runner: int) -> tuple[int, int, int]:
    first, second, third = (runner if place == base else there for place, there in enumerate(runners))
    return first, second, third


def _advanced(runners: tuple[int, int, int], legs: Sequence[Runner], gone: Sequence[int]) -> tuple[int, int, int]:
    """Return who is on base once everyone who moved has stopped at the farthest base that he reached."""
    reached: dict[int, int] = {}
    for leg in legs:
        runner = leg.details.runner.id
        if (start := _BASES.get(leg.movement.start or "")) is not None:
            runners = _with(runners, start, 0)
        if runner not in gone and (end := _BASES.get(leg.movement.end or "", start)) is not None:
            reached[runner] = max(end, reached.get(runner, end))
    for runner, base in reached.items():
        runners = _with(runners, base, runner)
    return runners
