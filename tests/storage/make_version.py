"""Save a database made by this version, as a test for all later ones: `python -m tests.storage.make_version`.

It plays a short, invented season through the real commands, and writes `versions/REVISION.sql`.
"""

import asyncio
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import to_builtins

from bot.clock import SetClock
from bot.features.contest.jobs import post_awards
from bot.runtime.servers import review_servers
from core.outcomes import Role
from core.published import PublishedLine, Publisher
from storage.database import upsert
from storage.pauses import Pause, pause
from storage.tables.clubs import club_mornings
from storage.tables.contest import withdrawals
from tests.fakes.mlb.games import invented_game
from tests.fakes.mlb.server import FakeMlb
from tests.server import Server
from tests.storage.saved_versions import LEADOFF, OWN_PLAYER, SAVED_AT, VERSIONS

BOSTON, NEW_YORK = 111, 147
OUTS = ["strikeout", "field_out", "field_out"]


async def play_season(server, mlb, game):
    tracker = server.app.tracker(server.app.announcer)
    await tracker.step()
    await server.store(statcast_seasons=[{"player_id": LEADOFF, "season": 2014, "measures": {"xwoba": 0.331}}])
    steamer = PublishedLine(
        LEADOFF, Role.HITTER, 2015, Publisher.STEAMER, games=140, h=150, hr=15, walks=50, so=90, pa=600, ab=540
    )
    about = {"player_id": LEADOFF, "season": 2015, "role": "hitter", "publisher": "steamer"}
    await server.store(published_lines=[about | {"figures": to_builtins(steamer)}])
    await server.app.moves.fetch(server.app.announcer)
    await review_servers(server.app.clock, server.app.db, server.app.finder, {server.guild.id}, lambda _: True)
    fan = server.fan(manage_guild=True, manage_channels=True, manage_messages=True)
    other, leaver = server.fan("other"), server.fan("leaver")

    async def do(someone, command, **options):
        reply = await someone.slash(command, **options)
        assert not reply.refused, reply.text
        return reply

    await do(fan, "player add", name=OWN_PLAYER, season_pa=640)
    await do(fan, "prior set", player=OWN_PLAYER, stat="hr", belief="8 or 16")
    await do(fan, "pa record", player=OWN_PLAYER, results="HR, out, HR, 1B, K")
    await do(other, "pa record", player=OWN_PLAYER, results="HR, out, HR, 1B, K")  # Held as a likely duplicate.
    await do(fan, "prior set", player="Lee Leadoff", stat="hr", belief="about 12", season_pa=600)
    await do(fan, "prior set", player="Lee Leadoff", stat="hr", belief="10 or 30", season_pa=600)
    await do(other, "prior set", player="Lee Leadoff", stat="avg", belief="about .280")
    await do(leaver, "prior set", player="Lee Leadoff", stat="hr", belief="about 5", season_pa=600)
    await leaver.click(await do(leaver, "privacy delete"), "Delete my data")
    await do(fan, "prospect rank", player="Pat Prospect", rank="5")
    await do(fan, "prospect odds", player="Pat Prospect", bust=5, contributor=15, everyday=40, star=40)
    await do(fan, "follow team", team="BOS", mode="every", delay=30)
    await do(fan, "chase start", player="Lee Leadoff", mark="30 HR")
    await do(fan, "movers", weekly=True)
    await do(fan, "pa restrict", role=server.guild.create_role("scorers"))

    for moment in (game.start, game.ends[0] + timedelta(seconds=20), game.end + timedelta(minutes=20), SAVED_AT):
        mlb.clock.set(moment)
        await tracker.step()
    await post_awards(server.app.closer)
    async with server.app.db.write() as connection:
        # Two clubs are no league to simulate, and closing the contest has cleared who withdrew from it.
        morning = {"season": 2015, "team_id": BOSTON, "day": game.day, "wins": 0, "losses": 0, "games_left": 162}
        odds = {"expected_wins": 85.5, "playoffs": 0.45, "division": 0.25, "title": 0.05}
        await upsert(connection, club_mornings, [morning | odds | {"strength": 0.1, "roster": 0.1, "doubt": 0.15}])
        await upsert(connection, withdrawals, [{"season": 2016, "user_hash": "0" * 32}])
        now = SAVED_AT.timestamp()
        await pause(connection, Pause(server.channel.id, server.guild.id, "the bot lacks Embed Links", now, now + 600))


async def make(file):
    async with FakeMlb(SetClock(datetime(2015, 4, 2, 16, tzinfo=UTC))) as mlb:
        mlb.league.keep_clubs(BOSTON, NEW_YORK)
        mlb.league.add_person(LEADOFF, "Lee Leadoff", team=BOSTON)
        mlb.league.add_person(700001, "Pat Prospect", "SS", team=BOSTON)
        mlb.league.move(700001, "sent_down", BOSTON)
        game = mlb.add(invented_game(1, date(2015, 4, 2), ["home_run", "single", *OUTS, "walk", *OUTS]))
        async with Server.running(f"sqlite:///{file}", clock=mlb.clock, mlb_url=mlb.url) as server:
            await play_season(server, mlb, game)


def main():
    with TemporaryDirectory() as folder:
        file = Path(folder) / "version.db"
        asyncio.run(make(file))
        with closing(sqlite3.connect(file)) as connection:
            tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
            if empty := [name for name in tables if not connection.execute(f"SELECT 1 FROM {name}").fetchone()]:
                raise SystemExit(f"Give {', '.join(empty)} a row in play_season.")
            (revision,) = connection.execute("SELECT version_num FROM alembic_version").fetchone()
            lines = "\n".join(connection.iterdump()).splitlines()
    (VERSIONS / f"{revision}.sql").write_text("".join(f"{line.rstrip()}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    main()
