"""The first release's own saved database, with its finished contest."""

import asyncio
from unittest.mock import AsyncMock

import pytest
from sqlalchemy import func, select, update

from bot.clock import SetClock
from bot.runtime.app import open_app
from bot.runtime.jobs import jobs_of
from bot.settings import Settings
from bot.ui.caller import Caller
from storage.priors import priors_of_user
from storage.tables.contest import calls, contests, final_places
from storage.tables.fans import priors
from tests.fakes.mlb.server import FakeMlb
from tests.following import add_game
from tests.storage.saved_versions import LEADOFF, SAVED_AT, VERSIONS, load
from tests.tracking import Bot


@pytest.mark.parametrize("finished", [True, False])
async def test_counts_become_totals_and_only_an_open_contest_is_scored_again(tmp_path, finished):
    file = load(VERSIONS / "0001.sql", tmp_path / "old.db")
    settings = Settings(_env_file=None, database_url=f"sqlite:///{file}", backup_dir=tmp_path / "backups")
    async with open_app(settings, SetClock(SAVED_AT), offline=True) as app:
        async with app.db.write() as connection:
            await connection.execute(update(contests).values(closed=finished))
            as_totals = func.replace(priors.c.terms, '"season_pa":600', '"season_pa":null')
            await connection.execute(update(priors).values(terms=as_totals))
            kept = {row.user_id: row.points for row in await connection.execute(select(final_places))}
            first = (await connection.execute(select(calls).filter_by(stat="hr"))).first()
        await app.rereader.reread()
        caller = Caller(first.user_id, first.scope_id)
        record = await app.boards.fan_record(caller, 2015)
        async with app.db.read() as connection:
            mine = await priors_of_user(connection, first.user_id, 2015)
    assert {prior.player_id: prior.on_total for prior, _ in mine if prior.stat_key == "hr"} == {
        LEADOFF: True,
        -1: False,
    }
    assert {score.call.on_total for score in record.scores if score.call.stat_key == "hr"} == {not finished}
    assert ({place.user_id: place.points for place in record.board.places} == kept) is finished


@pytest.mark.parametrize("mlb_answers", [True, False])
async def test_priors_are_read_again_only_once_the_new_data_has_had_time_to_come(tmp_path, monkeypatch, mlb_answers):
    async with FakeMlb(SetClock(SAVED_AT)) as mlb:
        add_game(mlb)
        async with Bot.running(mlb, f"sqlite:///{tmp_path / 'new.db'}") as bot:
            reread = AsyncMock()
            monkeypatch.setattr(bot.app.rereader, "reread", reread)
            [job] = [job for job in jobs_of(bot.app) if job.name == "priors of the first release"]
            running = asyncio.ensure_future(job.work())
            mlb.fail(503)
            assert not await bot.app.daily_sync.sync()
            assert not reread.called
            if mlb_answers:
                mlb.heal()
                mlb.clock.advance(600)
                assert await bot.app.daily_sync.sync()
            else:
                mlb.clock.advance(6 * 3600)
            await asyncio.wait_for(running, 30)
            assert reread.call_count == 1
