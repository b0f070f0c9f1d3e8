"""Finding the major-league team that a fan means."""

from bot.seasons.directory import Directory
from core.errors import Refusal
from core.people import Level, Team
from core.reading.text import quote


def suggest_teams(directory: Directory, text: str) -> list[Team]:
    """Return the team with exactly this name or abbreviation, or else those whose names hold the text."""
    wanted = _letters(text)
    teams = sorted((team for team in directory.teams.values() if team.level is Level.MAJORS), key=lambda t: t.name)
    exact = [team for team in teams if wanted in map(_letters, (team.name, team.club, team.abbreviation))]
    return exact if wanted and exact else [team for team in teams if wanted in _letters(team.name)]


def find_team(directory: Directory, text: str) -> Team:
    teams = suggest_teams(directory, text)
    if len(teams) == 1:
        return teams[0]
    if 1 < len(teams) <= 3:
        raise Refusal(f"{quote(text)} could be {' or '.join(f'`{team.name}`' for team in teams)}.")
    raise Refusal(f"I don't know the team {quote(text)}. Try `Red Sox` or `BOS`.")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold().removeprefix("the ")))
