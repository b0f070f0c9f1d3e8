"""Nothing that a delayed channel is shown may depend on a play that it has not seen.

The same evening is lived twice, and only the hidden plays differ. Every answer must be the same.
"""

import re
from datetime import timedelta

from discord import app_commands

from bot.clock import SetClock
from bot.runtime.jobs import jobs_of
from tests.fakes.mlb.server import FakeMlb
from tests.following import DAY, NOON, OUTS, FollowedBot, add_game
from tests.server import Server

BETTS = {"player": "Betts"}
ASKED = [
    ("project", BETTS),
    ("project", BETTS | {"stat": "rbi"}),
    ("project", {"player": "Joe Kelly"}),
    ("prior show", BETTS),
    ("prior list", {}),
    *(("odds", BETTS | {"mark": mark}) for mark in ("4 HR", "4 HR and .300", "5 career HR", "HR title")),
    ("leaders", {}),
    ("leaders", {"team": "BOS", "stat": "avg"}),
    ("team", {}),
    ("standings", {"division": "AL East"}),
    ("odds", {"player": "Red Sox", "mark": "50 wins"}),
    ("whatif", {"player": "Red Sox", "results": "win tonight"}),
    ("forreal", BETTS),
    ("whatif", BETTS | {"results": "HR"}),
    ("compare", BETTS | {"rival": "Pedroia"}),
    ("crowd", BETTS),
    ("leaderboard", {}),
    ("me", {}),
    ("pa list", {}),
    ("chase list", {}),
    ("follow list", {}),
    ("status", {}),
    ("recap", {}),
    ("recap", BETTS | {"date": "today"}),
    *(("movers", {"over": span, "stat": "hr"}) for span in ("day", "week", "season")),
    ("movers", {"team": "BOS", "over": "day"}),
    ("prospect value", BETTS | {"rank": "10"}),
    ("help", {}),
    ("prior export", {}),
    ("prior set", {"player": "Pedroia", "stat": "hr", "belief": "3 or 25"}),
    ("prior delete", {"player": "Pedroia"}),
    ("pa record", BETTS | {"results": "2B"}),
    ("pa undo", {}),
    ("chase start", BETTS | {"mark": "4 HR"}),
    ("chase start", BETTS | {"mark": "3 HR"}),
    ("chase stop", BETTS),
    ("follow player", BETTS),
    ("follow team", {"team": "Red Sox"}),
    ("follow settings", {"stat": "avg"}),
    ("unfollow", {"who": "Betts"}),
]
NO_RESULTS = {  # These never read a game.
    *("pa restrict", "player add", "player remove", "player rename", "player season", "prior import"),
    *("privacy delete", "privacy export"),
    *("prospect forget", "prospect list", "prospect odds", "prospect rank", "prospect trade"),
}


def shown(reply):
    files = [(file.filename, file.description, file.size) for file in reply.message.attachments]
    return re.sub(r"\d{17,}", "ID", repr((reply.text, reply.message.components, files)))


async def evening(url, hidden_plays, typed_elsewhere):
    """Return all that a delayed channel can get out of the bot, a minute after these plays."""
    async with FakeMlb(SetClock(NOON)) as mlb:
        yesterday, today = add_game(mlb), add_game(mlb, 2, DAY + timedelta(days=1), hidden_plays, pace=10)
        async with Server.running(url, clock=mlb.clock, mlb_url=mlb.url) as server:
            bot, fan = FollowedBot(server.app, mlb), server.fan(manage_channels=True)
            elsewhere = server.fan("ahead", where=(server.guild, server.guild.create_text_channel("live")))
            await bot.after(0)
            await fan.slash("follow team", team="Red Sox", delay=600)
            await fan.slash("prior set", **BETTS, stat="hr", belief="20 or 40")
            await fan.slash("chase start", **BETTS, mark="4 HR")
            await bot.at(yesterday.end, 3600)
            await bot.at(today.start, 1)
            await elsewhere.slash("pa record", player="Pedroia", results=typed_elsewhere, date="today")
            await bot.at(today.start, 300)
            for job in jobs_of(server.app):
                if job.every and job.name != "backup":
                    await job.work()

            def at_one_moment(action):
                mlb.clock.set(today.start + timedelta(seconds=300))
                return action

            answers, pressed = {}, set()
            commands = [c for c in server.env.bot.tree.walk_commands() if isinstance(c, app_commands.Command)]
            assert {command.qualified_name for command in commands} == {name for name, _ in ASKED} | NO_RESULTS
            for command in commands:
                for option in (each for each in command.parameters if each.autocomplete):
                    key = command.qualified_name, option.name
                    answers[key] = await fan.actor.autocomplete(fan.channel, *key, "")
            for name, options in ASKED:
                reply = await at_one_moment(fan.slash(name, **options))
                answers[name, str(options)] = shown(reply)
                for one in (one for row in reply.message.components for one in row["components"]):
                    action = one["custom_id"].split(":")[0]
                    if action not in pressed and "label" in one and not one.get("disabled"):
                        pressed.add(action)
                        again = await at_one_moment(fan.slash(name, **options))
                        if one["label"] in again.buttons:
                            answers[name, one["label"]] = shown(await fan.click(again, one["label"]))
            mlb.clock.advance(900)
            return answers, pressed, shown(await fan.slash("project", **BETTS))


async def test_no_command_button_or_suggestion_tells_a_delayed_channel_of_hidden_plays(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.ui.replies.COMMANDS_PER_MINUTE", 1000)
    loud, pressed, loud_later = await evening(f"sqlite:///{tmp_path}/a.db", ["home_run"] * 10 + OUTS * 2, "HR")
    quiet, _, quiet_later = await evening(f"sqlite:///{tmp_path}/b.db", OUTS * 18, "K")
    assert [(key, loud[key], quiet.get(key)) for key in loud if loud[key] != quiet.get(key)] == []
    assert {"why", "maths", "tap", "movers", "leaders", "chase"} <= pressed
    assert loud_later != quiet_later
