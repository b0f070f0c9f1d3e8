"""Answering a fan's questions about a club, as his channel may see the race."""

import asyncio
from dataclasses import dataclass

from msgspec import structs

from bot.features.teams.question_cards import club_odds_card, stretch_card
from bot.features.teams.stakes import RaceLines
from bot.features.teams.standings_card import TITLE_RACE, standings_card
from bot.features.teams.team_card import team_card
from bot.features.teams.wording import club_name
from bot.seasons.directory import Directory
from bot.seasons.races import Races
from bot.ui.caller import Caller
from bot.ui.card import Card
from core.clubs.formats import ROW, division_of
from core.clubs.race import PennantRace
from core.clubs.stretches import games_to_play, suppose
from core.errors import Refusal
from core.games import GameState
from core.reading.club_marks import parse_club_mark
from core.reading.marks import Mark
from core.reading.stretches import parse_stretch
from core.stats import CLUB_STATS
from storage.database import Database
from storage.follows import follows_in
from storage.priors import priors_on_player


@dataclass
class ClubAnswers:
    db: Database
    directory: Directory
    races: Races
    lines: RaceLines

    async def team(self, caller: Caller, club: int | None) -> Card:
        """With no club, show the one that the server follows."""
        if not (club := club or await self._home_club(caller)):
            raise Refusal("Which club? Try `/team team:Red Sox`.")
        race = await self.races.seen_by(caller)
        async with self.db.read() as connection:
            priors = await priors_on_player(connection, caller.user_id, club, race.morning.year, caller.scope_id)
        path, shared = await self.races.path(race, club), [prior for prior, shared in priors if shared]
        return team_card(self.directory, race, path, self._today(race, club), shared)

    async def standings(self, caller: Caller, name: str | None, club: int | None = None) -> Card:
        """With no race named, show the one that the server's club is in."""
        race, club = await self.races.seen_by(caller), club or await self._home_club(caller)
        usual = division_of(club, race.morning.year) if club and not race.morning.october else TITLE_RACE
        return standings_card(self.directory, race, name or usual, club or 0)

    async def odds(self, caller: Caller, club: int, mark_text: str, *, can_chase: bool) -> Card:
        race = await self.races.seen_by(caller)
        mark = club_mark(race, club, mark_text)
        async with self.db.read() as connection:
            priors = await priors_on_player(connection, caller.user_id, club, race.morning.year, caller.scope_id)
        prior, shared = next((pair for pair in priors if pair[0].stat_key == mark.stat.key), (None, False))
        name, path = club_name(self.directory, club), await self.races.path(race, club)
        card = club_odds_card(name, path, mark, prior if shared else None, caller.name, can_chase=can_chase)
        if prior and not shared:
            own = club_odds_card(name, path, mark, prior, caller.name, can_chase=False)
            return structs.replace(card, aside=structs.replace(own, chart=None, private=True))
        return card

    async def what_if(self, caller: Caller, club: int, results: str, mark_text: str | None) -> Card:
        race, name = await self.races.seen_by(caller), club_name(self.directory, club)
        in_series, left = games_to_play(race, club)
        if not left:
            raise Refusal(f"The {name} have no game left to imagine. `/team` shows where they stand.")
        stretch = parse_stretch(results, series_games=in_series, games_left=left)
        mark = club_mark(race, club, mark_text) if mark_text else None
        after = await asyncio.to_thread(suppose, race, club, *stretch)
        return stretch_card(name, stretch, race.outlook(club), after, mark)

    def _today(self, race: PennantRace, club: int) -> str:
        for game_id, place in race.morning.place.items():
            game = self.races.tonight.get(game_id)
            if game and club in game.team_ids and game.state is not GameState.POSTPONED and race.tonight[place] % 1:
                at_home = game.home_id == club
                rival = club_name(self.directory, game.away_id if at_home else game.home_id)
                stakes = self.lines.stakes(race, game, club, odds_shown=True)
                lines = f"{'Hosting' if at_home else 'At'} the {rival}.", stakes
                return "\n".join(filter(None, (*lines, self.lines.rooting(race, club))))
        return self.lines.rooting(race, club)

    async def _home_club(self, caller: Caller) -> int | None:
        async with self.db.read() as connection:
            follows = await follows_in(connection, caller.scope_id)
        clubs = [follow for follow in follows if follow.is_team and follow.target_id in ROW]
        here = [follow for follow in clubs if follow.channel_id in (caller.channel_id, caller.parent_id)]
        return min(here or clubs, key=lambda follow: follow.since).target_id if clubs else None


def check_club_stat(stat_key: str | None) -> None:
    if stat_key not in (None, "w", *CLUB_STATS):  # `W` is also a pitcher's stat.
        raise Refusal("For a club I project wins and October. Leave `stat` out, or name one of its players.")


def club_mark(race: PennantRace, club: int, text: str) -> Mark:
    return parse_club_mark(text, sum(race.record(club)) + race.games_left(club))
