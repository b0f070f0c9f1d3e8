"""Numbers and names as a fan reads them."""

import re
from collections.abc import Mapping, Sequence
from datetime import date

from core.outcomes import Line, Outcome, Role
from core.projection import Forecast, Spread
from core.stats import Stat, Style

OUTCOME_NAMES = {
    Outcome.STRIKEOUT: "strikeout",
    Outcome.WALK: "walk",
    Outcome.INTENTIONAL_WALK: "intentional walk",
    Outcome.HIT_BY_PITCH: "hit by pitch",
    Outcome.SINGLE: "single",
    Outcome.DOUBLE: "double",
    Outcome.TRIPLE: "triple",
    Outcome.HOME_RUN: "home run",
    Outcome.OUT: "out",
    Outcome.SAC_FLY: "sacrifice fly",
    Outcome.SAC_BUNT: "sacrifice bunt",
    Outcome.INTERFERENCE: "catcher's interference",
}

# What Discord reads as formatting, a mention, a timestamp or a link, anywhere or at the start of a line.
_MARKUP = re.compile(r"[\\*_~`|<>\[\]]|^[#-]|:(?=//)", re.MULTILINE)


def plain(text: str) -> str:
    """Make anyone's text show as typed."""
    return _MARKUP.sub(r"\\\g<0>", text).replace("@", "@\N{ZERO WIDTH SPACE}")


def plain_with_code(text: str) -> str:
    """Like `plain`, but keep a refusal's `examples` as code."""
    parts = re.split(r"(`[^`\n]+`)", text)
    return "".join(part if index % 2 else plain(part) for index, part in enumerate(parts))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip("\\") + "…"


def mention(user_id: int | None) -> str:
    """Show a user's name. The client allows no pings, so this notifies nobody."""
    return f"<@{user_id}>" if user_id else "a former member"


def printed_name(name: str) -> str:
    """Print a fan's name as it is stored. The closing mark lets it be found in a card, and taken out."""
    return plain(f"@{' '.join(name.split())}") + "\N{ZERO WIDTH SPACE}"


def fan(user_id: int, names: Mapping[int, str]) -> str:
    """Show a fan by his stored name. Inside a card, Discord often shows a mention as a raw id."""
    return names.get(user_id) or mention(user_id)


def possessive(name: str) -> str:
    return f"{name}'" if name.endswith(("s", "Sox")) else f"{name}'s"


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def join(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def filled_in(estimated: Sequence[str]) -> str:
    return f" You left out {join(estimated)}, so those are at league rates." if estimated else ""


def chance(probability: float) -> str:
    """Never 0% or 100%: what is certain has words of its own."""
    if probability < 0.01:
        return "under 1%"
    return "over 99%" if probability > 0.99 else f"{probability:.0%}"


def day(when: date) -> str:
    return f"{when:%b} {when.day}"


def number(stat: Stat, value: float, *, fine: bool = False) -> str:
    """Print a total or a rate. `fine` adds a decimal to a total, where one plate appearance must show."""
    match stat.style:
        case Style.COUNT:
            return f"{value:.1f}" if fine else f"{value:.0f}"
        case Style.AVERAGE:
            return f"{value:.3f}".removeprefix("0")
        case Style.PERCENT:
            return f"{value:.1%}"
        case Style.DECIMAL:
            return f"{value:.2f}"
        case Style.INDEX:
            return f"{value:.0f}"
        case Style.CHANCE:
            return chance(value)


def amount(stat: Stat, value: float, *, fine: bool = False) -> str:
    """Print "16 HR", "1 save", ".300 AVG" or "22.5% K"."""
    figure = number(stat, value, fine=fine)
    return f"{figure} {stat.label.removesuffix('s' if figure == '1' else '%')}"


def likely(stat: Stat, spread: Spread) -> str:
    """Print the 80% range."""
    low, high = number(stat, spread.p10), number(stat, spread.p90)
    return f"likely {low}" if low == high else f"likely {low} to {high}"


def headed_for(projection: Forecast, emphasis: str = "") -> str:
    """Print "16 HR, likely 9 to 22", or one figure where the whole range is that figure."""
    stat, spread = projection.stat, projection.final.spread
    if projection.is_done or number(stat, spread.p10) == number(stat, spread.p90):
        return f"{emphasis}{amount(stat, projection.expected if projection.is_done else spread.p10)}{emphasis}"
    return f"{emphasis}{amount(stat, projection.expected)}{emphasis}, {likely(stat, spread)}"


def change(stat: Stat, before: float, after: float) -> str:
    """Print "14.2 → 16.2", or one number if nothing shows."""
    old, new = number(stat, before, fine=True), number(stat, after, fine=True)
    return new if old == new else f"{old} → {new}"


def pa_unit(role: Role) -> str:
    return "PA" if role is Role.HITTER else "batters faced"


def innings(outs: int) -> str:
    return f"{outs // 3}.{outs % 3} IP"


def box_line(line: Line, role: Role = Role.HITTER) -> str:
    """Print "3-for-5, 2 HR, K" or "6.0 IP, 5 H, 2 BB, 8 K"."""
    if role is Role.HITTER:
        opening = f"{line.hits}-for-{line.ab}"
        counts = {"HR": line.hr, "3B": line.triple, "2B": line.double, "BB": line.walks, "HBP": line.hbp}
        counts |= {"SF": line.sf, "SH": line.sh, "CI": line.ci, "K": line.so}
    else:
        opening = innings(line.outs_recorded) if line.outs_recorded else plural(line.pa, "batter")
        counts = {"H": line.hits, "HR": line.hr, "BB": line.walks, "HBP": line.hbp, "K": line.so}
    parts = [f"{count} {name}" for name, count in counts.items() if count]
    extras = box_extras(line, role)
    return ", ".join([opening] * bool(line.pa or line.outs_recorded or not extras) + parts + extras)


def box_extras(line: Line, role: Role) -> list[str]:
    """Print what a box score has besides plate appearances: "3 RBI", "1 SB", "2 ER", "W"."""
    if role is Role.HITTER:
        counts = {"RBI": line.rbi, "R": line.runs, "SB": line.sb, "CS": line.cs}
    else:
        counts = {"R": line.runs * (line.runs != line.earned_runs), "ER": line.earned_runs}
        counts |= {"W": line.wins, "L": line.losses, "SV": line.saves, "HLD": line.holds}
    decisions = ("W", "L", "SV", "HLD")
    return [name if count == 1 and name in decisions else f"{count} {name}" for name, count in counts.items() if count]
