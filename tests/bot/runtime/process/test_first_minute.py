"""From the invitation to a game's posts. CI also runs this on the newest Python."""

from datetime import UTC, datetime, timedelta

from discord import Permissions

from bot.clock import SetClock
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess
from tests.following import NOON, add_game

MODERATOR = Permissions(manage_channels=True)


async def test_a_new_server_is_greeted_once_and_one_pick_brings_the_game(loopback, tmp_path):
    old, invited_early = loopback.add_guild(), loopback.add_guild(channels=2)
    invited_early.joined_at = datetime.now(UTC).isoformat()
    await loopback.deny(invited_early.channel, "send_messages")
    async with FakeMlb(SetClock(NOON)) as mlb:
        game = add_game(mlb, start=NOON + timedelta(minutes=5), pace=10)
        async with BotProcess(loopback, tmp_path, clock=mlb.clock, mlb_url=mlb.url, savant_url=mlb.savant_url) as bot:
            await loopback.until(lambda: invited_early.channels[1].posts)
            await bot.stop()
            await bot.start()
            await loopback.join(guild := loopback.add_guild())
            (greeting,) = await loopback.until(lambda: guild.channel.posts)
            assert len(greeting.menu_options) == 30
            assert f"</follow team:{loopback.interactions.commands['follow']['id']}>" in greeting.text

            refusal = await loopback.pick(greeting, "Red Sox")
            assert ("Manage Channels" in refusal.text, refusal.message.ephemeral) == (True, True)
            assert "Red Sox" in (await loopback.pick(greeting, "Red Sox", permissions=MODERATOR)).text
            await bot.run_until(game.end + timedelta(minutes=5))
            await loopback.until(lambda: any("recap" in post.key for post in guild.channel.posts))
            assert "Traceback" not in bot.log
    assert [len(channel.posts) for channel in (old.channel, *invited_early.channels)] == [0, 0, 1]
