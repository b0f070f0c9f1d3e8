"""Finding the major-league team that a fan means."""

from bot.seasons.directory import Directory
from core.errors import Refusal
from core.people import Team
from core.reading.clubs import find_club, suggest_clubs


def suggest_teams(directory: Directory, text: str) -> list[Team]:
    return [directory.teams[club] for club in suggest_clubs(text) if club in directory.teams]


def find_team(directory: Directory, text: str) -> Team:
    if team := directory.teams.get(find_club(text)):
        return team
    raise Refusal("The bot does not have that team from MLB yet. `/status` says why.")
