"""The full box score, in columns that fit a phone."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bot.features.following.game import game_words
from bot.features.following.game.view import GameView
from bot.ui import words
from bot.ui.card import Card, Field
from core.batches import batched
from core.game_lines import GameLine
from core.game_night.course import Side
from core.outcomes import Line, Role

_BATTING = {"AB": "ab", "R": "runs", "H": "hits", "BI": "rbi", "BB": "walks", "K": "so"}
_PITCHING = {"H": "hits", "R": "runs", "ER": "earned_runs", "BB": "walks", "K": "so"}
_NOTES = {"HR": "hr", "3B": "triple", "2B": "double", "SB": "sb"}
_DECISIONS = {"W": "wins", "L": "losses", "SV": "saves", "Hold": "holds"}
_WIDTH = 30  # Characters of a code block that a narrow phone shows on one line.
_ROWS_A_FIELD = 28
_INNINGS_A_ROW = 9


def box_score_card(view: GameView) -> Card:
    lines = [each for line in view.lines.values() for each in line.by_club()]
    fields = []
    for side in Side:
        ours = [line for line in lines if line.team_id == view.game.team_ids[side]]
        for role, title in ((Role.HITTER, "batting"), (Role.PITCHER, "pitching")):
            theirs = [line for line in ours if line.role is role]
            for rows in batched(theirs, _ROWS_A_FIELD):
                fields.append(Field(f"{game_words.club(view, side)} {title}", _table(view, role, rows)))
    title = game_words.marked(view.game, f"Box score: {game_words.score(view, view.game)}")
    return Card(
        title, _line_score(view) if view.has_every_play else "", tuple(fields), game_words.matchup(view), private=True
    )


def _table(view: GameView, role: Role, games: Sequence[GameLine]) -> str:
    columns, is_pitching = _BATTING if role is Role.HITTER else _PITCHING, role is Role.PITCHER

    def row(name: str, first: str, cells: Sequence[object]) -> str:
        figures = f"{first:>5}" * is_pitching + "".join(f"{cell:>3}" for cell in cells)
        room = _WIDTH - len(figures)
        return f"{name.replace('`', '')[:room]:<{room}}{figures}"

    def of(name: str, line: Line) -> str:
        outs = line.outs_recorded
        return row(name, f"{outs // 3}.{outs % 3}", [getattr(line, count) for count in columns.values()])

    names = [game_words.surname(view.player(game.player_id).name) for game in games]
    rows = [row("", "IP", list(columns)), *(of(name, game.line) for name, game in zip(names, games, strict=True))]
    notes = " · ".join(_notes(_DECISIONS if is_pitching else _NOTES, names, games))
    return game_words.lines("```", *rows, "```", notes)


def _notes(counts: dict[str, str], names: Sequence[str], games: Sequence[GameLine]) -> Iterator[str]:
    for label, count in counts.items():
        totals = ((name, getattr(game.line, count)) for name, game in zip(names, games, strict=True))
        if who := [words.plain(name) + f" {total}" * (total > 1) for name, total in totals if total]:
            yield f"**{label}** {', '.join(who)}"


def _line_score(view: GameView) -> str:
    runs = Counter[tuple[int, Side]]()
    for step in view.steps:
        runs[step.play.inning, step.batting] += step.runs
    rows = []
    for innings in batched(sorted({inning for inning, _ in runs}), _INNINGS_A_ROW):
        widths = [1 + len(str(max(inning, *(runs.get((inning, side), 0) for side in Side)))) for inning in innings]
        columns = list(zip(innings, widths, strict=True))
        rows.append(" " * 4 + "".join(f"{inning:>{width}}" for inning, width in columns))
        for side, team in zip(Side, view.teams, strict=True):
            cells = "".join(f"{runs.get((inning, side), 'x'):>{width}}" for inning, width in columns)
            rows.append(f"{(team.abbreviation or team.club.upper()).replace('`', '')[:3]:<4}{cells}")
    return game_words.lines("```", *rows, "```") if rows else ""
