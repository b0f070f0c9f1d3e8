"""The questions that fans ask about a player or two. None of them stores anything."""

import asyncio
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from bot.clock import Clock
from bot.features.leaders.leaders import MAJORS, Leaders, TitleRace
from bot.features.projections.stories import SeasonStory, Stories
from bot.features.projections.subjects import Projections, Projector, Subject
from bot.seasons.players import results_for, stat_for, stat_for_results
from bot.seasons.record_book import RecordBook
from bot.seasons.records import Record
from bot.ui.caller import Caller
from core.errors import Refusal
from core.joint_odds import joint_chance
from core.ledger import Entry, Reach
from core.outcomes import Line, Role
from core.people import Player
from core.projection import Projection
from core.reading.marks import JointMark, Mark, Title, parse_goal, parse_mark
from core.reading.results import TypedResults
from core.stats import STATS, MixStat
from core.streaks import Rarity, most_striking, rarity
from storage.database import Database

OVERALL_STAT = {Role.HITTER: "woba", Role.PITCHER: "fip"}
_SHORTEST_STREAK = {Role.HITTER: 5, Role.PITCHER: 3}  # Games, when the fan leaves the choice to us.


@dataclass(frozen=True)
class RecentGames:
    """A player's latest games, and the house's view of him on either side of them."""

    subject: Subject
    first_day: date
    games: int
    line: Line
    before: Projection
    now: Projection
    rarity: Rarity


class MarkOdds(NamedTuple):
    story: SeasonStory
    mark: Mark  # For this season.
    earlier: float | None = None  # For a career mark, what he had before this season.


class JointOdds(NamedTuple):
    projections: Projections
    marks: tuple[Mark, ...]
    chance: float
    opening: float


class TitleOdds(NamedTuple):
    projections: Projections
    race: TitleRace


def read_mark(player: Player, text: str) -> Mark:
    return parse_mark(text, _only_role(player))


def _only_role(player: Player) -> Role | None:
    return player.roles[0] if len(player.roles) == 1 else None


def season_is_over(record: Record) -> bool:
    if record.player.season_pa:
        return record.line.pa >= record.player.season_pa
    return record.league.as_of > record.league.season.last_day


@dataclass
class Questions:
    """Answers questions about players."""

    clock: Clock
    db: Database
    book: RecordBook
    projector: Projector
    stories: Stories
    leaders: Leaders

    async def odds(self, caller: Caller, player_text: str, mark_text: str) -> MarkOdds | JointOdds | TitleOdds:
        player = await self.projector.ready_player(caller, player_text)
        goal = parse_goal(mark_text, _only_role(player))
        if isinstance(goal, JointMark):
            subject = await self._subject(caller, player, goal.marks[0].stat.key)
            projections = self.projector.project(replace(subject, priors=()))
            [opening] = self.book.outlooks([subject.record.at_start()])
            chances = await asyncio.to_thread(
                lambda: [joint_chance(goal.marks, v) for v in (projections.outlook, opening)]
            )
            return JointOdds(projections, goal.marks, *chances)
        if isinstance(goal, Mark):
            return MarkOdds(await self.stories.story_of(await self._subject(caller, player, goal.stat.key)), goal)
        if player.is_custom:
            raise Refusal(f"{player.name} has no career or league in MLB's records. Try a mark such as `20 hits`.")
        if isinstance(goal, Title):
            projections = self.projector.project(replace(await self._subject(caller, player, goal.stat.key), priors=()))
            own_league = self.leaders.league_of(player)
            if goal.league not in (None, MAJORS, own_league):
                raise Refusal(f"{player.name} does not play in the {goal.league}. Leave the league out for his own.")
            race = await self.leaders.race_of(caller, goal.stat, player, projections.outlook, goal.league or own_league)
            return TitleOdds(projections, race)
        mark = goal.mark
        subject = await self._subject(caller, player, mark.stat.key)
        earlier = mark.stat.of(subject.record.career) or 0.0
        story = await self.stories.story_of(subject)
        return MarkOdds(story, mark._replace(threshold=mark.threshold - earlier), earlier)

    async def what_if(
        self, caller: Caller, player_text: str, results: str, stat_key: str | None, mark_text: str | None
    ) -> tuple[Projections, TypedResults, Mark | None]:
        """Project him as if the results were his next."""
        player = await self.projector.ready_player(caller, player_text)
        mark = read_mark(player, mark_text) if mark_text else None
        typed = results_for(player, results, mark.stat.key if mark else stat_key)
        key, role = stat_for_results(player, mark.stat.key if mark else stat_key, typed)
        mark = mark and mark._replace(stat=stat_for(player, key))
        line = typed.line
        key = key or ("sv" if line.saves else "sb" if line.sb and not line.hr else None)
        subject = await self._subject(caller, player, key, role)
        record = subject.record
        if typed.is_pitching and record.role is Role.HITTER:
            raise Refusal(
                f"That is a pitcher's line, and {subject.stat.label} is a hitter's stat. Try `2-for-4, 1 HR`."
            )
        if season_is_over(record):
            raise Refusal(f"{player.name}'s {record.season} season is over. `/project` shows how it ended.")
        # The game goes after all that is on record, so that nothing stands in for it and every prior sees it.
        days = [piece.day + timedelta(days=piece.after_day is not None) for piece in record.ledger]
        day = max(record.league.as_of, date.min if player.is_custom else record.league.season.first_day, *days)
        taken = [game.number for game in record.official if game.day == day] + [entry.number for entry in record.typed]
        number = 1 + max(taken, default=0)
        soon = self.clock.now().timestamp() + 1
        game = Entry(
            caller.scope_id, None, player.id, record.role, record.season, day, number, Reach.GAME, line, (), soon
        )
        return self.projector.project(subject, replace(record, typed=(*record.typed, game))), typed, mark

    async def compare(
        self, caller: Caller, first_text: str, second_text: str, stat_key: str | None
    ) -> tuple[Projections, Projections]:
        first, second = (
            await self.projector.ready_player(caller, first_text),
            await self.projector.ready_player(caller, second_text),
        )
        if first.id == second.id:
            raise Refusal(f"That is {first.name} twice. Pick two players, or see him alone with `/project`.")
        if not set(first.roles) & set(second.roles):
            raise Refusal(
                f"{first.name} is a {first.roles[0]} and {second.name} is a {second.roles[0]}. "
                "Pick two hitters or two pitchers."
            )
        # Whoever has one role settles what the stat means for a two-way player.
        key = stat_for(min(first, second, key=lambda player: len(player.roles)), stat_key).key
        async with self.db.read() as connection:
            subjects = [
                await self.projector.load_subject(connection, caller, player, key) for player in (first, second)
            ]
        return self.projector.project(_on_its_stat(subjects[0])), self.projector.project(_on_its_stat(subjects[1]))

    async def for_real(self, caller: Caller, player_text: str, games: int | None, stat_key: str | None) -> RecentGames:
        """Judge his last `games` games or, with no number, his most striking current run."""
        player = await self.projector.ready_player(caller, player_text)
        subject = await self._subject(caller, player, stat_key or OVERALL_STAT[player.roles[0]])
        return await asyncio.to_thread(self._stretch, subject, games)

    def _stretch(self, subject: Subject, games: int | None) -> RecentGames:
        record, stat, ledger = subject.record, subject.stat, subject.record.ledger
        if not isinstance(stat, MixStat):
            raise Refusal(f"I can't judge a streak in {stat.noun}. Try `{STATS[OVERALL_STAT[stat.role]].label}`.")
        # A total cannot be cut into games, so a stretch starts after the last one.
        after_totals = max((place + 1 for place, piece in enumerate(ledger) if piece.after_day is not None), default=0)
        places = [place for place in range(after_totals, len(ledger)) if ledger[place].line.pa]
        by_game = [list(game) for _, game in groupby(places, lambda place: (ledger[place].day, ledger[place].number))]
        if not by_game:
            raise Refusal(
                f"{record.player.name} has no single games on record in {record.season} yet. "
                "To imagine one, try `/whatif`."
            )
        lines = [Line.total(ledger[place].line for place in game) for game in by_game]
        path = self.book.outlooks_after(record, [0, *(game[0] for game in by_game), len(ledger)])
        games = min(games or most_striking(stat, path[0].mix, lines, shortest=_SHORTEST_STREAK[stat.role]), len(lines))
        start, line = by_game[-games][0], Line.total(lines[-games:])
        if stat.of(line) is None:
            remedy = f"more, such as `games:{min(games + 5, len(lines))}`" if games < len(lines) else "another `stat`"
            raise Refusal(f"{record.player.name} has no {stat.noun} in those games. Try {remedy}.")
        before, now = path[-games - 1], path[-1]
        found = rarity(stat, before.mix, line, games=games, season_pa=now.banked.pa + now.time.mean)
        return RecentGames(subject, ledger[start].day, games, line, before.project(stat), now.project(stat), found)

    async def _subject(self, caller: Caller, player: Player, stat_key: str | None, role: Role | None = None) -> Subject:
        async with self.db.read() as connection:
            return _on_its_stat(await self.projector.load_subject(connection, caller, player, stat_key, role))


def _on_its_stat(subject: Subject) -> Subject:
    """Leave out the caller's priors on other stats, which do not answer the question."""
    return replace(subject, priors=tuple(subject.bearing_on(subject.stat)))
