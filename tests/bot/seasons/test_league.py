from datetime import date

import numpy as np
import pytest

from bot.seasons.league import LeagueOutlooks, When
from core.outcomes import Role
from tests.bot.features.seasons import play, play_april
from tests.server import PEDROIA

VIEWS = [When.OPENING_DAY, date(2015, 4, 20), date(2015, 5, 5), date(2015, 5, 6), When.NOW]


@pytest.mark.parametrize("held_back", [False, True])
@pytest.mark.parametrize(("day", "redone"), [(date(2015, 5, 5), 2), (date(2015, 4, 10), 5)])
async def test_a_change_redoes_only_the_views_that_could_see_it(server, monkeypatch, day, redone, held_back):
    app, projected = server.app, []

    async def figures(league):
        [(_, digests)] = await league.digests(Role.HITTER, VIEWS, among={PEDROIA}, held_back=held_back)
        return np.array([digest.expected for digest in digests])

    await play_april(server)
    server.clock.advance(3600)
    before = await figures(app.league)
    await play(server, PEDROIA, ["HR, HR, HR"], first=day)
    await app.league.check()
    outlooks = app.book.outlooks
    monkeypatch.setattr(app.book, "outlooks", lambda records: projected.append(1) or outlooks(records))
    after = await figures(app.league)
    assert len(projected) == redone
    np.testing.assert_allclose(after, await figures(LeagueOutlooks(app.clock, app.db, app.directory, app.book)))
    assert held_back or (after[-1] != before[-1]).any()
