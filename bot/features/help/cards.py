"""The greeting, and /help's pages."""

from bot.ui.caller import Caller
from bot.ui.card import Button, Card, Menu, MenuOption, button_id
from bot.ui.command_links import CommandLinks
from bot.ui.words import plain
from core.batches import batched
from core.reading.clubs import club_names

START, PICK_CLUB = "Start", "pick_club"
_FOLLOWING = "Game night"
_CLUBS_IN_A_MENU = 15  # A menu holds 25, so the 30 take two.
_BUTTONS_IN_A_ROW = 4
_PAGES = {
    START: (
        "Baseball, and what it means for the season",
        "**Follow your club** with `/follow team`: a live score card, the big moments and a recap of each game.\n\n"
        "**Ask about anyone.**\n"
        "`/project` {star}: where his season is headed.\n"
        "`/odds` {star}, 40 HR: the chance that he gets there.\n"
        "`/team` and `/standings`: playoff odds.\n\n"
        "**Think you know better?** Say so with `/prior set`, and beat the *house*, the bot's own projection.\n\n"
        '"Likely" always means an 80% chance.',
    ),
    _FOLLOWING: (
        "Let the bot watch the games",
        "`/follow team` or `/follow player` posts their games in a channel. Choose big moments, scoring plays, every "
        "plate appearance or only the recap. Add a spoiler delay, a thread for each game, or a role to ping.\n"
        "`/follow settings`, `/follow list` and `/unfollow` manage them. Changes need Manage Channels.\n"
        "`/recap` shows a finished game, and `/status` says whether posts are flowing.",
    ),
    "Questions": (
        "Ask about the season",
        "`/project` shows where a player is headed, and `/team` a club.\n"
        "`/standings` and `/leaders` show how the races should end.\n"
        "`/odds` gives the chance of `40 HR`, `.300` or `under 20% K`.\n"
        "`/forreal` says whether a streak or slump means anything.\n"
        "`/whatif` imagines a game, and stores nothing.\n"
        "`/compare` gives the chance that one player finishes ahead of another.\n"
        "`/movers` lists who rose and fell, and can post weekly.\n"
        "`/chase start` tells this channel when the odds of a mark swing. See also `/chase list` and `/chase stop`.",
    ),
    "Prospects": (
        "What is a prospect worth?",
        "`/prospect value` gives the odds of bust, contributor, everyday player and star, with wins and dollars.\n"
        "`/prospect trade` weighs a trade of prospects, major leaguers or both.\n"
        "`/prospect odds` saves your own odds on him, and `/prospect rank` his ranking for this server. "
        "`/prospect list` and `/prospect forget` look after both.",
    ),
    "Priors": (
        "Say what you believe",
        "A *prior* is your own guess, which the bot keeps up to date as the games come in.\n"
        "`/prior set` takes `about 20`, `12-25` (80% sure), `8 or 16`, `8:30%, 16:70%`, `.300` or `25%`. "
        "Leave the belief out for a form.\n"
        "A count is his final total. Only what happens after you save it updates it, unless you mark it `preseason`.\n"
        "`/prior show`, `/prior list` and `/prior delete` look after them. A prior follows you everywhere, and shows "
        "only in servers where you saved or shared it.\n"
        "`/prior import` reads a projection file (CSV, TSV, xlsx), and `/prior export` gives yours back.",
    ),
    "Contest": (
        "Beat the house",
        "Save a prior here, or tap **Too low** or **Too high** on a card, and you are in. From the next game on you "
        "win points when you predicted results better than the house, and lose them when you did worse. Saying what "
        "you really believe scores best.\n"
        "`/leaderboard` ranks the server, `/me` shows your best and worst calls, and `/crowd` pools everyone's view.",
    ),
    "Results": (
        "Record results by hand",
        "`/pa record` takes one outcome (`HR`), a game (`1B, 6-3, F8, walk`), a box score (`3-for-5, 2 HR, 1 K`, or "
        "`6 IP, 5 H, 8 K`) or season totals (`250 PA, 60 H, 9 HR`). Then tap the card's buttons for the next one.\n"
        "Typed results count only in this server, until MLB's record replaces them.\n"
        "`/pa list` shows them, `/pa undo` takes one back, and `/pa restrict` limits recording to a role.\n"
        "`/player add`, `/player rename`, `/player season` and `/player remove` are for players MLB lacks, "
        "like your softball team.",
    ),
    "Example": (
        "Is it real, or just a small sample?",
        "It is Opening Day 2015, and you can't decide whether Dustin Pedroia is an 8-homer guy or a 16-homer guy.\n\n"
        "**1. Say what you believe.**\n"
        "`/prior set player:Dustin Pedroia stat:HR belief:8 or 16 season_pa:640`\n"
        "**2. He homers twice.** The bot sees that by itself, or you can type it in.\n"
        "`/pa record player:Dustin Pedroia results:HR, out, HR, 1B, K`\n"
        "**3. See how much that should change your mind.**\n"
        "> Now 79% a 16-HR guy, up from 50%.\n\n"
        "To try it yourself, make up a hitter with `/player add`.",
    ),
    "Privacy": (
        "Your data",
        "The bot stores your Discord id with the priors and results that you give it, and your display name if you "
        "play in a contest. It cannot read messages.\n"
        "`/privacy export` sends you all of it, and `/privacy delete` removes it.\n\n"
        "Live data is MLB Advanced Media's. The house model learned from Retrosheet, whose notice reads: "
        '"The information used here was obtained free of charge from and is copyrighted by Retrosheet. '
        'Interested parties may contact Retrosheet at www.retrosheet.org."',
    ),
}


def greeting_card(links: CommandLinks) -> Card:
    text = (
        "Pick your club, and this channel gets a live score card, the big moments and a recap of each game.\n"
        "For another channel, use `/follow team` there. `/help` has the rest."
    )
    return Card("Small Sample is here", links.tappable(text), menus=_club_picker())


def help_card(topic: str, caller: Caller, star: str, links: CommandLinks) -> Card:
    topic = topic if topic in _PAGES else _FOLLOWING  # Its button was once called Following.
    title, text = _PAGES[topic]
    buttons = [Button(name, button_id("help", name), disabled=name == topic) for name in _PAGES]
    can_be_followed = caller.in_server and caller.bot_is_member
    return Card(
        title,
        links.tappable(text).replace("{star}", plain(star)),
        buttons=tuple(map(tuple, batched(buttons, _BUTTONS_IN_A_ROW))),
        menus=_club_picker() if topic == START and can_be_followed and caller.manages_channels else (),
        private=True,
    )


def _club_picker() -> tuple[Menu, ...]:
    clubs = sorted(club_names(), key=lambda names: names[1])
    return tuple(
        Menu(
            f"Follow a club: {some[0][1]} to {some[-1][1]}",
            button_id(PICK_CLUB, number),
            tuple(MenuOption(name, f"{place} {name}") for place, name in some),
        )
        for number, some in enumerate(batched(clubs, _CLUBS_IN_A_MENU))
    )
