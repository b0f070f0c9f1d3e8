"""The first release's own saved database, with its finished contest."""

import pytest
from sqlalchemy import func, select, update

from bot.clock import SetClock
from bot.runtime.app import open_app
from bot.settings import Settings
from bot.ui.caller import Caller
from storage.priors import priors_of_user
from storage.tables.contest import calls, contests, final_places
from storage.tables.fans import priors
from tests.storage.saved_versions import LEADOFF, SAVED_AT, VERSIONS, load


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
