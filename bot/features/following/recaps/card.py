"""The post about a finished game. It fits one phone screen, and the box score is behind a button."""

import heapq
from collections.abc import Sequence

from msgspec import structs

from bot.features.following.game import game_words, season_words
from bot.features.following.game.game_words import lines, paragraphs, short_name
from bot.features.following.game.interests import Interests, fixed_stat, followed_clubs, is_named, rooting_for
from bot.features.following.game.performances import Performance
from bot.features.following.game.view import GameView
from bot.features.following.recaps.chart import recap_chart
from bot.features.following.recaps.farm_card import farm_fields
from bot.features.following.recaps.recap import Recap
from bot.features.following.recaps.story_words import story_sentence
from bot.ui import words
from bot.ui.card import Button, Card, Field, Tone, button_id
from core.game_night.course import Side
from core.game_night.milestones import Span
from core.people import Level

BOX_SCORE = "box"
REAL_EDGE = 1.05  # How many times as likely as the house a prior must have made the game.
_PRIORS_SHOWN = _MILESTONES_SHOWN = 2
_PLAYERS_SHOWN = 4
_USUAL_ENDINGS = ("", "Final", "Game Over")


def recap_title(view: GameView) -> str:
    return game_words.marked(view.game, f"Final: {game_words.score(view, view.game)}")


def recap_card(recap: Recap, interests: Interests, *, corrected: bool = False, delay: int = 0) -> Card:
    """Show what is the same in every server."""
    view, followed = recap.view, recap.followed(interests)
    clubs, side = followed_clubs(view, interests), rooting_for(view, interests)
    winner = Side(lead > 0) if (lead := view.game.home_score - view.game.away_score) else None
    ours = side if side is not None else winner if winner is not None else Side.HOME
    star = next((his for his in followed if clubs and view.side_of(his.part) is ours), None)
    named = [his for his in followed if his is not star and is_named(interests, his.player.id)]
    shown = [*filter(None, [star]), *named][:_PLAYERS_SHOWN]
    label = "⭐ " if ours is winner else f"Best for the {game_words.club(view, ours)}: "
    text = paragraphs(
        story_sentence(recap, shown[0].part if shown else None),
        *((label if his is star else "") + _player(view, interests, his, hopeful=his is star) for his in shown),
        _other_milestones([his for his in followed if his not in shown]),
        view.stakes.after_game(view.game, view.game.team_ids[ours], delay) if ours in clubs else "",
    )
    others = (his for his in followed if his not in shown)
    shifts = [(his, shift) for his in others if (shift := his.shift(fixed_stat(view, interests, his.part)))]
    return Card(
        recap_title(view),
        text,
        footer=_setting(view) + " · Corrected after a scoring change" * corrected,
        tone=Tone.NEUTRAL if side is None or winner is None else Tone.GOOD if side is winner else Tone.BAD,
        chart=recap_chart(view, ours, shifts) if view.game.level is Level.MAJORS else None,
        buttons=((Button("Box score", button_id(BOX_SCORE, view.game.id)),),),
    )


def for_server(card: Card, recap: Recap, interests: Interests, scope_id: int) -> Card:
    """Add what depends on the server: its fans' priors, and its rankings of prospects."""
    followed = recap.followed(interests)
    fields = list(farm_fields(recap, followed, scope_id)) if recap.farm else []
    moves = ((move, fan, his) for his in followed for fan, move in recap.fans.get(his.part, {}).get(scope_id, ()))
    gained = (each for each in moves if each[0].edge >= REAL_EDGE)
    if best := heapq.nlargest(_PRIORS_SHOWN, gained, key=lambda each: (each[0].edge, -each[0].prior.id)):
        rows = (
            f"{fan}, who said {season_words.said(move.prior)} for {short_name(his.player)}" for move, fan, his in best
        )
        fields.append(Field("Looking smarter after this game", lines(*rows)))
    return structs.replace(card, fields=tuple(fields)) if fields else card


def _player(view: GameView, interests: Interests, his: Performance, *, hopeful: bool) -> str:
    shift = his.shift(fixed_stat(view, interests, his.part), hopeful=hopeful)
    # Whoever stands for the club is there for what went right.
    outlook = season_words.headed_for(shift) if shift and (shift.size > 0 or not hopeful) else ""
    feats = [each for each in his.milestones if each.span is not Span.GAME or each.counted == "cycle"][:1]
    return lines(
        f"**{words.plain(his.player.name)}**: {season_words.game_line(his)}",
        *(f"His {season_words.feat(each)}! {season_words.record_note(each)}".strip() for each in feats),
        "His major-league debut." * (his.is_debut and not feats),
        outlook,
    )


def _other_milestones(performances: Sequence[Performance]) -> str:
    reached = [(each, his) for his in performances for each in his.milestones if each.span is not Span.GAME]
    best = heapq.nlargest(_MILESTONES_SHOWN, reached, key=lambda pair: pair[0].rank)
    feats = [f"{short_name(his.player)}'s {season_words.feat(each)}" for each, his in best]
    return f"Also: {words.join(feats)}." if feats else ""


def _setting(view: GameView) -> str:
    innings = view.plays[-1].inning if view.has_every_play else 9
    details = [game_words.matchup(view), f"{innings} innings" * (innings != 9)]
    return " · ".join(filter(None, [*details, view.game.detail * (view.game.detail not in _USUAL_ENDINGS)]))
