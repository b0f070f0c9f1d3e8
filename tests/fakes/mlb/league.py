"""Everything that the loopback MLB knows, as of its clock."""

import csv
import io
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta

from bot.clock import baseball_day
from core.house.parks import homes
from tests.fakes.mlb.clubs import AMERICAN, CLUBS
from tests.fakes.mlb.history import person_json

_ON_A_ROSTER_FOR = timedelta(days=7)  # Before a newcomer's first game; for a later one, the lists are late.
_OLD_TIMER = 1  # Without the history folder he is all of each past season, since an empty one is a fault.
_AFFILIATE = 533
_MOVES = {
    "injured": ("SC", "{club} placed {name} on the {days}-day injured list.", "D{days}"),
    "activated": ("SC", "{club} activated {name} from the {days}-day injured list.", "A"),
    "called_up": ("CU", "{club} recalled {name} from Worcester Red Sox.", "A"),
    "sent_down": ("OPT", "{club} optioned {name} to Worcester Red Sox.", "RM"),
    "traded": ("TR", "{old} traded {name} to {club} for cash.", "A"),
}
_LEADERBOARDS = {"statcast": "batter_exit_velocity", "expected_statistics": "batter_expected_stats"}


class League:
    def __init__(self, clock):
        self.clock = clock
        self.history = None
        self.games = {}
        self.people = {}
        self.teams = {
            team: _team_json(team, f"{place} {club}", club, abbreviation, 1)
            for team, (abbreviation, place, club) in CLUBS.items()
        }
        self.calendar = {}  # Year to first and last day.
        self.assignments = {}  # Player to club, whatever the games say.
        self.statuses = {}  # Player to roster code, "A" by default.
        self.extra_lines = {}  # (player, season, sport, team) to hitting columns.
        self.counts_suspended_games = False  # In totals and logs. What MLB does is not recorded.
        self.most_rows = 5000  # In one page of /stats.
        self.publishes = True  # Whether it has Steamer's and ZiPS's lines.
        self.transactions = []
        self.injuries = []
        self.cache_seconds = 0  # MLB keeps a feed for 10.
        self._cached_at = {}
        self._appearances = None
        self._tallies = {}
        self._rosters = (None, {})

    def add_games(self, games):
        self.games |= {game.pk: game for game in games}
        self._appearances = None

    def add_team(self, team, name, sport):
        self.teams[team] = _team_json(team, name, name.split()[-1], name[:3].upper(), sport)

    def keep_clubs(self, *teams):
        """Drop the other clubs, and so their rosters from each day's requests."""
        self.teams = {team: self.teams[team] for team in teams}

    def add_person(self, player, name, position="OF", team=None, born="1995-05-05"):
        self.people[player] = person_json(player, name, position, born)
        if team:
            self.assignments[player] = team

    def move(self, player, kind, team, days=10):
        """List a move today: "injured", "activated", "called_up", "sent_down", or "traded" to the club."""
        day = str(baseball_day(self.clock.now()))
        self.transactions.append(self._transaction(len(self.transactions) + 1, day, player, kind, team, days))
        self.assignments[player], self.statuses[player] = team, _MOVES[kind][2].format(days=days)

    def moves_between(self, first, last):
        last = min(last, str(baseball_day(self.clock.now())))
        real = (
            self._transaction(10**6 + 2 * place + (kind == "activated"), day, stay.player, kind, stay.team, stay.days)
            for place, stay in enumerate(self.injuries)
            for kind, day in (("injured", stay.start), ("activated", stay.end))
            if first <= day <= last
        )
        return [*real, *(row for row in self.transactions if first <= row["date"] <= last)]

    def injured(self):
        """Return each player's present stay on the injured list."""
        today = str(baseball_day(self.clock.now()))
        return {stay.player: stay for stay in self.injuries if stay.start <= today < stay.end}

    def _transaction(self, number, day, player, kind, team, days):
        code, words, _ = _MOVES[kind]
        old, person = self.current_team(player), self.person(player)
        name = f"{person['primaryPosition']['abbreviation']} {person['fullName']}"
        words = words.format(days=days, club=self.team(team)["name"], old=self.team(old)["name"], name=name)
        leaves, joins = {"sent_down": (team, _AFFILIATE), "called_up": (_AFFILIATE, team)}.get(kind, (old, team))
        row = {"id": number, "date": day, "typeCode": code, "person": {"id": player}, "toTeam": {"id": joins}}
        return row | {"description": words} | ({} if code == "SC" else {"fromTeam": {"id": leaves}})

    def feed_moment(self, game, timecode):
        """Return the moment that a feed shows: a timecode's, or that of the copy in the cache."""
        now = self.clock.now()
        if timecode:
            asked = datetime.strptime(f"{timecode}Z", "%Y%m%d_%H%M%S%z")
            return min(asked + timedelta(seconds=1, microseconds=-1), now)
        if not 0 <= (now - self._cached_at.setdefault(game.pk, now)).total_seconds() < self.cache_seconds:
            self._cached_at[game.pk] = now
        return self._cached_at[game.pk]

    def team(self, team):
        return self.teams.get(team) or _team_json(team, f"Team {team}", str(team), str(team), 51)

    def known_person(self, player):
        found = self.people.get(player) or (self.history and self.history.person(player))
        if not found and player in self.appearances:
            return person_json(player, f"Player {player}", "P" if player % 1000 == 99 else "OF")
        if found and self.clock and (found.get("mlbDebutDate") or "") >= str(baseball_day(self.clock.now())):
            return {name: value for name, value in found.items() if name != "mlbDebutDate"}
        return found

    def person(self, player):
        return self.known_person(player) or person_json(player, f"Player {player}", "OF")

    def search(self, text):
        ids = {player for player, person in self.people.items() if text in person["fullName"].lower()}
        return sorted(ids | (self.history.named(text) if self.history else set()))

    def season(self, year):
        days = [game.day for game in self.games.values() if game.day.year == year and game.type == "R"]
        invented = days and (min(*days, date(year, 4, 1)), max(*days, date(year, 9, 30)))
        return self.calendar.get(year) or invented

    @property
    def appearances(self):
        """Each player's games, with the club that he played for."""
        if self._appearances is None:
            self._appearances = defaultdict(list)
            for game in sorted(self.games.values(), key=lambda game: game.start):
                clubs = {play.batter: game.away if play.top else game.home for play in game.plays}
                clubs |= {play.pitcher: game.home if play.top else game.away for play in game.plays}
                for play in game.plays:
                    for action in play.actions:
                        batting = action.base > 0
                        player = action.player if batting else action.pitcher
                        clubs.setdefault(player, game.away if play.top == batting else game.home)
                    for leg in play.runners or ():
                        clubs.setdefault(leg.runner, game.away if play.top else game.home)
                clubs.pop(0, None)
                for player, team in clubs.items():
                    self._appearances[player].append((game, team))
        return self._appearances

    def current_team(self, player):
        games, now = self.appearances.get(player, ()), self.clock.now()
        latest = next((team for game, team in reversed(games) if game.start <= now), games[0][1] if games else None)
        return self.assignments.get(player, latest)

    def players(self, year):
        """Return each major leaguer's club in a season."""
        if not (games := self._regular(year)):
            stints = (*self._recorded(year, "hitting"), *self._recorded(year, "pitching"))
            return {player: team for player, _, _, team in stints}
        known_by = max(self.clock.now(), min(game.start for game in games) + _ON_A_ROSTER_FOR)
        veterans = self.players(year - 1) if self.history else {}
        listed = {
            player
            for player, played in self.appearances.items()
            if any(game.day.year == year and (player in veterans or game.start <= known_by) for game, _ in played)
        }
        clubs = {player: self.current_team(player) for player in listed | self.assignments.keys()}
        return {player: team for player, team in clubs.items() if team in CLUBS}

    def roster(self, team, year):
        # Thirty of these are asked for in a row.
        if self._rosters[0] != (key := (self.clock.now().date(), year, len(self.games), *self.assignments.items())):
            self._rosters = (key, self.players(year))
        clubs = {player: stay.team for player, stay in self.injured().items()} | self._rosters[1]
        return [player for player, club in clubs.items() if club == team]

    def stints(self, year, group, sport=1, through=date.max):
        """Return the columns of each (player, season, sport, team)."""
        if games := self._regular(year, sport):
            return self._tally(games, (year, sport), through)[group]
        extra = {
            key: line for key, line in self.extra_lines.items() if key[1:3] == (year, sport) and group == "hitting"
        }
        return (self._recorded(year, group) if sport == 1 else {}) | extra

    def career(self, player, group, minors):
        played = {(game.day.year, game.sport) for game, _ in self.appearances.get(player, ())}
        recorded = self.history.career(player, group, minors) if self.history else {}
        stints = {key: line for key, line in recorded.items() if self._is_over(key[1]) and key[1:3] not in played}
        stints |= {key: line for key, line in self.extra_lines.items() if key[0] == player and group == "hitting"}
        counted = defaultdict(Counter)
        for game, team, columns in self.log(player, group):
            counted[player, game.day.year, game.sport, team].update(columns)
        return {key: line for key, line in (stints | counted).items() if (key[2] != 1) == minors}

    def log(self, player, group):
        now = self.clock.now()
        for game, _ in self.appearances.get(player, ()):
            if game.type == "R" and self._counts(game, now):
                for team in (game.away, game.home):
                    if columns := game.box(now).get((team, player, group)):
                        yield game, team, columns

    def leaderboard(self, board, query):
        year = int(query["year"])
        if not self.history:
            rows = [{"mlbam_id": _OLD_TIMER}]
        elif board == "custom":
            wanted = ["mlbam_id", *query["selections"].split(",")]
            rows = [{name: row.get(name, "") for name in wanted} for row in self.history.custom(query["type"], year)]
        else:
            rows = self.history.leaderboard(_LEADERBOARDS[board], year)
        rows = rows if self._is_over(year) else []
        measures = [name for name in (rows[0] if rows else ()) if name not in ("season", "mlbam_id")]
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_ALL)
        writer.writerow(["last_name, first_name", "player_id", *measures])
        writer.writerows(["Name, Some", row["mlbam_id"], *(row[name] for name in measures)] for row in rows)
        return text.getvalue().encode("utf-8-sig")

    def _regular(self, year, sport=1):
        return [game for game in self.games.values() if (game.day.year, game.type, game.sport) == (year, "R", sport)]

    def _is_over(self, year):
        return str(self.clock.now().date()) > str(self.calendar.get(year, (None, f"{year}-09-30"))[1])

    def _recorded(self, year, group):
        if not self._is_over(year):
            return {}
        return self.history.season(year, group) if self.history else {(_OLD_TIMER, year, 1, 158): {"atBats": 1}}

    def _counts(self, game, now):
        return now >= game.start and game.state(now) in ("OFU" if self.counts_suspended_games else "OF")

    def _tally(self, games, key, through):
        """Add up games, going on from the last answer where it can, since a season is asked for day after day."""
        now = self.clock.now()
        wanted = {
            (game, game.version, game.played(now)) for game in games if game.day <= through and self._counts(game, now)
        }
        done, tally = self._tallies.get(key, (set(), None))
        if tally is None or not done <= wanted:
            done, tally = set(), {"hitting": defaultdict(Counter), "pitching": defaultdict(Counter)}
        for game, _, _ in sorted(wanted - done, key=lambda entry: entry[0].pk):
            for (team, player, group), columns in game.box(now).items():
                tally[group][player, *key, team].update(columns)
        self._tallies[key] = (wanted, tally)
        return tally


def _team_json(team, name, club, abbreviation, sport):
    league = {"league": {"id": 103 if team in AMERICAN else 104}} if sport == 1 else {}
    return league | {
        "id": team,
        "name": name,
        "teamName": club,
        "abbreviation": abbreviation,
        "sport": {"id": sport},
        "venue": {"id": homes(2023).get(team, team)},
    }
