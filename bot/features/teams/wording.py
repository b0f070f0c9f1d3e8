"""Clubs, their goals and their odds, in a fan's words."""

from bot.seasons.directory import Directory
from bot.ui import words
from core.clubs.formats import Prize, division_of
from core.clubs.outlook import ClubOutlook
from core.clubs.race import PennantRace
from core.clubs.series import Series
from core.reading.marks import Mark

RANGE_NOTE = '"Likely" means an 80% chance.'
_DEEDS = {
    "playoffs": ("make the playoffs", "miss the playoffs"),
    "division": ("win the division", "not win the division"),
    "title": ("win the World Series", "not win the World Series"),
}


def club_name(directory: Directory, club: int) -> str:
    return words.plain(team.club) if (team := directory.teams.get(club)) else f"club {club}"


def odds(chance: float, won: str = "clinched", lost: str = "out") -> str:
    return won if chance == 1 else lost if chance == 0 else words.chance(chance)


def record(outlook: ClubOutlook) -> str:
    return f"{outlook.wins}-{outlook.losses}"


def headed_for(outlook: ClubOutlook) -> str:
    """Print "88 wins, likely 82 to 94"."""
    low, high = outlook.likely_wins()
    return f"{outlook.expected_wins:.0f} wins" + (f", likely {low} to {high}" if low < high else "")


def deed(mark: Mark, club: ClubOutlook) -> str:
    """Print "win 90 games", "lose 100 games" or "make the playoffs"."""
    if mark.stat.key == "wins":
        losses = club.wins + club.losses + club.games_left - mark.threshold
        return f"win {mark.threshold:.0f} games" if mark.at_least else f"lose {losses:.0f} games"
    return _DEEDS[mark.stat.key][not mark.at_least]


def target(mark: Mark) -> str:
    """Print "90 wins" or "the playoffs"."""
    if mark.stat.key == "wins":
        return f"{mark.threshold:.0f} wins" + ("" if mark.at_least else " or fewer")
    thing = _DEEDS[mark.stat.key][0].split(" ", 1)[1]
    return thing if mark.at_least else f"missing out on {thing}"


def prize(goal: Prize, club: int, year: int) -> str:
    """Print what is clinched."""
    return {Prize.PLAYOFFS: "a playoff spot", Prize.BYE: "a first-round bye"}.get(
        goal, f"the {division_of(club, year)}"
    )


def series_state(directory: Directory, series: Series) -> str:
    """Print "lead the Yankees 2-1 in the Division Series"."""
    stage, opponent, wins, losses, chance = series
    if opponent is None:
        return f"await an opponent in the {stage.name}"
    rival = club_name(directory, opponent)
    score = f" {max(wins, losses)}-{min(wins, losses)}" if stage.wins_needed > 1 and wins + losses else ""
    if chance in (0, 1):
        verb = "beat" if chance else "lost to"
    else:
        verb = "lead" if wins > losses else "trail" if wins < losses else "are tied with" if wins else "face"
    return f"{verb} the {rival}{score} in the {stage.name}"


def games_ahead(race: PennantRace, club: int, rival: int) -> float:
    (wins, losses), (their_wins, their_losses) = race.record(club), race.record(rival)
    return (wins - their_wins + their_losses - losses) / 2


def games(count: float) -> str:
    """Print "2½"."""
    return f"{int(count) or ''}{'½' if count % 1 else ''}" or "0"
