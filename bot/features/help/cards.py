"""/help: one example to learn from, and a page for each of the other topics."""

from bot.ui.card import Button, Card, button_id

START = "Start"
_PAGES = {
    START: (
        "Is it real, or just a small sample?",
        "It is Opening Day 2015, and you can't decide whether Dustin Pedroia is an 8-homer guy or a 16-homer guy.\n\n"
        "**1. Say what you believe.** That is your *prior*.\n"
        "`/prior set player:Dustin Pedroia stat:HR belief:8 or 16 season_pa:640`\n"
        "**2. He homers twice.** Type it in, or `/follow team` and the bot watches for you.\n"
        "`/pa record player:Dustin Pedroia results:HR, out, HR, 1B, K`\n"
        "**3. See what that should do to your mind.**\n"
        "> Now 79% a 16-HR guy, up from 50%. Headed for 16 HR, likely 9 to 22.\n\n"
        "No opinion? `/project` gives the bot's own, the *house* projection, for any hitter or pitcher. "
        '"Likely" always means an 80% chance.',
    ),
    "Priors": (
        "Say what you believe",
        "`/prior set` takes `about 20`, `12-25` (80% sure), `8 or 16`, `8:30%, 16:70%`, `.300` or `25%`. "
        "Leave the belief out for a form.\n"
        "A count is his final total. Only what happens after you save it updates it, unless you mark it `preseason`.\n"
        "`/prior show`, `/prior list` and `/prior delete` look after them. A prior follows you everywhere, and shows "
        "only in servers where you saved or shared it.\n"
        "`/prior import` reads a projection file (CSV, TSV, xlsx), and `/prior export` gives yours back.",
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
    "Following": (
        "Let the bot watch the games",
        "`/follow team` or `/follow player` posts updates in this channel during games, and a recap after each. "
        "Choose every plate appearance, big moments or postgame only, a spoiler delay, and a thread per game.\n"
        "`/follow settings`, `/follow list` and `/unfollow` manage them. Changing follows needs Manage Channels.\n"
        "`/recap` shows a finished game, and `/status` says whether MLB's feed and your channels are working.",
    ),
    "Questions": (
        "Ask about the season",
        "`/odds` gives the chance of `40 HR`, `.300` or `under 20% K`.\n"
        "`/forreal` says whether a streak or slump means anything.\n"
        "`/whatif` imagines a game, and stores nothing.\n"
        "`/compare` gives the chance that one player finishes ahead of another.\n"
        "`/movers` lists who rose and fell, and can post weekly.\n"
        "`/chase start` tells this channel when the odds of a mark swing. See also `/chase list` and `/chase stop`.",
    ),
    "Contest": (
        "Beat the house",
        "Save a prior here, or tap **Too low** or **Too high** on a card, and you are in. From the next game on you "
        "win points when you predicted results better than the house, and lose them when you did worse. Saying what "
        "you really believe scores best.\n"
        "`/leaderboard` ranks the server, `/me` shows your best and worst calls, and `/crowd` pools everyone's view.",
    ),
    "Prospects": (
        "What is a prospect worth?",
        "`/prospect value` gives the odds of bust, contributor, everyday player and star, with wins and dollars.\n"
        "`/prospect trade` weighs two packages.\n"
        "`/prospect odds` saves your own odds on him, and `/prospect rank` his ranking for this server. "
        "`/prospect list` and `/prospect forget` look after both.",
    ),
    "Privacy": (
        "Your data",
        "The bot stores your Discord id with the priors and results that you give it. It cannot read messages.\n"
        "`/privacy export` sends you all of it, and `/privacy delete` removes it.\n\n"
        "Live data is MLB Advanced Media's. The house model learnt from Retrosheet, whose notice reads: "
        '"The information used here was obtained free of charge from and is copyrighted by Retrosheet. '
        'Interested parties may contact Retrosheet at www.retrosheet.org."',
    ),
}


def help_card(topic: str = START) -> Card:
    buttons = tuple(Button(name, button_id("help", name), disabled=name == topic) for name in _PAGES)
    return Card(*_PAGES[topic], buttons=(buttons[:4], buttons[4:]), private=True)
