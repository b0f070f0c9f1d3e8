"""What a minor leaguer's recap says of his season and his future."""

from collections.abc import Iterator, Sequence

from bot.features.following.game.performances import Performance
from bot.features.following.recaps.recap import Recap
from bot.features.prospects.wording import odds_line
from bot.ui import words
from bot.ui.card import Field
from core.outcomes import Line, Role
from core.people import Level
from core.prospects.record import LADDER
from core.stats import STATS

_STATS = {Role.HITTER: ("avg", "obp", "slg", "hr"), Role.PITCHER: ("p_k", "p_bb", "p_hr")}


def farm_fields(recap: Recap, followed: Sequence[Performance], scope_id: int) -> Iterator[Field]:
    for his in followed:
        if not (farm := recap.farm.get(his.part)):
            continue
        lines = [_season_at(recap.view.game.level, his.role, farm.season)] if farm.season and farm.season.pa else []
        if odds := farm.odds_in(scope_id):
            then, now = (words.chance(each.regular) for each in odds)
            chance = now if then == now else f"{then} → {now}"
            lines += [f"Everyday player or better: **{chance}**", odds_line(odds[1])]
        if lines:
            yield Field(words.plain(his.player.name), "\n".join(lines))


def _season_at(level: Level, role: Role, line: Line) -> str:
    stats = (STATS[key] for key in _STATS[role])
    values = ", ".join(words.amount(stat, value) for stat in stats if (value := stat.of(line)) is not None)
    return f"{LADDER[level].name} this season: {values} in {line.pa} {words.pa_unit(role)}"
