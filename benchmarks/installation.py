"""A bot's database in the middle of the real 2023 season, padded with other people's priors and follows."""

import csv
import gzip
import random
from datetime import UTC, datetime, timedelta

from msgspec import structs
from sqlalchemy import insert, select

from bot.clock import DAY
from bot.runtime.app import open_app
from bot.settings import Settings
from core.contest.scoring import Call, TalentStakes
from core.guesses import Guess, GuessShape
from core.outcomes import Role
from core.people import Level, Player
from core.priors import Prior, state_terms
from core.stats import STATS
from storage import reference
from storage.calls import start_calls
from storage.contests import Contest, open_contests
from storage.database import upsert
from storage.follows import Mode
from storage.priors import replace_priors
from storage.tables.fans import prior_shares
from storage.tables.follows import follows
from storage.tables.official import game_lines
from tests.conftest import SHARED_DATA

SEASON = 2023
# The morning after the All-Star break, when every regular has 90 games behind him.
MIDSEASON = datetime(SEASON, 7, 14, 14, tzinfo=UTC)
PLAYERS = 8_000
FIRST_FAN = 10**6
_REGULARS = 300


def settings_for(folder, mlb):
    urls = {"database_url": f"sqlite:///{folder / 'smallsample.db'}", "mlb_url": mlb.url, "savant_url": mlb.savant_url}
    return Settings(_env_file=None, data_dir=folder, **urls)


async def install(folder, mlb):
    """Sync from the loopback MLB, as a bot does on its first start. Return the regular hitters."""
    async with open_app(settings_for(folder, mlb), mlb.clock) as app:
        await app.tracker(app.announcer).step()
        hitters = [player for player in app.directory.players.values() if player.roles == (Role.HITTER,)]
        regulars = sorted(hitters, key=lambda player: -player.prominence)[:_REGULARS]
        async with app.db.write() as connection:
            await reference.save_players(connection, _old_players(app.directory.players))
            await reference.mark_changed(connection)
        return regulars


async def fetch_game_logs(folder, mlb):
    """Have every season game by game, as a bot does that has run since Opening Day."""
    async with open_app(settings_for(folder, mlb), mlb.clock) as app:
        await app.fetcher.ensure_history(
            *(player for player in app.directory.players.values() if player.team_id), patience=600
        )


async def add_fans(folder, mlb, regulars, channels, priors, mode=Mode.MOMENTS, *, live_card=False):
    """Have each (server, channel) follow a team, and share `priors` evenly between the servers.

    Each fan has ten, on his team's regulars as far as they go, and all are entered in the contest.
    """
    chance = random.Random(priors)
    async with open_app(settings_for(folder, mlb), mlb.clock, offline=True) as app, app.db.write() as connection:
        records = await app.book.load_records(connection, [(player, Role.HITTER) for player in regulars])
        drafts = []
        for record, outlook in zip(records, app.book.outlooks(records), strict=True):
            stat = STATS[chance.choice(["avg", "ops", "woba", "k"])]
            guess = Guess(GuessShape.ABOUT, round(outlook.hump(stat).mean * chance.uniform(0.9, 1.1), 3))
            draft = Prior(
                0,
                record.player.id,
                stat.key,
                SEASON,
                state_terms(stat, [guess], outlook),
                app.clock.now().timestamp(),
                app.clock.today(),
            )
            drafts.append((record.player.team_id, draft, TalentStakes.freeze(draft, record.ledger, outlook)))
        teams = sorted(team.id for team in app.directory.teams.values() if team.level is Level.MAJORS)
        favorites = [sorted(drafts, key=lambda each: (each[0] != team, chance.random()))[:12] for team in teams]
        now, saved, shares, entered = app.clock.now().timestamp(), [], [], []
        for fan in range(priors // 10):
            server = fan % len(channels)
            user_id, (scope_id, _) = FIRST_FAN + fan, channels[server]
            for _, draft, stakes in chance.sample(favorites[server % len(teams)], 10):
                saved.append(_saved_earlier(draft, user_id, chance.randrange(0, 100, 5)))
                about = {"season": SEASON, "player_id": draft.player_id, "stat": draft.stat_key}
                shares.append(about | {"scope_id": scope_id, "user_id": user_id})
                entered.append(Call(scope_id, SEASON, user_id, draft.player_id, draft.stat_key, stakes, now - DAY))
        await replace_priors(connection, saved)
        await upsert(connection, prior_shares, shares)
        await start_calls(connection, entered)
        await open_contests(connection, [Contest(scope_id, SEASON, channel_id) for scope_id, channel_id in channels])
        follow = {"is_team": True, "parent_id": 0, "mode": mode, "stat_key": None, "threads": False, "since": now}
        follow["live_card"] = live_card
        rows = [
            follow | {"scope_id": scope_id, "channel_id": channel_id, "target_id": teams[index % len(teams)]}
            for index, (scope_id, channel_id) in enumerate(channels)
        ]
        await upsert(connection, follows, rows)


def _saved_earlier(draft, user_id, days):
    """Priors saved on different days hold different mixes, and so share less of the work of updating them."""
    terms = structs.replace(draft.terms, mix=(draft.terms.mix[0] + days * 1e-6, *draft.terms.mix[1:]))
    when = {"saved_at": draft.saved_at - days * DAY, "saved_day": draft.saved_day - timedelta(days=days)}
    return structs.replace(draft, user_id=user_id, terms=terms, **when)


async def add_old_seasons(folder, mlb, seasons):
    """Store this season's game lines again as so many earlier seasons'."""
    async with open_app(settings_for(folder, mlb), mlb.clock, offline=True) as app, app.db.write() as connection:
        rows = [dict(row) for row in (await connection.execute(select(game_lines))).mappings()]
        for year in range(SEASON - seasons, SEASON):
            moved = [row | {"season": year, "day": row["day"].replace(year=year)} for row in rows]
            await connection.execute(insert(game_lines), moved)


def _old_players(known):
    """Return real retired players, to bring the list up to `PLAYERS` names."""
    with gzip.open(SHARED_DATA / "history/people.csv.gz", "rt", encoding="utf-8") as file:
        others = [row for row in csv.DictReader(file) if int(row["mlbam_id"]) not in known]
    return [
        Player(int(row["mlbam_id"]), f"{row['first']} {row['last']}", row["primary_position"], last_season=2000)
        for row in others[: PLAYERS - len(known)]
    ]
