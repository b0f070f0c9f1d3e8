"""The menu that switches a card to another stat."""

from collections.abc import Sequence

from bot.ui.card import Menu, MenuOption
from core.outcomes import Role
from core.stats import STATS

# The stats that fans ask about most come first. A two-way player's menu has no room for the last few.
_FIRST = ("hr", "avg", "rbi", "sb", "r", "hits", "ops", "obp", "slg", "era", "w", "p_so", "sv", "ip", "whip", "fip")
_MOST_OPTIONS = 25


def stat_menu(menu_id: str, roles: Sequence[Role], before: Sequence[MenuOption] = ()) -> Menu:
    stats = [STATS[key] for key in dict.fromkeys((*_FIRST, *STATS)) if STATS[key].role in roles]
    options = [
        MenuOption("Pitching: " * (stat.role is not roles[0]) + _capitalized(stat.noun), stat.key)
        for stat in sorted(stats[: _MOST_OPTIONS - len(before)], key=lambda stat: roles.index(stat.role))
    ]
    return Menu("Pick another stat", menu_id, (*before, *options))


def _capitalized(noun: str) -> str:
    return noun.capitalize() if noun.islower() else noun  # wOBA stays as it is.
