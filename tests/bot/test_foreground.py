import asyncio

from bot.foreground import Foreground


async def step_behind(foreground, work, patience=60):
    with foreground.behind(patience):
        return await foreground.step(work)


async def test_only_work_that_is_behind_waits_for_a_command():
    foreground, answered = Foreground(seconds=60), asyncio.Event()
    foreground.add(asyncio.create_task(answered.wait()))
    behind = asyncio.create_task(step_behind(foreground, answered.is_set))
    assert await foreground.step(answered.is_set) is False
    answered.set()
    assert await behind is True


async def test_a_slow_command_loses_its_right_of_way():
    foreground, slow = Foreground(seconds=0.01), asyncio.create_task(asyncio.Event().wait())
    foreground.add(slow)
    assert await step_behind(foreground, slow.done) is False
    slow.cancel()


async def test_work_that_has_run_out_of_patience_goes_on():
    foreground, command = Foreground(seconds=3600), asyncio.create_task(asyncio.Event().wait())
    foreground.add(command)
    assert await step_behind(foreground, command.done, patience=0) is False
    command.cancel()
