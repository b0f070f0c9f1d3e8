"""Which plays each channel hears of during a game, and which of its posts a correction edits."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.delivery.outbox import Post
from bot.features.following.audience import PLAY_KEY, Audience, Channel
from bot.features.following.fan_moves import fan_moves, load_shares
from bot.features.following.moments import Moment
from bot.features.following.play_card import Lead, play_card, play_summary, with_fans, withdrawn_card
from bot.features.following.showings import Box, Part, lead_stat, seasons_at, showings
from bot.ingest.watcher import GameChange
from bot.seasons.directory import Directory
from bot.seasons.records import RecordBook
from bot.ui.card import Card
from core.games import Play
from core.outcomes import Role
from core.people import Level
from core.stats import STATS, Stat
from storage import follows
from storage.follows import Mode
from storage.tables.outbox import Kind

STALE_AFTER = timedelta(minutes=10)  # An older play, as after an outage, waits for the recap.
BUSY_AFTER = 8  # Posts about one game, from when a channel's big moments are only home runs and milestones.


class _Angle(NamedTuple):
    """One channel's interest in one side of a play."""

    part: Part
    stat: Stat
    mode: Mode


class _Draft(NamedTuple):
    channel: Channel
    play: Play
    angles: Sequence[_Angle]
    is_edit: bool


async def play_posts(
    directory: Directory,
    book: RecordBook,
    connection: AsyncConnection,
    change: GameChange,
    audience: Audience,
    stale_after: timedelta,
) -> list[Post]:
    box = audience.box
    change = replace(change, plays=_at_the_plate(change.plays), plays_before=_at_the_plate(change.plays_before))
    if box.game.level is not Level.MAJORS:
        return []
    added, touched = change.added, _touched(change)
    fresh = {play.index for play in added if audience.now - (play.ended_at or audience.now) <= stale_after}
    # A double that review turns into a home run is news to a channel that heard nothing of it.
    fresh |= {new.index for _, new in change.corrected if audience.now - box.time_of(new) <= stale_after}
    if not (fresh or touched or change.removed):
        return []
    plays = [play for play in change.plays if play.index in fresh or play.index in touched]
    posted = await follows.already_posted(connection, [_key(box, play) for play in (*plays, *change.removed)])
    posts = [
        audience.post(channel, _key(box, play), card := withdrawn_card(box, play), card.title, Kind.PLAY)
        for play in change.removed
        for channel in audience.channels
        if (_key(box, play), channel.id) in posted
    ]
    if not (drafts := list(_drafts(audience, plays, fresh, posted))):
        return posts
    wanted = list(dict.fromkeys((angle.part, draft.play) for draft in drafts for angle in draft.angles))
    seasons = await seasons_at(
        directory, book, connection, box, {part for part, _ in wanted}, box.time_of(drafts[0].play)
    )
    scope_ids, saved_by = {draft.channel.scope_id for draft in drafts}, box.time_of(drafts[-1].play).timestamp()
    shares = await load_shares(connection, seasons.keys(), box.game.season, scope_ids, saved_by)
    sent = Counter(await follows.plays_posted(connection, audience.group))
    # A game's last play arrives with its recap, which would otherwise replace it unseen.
    kind = Kind.NOTICE if change.settled and not change.was_settled and len(added) == 1 else Kind.PLAY

    shown = await asyncio.to_thread(showings, book, box, seasons, wanted)
    moments = {
        (part, play.index): Moment(play, each, await fan_moves(each, shares))
        for (part, play), each in zip(wanted, shown, strict=True)
    }
    replaced = {old.index: old for old, _ in change.corrected}
    return posts + await asyncio.to_thread(list, _posts(audience, drafts, moments, replaced, sent, kind))


def _at_the_plate(plays: Sequence[Play]) -> tuple[Play, ...]:
    return tuple(play for play in plays if play.outcome is not None)


def _key(box: Box, play: Play) -> str:
    return f"{PLAY_KEY}{box.game.id}:{box.game.day}:{play.index}"


def _touched(change: GameChange) -> set[int]:
    """Return the plays whose posts a correction has made wrong: its own, and its players' later ones."""
    wrong = [*change.removed, *(play for pair in change.corrected for play in pair)]
    scores = {play.index: (play.away_score, play.home_score) for play in change.plays_before}
    return {
        play.index
        for play in change.plays
        if play.index in scores
        and (
            scores[play.index] != (play.away_score, play.home_score)
            or any(
                other.index <= play.index and (other.batter_id == play.batter_id or other.pitcher_id == play.pitcher_id)
                for other in wrong
            )
        )
    }


def _drafts(
    audience: Audience, plays: Sequence[Play], fresh: set[int], posted: set[tuple[str, int]]
) -> Iterator[_Draft]:
    box = audience.box
    for play in plays:
        key, parts, ended = _key(box, play), box.parts_in(play), (play.ended_at or audience.now).timestamp()
        for channel in audience.channels:
            angles = [angle for part in parts if (angle := _angle(box, channel, part, ended))]
            if (key, channel.id) in posted and parts:
                # The play may since have been charged to a player whom the channel does not follow.
                yield _Draft(
                    channel, play, angles or [_Angle(parts[0], lead_stat(parts[0][1], None), Mode.EVERY)], True
                )
            elif angles and play.index in fresh:
                yield _Draft(channel, play, angles, False)


def _angle(box: Box, channel: Channel, part: Part, ended: float) -> _Angle | None:
    """Combine the channel's follows of a player and of his team: the fuller mode, and his own stat first."""
    (player_id, role), team_id = part, box.lines[part].team_id
    mode, stat_key = Mode.POSTGAME, None
    for follow in channel.follows:
        if follow.target_id != (team_id if follow.is_team else player_id) or follow.since > ended:
            continue
        if follow.stat_key and not (stat_key and follow.is_team):
            stat_key = follow.stat_key
        # A team's "every plate appearance" is its hitters', unless it leads with a pitching stat.
        side = STATS[follow.stat_key].role if follow.stat_key else Role.HITTER
        if follow.mode is Mode.EVERY and (role is side or not follow.is_team):
            mode = Mode.EVERY
        elif follow.mode is not Mode.POSTGAME and mode is Mode.POSTGAME:
            mode = Mode.MOMENTS
    return None if mode is Mode.POSTGAME else _Angle(part, lead_stat(role, stat_key), mode)


def _posts(
    audience: Audience,
    drafts: Sequence[_Draft],
    moments: Mapping[tuple[Part, int], Moment],
    replaced: Mapping[int, Play],
    sent: Counter[int],
    kind: Kind,
) -> Iterator[Post]:
    box = audience.box
    cards: dict[tuple[Lead, ...], tuple[Card, str]] = {}
    for channel, play, angles, is_edit in drafts:
        leads = [(moments[angle.part, play.index], angle.stat) for angle in angles]
        busy = sent[channel.id] >= BUSY_AFTER
        wanted = [
            angle.mode is Mode.EVERY or _is_big(lead, channel.scope_id, busy=busy)
            for angle, lead in zip(angles, leads, strict=True)
        ]
        if not (is_edit or any(wanted)):
            continue
        sent[channel.id] += not is_edit
        # The side that earned the post comes first.
        shown = tuple(leads if wanted[0] or not wanted[-1] else reversed(leads))
        if shown not in cards:
            cards[shown] = (play_card(box, shown, replaced.get(play.index)), play_summary(box, shown[0]))
        card, summary = cards[shown]
        card = with_fans(card, (move for moment, _ in shown for move in moment.fans.get(channel.scope_id, ())))
        yield audience.post(channel, _key(box, play), card, summary, kind)


def _is_big(lead: Lead, scope_id: int, *, busy: bool) -> bool:
    moment, stat = lead
    return moment.is_feat or (not busy and (bool(moment.swing(stat)) or moment.swings_a_fan(scope_id)))
