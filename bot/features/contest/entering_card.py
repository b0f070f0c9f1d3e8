"""What other cards say and offer about the contest."""

from bot.features.contest.entering import Entered
from bot.ui.card import Button, button_id
from core.contest.scoring import MAX_CALLS_A_SEASON, MAX_LIVE_CALLS
from core.priors import Prior

_NOTES = {
    Entered.YES: "Entered in the contest: you gain points if you are closer than the house. See `/leaderboard`.",
    Entered.NOT_ASKED: "Not entered in this server's contest.",
    Entered.ECHO: "The house thinks so too, so this can neither win nor lose points.",
    Entered.WITHDREW: "Not entered: you deleted your data this season, so you can enter again next season.",
    Entered.OLD_TAP: "Not entered: a tap answers the house's number of that moment. Tap again on `/project`.",
    Entered.OTHER_STAT: "Not entered: only one stat for each player or club is scored, and you entered another.",
    Entered.FULL: f"Not entered: you have {MAX_LIVE_CALLS} live entries here. End one from `/me`; it keeps its points.",
    Entered.SPENT: f"Not entered: you have made all {MAX_CALLS_A_SEASON} of this season's entries here.",
    Entered.UNOFFICIAL: "Not entered: only MLB's official results are scored.",
    Entered.SEASON_OVER: "Not entered: this season is over. The next contest opens after the postseason.",
    Entered.NO_HOUSE: "Not entered: the house has no data from MLB to play against yet.",
}
_REMEDIES = {
    Entered.NOT_ASKED: "Share and enter the contest",
    Entered.FULL: "Try entering again",
    Entered.OTHER_STAT: "Score this stat instead",
}


def contest_note(entered: Entered) -> str:
    return _NOTES[entered]


def enter_buttons(prior: Prior, entered: Entered) -> tuple[Button, ...]:
    """Return a button that enters the prior, where one could help."""
    label = _REMEDIES.get(entered)
    return (Button(label, button_id("enter", prior.player_id, prior.stat_key, prior.user_id)),) if label else ()
