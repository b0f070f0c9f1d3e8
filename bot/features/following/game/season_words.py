"""What a play or a game did to a season, in words: projections, milestones and fans' priors."""

from functools import lru_cache

from bot.features.following.game.game_words import ordinal
from bot.features.following.game.performances import Performance
from bot.ui import beliefs, words
from core.game_night.milestones import Milestone, Span
from core.guesses import Guess
from core.outcomes import EMPTY, Role
from core.prior_moves import PriorMove
from core.priors import Prior
from core.shifts import Shift
from core.stats import Stat

_NOUNS = {
    "hr": "home run",
    "hits": "hit",
    "double": "double",
    "rbi": "RBI",
    "runs": "run",
    "sb": "steal",
    "so": "strikeout",
    "outs_recorded": "inning",
    "wins": "win",
    "saves": "save",
}


def unit(stat: Stat) -> str:
    return stat.label.removesuffix("%")


def shift_arrow(shift: Shift) -> str:
    """Print "14.2 → 16.2 HR"."""
    return f"{words.change(shift.stat, shift.before.expected, shift.after.expected)} {unit(shift.stat)}"


def headed_for(shift: Shift) -> str:
    """Print "Headed for **14.2 → 16.2 HR** (likely 9 to 22)"."""
    if shift.after.is_done:
        return f"Finishes with **{words.amount(shift.stat, shift.after.expected)}**"
    likely = words.likely(shift.stat, shift.after.final.spread)
    return f"Headed for **{shift_arrow(shift)}**" + f" ({likely})" * (" to " in likely)


def game_line(his: Performance) -> str:
    """Print what a fan would quote: "2-for-4, 2 HR (21), 3 RBI" or "7.0 IP, 3 H, 0 R, 1 BB, 9 K, W (12)"."""
    # A total that is a milestone is told as one.
    told = {each.counted for each in his.milestones if each.span is Span.SEASON} & {"hr", "sb", "wins", "saves"}
    line, season = his.line, (his.season_line or EMPTY)._replace(**dict.fromkeys(told, 0))

    def counted(label: str, count: int, total: int = 0) -> str:
        return f"{f'{count} ' * (count > 1)}{label}{f' ({total})' * bool(total)}" if count else ""

    if his.role is Role.PITCHER:
        runs = f"{line.runs} R" + f" ({line.earned_runs} earned)" * (line.runs != line.earned_runs)
        parts = [words.innings(line.outs_recorded), f"{line.hits} H", runs, f"{line.walks} BB", f"{line.so} K"]
        parts += [
            counted("W", line.wins, season.wins),
            counted("L", line.losses),
            counted("SV", line.saves, season.saves),
        ]
    else:
        parts = [f"{line.hits}-for-{line.ab}" * bool(line.pa), counted("HR", line.hr, season.hr)]
        parts += [counted("3B", line.triple), counted("2B", line.double), counted("RBI", line.rbi)]
        parts += [counted("BB", line.walks), counted("HBP", line.hbp), counted("SB", line.sb, season.sb)]
        parts += [f"{line.runs} R" * (line.runs > line.hr)]
    return ", ".join(filter(None, parts)) or "ran the bases"


def shows(move: PriorMove) -> bool:
    """Say whether a prior moved enough to be seen in print."""
    if move.leading:
        return words.chance(move.leading.before) != words.chance(move.leading.after)
    return len({words.number(move.prior.stat, figure, fine=True) for figure in (move.before, move.after)}) > 1


def feat(milestone: Milestone) -> str:
    """Print "40th home run of the season" or "first career hit"."""
    if milestone.counted == "cycle":
        return "cycle"
    if milestone.counted == "hr_and_sb":
        return f"{milestone.number}-{milestone.number} season"
    number, noun = milestone_number(milestone), _NOUNS[milestone.counted]
    if milestone.span is Span.CAREER:
        return f"{'first' if number == 1 else ordinal(number)} career {noun}"
    return f"{ordinal(number)} {noun} of the {'game' if milestone.span is Span.GAME else 'season'}"


def milestone_number(milestone: Milestone) -> int:
    return milestone.number // 3 if milestone.counted == "outs_recorded" else milestone.number


def needs(milestone: Milestone, needed: int) -> str:
    """Print "2 hits from 200" or "1 win from 100 in his career"."""
    count = -(-needed // 3) if milestone.counted == "outs_recorded" else needed
    noun = _NOUNS[milestone.counted]
    goal = f"{milestone_number(milestone):,}" + " in his career" * (milestone.span is Span.CAREER)
    return f"{words.plural(count, noun, noun if noun == 'RBI' else '')} from {goal}"


def record_note(milestone: Milestone) -> str:
    if not (record := milestone.record):
        return ""
    verb, league = "breaks" if milestone.number > record.total else "ties", record.league or "major-league"
    return f"That {verb} the {league} record, set by {record.holder} in {record.year}."


def said(prior: Prior) -> str:
    """Print "8 or 16 HR"."""
    return _said(prior.terms.guesses, prior.stat)


def fan_row(fan: str, move: PriorMove, about: str = "") -> str:
    """Print "@fan said 8 or 16 HR: 50% → **67%** a 16-HR guy"."""
    prior, stat = move.prior, move.prior.stat
    text = f"{fan} said {said(prior)}{about and f' for {about}'}: "
    if leading := move.leading:
        now, then = words.chance(leading.after), words.chance(leading.before)
        kind = beliefs.kind_of_player(stat, prior.terms.guesses[leading.place])
        return f"{text}{then} → **{now}** {kind}"
    return f"{text}{'headed for' if stat.is_count else 'true talent'} {words.change(stat, move.before, move.after)}"


@lru_cache(maxsize=4096)  # The same few beliefs come up in every server, play after play.
def _said(guesses: tuple[Guess, ...], stat: Stat) -> str:
    return words.plain(beliefs.said(stat, guesses))
