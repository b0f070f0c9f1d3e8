"""CSV files that the bot hands out, safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from bot.features.uploads.matching import OWN_TEAM
from bot.features.uploads.upload import Skipped
from core.outcomes import Role
from core.people import Player
from core.priors import Prior
from core.reading.beliefs import format_belief
from core.stats import Stat

_PRIOR_COLUMNS = "player team mlbam_id stat belief season preseason season_pa saved_at banked_then expected_pa_then"
_GUARDED = ("=", "+", "-", "@", "'")  # What starts a formula, and the guard itself.


def priors_csv(priors: Iterable[tuple[Player, Prior]]) -> bytes:
    """Write priors so that `read_upload` gives them back."""
    rows = (
        (
            player.name,
            OWN_TEAM if player.is_custom else player.team,
            "" if player.is_custom or prior.stat.is_club else player.id,
            _stat_name(prior.stat),
            format_belief(prior.terms.guesses, prior.stat),
            prior.season,
            "yes" if prior.terms.preseason else "no",
            prior.terms.season_pa or "",
            datetime.fromtimestamp(prior.saved_at, UTC).isoformat(),
            prior.terms.banked,
            prior.terms.expected_pa,
        )
        for player, prior in priors
    )
    return _csv(_PRIOR_COLUMNS.split(), rows)


def skipped_csv(skipped: Iterable[Skipped]) -> bytes:
    return _csv(Skipped._fields, skipped)


def _stat_name(stat: Stat) -> str:
    return f"pitching {stat.label}" if stat.player_role is Role.PITCHER else stat.label


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    # Where a semicolon is the usual separator, an unquoted one would start a new cell, and that could be a formula.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header)
    writer.writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_GUARDED) else cell
