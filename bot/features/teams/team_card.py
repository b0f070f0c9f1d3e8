"""The `/team` card."""

from collections.abc import Sequence
from datetime import timedelta

from bot.features.teams import wording
from bot.features.teams.aims import LONG_SHOT, consolations
from bot.features.teams.wording import club_name, odds
from bot.seasons.directory import Directory
from bot.ui import beliefs, words
from bot.ui.card import Button, Card, Field, Tone, button_id
from bot.ui.charts import spec
from bot.ui.tap_buttons import tap_buttons
from core.clubs.formats import Prize, division_of, divisions
from core.clubs.outlook import ClubOutlook, causes
from core.clubs.race import PennantRace
from core.outcomes import Role
from core.people import RosterStatus
from core.priors import Prior
from core.stats import Style

_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth")
_CAUSES = ("the games already played", "what their runs say of the rest", "injuries, trades and players' projections")
_WEEK = timedelta(days=7)
_INJURED = (RosterStatus.SHORT_INJURY, RosterStatus.LONG_INJURY)
_MISSED_FROM = 0.3  # Runs a game above average.


def team_card(
    directory: Directory, race: PennantRace, path: Sequence[ClubOutlook], tonight: str, priors: Sequence[Prior] = ()
) -> Card:
    now, year = path[-1], race.morning.year
    club, name = now.team_id, club_name(directory, now.team_id)
    lines = [_place(directory, race, club)] if now.wins + now.losses else []
    if series := race.series(club):
        title = f"The {name} {wording.series_state(directory, series)}"
        lines = [f"They went {wording.record(now)}."]
    elif now.games_left:
        title = f"{name}: headed for {wording.headed_for(now)}"
    else:
        title = f"The {name} finished {year} with {now.wins} wins"
    fields = [*_chances(race, club), Field("Today", tonight)]
    if now.games_left:
        fields += [Field("Why it has moved", _why(path)), Field("Missing", _missing(directory, race, club))]
    said = ((beliefs.said(prior.stat, prior.terms.guesses), prior.reweigh(now.project(prior.stat))) for prior in priors)
    fields += [Field(words.plain(f"Prior: {text}"), f"Now {beliefs.verdict(theirs)}") for text, theirs in said]
    standings = Button(division_of(club, year), button_id("division", division_of(club, year), club))
    return Card(
        title,
        "\n".join(lines),
        tuple(field for field in fields if field.value),
        wording.RANGE_NOTE if now.games_left else "",
        Tone.GOOD if now.playoffs == 1 and now.title else Tone.NEUTRAL,
        _chart(name, path),
        ((standings,), tap_buttons(club, "wins") if now.games_left else ()),
    )


def _place(directory: Directory, race: PennantRace, club: int) -> str:
    """Print "45-38, second in the AL East, 3 games behind the Yankees."."""
    division, (wins, losses) = division_of(club, race.morning.year), race.record(club)
    rivals = [rival for rival in divisions(race.morning.year)[division] if rival != club]
    leads = sorted((wording.games_ahead(race, club, rival), rival) for rival in rivals)
    lead, rival = leads[0]
    gap = f"{wording.games(abs(lead))} game{'s' * (abs(lead) > 1)} {'ahead of' if lead > 0 else 'behind'}"
    place = _PLACES[sum(each < 0 for each, _ in leads)]
    versus = f"{gap if lead else 'tied with'} the {club_name(directory, rival)}"
    return f"**{wins}-{losses}**, {place} in the {division}, {versus}."


def _chances(race: PennantRace, club: int) -> list[Field]:
    title = f"World Series **{odds(race.chance(club, Prize.TITLE))}**"
    if race.morning.october:
        series = race.series(club)
        if not series or race.chance(club, Prize.TITLE) in (0, 1):
            return []
        in_doubt = series.chance < 1 and series.stage != race.morning.rules.rounds[0]
        return [Field("Odds", f"This series **{odds(series.chance)}**\n" * in_doubt + title)]
    if (playoffs := race.chance(club, Prize.PLAYOFFS)) < LONG_SHOT:
        marks = [f"{aim.label}: **{odds(aim.chance(race))}**" for aim in consolations(race, club)[:2]]
        state = "The playoffs are a very long shot." if playoffs else "They are out of the playoff race."
        return [Field("What still matters" if marks else "Playoffs", "\n".join([state, *marks]))]
    goals = {"Playoffs": Prize.PLAYOFFS} if race.chance(club, Prize.DIVISION) < 1 else {}
    goals["Division"] = Prize.DIVISION
    if race.chance(club, Prize.BYE) >= 0.1:
        goals["First-round bye"] = Prize.BYE
    rows = [f"{label} **{odds(race.chance(club, goal))}**" for label, goal in goals.items()]
    return [Field("Odds", "\n".join([*rows, title]))]


def _why(path: Sequence[ClubOutlook]) -> str:
    first, now = path[0], path[-1]
    if len(path) == 1:
        return ""
    since = f"since {words.day(first.day)}" if first.wins + first.losses else "since Opening Day"
    change, parts = round(now.expected_wins) - round(first.expected_wins), causes(first, now)
    lines = [
        f"{'Up' if change > 0 else 'Down'} {words.plural(abs(change), 'win')} {since}" if change else f"Even {since}"
    ]
    shown = [(wins, label) for wins, label in zip(_rounded(parts, change), _CAUSES, strict=True) if wins]
    if len(shown) == 1:
        lines[0] += f", from {shown[0][1]}."
    else:
        lines[0] += ":" if shown else "."
        lines += [f"`{wins:+d}` {label}" for wins, label in shown]
    if before := next((each for each in reversed(path[1:]) if _WEEK <= now.day - each.day < 2 * _WEEK), None):
        went = f"They are {now.wins - before.wins}-{now.losses - before.losses} since {words.day(before.day)}"
        moved = odds(before.playoffs) != odds(now.playoffs) and now.playoffs >= LONG_SHOT
        lines.append(went + (f", when the playoff odds were {odds(before.playoffs)}." if moved else "."))
    return "\n".join(lines)


def _rounded(parts: Sequence[float], total: int) -> list[int]:
    """Round the parts so that they add up to the total as shown."""
    whole = [round(part) for part in parts]
    while step := (total > sum(whole)) - (total < sum(whole)):
        whole[max(range(len(parts)), key=lambda place: step * (parts[place] - whole[place]))] += step
    return whole


def _missing(directory: Directory, race: PennantRace, club: int) -> str:
    """Name the best players on the injured list."""
    out = {
        player.name: rating.runs * (1 if role is Role.HITTER else 0.5 + rating.starting)
        for (player_id, role), rating in race.morning.ratings.players.items()
        if rating.club == club and (player := directory.players.get(player_id)) and player.status in _INJURED
    }
    best = [name for name in sorted(out, key=out.__getitem__, reverse=True)[:3] if out[name] >= _MISSED_FROM]
    return words.join([words.plain(name) for name in best])


def odds_track(label: str, ink: spec.Ink, path: Sequence[ClubOutlook], chances: Sequence[float]) -> spec.Track:
    return spec.Track(label, ink, tuple(each.day for each in path), tuple(chances))


def _chart(name: str, path: Sequence[ClubOutlook]) -> spec.Chart | None:
    if len(path) == 1:
        return None
    days, (low, high) = tuple(each.day for each in path), zip(*(each.likely_wins() for each in path), strict=True)
    wins = spec.Track("", spec.Ink.HOUSE, days, tuple(each.expected_wins for each in path), low, high)
    tracks = [odds_track("Playoffs", spec.Ink.HOUSE, path, [each.playoffs for each in path])]
    if path[-1].playoffs == 1:
        tracks.append(odds_track("World Series", spec.Ink.FAN, path, [each.title for each in path]))
    if max(each.division for each in path) >= 0.1:
        tracks.append(odds_track("Division", spec.Ink.OTHER, path, [each.division for each in path]))
    panels = [spec.Timeline("Projected wins", Style.COUNT, (wins,))]
    if max(each.playoffs for each in path) >= 0.05:
        panels.insert(0, spec.Timeline("Odds", Style.CHANCE, tuple(tracks)))
    start = f"{path[0].expected_wins:.0f} wins and playoff odds of {odds(path[0].playoffs)}"
    return spec.Chart(f"The {words.possessive(name)} season, which began at {start}.", tuple(panels))
