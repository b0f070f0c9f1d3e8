from bot.clock import SetClock
from bot.features.projections import subjects
from bot.ui import replies
from tests.fakes.discord import FakeDiscord
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess
from tests.server import OPENING_DAY


async def test_slow_work_is_deferred_in_time_and_a_late_error_is_still_private(shared_data, tmp_path):
    clock = SetClock(OPENING_DAY.replace(month=7))
    async with FakeDiscord() as discord, FakeMlb(clock) as mlb:
        mlb.play_season(shared_data, 2015, teams={111})
        channel = discord.add_guild().channel
        async with BotProcess(discord, tmp_path, clock=clock, mlb_url=mlb.url, savant_url=mlb.savant_url):
            mlb.fail("hang", "/people", times=100)
            answer = await discord.slash("project", channel, player="Dustin Pedroia")
            assert answer.deferred
            assert "Headed for" in answer.text

            error = await discord.slash("project", channel, player="Mookie Betts", stat="fip")
            await discord.until(lambda: error.followups and channel.messages == [answer.message])
            assert error.deferred
            assert "is a hitter" in error.followups[0].text


async def test_a_bug_is_logged_and_apologised_for(server, monkeypatch, caplog):
    monkeypatch.setattr(subjects, "stat_for", lambda *_: 1 / 0)
    reply = await server.fan().slash("project", player="Pedroia")
    assert reply.private
    assert "bot's side" in reply.text
    assert "ZeroDivisionError" in caplog.text


async def test_one_member_s_flood_is_refused_and_others_are_not(server, monkeypatch):
    monkeypatch.setattr(replies, "COMMANDS_PER_MINUTE", 3)
    await server.restart()
    fan = server.fan()
    assert [(await fan.slash("pa list")).refused for _ in range(4)] == [False, False, False, True]
    assert not (await server.fan("other").slash("pa list")).refused
    server.clock.advance(60)
    assert not (await fan.slash("pa list")).refused
