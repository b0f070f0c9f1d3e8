"""Saving a user's tier odds and a server's rankings."""

from collections.abc import Sequence

from msgspec.structs import replace
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.features.prospects.finding import ProspectFinder, check_prospect
from bot.seasons.players import player_key
from bot.ui.caller import Caller
from bot.ui.pages import Page
from core.errors import Refusal
from core.people import Player
from core.prospects.dates import ranked_on
from core.prospects.prospect import Opinion
from core.prospects.tiers import TierOdds
from core.prospects.typed import WORST_RANK
from core.reading.names import NameIndex
from core.reading.text import quote
from storage.database import Database
from storage.prospects import Saved, Shelf, odds_of, rankings_of

MAX_SAVED = 500


async def save_odds(
    db: Database, finder: ProspectFinder, caller: Caller, name: str, percentages: Sequence[float]
) -> tuple[Saved, Saved | None]:
    """Return what was saved, and what it replaced."""
    opinion = Opinion(odds=TierOdds.of_percentages(percentages), day=finder.clock.today())
    saved = await _to_save(finder, caller, name, opinion, caller.scope_id)
    async with db.write() as connection:
        return saved, await _put(connection, odds_of(caller.user_id), saved)


async def save_ranking(
    db: Database, finder: ProspectFinder, caller: Caller, name: str, opinion: Opinion
) -> tuple[Saved, Saved | None]:
    """Return what was saved, and what it replaced."""
    if not opinion:
        raise Refusal("Give his rank, such as `22` or `31, 14, 22`, or a grade such as `55`.")
    saved = await _to_save(finder, caller, name, opinion, caller.user_id)
    async with db.write() as connection:
        if earlier := await _put(connection, rankings_of(caller.scope_id), saved):
            _check_may_change(caller, earlier)  # Refusing undoes the write.
    return saved, earlier


async def forget(db: Database, caller: Caller, name: str, *, ranking: bool) -> Saved:
    """Remove the server's ranking of a prospect, or else the caller's odds on him."""
    shelf = _shelf(caller, ranking)
    async with db.write() as connection:
        everything = await shelf.read(connection)
        found = _matching(everything, name)
        if len(found) != 1:
            problem = "could be more than one prospect" if found else "is not"
            where = "this server's rankings" if ranking else "your saved odds"
            raise Refusal(
                f"{quote(name)} {problem} in {where}. Pick him from the suggestions, or see `/prospect list`."
            )
        if ranking:
            _check_may_change(caller, found[0])
        await shelf.remove(connection, found[0].player_id)
    return found[0]


async def suggest_saved(db: Database, caller: Caller, text: str, *, ranking: bool) -> list[Player]:
    async with db.read() as connection:
        return _names(await _shelf(caller, ranking).read(connection)).search(text)


async def list_saved(db: Database, caller: Caller, index: int, *, ranking: bool) -> Page[Saved]:
    """Return a page of the server's rankings or the caller's odds, best prospects first."""
    async with db.read() as connection:
        everything = await _shelf(caller, ranking).read(connection)
    return Page.of(sorted(everything.values(), key=_standing), index)


async def _to_save(finder: ProspectFinder, caller: Caller, name: str, opinion: Opinion, origin: int) -> Saved:
    player, today = await finder.search.find_at_any_level(caller, name), finder.clock.today()
    check_prospect(player, (), today)
    opinion = await finder.with_season_seen(player, player.roles[0], replace(opinion, day=ranked_on(opinion, today)))
    return Saved(player.id, player.name, opinion, today, origin)


def _shelf(caller: Caller, ranking: bool) -> Shelf:
    return rankings_of(caller.scope_id) if ranking else odds_of(caller.user_id)


async def _put(connection: AsyncConnection, shelf: Shelf, saved: Saved) -> Saved | None:
    everything = await shelf.read(connection)
    if saved.player_id not in everything and len(everything) >= MAX_SAVED:
        raise Refusal(f"There is room for {MAX_SAVED} prospects. Make some with `/prospect forget`.")
    await shelf.save(connection, saved)
    return everything.get(saved.player_id)


def _check_may_change(caller: Caller, ranking: Saved) -> None:
    if ranking.origin not in (None, caller.user_id) and not caller.is_moderator:
        raise Refusal(
            f"Only whoever ranked {ranking.name} here, or a moderator, can change that. "
            "You can still give your own rank to `/prospect value`."
        )


def _names(everything: dict[int, Saved]) -> NameIndex:
    return NameIndex(Player(saved.player_id, saved.name) for saved in everything.values())


def _matching(everything: dict[int, Saved], text: str) -> list[Saved]:
    picked = [saved for saved in everything.values() if player_key(saved.player_id) == text.strip()]
    return picked or [everything[player.id] for player in _names(everything).matches(text)]


def _standing(saved: Saved) -> tuple[float, float, str]:
    opinion = saved.opinion
    promise = opinion.odds.star if opinion.odds else float((opinion.grade or "0").replace("+", ".5"))
    return opinion.rank or WORST_RANK + 1, -promise, saved.name
