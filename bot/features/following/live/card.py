"""The live card, before, during and after a game."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import structs

from bot.features.following.game import game_words, play_words, season_words
from bot.features.following.game.game_words import lines, paragraphs, short_name
from bot.features.following.game.view import GameView
from bot.features.following.live.pregame import Pregame
from bot.ui import words
from bot.ui.card import Card, Field
from core.game_night.course import Side, Step
from core.game_night.no_hitters import Stage
from core.game_night.ranks import Rank
from core.games import GameState, Situation
from core.outcomes import Line
from core.stats import STATS

_MARKS_SHOWN, _PRIORS_SHOWN = 3, 2
_BAR = 10


def pregame_card(view: GameView, side: Side, pregame: Pregame) -> Card:
    game, start = view.game, f"{view.game.starts_at.timestamp():.0f}"
    starters = [_starter(view, id_, pregame.starters.get(id_)) for id_ in (game.away_starter_id, game.home_starter_id)]
    chance = side.chance(view.model().at(Situation()))
    text = paragraphs(
        f"First pitch <t:{start}:t>",
        lines(starters[0], f"vs. {starters[1]}") if game.away_starter_id or game.home_starter_id else "",
        lines(_chance(view, side, chance), view.stakes.before_game(game, game.team_ids[side])),
    )
    marks = [
        f"{short_name(each.player)} is {season_words.needs(each.milestone, each.needed)}"
        for place, each in enumerate(pregame.in_reach[side][:_MARKS_SHOWN])
        if not place or each.milestone.rank > Rank.SMALL
    ]
    title = game_words.marked(game, words.plain(game_words.matchup(view)))
    fields = (Field("In reach", lines(*marks)),) if marks else ()
    return Card(title, text, fields, "This card follows the game live.")


def for_server(card: Card, side: Side, pregame: Pregame, scope_id: int) -> Card:
    """Add the server's priors that have most riding on the game."""
    rows = [
        f"{each.fan} said {season_words.said(each.prior)} for {short_name(each.player)}; "
        f"the house says {words.number(each.prior.stat, each.house)}"
        for each in pregame.riding.get((side, scope_id), ())[:_PRIORS_SHOWN]
    ]
    return structs.replace(card, fields=(*card.fields, Field("Most riding on it", lines(*rows)))) if rows else card


def live_card(view: GameView, side: Side, latest: Sequence[Step], updates: Mapping[tuple[int, int], str]) -> Card:
    """`latest` are the last few plays, and `updates` what each did to a projection."""
    game, last = view.game, view.steps[-1]
    is_over = game.state is GameState.FINAL or last.ends_game
    stage = "Final" if is_over else "Suspended" if game.state is GameState.SUSPENDED else game_words.inning(last.play)
    text = _decisions(view)
    if not is_over:
        text = paragraphs(
            lines(*_no_hitters(view), *_situation(view, last)),
            lines(
                _chance(view, side, side.chance(last.chance_after)),
                view.stakes.during_game(game, game.team_ids[side], last.chance_after),
            ),
        )
    score = game_words.score(view, game if game.state is GameState.FINAL else last.play)
    rows = (_row(view, step, updates.get(step.play.key, "")) for step in reversed(latest))
    return Card(
        game_words.marked(game, f"{score} · {stage}"),
        text,
        (Field("Last plays" if is_over else "Latest, with season projections" if updates else "Latest", lines(*rows)),),
        game_words.matchup(view),
    )


def called_off_card(view: GameView) -> Card:
    title = game_words.marked(view.game, words.plain(game_words.matchup(view)))
    return Card(title, "Canceled." if view.game.state is GameState.CANCELLED else "Postponed.")


def _starter(view: GameView, player_id: int, season: Line | None) -> str:
    if player_id not in view.players:
        return "Starter to be named"
    name = f"**{game_words.name(view, player_id)}**"
    era = STATS["era"].of(season) if season and season.outs_recorded else None
    return f"{name} ({season.wins}-{season.losses}, {era:.2f} ERA)" if season and era is not None else name


def _chance(view: GameView, side: Side, chance: float) -> str:
    filled = round(chance * _BAR)
    return (
        f"{game_words.club(view, side)} win chance: **{words.chance(chance)}**\n{'▰' * filled}{'▱' * (_BAR - filled)}"
    )


def _no_hitters(view: GameView) -> Iterator[str]:
    for bid in {bid.side: bid for bid in view.bids.values()}.values():
        if bid.stage in (Stage.ALIVE, Stage.BLEMISHED):
            feat = "Perfect game" if bid.perfect and bid.stage is Stage.ALIVE else "No-hitter"
            pitchers = ", ".join(short_name(view.player(id_)) for id_ in bid.pitcher_ids)
            yield f"**{feat} going: {pitchers}**"


def _situation(view: GameView, last: Step) -> Iterator[str]:
    game = view.game
    yield game_words.outs_and_runners(last.play)
    if game.batter_id and game.pitcher_id and game.situation == last.play.after:
        batter, pitcher = (short_name(view.player(id_)) for id_ in (game.batter_id, game.pitcher_id))
        if last.play.outcome is None or game.batter_id != last.play.batter_id:
            yield f"{batter} batting against {pitcher}"


def _decisions(view: GameView) -> str:
    game = view.game
    who = {"Win": game.winner_id, "Loss": game.loser_id, "Save": game.saver_id}
    return " · ".join(f"{label}: {short_name(view.player(id_))}" for label, id_ in who.items() if id_)


def _row(view: GameView, step: Step, update: str) -> str:
    noun, doer = play_words.play_noun(step), play_words.doer_id(step)
    what = f"{short_name(view.player(doer))}: {noun}" if doer else noun.capitalize()
    return (f"**{what}**" if step.runs else what) + (update and f" · {update}")
