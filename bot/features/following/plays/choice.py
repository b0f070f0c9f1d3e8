"""Whether a play is news to a channel, how big, and through whose eyes it is told."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.features.following.game.interests import (
    Interests,
    fixed_stat,
    followed_clubs,
    interests_in,
    is_named,
    rooting_for,
)
from bot.features.following.game.play_words import misplay
from bot.features.following.game.view import GameView
from bot.features.following.plays.moments import Moment
from core.game_night.course import Side, Step
from core.game_night.moments import game_rank
from core.game_night.no_hitters import Bid, Stage
from core.game_night.ranks import Rank
from core.outcomes import PlayerRole, Role
from core.stats import Stat
from storage.follows import Mode


class Telling(NamedTuple):
    """One play for all the channels that have the same interests."""

    step: Step
    moments: tuple[Moment, ...]  # Of the players followed, the biggest first.
    stat: Stat | None  # The one that the channel has fixed for the first of them.
    side: Side  # Whose chance of winning is shown.
    bid: Bid | None
    rank: int  # 0 if it is no big moment.
    is_good: bool
    is_asked_for: bool  # By a mode that posts more than big moments.
    shows_stakes: bool


def followed_parts(view: GameView, step: Step, interests: Interests) -> list[PlayerRole]:
    return [part for part in view.parts_in(step.play) if interests_in(view, interests, part, step)]


def telling_of(view: GameView, step: Step, interests: Interests, moments: Mapping[PlayerRole, Moment]) -> Telling:
    parts, actors = followed_parts(view, step, interests), view.actors_in(step.play)
    # A runner who only scored is shown for a milestone, or to a channel that follows nobody else in the play.
    parts.sort(key=lambda part: (-moments[part].rank, part not in actors))
    parts = [part for part in parts if part in actors or moments[part].rank or part == parts[0]]
    if misplay(step):  # The run is the news, and it was not the batter's doing.
        parts = [
            part for part in parts if part[1] is Role.PITCHER or moments[part].rank or is_named(interests, part[0])
        ]
    clubs, side = followed_clubs(view, interests), rooting_for(view, interests)
    if side is None:
        side = step.batting if step.gain(step.batting) >= 0 else step.batting.other
    bid = view.bids.get(step.play.key)
    if bid and not (clubs or any(is_named(interests, id_) for id_ in bid.pitcher_ids)):
        bid = None
    own = moments[parts[0]].rank if parts else 0
    in_game = max((game_rank(step) or 0) * bool(clubs or parts), bid.rank if bid else 0)
    is_good = step.gain(side) >= 0 if not bid else (bid.side is side) == (bid.stage in (Stage.ALIVE, Stage.FINISHED))
    if not is_good:
        in_game = min(in_game, Rank.NOTABLE)  # Nobody wants a fanfare for the other side.
    elif bid and bid.side is not side:
        in_game = Rank.NOTABLE
    speed = moments[parts[0]].speed if parts else None
    return Telling(
        step,
        tuple(moments[part] for part in parts),
        fixed_stat(view, interests, parts[0]) if parts else None,
        side,
        bid,
        max(own, in_game),
        speed.now > speed.usual if speed and own >= in_game else is_good or own > in_game,
        _is_asked_for(view, step, interests),
        side in clubs,
    )


def _is_asked_for(view: GameView, step: Step, interests: Interests) -> bool:
    play = step.play
    at_the_plate = () if play.outcome is None else ((play.batter_id, Role.HITTER), (play.pitcher_id, Role.PITCHER))
    for part in view.parts_in(play):
        for each in interests_in(view, interests, part, step):
            if step.runs and each.mode in (Mode.SCORING, Mode.EVERY):
                return True
            # A club's "every plate appearance" is its hitters', unless it has fixed a pitching stat.
            is_meant = not each.is_team or part[1] is (each.stat.role if each.stat else Role.HITTER)
            if each.mode is Mode.EVERY and is_meant and (part in at_the_plate or part[0] in play.stole):
                return True
    return False
