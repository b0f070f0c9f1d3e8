"""Making an entry of typed results: which game they belong to, and whether he could have played in it."""

from collections.abc import Sequence
from datetime import date, timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.seasons.directory import Directory
from bot.seasons.records import Record
from bot.ui import words
from bot.ui.caller import Caller
from core.errors import Refusal
from core.games import MAX_SPOILER_DELAY
from core.ledger import Entry, Reach, season_line
from core.outcomes import Line, Role
from core.people import Level
from core.reading.results import TypedResults
from storage.club_games import BegunGame, begun_games

_LEAST_OF_KNOWN = 0.9  # Totals with estimated at-bats may fall a little short of the record.
_RECENT = timedelta(days=3)
_TELLING = 3  # Plate appearances that match a box score, and so are probably taken from it.


async def his_clubs_games(
    clock: Clock, directory: Directory, connection: AsyncConnection, record: Record
) -> list[BegunGame] | None:
    """Return the games that he could have played in, or None if the bot has no schedule that covers him."""
    player = record.player
    if player.is_custom or not any(year == record.season for _, year in directory.game_days):
        return None
    if not player.team_id or player.level is not Level.MAJORS:
        raise Refusal(
            f"{player.name} is not with a major-league club, and only those games count. "
            "Try `/whatif` to imagine one, or `/player add` for a player in another league."
        )
    if (player.team_id, record.season) not in directory.game_days:
        return None
    club, now = player.team_id, clock.now().timestamp()
    return (await begun_games(connection, [club], record.season, now, settling=MAX_SPOILER_DELAY))[club]


def default_game(
    today: date, record: Record, typed: TypedResults, games: Sequence[BegunGame] | None
) -> tuple[date, int]:
    """Return his latest official game, if these are its results, or else his club's current or latest."""
    played = [game for game in record.official if not game.is_total]
    last = max(played, key=lambda game: (game.day, game.number), default=None)
    if last and last.final and today - last.day <= _RECENT and _retells(typed.line, last.line, record.role):
        return last.day, last.number
    if games:
        return games[-1].day, games[-1].number
    number = max((entry.number for entry in record.typed if entry.day == today), default=0)
    # Totals that ran through today would swallow a game still to be played.
    is_through_yesterday = typed.is_totals and not number and today.timetuple().tm_yday > 1
    return today - timedelta(days=is_through_yesterday), number or 1


def draft_entry(clock: Clock, caller: Caller, record: Record, typed: TypedResults, day: date, number: int) -> Entry:
    season, name = record.league.season, record.player.name
    if day > clock.today():
        raise Refusal(f"{day:%B} {day.day} has not happened yet. To imagine a game, use `/whatif`.")
    if record.player.is_custom and day.year != season.year:
        raise Refusal(f"Results go into the current year, {season.year}. Try a date such as `{clock.today()}`.")
    if not record.player.is_custom and day < season.first_day:
        raise Refusal(
            f"{name}'s {season.year} season starts on {season.first_day:%B} {season.first_day.day}, and only its games "
            "count. Try `/whatif` to imagine one, or `/player add` for a player in another league."
        )
    if not record.player.is_custom and day > season.last_day and not typed.is_totals:
        raise Refusal(f"Only the regular season counts, and it ended on `{season.last_day}`.")
    if typed.is_pitching and record.role is Role.HITTER:
        raise Refusal(f"That is a pitcher's line, and this is about {name}'s hitting. Try `2-for-4, 1 HR`.")
    if typed.is_totals:
        _check_totals(record, typed, day)
    # A steal or a run on its own is one more play.
    reach = Reach.TOTALS if typed.is_totals else Reach.PLAYS if typed.outcomes or not typed.line.pa else Reach.GAME
    about = (caller.scope_id, caller.user_id, record.player.id, record.role, record.season, day, number)
    return Entry(*about, reach, typed.line, typed.outcomes, clock.now().timestamp(), channel_id=caller.channel_id)


def check_game_is_open(record: Record, entry: Entry, games: Sequence[BegunGame] | None) -> None:
    """Refuse results for a game that his club has not begun, or that ended without him."""
    if games is None:
        return
    name, when = record.player.name, words.day(entry.day)
    if entry.reach is Reach.TOTALS:
        latest = [game for game in games if game.day <= entry.day][-1:]
        if not latest or latest[0].is_closed:
            raise Refusal(f"MLB's record has all of {name}'s games through {when}. `/project` shows his totals.")
        return
    game = next((game for game in games if (game.day, game.number) == (entry.day, entry.number)), None)
    if game is None:
        which = "no game" if entry.number == 1 else f"no game {entry.number}"
        raise Refusal(f"{name}'s club has begun {which} on {when}. Give the game's `date`, or try `/whatif`.")
    if any(later.is_closed for later in games[games.index(game) :]):
        raise Refusal(
            f"The game of {when} is over, and MLB's record does not have {name} in it. "
            "For another game, give its `date`; to imagine one, use `/whatif`."
        )


def _retells(typed: Line, official: Line, role: Role) -> bool:
    """Whether a typed line matches a box score in what every fan's account of it would give."""
    if role is Role.PITCHER and typed.outs_recorded:
        return (typed.outs_recorded, typed.hits, typed.so) == (official.outs_recorded, official.hits, official.so)
    return typed.pa >= _TELLING and (typed.ab, typed.hits, typed.hr) == (official.ab, official.hits, official.hr)


def _check_totals(record: Record, typed: TypedResults, day: date) -> None:
    """Keep a weekend's `5-for-12` from being taken for the whole season, and wiping out the rest."""
    replaced = [piece for piece in record.ledger if piece.day <= day]
    official = season_line(piece for piece in replaced if piece.official)
    known = official if typed.says_totals else season_line(replaced)
    if typed.line.ab < _LEAST_OF_KNOWN * known.ab:
        remedy = "" if typed.line.ab < _LEAST_OF_KNOWN * official.ab else " To correct the totals, add `season`."
        raise Refusal(
            f"That reads as season totals, but {record.player.name} has {known.ab} at-bats on record already. "
            f"Enter games one at a time, such as `2-for-4, 1 HR`, each with its `date`.{remedy}"
        )
