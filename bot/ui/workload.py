"""Playing time as fans count it: a hitter's plate appearances, and a pitcher's innings."""

from bot.ui import words
from core.outcomes import OUTS_PER_OUTCOME, Line, Role
from core.projection import Projection


def played(line: Line, role: Role) -> str:
    """Print "370 PA" or "62.1 IP"."""
    if role is Role.HITTER:
        return f"{line.pa:,} PA"
    return words.innings(line.outs_recorded) if line.outs_recorded else words.plural(line.pa, "batter")


def to_come(projection: Projection) -> str:
    """Print "about 280 PA" or "about 62 innings"."""
    if projection.stat.role is Role.HITTER:
        return f"about {projection.time.mean:.0f} PA"
    innings = projection.time.mean * float(projection.basis.mix @ OUTS_PER_OUTCOME) / 3
    return f"about {words.plural(max(round(innings), 1), 'inning')}"
