from datetime import timedelta

import pytest

from core.outcomes import Outcome, Role
from tests.bot.ingest.tracker.games import SECOND, other_game


async def test_a_scoring_change_days_later_corrects_the_play(bot, game):
    await bot.at(game.end)
    await bot.after(2 * 86_400)
    game.rescore(1, event="double")
    await bot.after(86_400)
    ((old, new),) = bot.watcher.changes[-1].corrected
    assert (old.outcome, new.outcome, new.index) == (Outcome.OUT, Outcome.DOUBLE, 1)
    assert (await bot.season_line(SECOND)).double == 1
    assert bot.watcher.recaps == [1]


@pytest.mark.parametrize("installed_after", [False, True])
async def test_a_scoring_change_to_any_game_of_any_age_is_found(bot, mlb, installed_after):
    other = other_game(mlb)
    await bot.at(other.end, 86_400 if installed_after else 0)
    await bot.after(40 * 86_400)
    other.rescore(1, event="triple")
    await bot.after(86_400)
    line = await bot.season_line(112002)
    assert (line.triple, line.pa) == (1, 1)
    assert (await bot.season_line(113099, role=Role.PITCHER)).triple == 1


async def test_new_wording_is_no_correction_and_an_overturned_call_is(bot, game):
    await bot.at(game.ends[1])
    game.rescore(0, description="Umpire reviewed (home run), call on the field was upheld.")
    await bot.after(10)
    assert bot.watcher.changes[-1].plays[0].description.startswith("Umpire")
    assert not any(change.corrected for change in bot.watcher.changes)
    game.rescore(0, event="double")
    game.rescore(1, complete=False)
    await bot.after(10)
    change = bot.watcher.changes[-1]
    assert ([new.outcome for _, new in change.corrected], [play.index for play in change.removed]) == (
        [Outcome.DOUBLE],
        [1],
    )
    assert await bot.lines(SECOND) == []


async def test_the_recap_waits_for_the_plays_and_then_the_box_score_wins(bot, game):
    game.rescore(1, event="a_code_from_the_future", boxed_as="single")
    await bot.at(game.ends[2])
    await bot.at(game.end)
    await bot.until(game.end + timedelta(minutes=9), every=60)
    assert bot.watcher.recaps == []
    await bot.until(game.end + timedelta(minutes=12), every=60)
    assert bot.watcher.recaps == [1]
    assert (await bot.season_line(SECOND)).single == 1


async def test_the_recap_comes_as_soon_as_the_plays_agree(bot, game):
    game.rescore(1, event="os_ruling_pending_primary", boxed_as="single")
    await bot.at(game.end)
    game.rescore(1, event="single")
    await bot.after(30)
    assert (bot.watcher.recaps, bot.watcher.plays[-1]) == ([1], (1, 1))
