"""One game of the loopback MLB: what happens in it and when, and how its feed and schedule rows look at a moment."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta

from tests.fakes.mlb.plays import COLUMNS, MAKES_AN_OUT, FakePlay, Leg, stamp

SECONDS_PER_PLAY = 140
LINEUPS_POSTED = timedelta(hours=3)  # Before the start.
PROBABLES_NAMED = timedelta(days=3)
OVER_TO_FINAL = timedelta(minutes=2)

_DECISIONS = {"wins": "winner", "losses": "loser", "saves": "save"}
_STATUSES = {
    "S": ("Preview", "Scheduled"),
    "I": ("Live", "In Progress"),
    "M": ("Live", "Manager challenge"),
    "U": ("Live", "Suspended: Rain"),
    "O": ("Final", "Game Over"),
    "F": ("Final", "Final"),
    "D": ("Final", "Postponed"),
    "C": ("Final", "Cancelled"),
}


@dataclass(eq=False)
class FakeGame:
    pk: int
    day: date
    away: int
    home: int
    plays: list[FakePlay]
    start: datetime | None = None  # By default 19:05 Eastern.
    number: int = 1
    type: str = "R"
    sport: int = 1
    pace: float = SECONDS_PER_PLAY
    status_code: str | None = None  # Set it to force a coded state, such as "C" or one that nobody knows.
    final_detail: str = "Final"
    recording: dict | None = None  # A real feed, served whole once the game is over and until it is rescored.
    version: int = 0
    innings: int = 9
    lineups: dict = field(default_factory=dict)  # Club to starting order.
    decisions: dict = field(default_factory=dict)  # (club, pitcher) to his columns, such as ("wins",).

    def __post_init__(self):
        self.start = self.start or evening(self.day)
        self._postponements = []  # When announced, and the day and start that were called off.
        self._suspension = None  # Plays made, and when the rest begin.
        self._unscheduled = False
        self._ends = None
        self._final_box = None

    # What a test can do to a game.

    def retime(self, start, pace=None):
        self.start, self.pace, self._ends = start, pace or self.pace, None

    def postpone(self, announced, to=None, number=1):
        """Call it off, and make it up on the day `to`; without one, call this again later to set it."""
        if not self._unscheduled:
            self._postponements.append((announced, self.day, self.start))
        self._unscheduled = to is None
        if to:
            self.day, self.number = to, number
        self.retime(evening(to or date(2999, 1, 1)))

    def suspend(self, after, resumes):
        """Stop it after so many plays, until the moment `resumes`."""
        self._suspension, self._ends = (after, resumes), None

    def rescore(self, index, **changes):
        """Overwrite a play in place, as MLB does: the feed's time stamp stays as it was."""
        play = self.plays[index]
        for name, value in {"description": "", **changes}.items():
            setattr(play, name, value)
        self.version, self.recording, self._final_box = self.version + 1, None, None

    # How it stands.

    @property
    def ends(self):
        """When each play ends."""
        if self._ends is None:
            stop, resumes = self._suspension or (len(self.plays), None)
            step = timedelta(seconds=self.pace)
            self._ends = [
                self.start + step * (index + 1) if index < stop else resumes + step * (index + 1 - stop)
                for index in range(len(self.plays))
            ]
        return self._ends

    @property
    def end(self):
        return self.ends[-1] if self.plays else self.start

    def played(self, now):
        return bisect_right(self.ends, now)

    def state(self, now):
        if self.status_code:
            return self.status_code
        if now < self.start:
            return "D" if self._unscheduled and now >= self._postponements[-1][0] else "S"
        if self._suspension and self.played(now) == self._suspension[0] and now < self._suspension[1]:
            return "U"
        return "I" if now < self.end else "O" if now < self.end + OVER_TO_FINAL else "F"

    def box(self, now):
        """Return each (team, player, group)'s columns so far, pitchers in order of appearance."""
        played = self.played(now)
        if played == len(self.plays) and self._final_box:
            return self._final_box
        box, started = defaultdict(Counter), set()
        for play in self.plays[:played]:
            batting, fielding = (self.away, self.home) if play.top else (self.home, self.away)
            first = next((action.pitcher for action in play.actions if action.pitcher), play.pitcher)
            for arm in (first, play.pitcher):
                box[fielding, arm, "pitching"]["gamesPlayed"] = 1
            pitcher = box[fielding, play.pitcher, "pitching"]
            pitcher["outs"] += play.outs
            for action in play.actions:
                if action.outs:
                    pitcher["outs"] -= action.outs
                    box[fielding, action.pitcher, "pitching"]["outs"] += action.outs
            if fielding not in started:
                started.add(fielding)
                box[fielding, first, "pitching"]["gamesStarted"] = 1
            if play.complete and (columns := COLUMNS.get(play.boxed_as or play.event)):
                hitter = box[batting, play.batter, "hitting"]
                hitter["gamesPlayed"] = 1
                hitter["rbi"] += play.runs_batted_in
                grounded = play.grounder and "hits" not in columns
                hitter["groundOuts"] += grounded
                pitcher["groundOuts"] += grounded
                for column in columns:
                    hitter[column] += 1
                    pitcher["battersFaced" if column == "plateAppearances" else column] += 1
            for leg in play.legs if play.complete else ():
                for column in leg.columns:
                    box[batting, leg.runner, "hitting"][column] += 1
                    box[batting, leg.runner, "hitting"]["gamesPlayed"] = 1
                if leg.end >= 4:
                    box[fielding, leg.pitcher or play.pitcher, "pitching"].update(runs=1, earnedRuns=int(leg.end != 5))
        if played == len(self.plays):
            for (club, pitcher), columns in self.decisions.items():
                box[club, pitcher, "pitching"].update(columns)
            self._final_box = box
        return box

    def changed(self, now):
        """Return when its feed last changed."""
        played = self.played(now)
        if self.state(now) == "F":
            return self.end + OVER_TO_FINAL
        return self._mid_play(now) or (self.ends[played - 1] if played else min(now, self.start))

    def _mid_play(self, now):
        """Return when the plays on the bases came, halfway through the open plate appearance, if they have."""
        played = self.played(now)
        if self.state(now) == "I" and played < len(self.plays) and self.plays[played].early_legs:
            halfway = self.ends[played] - timedelta(seconds=self.pace / 2)
            return halfway if halfway <= now else None
        return None

    def rows(self, now, league):
        """Return its rows in the schedule, each with the day that it is listed on."""
        rows, previous = [], {}
        for announced, day, start in self._postponements:
            if now < announced:
                return [*rows, (day, self._row(now, league, "S", day, start) | previous)]
            makeup = {} if self._unscheduled else {"rescheduleGameDate": str(self.day)}
            rows.append((day, self._row(now, league, "D", self.day, start) | makeup | previous))
            previous = {"rescheduledFrom": stamp(start), "rescheduledFromDate": str(day)}
        if not self._unscheduled:
            row = self._row(now, league, self.state(now), self.day, self.start) | previous
            rows.append((self.day, row))
            if self._suspension and self.played(now) >= self._suspension[0]:
                resumes = self._suspension[1]
                resumed = {"gameDate": stamp(resumes), "resumedFromDate": str(self.day)}
                rows.append(((resumes - timedelta(hours=9)).date(), row | resumed))
        return rows

    def hydrated(self, row, now, hydrate):
        """Return a row with what `hydrate` asks for."""
        row = dict(row)
        if "probablePitcher" in hydrate:
            named = self._probables(now)
            row["teams"] = {
                side: team | ({"probablePitcher": named[side]} if side in named else {})
                for side, team in row["teams"].items()
            }
        if "lineups" in hydrate:
            orders = {side: self._lineup(now, team) for side, team in self._sides()}
            row["lineups"] = {f"{side}Players": [{"id": id_} for id_ in ids] for side, ids in orders.items() if ids}
        return row | ({"linescore": self._linescore(now)} if "linescore" in hydrate else {})

    def may_be_listed(self, first, last):
        return bool(self._postponements or self._suspension) or first <= self.day <= last

    def feed(self, now, league):
        state, played = self.state(now), self.played(now)
        if self.recording and state == "F":
            return self.recording
        box, plays, outs = self.box(now), [], Counter()
        for index, play in enumerate(self.plays[: played + (state in "IM")]):
            shown = "whole" if index < played else "bases" if self._mid_play(now) else "open"
            plays.append(play.json(index, league, shown, outs[play.inning, play.top], self.ends[index], self.pace))
            outs[play.inning, play.top] += play.outs
        return {
            "gamePk": self.pk,
            "metaData": {"wait": 10, "timeStamp": f"{self.changed(now):%Y%m%d_%H%M%S}"},
            "gameData": {
                "game": {"pk": self.pk, "type": self.type, "season": str(self.day.year), "gameNumber": self.number},
                "datetime": {
                    "dateTime": stamp(self.start),
                    "originalDate": str(self.day),
                    "officialDate": str(self.day),
                },
                "status": self._status(state),
                "teams": {side: league.team(team) for side, team in self._sides()},
                "probablePitchers": self._probables(now),
                "players": {f"ID{player}": league.person(player) for _, player, _ in box},
            },
            "liveData": {
                "plays": {"allPlays": plays},
                "linescore": self._linescore(now),
                "boxscore": {
                    "teams": {side: _box_side(team, box, self._lineup(now, team)) for side, team in self._sides()}
                },
                "decisions": {
                    _DECISIONS[column]: {"id": pitcher}
                    for (_, pitcher), columns in (self.decisions.items() if state in "OF" else ())
                    for column in columns
                    if column in _DECISIONS
                },
            },
        }

    def _lineup(self, now, team):
        return self.lineups.get(team, ()) if now >= self.start - LINEUPS_POSTED else ()

    def _probables(self, now):
        firsts = {"home" if play.top else "away": {"id": play.pitcher} for play in self.plays[30::-1]}
        return firsts if now >= self.start - PROBABLES_NAMED else {}

    def _linescore(self, now):
        score, played = self._score(now), self.played(now)
        linescore = {"teams": {side: {"runs": score[side]} for side in score}, "scheduledInnings": self.innings}
        if self.state(now) in "IMU" and played < len(self.plays):
            up = self.plays[played]
            outs = sum(play.outs for play in self.plays[:played] if (play.inning, play.top) == (up.inning, up.top))
            offense = {
                base: {"id": on} for base, on in zip(("first", "second", "third"), up.on_base, strict=True) if on
            }
            linescore |= {"currentInning": up.inning, "isTopInning": up.top, "outs": outs, "offense": offense}
        return linescore

    def _sides(self):
        return (("away", self.away), ("home", self.home))

    def _score(self, now):
        last = self.plays[played - 1] if (played := self.played(now)) else FakePlay(0, 0, "")
        score = {"away": last.away_score, "home": last.home_score}
        if self._mid_play(now):
            up = self.plays[played]
            score["away" if up.top else "home"] += sum(leg.end >= 4 for leg in up.early_legs)
        return score

    def _status(self, state):
        abstract, detail = _STATUSES.get(state, ("Other", "Unknown"))
        detail = self.final_detail if state == "F" else detail
        return {"abstractGameState": abstract, "codedGameState": state, "detailedState": detail}

    def _row(self, now, league, state, day, start):
        score = {} if state in "SDC" else self._score(now)
        return {
            "gamePk": self.pk,
            "gameType": self.type,
            "season": str(day.year),
            "gameDate": stamp(start),
            "officialDate": str(day),
            "gameNumber": self.number,
            "scheduledInnings": self.innings,
            "status": self._status(state),
            "teams": {
                side: {"team": {"id": team, "name": league.team(team)["name"]}}
                | ({"score": score[side]} if score else {})
                for side, team in self._sides()
            },
        }


def _box_side(team, box, lineup):
    players, pitchers = {}, []

    def entry(player):
        return players.setdefault(f"ID{player}", {"person": {"id": player}, "stats": {"batting": {}, "pitching": {}}})

    for (club, player, group), columns in box.items():
        if club == team:
            entry(player)["stats"]["batting" if group == "hitting" else group] = columns
            if group == "pitching":
                pitchers.append(player)
    for slot, player in enumerate(lineup, 1):
        entry(player)["battingOrder"] = f"{slot}00"
    return {"players": players, "pitchers": pitchers}


def evening(day):
    return datetime.combine(day, time(23, 5), UTC)


def invented_game(pk, day, events, *, away=111, home=147, **options):
    """Make a game of event codes. Hitters are the team's id times 1000 plus 1 to 9, and its pitcher plus 99."""
    plays, inning, top, outs, turns, score = [], 1, True, 0, Counter(), Counter()
    for event in events:
        batting, fielding = (away, home) if top else (home, away)
        out = event in MAKES_AN_OUT or event.startswith("caught_stealing")
        score[batting] += event == "home_run"
        batter, pitcher = batting * 1000 + turns[batting] % 9 + 1, fielding * 1000 + 99
        plays.append(FakePlay(batter, pitcher, event, inning, top, int(out), score[away], score[home]))
        turns[batting] += not event.startswith("caught_stealing")
        outs += out
        if outs == 3:
            inning, top, outs = inning + (not top), not top, 0
    return FakeGame(pk, day, away, home, plays, **options)


def unrolled_game(feed):
    """Make a finished, recorded feed happen again play by play, from its own start time."""
    data, plays, outs = feed["gameData"], [], {}
    for play in feed["liveData"]["plays"]["allPlays"]:
        about, result, matchup = play["about"], play["result"], play["matchup"]
        half = (about["inning"], about["halfInning"] == "top")
        made, outs[half] = play["count"]["outs"] - outs.get(half, 0), play["count"]["outs"]
        plays.append(
            FakePlay(
                *(matchup["batter"]["id"], matchup["pitcher"]["id"], result.get("eventType", ""), *half, made),
                *(result.get("awayScore", 0), result.get("homeScore", 0)),
                description=result.get("description", ""),
                events=play["playEvents"],
                complete=about["isComplete"],
                runners=[Leg.recorded(runner, len(play["playEvents"])) for runner in play["runners"]],
                rbi=result.get("rbi", 0),
            )
        )
    times = data["datetime"]
    start = datetime.fromisoformat(times["dateTime"])
    game = FakeGame(
        feed["gamePk"],
        date.fromisoformat(times.get("officialDate", times["originalDate"])),
        *(data["teams"][side]["id"] for side in ("away", "home")),
        plays,
        start,
        data["game"]["gameNumber"],
        data["game"]["type"],
        final_detail=data["status"]["detailedState"],
    )
    game.innings = feed["liveData"]["linescore"]["scheduledInnings"]
    for side, team in game._sides():
        entries = feed["liveData"]["boxscore"]["teams"][side]["players"].values()
        order = {entry.get("battingOrder"): entry["person"]["id"] for entry in entries}
        game.lineups[team] = [order[f"{slot}00"] for slot in range(1, 10)]
        for entry in entries:
            if won := [name for name in (*_DECISIONS, "holds") if entry["stats"]["pitching"].get(name)]:
                game.decisions[team, entry["person"]["id"]] = won
    meta = {"wait": 10, "timeStamp": f"{game.end + OVER_TO_FINAL:%Y%m%d_%H%M%S}"}
    game.recording = feed | {"metaData": meta, "gameData": data | {"status": game._status("F")}}
    return game
