"""An upload as the command line shows it."""

from bot.features.uploads.figures import Figures
from bot.features.uploads.upload import Row, Upload
from bot.ui.words import pa_unit
from core.reading.beliefs import format_belief
from core.reading.stats import format_value
from core.stats import STATS, Style

_DECIMALS = {Style.COUNT: 1, Style.AVERAGE: 3, Style.PERCENT: 3, Style.DECIMAL: 2, Style.INDEX: 0}


def describe(upload: Upload) -> dict[str, object]:
    return {
        "kind": _kind(upload),
        "rows": [_describe_row(row) for row in upload.rows],
        "skipped": [skipped._asdict() for skipped in upload.skipped],
        "notes": list(upload.notes),
    }


def summarize(upload: Upload, shown: int) -> str:
    lines = [f"{_kind(upload).capitalize()}: {len(upload.rows):,} read, {len(upload.skipped):,} skipped."]
    lines += [f"  {row.name or row.mlbam_id!s:<24} {row.team:<4} {_content(row)}" for row in upload.rows[:shown]]
    if len(upload.rows) > shown:
        lines.append(f"  and {len(upload.rows) - shown:,} more; --json lists them all")
    lines += [f"Skipped {place} ({name or 'no name'}): {reason}" for place, name, reason in upload.skipped[:shown]]
    lines += upload.notes
    # A file's text must not be able to drive the terminal.
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)


def _kind(upload: Upload) -> str:
    if not any(isinstance(row.content, Figures) for row in upload.rows):
        return "beliefs"
    return "preseason" if upload.is_preseason() else "rest of season"


def _describe_row(row: Row) -> dict[str, object]:
    who = {"name": row.name or None, "team": row.team or None, "mlbam_id": row.mlbam_id}
    if isinstance(row.content, Figures):
        role, pa, playing_time, values, _ = row.content
        hr = values.get("hr", values.get("p_hr"))
        stats = {key: round(value, 6) for key, value in values.items()}
        return {**who, "pa": pa, "hr": hr, "role": role, "playing_time": playing_time, "stats": stats}
    stat, guesses = row.content.read()
    middle = sum(guess.weight * (guess.value + (guess.high or guess.value)) / 2 for guess in guesses)
    hr = round(middle, 2) if stat.label == "HR" else None
    return {**who, "pa": row.content.season_pa, "hr": hr, "stat": stat.key, "belief": format_belief(guesses, stat)}


def _content(row: Row) -> str:
    if not isinstance(row.content, Figures):
        return f"{row.content.stat}: {row.content.belief}"
    parts = (
        [f"{row.content.playing_time:.0f} {pa_unit(row.content.role)}"] if row.content.playing_time is not None else []
    )
    for key, value in row.content.values.items():
        stat = STATS[key]
        if key == "pa":
            continue
        parts.append(f"{format_value(round(value, _DECIMALS[stat.style]), stat)} {stat.label.removesuffix('%')}")
    return ", ".join(parts)
