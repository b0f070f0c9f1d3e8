"""Each player's line in a game, and what each play added to it."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import reduce

from msgspec import Struct, structs

from core.games import AT_THE_PLATE, MAX_SPOILER_DELAY, GameKind, Play
from core.outcomes import EMPTY, OUTS_PER_OUTCOME, Line, Outcome, Role
from core.people import Level

PITCH_LETTERS = {"balls": "B", "called_strikes": "C", "whiffs": "S", "foul_tips": "T", "fouls": "F", "in_play": "X"}


class Credit(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """What one play added to one player's line. Times are Unix seconds. It is stored by position: add fields last."""

    index: int
    outcome: Outcome | None  # None unless it was his plate appearance.
    ended_at: float
    seen_at: float  # When the bot learned of it, which a spoiler delay counts from.
    speed: float | None = None
    angle: float | None = None
    step: int = AT_THE_PLATE
    pitches: str = ""  # In `PITCH_LETTERS`.
    grounder: bool | None = None  # Of an out in the field.
    outside: int = 0  # The pitches that a hitter saw outside the zone, and his swings at them.
    chases: int = 0
    outs: int | None = None  # A pitcher's. None where they were not kept.
    runs: int = 0
    rbi: int = 0
    sb: int = 0
    cs: int = 0
    earned_runs: int = 0
    pitch_speed: float | None = None  # The mean of the pitches that he threw.
    fastballs: int = 0
    fastball_speed: float = 0.0
    team_id: int = 0  # Only if it is not the line's.
    box_score: Line | None = None  # What the final box score adds to the plays: a win, a save, a ruling.
    withdrawn_at: float = 0.0  # When the bot learned that it no longer stands.

    @property
    def key(self) -> tuple[int, int]:
        return (self.index, self.step)

    @property
    def result(self) -> tuple[object, ...]:
        """What a correction changes. Times and measurements are revised all game long."""
        counts = (self.outs, self.runs, self.rbi, self.sb, self.cs, self.earned_runs)
        return (self.key, self.outcome, counts, self.box_score)


def credited(credits: Sequence[Credit], role: Role = Role.HITTER) -> Line:
    """Add up credits. Games and starts are no play's to give."""
    counts = dict.fromkeys(Line._fields, 0)
    guessed_outs = 0.0
    for credit in credits:
        if credit.outcome is not None:
            counts[Line._fields[credit.outcome]] += 1
            guessed_outs += OUTS_PER_OUTCOME[credit.outcome] if credit.outs is None and role is Role.PITCHER else 0
        if credit.grounder is not None:
            counts["ground_outs" if credit.grounder else "air_outs"] += 1
        for name in ("runs", "rbi", "sb", "cs", "earned_runs"):
            counts[name] += getattr(credit, name)
    counts["outs_recorded"] = sum(credit.outs or 0 for credit in credits) + round(guessed_outs)
    pitches = "".join(credit.pitches for credit in credits)
    line = Line(**counts | {name: pitches.count(letter) for name, letter in PITCH_LETTERS.items()})
    return reduce(Line.plus, (credit.box_score for credit in credits if credit.box_score), line)


class GameLine(Struct, frozen=True):
    """One player's official line in one game. If it came from the game's feed, its credits add up to it.

    With `game_id` 0 it is instead his total through `day`, and stands for every game up to that day.
    """

    game_id: int
    player_id: int
    role: Role
    season: int
    day: date
    number: int
    line: Line
    final: bool = True
    kind: GameKind = GameKind.REGULAR
    level: Level = Level.MAJORS
    team_id: int | None = None
    home_id: int | None = None  # Whose park it was played in.
    started_at: float = 0.0  # Unix seconds; 0 when unknown.
    seen_at: float = 0.0  # When the line last changed.
    credits: tuple[Credit, ...] = ()
    withdrawn: tuple[Credit, ...] = ()  # Overturned so lately that a spoiler delay may still show them.
    slot: int | None = None  # A starting hitter's place in the order; 0 for a substitute, None where unknown.

    @property
    def is_total(self) -> bool:
        return self.game_id == 0

    @property
    def is_withdrawn(self) -> bool:
        """Whether all that he did was overturned, so that it is kept only for a spoiler delay."""
        return bool(self.withdrawn) and not self.credits

    @property
    def batted_balls(self) -> tuple[tuple[float, float], ...]:
        """The speed and angle of each that was measured."""
        return tuple((c.speed, c.angle) for c in self.credits if c.speed is not None and c.angle is not None)

    @property
    def pitch_speed(self) -> float | None:
        """The mean speed of all that he threw, in mph."""
        return _mean((len(c.pitches), c.pitch_speed) for c in self.credits if c.pitch_speed is not None)

    @property
    def fastballs(self) -> tuple[int, float | None]:
        """How many he threw, and their mean speed."""
        return sum(c.fastballs for c in self.credits), _mean((c.fastballs, c.fastball_speed) for c in self.credits)

    # The line as it stood earlier, or None if he had done nothing yet. One that has no credits cannot be divided.

    def through(self, play: Play) -> "GameLine | None":
        return self._only(lambda credit: credit.key <= play.key)

    def before(self, play: Play) -> "GameLine | None":
        return self._only(lambda credit: credit.key < play.key)

    def as_of(self, moment: float) -> "GameLine | None":
        """Return what he had done by a moment."""
        return self._only(lambda credit: credit.ended_at <= moment)

    def as_seen(self, moment: float) -> "GameLine | None":
        """Return what the bot knew at a moment, with any call that has since been overturned."""
        if self.seen_at <= moment:
            return None if self.is_withdrawn else self
        standing = [credit for credit in self.withdrawn if credit.seen_at <= moment < credit.withdrawn_at]
        seen = [credit for credit in self.credits if credit.seen_at <= moment]
        if not self.withdrawn and len(seen) == len(self.credits):
            return self
        return self._made_of(sorted(seen + standing, key=lambda credit: credit.key))

    def with_box_score(self, boxed: Line, last: Credit) -> "GameLine":
        """Return it as final, with MLB's last word. What that adds to the plays is credited together with `last`."""
        credits = [credit for credit in self.credits if not credit.box_score]
        counted = credited(credits, self.role)
        unsaid = ["games", "starts", *PITCH_LETTERS]
        if boxed.pa and not (boxed.ground_outs or boxed.air_outs):
            unsaid += ["ground_outs", "air_outs"]
        if (rest := boxed.minus(counted)._replace(**dict.fromkeys(unsaid, 0))) != EMPTY:
            credits.append(Credit(last.index, None, last.ended_at, last.seen_at, step=last.step, box_score=rest))
        line = counted.plus(rest)._replace(games=1, starts=self.line.starts)
        return structs.replace(self, line=line, credits=tuple(credits), final=True)

    def by_club(self) -> list["GameLine"]:
        """Return a line for each club. After a trade, a man can play for both sides of a suspended game."""
        clubs = dict.fromkeys(credit.team_id for credit in self.credits)
        if len(clubs) < 2:
            return [self]
        parts = {club: self._made_of([c for c in self.credits if c.team_id == club]) for club in clubs}
        return [
            structs.replace(part, team_id=club or self.team_id, final=self.final)
            for club, part in parts.items()
            if part
        ]

    def replacing(self, old: "GameLine | None", now: float) -> "GameLine":
        """Return this fresh line, marked with when the bot first knew each part and with what it overturns."""
        if old and not (old.credits or old.withdrawn):  # His game log had already told of it.
            credits = tuple(structs.replace(credit, seen_at=min(credit.ended_at, now)) for credit in self.credits)
            return structs.replace(self, credits=credits, seen_at=old.seen_at)
        known = {credit.result: credit for credit in old.credits} if old else {}
        seen_at = [known.pop(c.result).seen_at if c.result in known else now for c in self.credits]
        recent = [c for c in old.withdrawn if now - c.withdrawn_at <= MAX_SPOILER_DELAY] if old else []
        return structs.replace(
            self,
            credits=tuple(structs.replace(c, seen_at=at) for c, at in zip(self.credits, seen_at, strict=True)),
            withdrawn=(*recent, *(structs.replace(credit, withdrawn_at=now) for credit in known.values())),
            seen_at=old.seen_at if old and not known and now not in seen_at else now,
        )

    def _only(self, wanted: Callable[[Credit], bool]) -> "GameLine | None":
        credits = list(filter(wanted, self.credits))
        return self if len(credits) == len(self.credits) else self._made_of(credits)

    def _made_of(self, credits: Sequence[Credit]) -> "GameLine | None":
        line = credited(credits, self.role)._replace(games=1, starts=self.line.starts)
        if line.is_blank:
            return None
        return structs.replace(self, line=line, credits=tuple(credits), withdrawn=(), final=False)


def _mean(weighted: Iterable[tuple[int, float]]) -> float | None:
    pairs = list(weighted)
    count = sum(weight for weight, _ in pairs)
    return sum(weight * value for weight, value in pairs) / count if count else None
