import re

from discord import app_commands


async def test_help_names_every_command_and_no_others(server):
    fan = server.fan()
    page = await fan.slash("help")
    text = page.text
    for topic in page.buttons[1:]:
        await fan.click(page, topic)
        text += page.text
    tree = server.env.bot.tree
    commands = {each.qualified_name for each in tree.walk_commands() if isinstance(each, app_commands.Command)}
    named = {name.strip() for name in re.findall(r"`/([a-z ]+?)(?:`| \w+:)", text)}
    assert named == commands - {"help"}


async def test_the_example_gives_the_answer_that_help_promises(server):
    fan = server.fan()
    page = (await fan.click(await fan.slash("help"), "Example")).text
    for command, options in re.findall(r"`/(\w+ \w+) (\w+:.*?)`", page):
        typed = dict(re.findall(r"(\w+):(.*?)(?= \w+:|$)", options))
        reply = await fan.slash(command, **{k: int(v) if v.isdigit() else v.lower() for k, v in typed.items()})
    assert re.search(r"> (.*)", page)[1] in reply.text.replace("*", "")


async def test_help_opens_on_a_player_of_today(server):
    assert "`/project` Dustin Pedroia" in (await server.fan().slash("help")).text


async def test_commands_that_post_are_offered_only_where_they_can_work(server):
    tree = server.env.bot.tree
    sent = {name: tree.get_command(name).to_dict(tree) for name in ("follow", "unfollow", "chase", "project")}
    in_servers_only = {name for name, each in sent.items() if each["contexts"] == each["integration_types"] == [0]}
    assert (sent["project"]["contexts"], sent["project"]["integration_types"]) == ([0, 1, 2], [0, 1])
    assert in_servers_only == {"follow", "unfollow", "chase"}
    assert {name for name, each in sent.items() if each["default_member_permissions"]} == {"unfollow"}
