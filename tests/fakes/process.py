"""The real `smallsample run`, as a process between the loopback servers, on a clock that the test drives."""

import asyncio
import json
import os
import signal
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.fakes.discord import TOKEN

ROOT = Path(__file__).parents[2]


class BotProcess:
    """One installation of the bot, which can be started, killed and started again.

        async with BotProcess(discord, tmp_path, clock=clock, mlb_url=..., savant_url=...) as bot:
            await discord.slash("follow team", channel, ...)
            await bot.advance(600)

    Give `clock`, a `SetClock`, to the loopback MLB too; with none the bot runs on the real time. Other keywords are
    settings. Without an `mlb_url` the bot finds MLB down. `launcher` is a command to start it under.
    """

    def __init__(self, discord, folder, *, clock=None, token=TOKEN, launcher=(), **settings):
        self.discord, self.folder, self.clock, self.launcher = discord, Path(folder), clock, launcher
        self.settings = {
            "data_dir": self.folder,
            "database_url": f"sqlite:///{self.folder / 'smallsample.db'}",
            "discord_url": discord.url,
            "discord_gateway_url": discord.gateway_url,
            "mlb_url": f"{discord.origin}/no-mlb",
            "savant_url": f"{discord.origin}/no-savant",
        } | settings
        self.token = token
        self.lines = []  # The log of the latest start.
        self.process = None

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.kill()
            raise
        return self

    async def __aexit__(self, failure, *_):
        await self.kill()
        if failure:
            sys.stderr.write(self.log)

    @property
    def log(self):
        return "".join(self.lines)

    @property
    def environment(self):
        # Without bytecode files, every start would compile the libraries again.
        unwanted = ("SMALLSAMPLE_", "PYTHONDONTWRITEBYTECODE")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
        settings = {f"SMALLSAMPLE_{name.upper()}": str(value) for name, value in self.settings.items()}
        return inherited | settings | {"DISCORD_TOKEN": self.token, "PYTHONPATH": str(ROOT)}

    async def _spawn(self, *arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
        return await asyncio.create_subprocess_exec(
            *self.launcher, sys.executable, "-m", *arguments, cwd=self.folder, env=self.environment, **pipes
        )

    async def launch(self):
        """Start the process, and wait for nothing."""
        driven = ("tests.fakes.driven_clock", str(self.clock.now().timestamp())) if self.clock else ("bot",)
        self.process = await self._spawn(*driven, "run")
        self.lines = []
        self._reading = asyncio.create_task(self._read_log())

    async def start(self):
        """Start the process, and wait until it takes commands and has done the work that is due."""
        await self.launch()
        await self.logged("Ready as")
        await self.discord.until(lambda: self.discord.interactions.syncs)
        if self.clock:
            await self.settle()

    async def _read_log(self):
        async for line in self.process.stderr:
            self.lines.append(line.decode())

    async def logged(self, words):
        await self.discord.until(lambda: words in self.log or self._reading.done())
        assert words in self.log, self.log

    async def exited(self):
        """Wait for the process to end, and return its exit status."""
        async with asyncio.timeout(self.discord.patience):
            await self._reading
            self.process.stdin.close()
            return await self.process.wait()

    async def refusal(self):
        """Run a bot that must not start, and return the one line that says why."""
        await self.launch()
        try:
            assert await self.exited() == 1, self.log
        finally:
            await self.kill()
        complaints = [line for line in self.lines if " INFO " not in line]
        assert len(complaints) == 1, self.log
        return complaints[0]

    async def stop(self, how=signal.SIGTERM):
        if self.process.returncode is None:
            self.process.send_signal(how)
        return await self.exited()

    async def kill(self):
        if self.process:
            await self.stop(signal.SIGKILL)

    async def command(self, *arguments):
        """Run another `smallsample` command on this installation. Return its exit status and all that it printed."""
        process = await self._spawn("bot", *arguments)
        printed = await process.communicate()
        return process.returncode, b"".join(printed).decode()

    async def jump(self, moment, *, settle=True):
        """Set the clock in one step, forward or back. Unless `settle` is off, wait as `settle` does."""
        self.clock.set(moment)
        self.process.stdin.write(json.dumps({"now": moment.timestamp(), "settle": settle}).encode() + b"\n")
        async with asyncio.timeout(self.discord.patience * 3):
            answer = await self.process.stdout.readline()
        assert answer, self.log
        wakes = json.loads(answer)
        return wakes and datetime.fromtimestamp(wakes, UTC)

    async def settle(self):
        """Wait until the bot has no request, query or drawing under way, and return when it next wakes.

        A retry that waits in real time, as after a scripted fault, is not waited for.
        """
        return await self.jump(self.clock.now())

    async def run_until(self, moment):
        """Move the clock on, stopping at each time at which the bot wants to wake."""
        wakes = await self.settle()
        while self.clock.now() < moment:
            wakes = await self.jump(min(wakes or moment, moment))

    async def advance(self, seconds):
        await self.run_until(self.clock.now() + timedelta(seconds=seconds))
