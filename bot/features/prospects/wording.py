"""How prospects' figures are printed."""

from bot.ui.words import chance, day, join
from core.prospects.dates import is_preseason
from core.prospects.prospect import Opinion
from core.prospects.tiers import TIERS, Estimate, TierOdds


def dollars(amount: float) -> str:
    millions = abs(amount) / 1e6
    return "$0" if millions < 0.05 else f"{'-' * (amount < 0)}${millions:,.{millions < 9.95:d}f}M"


def likely_dollars(surplus: Estimate) -> str:
    return f"likely {dollars(surplus.low)} to {dollars(surplus.high)}"


def wins(war: Estimate) -> str:
    return f"{war.mean:z.1f} WAR, likely {war.low:z.0f} to {war.high:z.0f}"


def odds_line(odds: TierOdds) -> str:
    """Print "20% bust, 50% contributor, 20% everyday, 10% star"."""
    return ", ".join(f"{chance(share)} {tier}" for tier, share in zip(TIERS, odds, strict=True))


def standing(opinion: Opinion) -> str:
    """Print "No. 22 (average of 31, 14 and 22), 55 FV"."""
    if opinion.odds:
        return ", ".join(f"{100 * share:.3g}% {tier}" for tier, share in zip(TIERS, opinion.odds, strict=True))
    averaged = f" (average of {join([str(rank) for rank in opinion.ranks])})" if len(opinion.ranks) > 1 else ""
    parts = (opinion.rank and f"No. {int(opinion.rank + 0.5)}{averaged}", opinion.grade and f"{opinion.grade} FV")
    return ", ".join(part for part in parts if part) or "unranked"


def when(opinion: Opinion) -> str:
    """Print "before the 2026 season" or "on Jul 15, 2026"."""
    if (then := opinion.day) is None:
        return ""
    return f"before the {then.year} season" if is_preseason(then) else f"on {day(then)}, {then.year}"
