from datetime import timedelta

import discord
import pytest

from bot.features.following import follows
from bot.features.following.follows import Choices
from bot.ui.caller import Caller
from core.errors import Refusal
from storage.pauses import Pause, pause
from tests.following import DAY, FollowedBot, add_game, arrow
from tests.server import Server, player_row, text_of


@pytest.fixture
def today(mlb):
    return add_game(mlb, 2, DAY + timedelta(days=1), ["home_run"] * 7 + ["field_out"] * 6)


@pytest.fixture
async def live(mlb, game, sqlite_url):
    async with Server.running(sqlite_url, clock=mlb.clock, mlb_url=mlb.url) as server:
        server.bot = FollowedBot(server.app, mlb)
        await server.bot.after(0)
        yield server


def manager(server, **options):
    return server.fan("manager", manage_channels=True, **options)


async def test_following_shows_a_sample_and_can_be_listed_changed_and_ended(server):
    admin = manager(server)
    reply = await admin.slash("follow team", team="red sox", delay=90)
    assert (reply.embed.title, reply.private) == ("Following Boston Red Sox", False)
    assert "big moments, a live card, a spoiler delay of 90 seconds" in reply.text
    sample = reply.result.followups[0]
    assert sample.ephemeral
    assert sample.embeds[0].title == "Sample post · 💣 Red Sox take the lead on Dustin Pedroia's solo homer"
    assert "No results yet" in (await admin.slash("project", player="Pedroia")).text

    reply = await admin.slash("follow player", player="Porcello", stat="k")
    assert "every plate appearance, always showing strikeout rate, a spoiler delay of 90 seconds" in reply.text
    assert "Rick Porcello strikes out" in text_of(reply.result.followups[0].embeds[0])
    reply = await admin.slash("follow team", team="BOS", mode="postgame")
    assert "Sample post · Final" in text_of(reply.result.followups[0].embeds[0])
    await admin.slash("follow settings", delay=120, threads=True)
    fan = server.fan()
    listed = (await fan.click(await fan.slash("status"), "What is followed")).text
    assert "2 follows" in listed
    assert (
        "**Boston Red Sox**: postgame only, no live card, a spoiler delay of 2 minutes, a thread for each game"
        in listed
    )
    assert "Nothing is followed" in (await manager(server, where=server.new_guild()).slash("follow list")).text

    assert (await admin.slash("unfollow")).refused
    assert (await admin.slash("unfollow", who="Yankees")).refused
    assert "1 follow left" in (await admin.slash("unfollow", who="porcello")).text
    assert "Its spoiler delay is off" in (await admin.slash("unfollow")).text
    assert "no spoiler delay" in (await admin.slash("follow team", team="Red Sox")).text


async def test_a_follow_in_winter_has_a_sample_from_the_season_to_come(server):
    server.clock.advance(240 * 86_400)
    reply = await manager(server).slash("follow team", team="Red Sox")
    before, after = arrow(text_of(reply.result.followups[0].embeds[0]))
    assert after > before + 1


async def test_what_cannot_be_followed_is_refused_with_the_reason(server, monkeypatch):
    admin, fan = manager(server), server.fan()
    await admin.slash("player add", name="Kim Do-yeong", season_pa=500)
    await admin.slash("follow team", team="Red Sox")
    monkeypatch.setattr(follows, "MAX_FOLLOWS", 1)
    for who, command, options, reason in [
        (admin, "follow team", {"team": "Red Sox", "ping": server.guild.default_role}, "never pings everyone"),
        (admin, "follow team", {"team": "Red Sox", "ping": server.guild.create_role("Staff")}, "cannot be pinged"),
        (admin, "follow team", {"team": "Isotopes"}, "don't know the team"),
        (admin, "follow player", {"player": "Kim Do-yeong"}, "/pa record"),
        (admin, "follow player", {"player": "Pedroia", "stat": "fip"}, "is a hitter"),
        (admin, "follow player", {"player": "Pedroia"}, "can have 1 follows"),
        (fan, "recap", {}, "No finished game"),
        (fan, "recap", {"game": 2}, "Leave out `date` and `game`"),
    ]:
        reply = await who.slash(command, **options)
        assert reply.refused, command
        assert reason in reply.text


async def test_a_member_to_whom_a_server_shows_the_commands_still_needs_the_permission(server):
    follows, member = server.app.follows, Caller(1, 1, 1)
    for attempt in (
        follows.follow_team(member, "Red Sox", Choices()),
        follows.change_settings(member, Choices(delay=5)),
        follows.unfollow(member, None),
    ):
        with pytest.raises(Refusal, match="Manage Channels"):
            await attempt


async def test_a_ping_a_stat_and_the_live_card_can_be_set_and_undone(server):
    admin, role = manager(server), server.guild.create_role("Game night", mentionable=True)
    reply = await admin.slash("follow team", team="Red Sox", mode="postgame", live_card=True, stat="rbi", ping=role)
    assert f"postgame only, a live card, always showing RBI, pinging <@&{role.id}>" in reply.text
    assert "pinging" not in (await admin.slash("follow settings", clear="ping")).text
    reply = await admin.slash("follow settings", clear="stat", mode="scoring", live_card=False)
    assert "scoring plays, no live card, no spoiler delay" in reply.text


async def test_unfollow_takes_the_text_of_each_of_its_suggestions(server):
    admin = manager(server)
    await server.store(players=[player_row(1, "Will Smith", "C"), player_row(2, "Will Smith", "P")])
    for place in range(4):
        await admin.slash("follow team", team="Red Sox")
        for id_ in (1, 2):
            await admin.slash("follow player", player=f"#{id_}")
        choices = await admin.actor.autocomplete(admin.channel, "unfollow", "who", "")
        reply = await admin.slash("unfollow", who=choices[place]["name"])
        assert ("follows nobody" if place == 3 else "2 follows left") in reply.text


async def test_the_box_score_answers_privately(live, game):
    await live.bot.at(game.end, 3600)
    fan = live.fan()
    reply = await fan.click(await fan.slash("recap", team="Red Sox"), "Box score")
    assert (reply.embed.title, reply.private) == ("Box score: Red Sox 2, Yankees 1", True)


async def test_missing_permissions_are_named(server):
    denied = discord.PermissionOverwrite(attach_files=False, read_message_history=False, create_public_threads=False)
    channel = server.guild.create_text_channel("locked", overwrites={server.guild.default_role: denied})
    admin = manager(server, where=(server.guild, channel))
    reply = await admin.slash("follow team", team="Red Sox", threads=True)
    assert reply.refused
    assert "Attach Files, Read Message History and Create Public Threads" in reply.text
    assert "Nothing is followed" in (await admin.slash("follow list")).text


async def test_recap_and_status_keep_to_the_channels_delay(today, live, game):
    slow, quick = manager(live), live.fan(where=(live.guild, live.guild.create_text_channel("quick")))
    await slow.slash("follow team", team="Red Sox", delay=300)
    await live.bot.at(game.end, 3600)
    await live.bot.at(today.ends[0])
    assert "under way, Red Sox 1, Yankees 0" in (await quick.slash("status")).text
    during = (await slow.slash("status")).text
    assert "Apr 3: under way\n" in during

    await live.bot.at(today.end)
    assert (await quick.slash("recap", team="Red Sox")).embed.title == "Final: Red Sox 7, Yankees 0"
    assert "final, Red Sox 7" in (await quick.slash("status")).text
    assert (await slow.slash("status")).text.partition("Games")[2] == during.partition("Games")[2]
    assert (await slow.slash("recap", date="today")).refused
    held = await slow.slash("recap")
    assert held.text == (await quick.slash("recap", team="Red Sox", date="Apr 2")).text
    posted = (await live.bot.room(live.channel.id).posts())[0]
    assert [field.value for field in held.embed.fields] == [field.value for field in posted.card.fields]
    live.clock.advance(300)
    assert (await slow.slash("recap", player="Betts")).embed.title == "Final: Red Sox 7, Yankees 0"


async def test_recap_fetches_a_game_from_before_the_install_and_posts_nothing(mlb, game, sqlite_url):
    mlb.clock.set(game.end + timedelta(days=1))
    async with Server.running(sqlite_url, clock=mlb.clock, mlb_url=mlb.url) as server:
        bot, admin = FollowedBot(server.app, mlb), manager(server)
        await bot.after(0)
        await admin.slash("follow team", team="Red Sox", delay=600)
        mlb.fail(503, "/feed/live")
        assert "MLB is not answering" in (await admin.slash("recap")).text
        mlb.heal()
        mlb.clock.advance(600)
        assert "**Mookie Betts**: 2-for-2, 2 HR" in (await admin.slash("recap")).text
        assert await bot.room(server.channel.id).posts() == []


async def test_a_new_bot_finds_a_players_game_though_it_has_only_his_total(mlb, game, sqlite_url):
    mlb.clock.set(game.end + timedelta(days=20))
    async with Server.running(sqlite_url, clock=mlb.clock, mlb_url=mlb.url) as server:
        await FollowedBot(server.app, mlb).after(0)
        assert "**Mookie Betts**: 2-for-2, 2 HR" in (await server.fan().slash("recap", player="Betts")).text


async def test_a_deleted_channel_shows_in_status_is_not_polled_for_and_can_be_forgotten(live, game, mlb):
    admin = manager(live)
    await live.bot.room(5, live.guild.id).follow()
    async with live.app.db.write() as connection:
        await pause(connection, Pause(5, live.guild.id, "the channel was deleted", 0, None))
    await live.bot.at(game.ends[0])
    assert not mlb.asked("/feed/live")
    status = await admin.slash("status")
    assert "<#5>: the channel was deleted" in status.text
    assert "Ended 1 follow" in (await admin.click(status, "Forget deleted channels")).text
    assert "Paused" not in (await admin.slash("status")).text
