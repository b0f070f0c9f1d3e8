"""What a game means to a club's season, as lines for the night's cards. Each is empty if there is nothing to say."""

from dataclasses import dataclass
from itertools import product

from bot.features.teams import wording
from bot.features.teams.aims import LONG_SHOT, Aim, aims_of
from bot.features.teams.wording import club_name, odds
from bot.seasons.directory import Directory
from bot.seasons.races import Races
from bot.ui import words
from core.clubs.formats import Prize
from core.clubs.race import PennantRace
from core.games import Game, GameState

_WORTH_ROOTING = 0.01
_WORTH_SPOILING = 0.03
_MOST_RIVALS = 3
_SEEDED = (Prize.BYE, Prize.DIVISION, Prize.PLAYOFFS)


@dataclass
class RaceLines:
    directory: Directory
    races: Races

    def opening_chance(self, game: Game) -> float:
        return self.races.opening_chance(game)

    def before_game(self, game: Game, club_id: int) -> str:
        if not (race := self._race(game)):
            return ""
        return "\n".join(filter(None, (self.stakes(race, game, club_id), self.rooting(race, club_id))))

    def during_game(self, game: Game, club_id: int, home_chance: float) -> str:
        if not (race := self._race(game)):
            return ""
        start, now = race.morning.race(), race.given({game.id: home_chance})
        return "\n".join(_since_morning(aim, start, now) for aim in aims_of(race, club_id))

    def after_play(self, game: Game, club_id: int, before: float, after: float) -> str:
        if not (race := self._race(game)):
            return ""
        old, new = race.given({game.id: before}), race.given({game.id: after})
        return "\n".join(_move(aim, old, new) for aim in aims_of(race, club_id)[:1] if _shows(aim, old, new))

    def after_game(self, game: Game, club_id: int, delay: int = 0) -> str:
        race = self._race(game, delay)
        if not race or game.state is not GameState.FINAL or game.home_score == game.away_score:
            return ""
        start, now = race.morning.race(), race.given({game.id: float(game.home_score > game.away_score)})
        name, aims = club_name(self.directory, club_id), aims_of(race, club_id)
        if series := now.series(club_id):
            moves = [f"{_move(aim, start, now)}." for aim in aims if 0 < aim.chance(now) < 1]
            return " ".join([f"The {name} {wording.series_state(self.directory, series)}.", *moves])
        outlook = now.outlook(club_id)
        lines = [f"{_move(aim, start, now)}{self._help(aim, start, now, club_id)}." for aim in aims]
        if outlook.games_left:
            return " ".join([*lines, f"At {wording.record(outlook)}, headed for {outlook.expected_wins:.0f} wins."])
        return " ".join([*lines, f"The {name} finish {wording.record(outlook)}."])

    def stakes(self, race: PennantRace, game: Game, club: int, *, odds_shown: bool = False) -> str:
        """Print "Playoff odds 54%: a win makes it 58%, a loss 49%."."""
        at_home = float(game.home_id == club)
        won, lost = race.given({game.id: at_home}), race.given({game.id: 1 - at_home})
        lines = [_either_way(aim, None if odds_shown else race, won, lost) for aim in aims_of(race, club)]
        if goal := next((goal for goal in _SEEDED if race.chance(club, goal) < won.chance(club, goal) == 1), None):
            lines.insert(0, f"**A win clinches {wording.prize(goal, club, race.morning.year)}.**")
        rival = game.away_id if at_home else game.home_id
        spoiled = lost.chance(rival, Prize.PLAYOFFS), won.chance(rival, Prize.PLAYOFFS)
        if race.chance(club, Prize.PLAYOFFS) < LONG_SHOT and spoiled[0] - spoiled[1] >= _WORTH_SPOILING:
            whose, now = words.possessive(club_name(self.directory, rival)), race.chance(rival, Prize.PLAYOFFS)
            lines.append(
                f"Play spoiler: a win cuts the {whose} playoff odds from {odds(now)} to {_zeroed(spoiled[1])}."
            )
        return "\n".join(filter(None, lines))

    def rooting(self, race: PennantRace, club: int) -> str:
        """Name the clubs whose wins tonight would help most."""
        if race.morning.october or race.chance(club, Prize.PLAYOFFS) < LONG_SHOT:
            return ""
        picks = []
        for aim, game in product(aims_of(race, club), _others(race, club)):
            if 0 < race.tonight[race.morning.place[game.id]] < 1:
                swing = race.effect_of(game.id, 1, 0, aim.chance)
                picks.append((abs(swing), game.team_ids[:: -1 if swing > 0 else 1]))
        best = dict.fromkeys(pair for swing, pair in sorted(picks, reverse=True) if swing >= _WORTH_ROOTING)
        named = [" over the ".join(club_name(self.directory, each) for each in pair) for pair in best][:_MOST_RIVALS]
        return f"Root for {words.join([f'the {pair}' for pair in named])}." if named else ""

    def _help(self, aim: Aim, start: PennantRace, now: PennantRace, club: int) -> str:
        """Name the finished game elsewhere that mattered most."""
        effects = []
        for game in _others(now, club):
            place = now.morning.place[game.id]
            if (result := now.tonight[place]) in (0, 1):
                effect = now.effect_of(game.id, result, start.tonight[place], aim.chance)
                effects.append((abs(effect), effect > 0, game.team_ids[::-1] if result else game.team_ids))
        if not effects or max(effects)[0] < _WORTH_ROOTING:
            return ""
        _, helped, (winner, loser) = max(effects)
        if helped:
            return f", helped by the {words.possessive(club_name(self.directory, loser))} loss"
        return f", held back by the {words.possessive(club_name(self.directory, winner))} win"

    def _race(self, game: Game, delay: float = 0) -> PennantRace | None:
        race = self.races.race(delay)
        return race if race and game.id in race.morning.place else None


def _others(race: PennantRace, club: int) -> list[Game]:
    return [game for game in map(race.morning.games.__getitem__, race.morning.place) if club not in game.team_ids]


def _zeroed(chance: float) -> str:
    return odds(chance, "100%", "zero")


def _shows(aim: Aim, old: PennantRace, new: PennantRace) -> bool:
    return _zeroed(aim.chance(old)) != _zeroed(aim.chance(new))


def _move(aim: Aim, old: PennantRace, new: PennantRace) -> str:
    before = f"{_zeroed(aim.chance(old))} → " if _shows(aim, old, new) else "steady at "
    return f"{aim.label} {before}**{_zeroed(aim.chance(new))}**"


def _since_morning(aim: Aim, start: PennantRace, now: PennantRace) -> str:
    morning = f" ({_zeroed(aim.chance(start))} this morning)" if _shows(aim, start, now) else ""
    return f"{aim.label} **{_zeroed(aim.chance(now))}**{morning}"


def _either_way(aim: Aim, race: PennantRace | None, won: PennantRace, lost: PennantRace) -> str:
    """With no `race`, the odds as they stand are left out."""
    now = f"{aim.label} **{_zeroed(aim.chance(race))}**" if race else aim.label
    if not _shows(aim, won, lost):
        return f"{now}." if race else ""
    after_loss = "ends it" if aim.chance(lost) == 0 else _zeroed(aim.chance(lost))
    if aim.chance(won) == 1:
        return f"{now}: a win settles it, a loss {'' if aim.chance(lost) == 0 else 'makes it '}{after_loss}."
    return f"{now}: a win makes it {_zeroed(aim.chance(won))}, a loss {after_loss}."
