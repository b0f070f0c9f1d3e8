"""Which plays each channel hears of during a game, and which of its posts a correction edits."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache
from typing import NamedTuple

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.outbox import Post
from bot.features.following.audience import PLAY_KEY, Audience, Channel
from bot.features.following.game.fan_moves import fan_moves, load_shares
from bot.features.following.game.interests import Interest, Interests, interests_of
from bot.features.following.game.performances import Performance, Performances
from bot.features.following.game.view import GameView
from bot.features.following.plays.card import for_server, play_card, play_summary, withdrawn_card
from bot.features.following.plays.choice import Telling, followed_parts, telling_of
from bot.features.following.plays.moments import Moment, chases_reached, speed_news, talent_news
from bot.ingest.watcher import GameChange
from bot.ui.card import Card
from core.game_night.course import Step
from core.game_night.ranks import Rank
from core.games import AT_THE_PLATE, Play
from core.outcomes import PlayerRole
from core.people import Level
from storage import follows
from storage.chases import chases_of_player
from storage.follows import Mode
from storage.tables.outbox import Kind

STALE_AFTER = timedelta(minutes=10)  # An older play, as after an outage, waits for the recap.
BUSY_AFTER = 8  # Posts about one game, from when a channel is spared the smallest of the big moments.

_Key = tuple[int, int]


class _Draft(NamedTuple):
    channel: Channel
    step: Step
    interests: Interests
    is_edit: bool


@dataclass
class PlayPosts:
    performances: Performances
    stale_after: timedelta = STALE_AFTER

    async def compose(self, connection: AsyncConnection, change: GameChange, audience: Audience) -> list[Post]:
        view = audience.view
        if view.game.level is not Level.MAJORS:
            return []
        added, touched = change.added, _touched(view, change)
        fresh = {play.key for play in added if audience.now - (play.ended_at or audience.now) <= self.stale_after}
        # A double that review turns into a home run is news to a channel that heard nothing of it.
        fresh |= {new.key for _, new in change.corrected if audience.now - view.time_of(new) <= self.stale_after}
        if not (fresh or touched or change.removed):
            return []
        steps = [step for step in view.steps if step.play.key in fresh or step.play.key in touched]
        keys = [_key(view, play) for play in (*(step.play for step in steps), *change.removed)]
        posted = await follows.already_posted(connection, keys)
        posts = [
            audience.post(channel, _key(view, play), card := withdrawn_card(view, play), card.title, Kind.PLAY)
            for play in change.removed
            for channel in audience.channels
            if (_key(view, play), channel.id) in posted
        ]
        if not (drafts := list(_drafts(audience, steps, fresh, posted))):
            return posts
        moments = await self._moments(connection, view, drafts)
        sent = Counter(await follows.plays_posted(connection, audience.group))
        return posts + await asyncio.to_thread(list, _posts(audience, change, drafts, moments, sent))

    async def _moments(
        self, connection: AsyncConnection, view: GameView, drafts: Sequence[_Draft]
    ) -> dict[_Key, dict[PlayerRole, Moment]]:
        """Work out each play once for each player in it whom anyone follows."""
        distinct = {(draft.step.play.key, draft.interests): draft for draft in drafts}.values()
        wanted = {
            (d.step.play.key, part): d.step for d in distinct for part in followed_parts(view, d.step, d.interests)
        }
        first, last = (view.time_of(draft.step.play) for draft in (drafts[0], drafts[-1]))
        seasons = await self.performances.seasons_at(connection, view, {part for _, part in wanted}, first)
        scope_ids, year = {draft.channel.scope_id for draft in drafts}, view.game.season
        shares = await load_shares(connection, seasons.keys(), year, scope_ids, last.timestamp())
        chases = {part: await chases_of_player(connection, part[0], year) for part in seasons}

        def weigh(step: Step, his: Performance) -> Moment:
            reached = chases_reached(his, chases.get(his.part, ()))
            return Moment(his, speed_news(view, step, his), talent_news(view, step, his), chases=reached)

        moments: dict[_Key, dict[PlayerRole, Moment]] = {draft.step.play.key: {} for draft in distinct}
        for (key, part), step in wanted.items():
            performance = self.performances.of(view, seasons, part, step.play)
            moment = await asyncio.to_thread(weigh, step, performance)
            moments[key][part] = replace(moment, fans=await fan_moves(performance, shares))
        return moments


def _key(view: GameView, play: Play) -> str:
    on_the_bases = "" if play.step == AT_THE_PLATE else f"runners{play.step}:"
    return f"{PLAY_KEY}{view.game.id}:{view.game.day}:{on_the_bases}{play.index}"


def _touched(view: GameView, change: GameChange) -> set[_Key]:
    """Return the plays whose posts a correction has made wrong: its own, and its players' later ones."""
    wrong = [*change.removed, *(play for pair in change.corrected for play in pair)]
    scores = {play.key: (play.away_score, play.home_score) for play in change.plays_before}
    return {
        play.key
        for play in view.plays
        if play.key in scores
        and (
            scores[play.key] != (play.away_score, play.home_score)
            or any(
                other.key <= play.key and (other.batter_id == play.batter_id or other.pitcher_id == play.pitcher_id)
                for other in wrong
            )
        )
    }


def _drafts(
    audience: Audience, steps: Sequence[Step], fresh: set[_Key], posted: set[tuple[str, int]]
) -> Iterator[_Draft]:
    view = audience.view
    for step in steps:
        key, ended = _key(view, step.play), (step.play.ended_at or audience.now).timestamp()
        for channel in audience.channels:
            interests = interests_of(f for f in channel.follows if f.since <= ended and f.mode is not Mode.POSTGAME)
            if (key, channel.id) in posted:
                # The play may since have been charged to a player whom the channel does not follow.
                if not followed_parts(view, step, interests):
                    interests += (Interest(False, step.play.batter_id),)
                yield _Draft(channel, step, interests, True)
            elif interests and step.play.key in fresh:
                yield _Draft(channel, step, interests, False)


def _posts(
    audience: Audience,
    change: GameChange,
    drafts: Sequence[_Draft],
    moments: Mapping[_Key, Mapping[PlayerRole, Moment]],
    sent: Counter[int],
) -> Iterator[Post]:
    view, replaced = audience.view, {old.key: old for old, _ in change.corrected}
    steps = {step.play.key: step for step in view.steps}
    with_the_recap = change.settled and not change.was_settled

    @cache
    def tell(key: _Key, interests: Interests) -> Telling:
        return telling_of(view, steps[key], interests, moments[key])

    @cache
    def write(key: _Key, interests: Interests) -> tuple[Card, str]:
        return play_card(view, tell(key, interests), replaced.get(key)), play_summary(view, tell(key, interests))

    for channel, step, interests, is_edit in drafts:
        telling = tell(step.play.key, interests)
        rank = max([telling.rank, *(moment.rank_in(channel.scope_id) for moment in telling.moments)])
        least = Rank.NOTABLE if sent[channel.id] >= BUSY_AFTER else Rank.SMALL
        if not (is_edit or telling.is_asked_for or rank >= least):
            continue
        sent[channel.id] += not is_edit
        card, summary = write(step.play.key, interests)
        card = for_server(card, telling, channel.scope_id)
        if rank >= Rank.BIG and channel.ping_role:
            card = structs.replace(card, ping_role=channel.ping_role)
        # A notice is neither merged nor replaced by the recap, which a game's last plays arrive with.
        is_last = with_the_recap and (rank >= Rank.NOTABLE or step.play.key == view.plays[-1].key)
        kind = Kind.NOTICE if rank >= Rank.BIG or step.ends_game or is_last else Kind.PLAY
        yield audience.post(channel, _key(view, step.play), card, summary, kind)
