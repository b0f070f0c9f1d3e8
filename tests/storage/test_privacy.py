import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from bot.clock import SetClock
from bot.delivery.outbox import Outbox, Post, decode_card
from bot.ui.card import Button, Card
from bot.ui.charts.spec import Chart, Curve, Curves, Ink, Style
from storage.fan_names import save_name
from storage.outbox import waiting_posts
from storage.privacy import forget_scope, forget_user, prune_held_entries, sections_of_export, user_rows
from storage.tables import whole_schema
from tests.fakes.delivery import OPENING_DAY
from tests.storage.saved_versions import SAVED_AT, contents

ABOUT_NOBODY = {"games", "game_lines", "readings", "notes", "players", "seasons", "season_lines", "statcast_seasons"}
ABOUT_NOBODY |= {"contest_withdrawals", "teams", "club_mornings", "deletions", "roster_moves", "published_lines"}
DISCORD_ID = re.compile(r"(?<![\d.])\d{18,19}(?!\d)")


def rows_holding(tables, discord_id, printed):
    """Count the rows that hold a user's id or printed name in any column, even inside text or a card."""
    traces = (str(discord_id), repr(printed)[1:-1], repr(printed.encode())[2:-1])
    counts = {name: sum(any(trace in repr(row) for trace in traces) for row in rows) for name, rows in tables.items()}
    return {name: count for name, count in counts.items() if count}


def test_every_table_can_be_found_by_its_owner_and_is_on_the_privacy_page():
    page = (Path(__file__).parents[2] / "docs/privacy.md").read_text(encoding="utf-8")
    owned = {name for name, table in whole_schema().tables.items() if {"user_id", "scope_id"} & set(table.c.keys())}
    assert whole_schema().tables.keys() - owned == ABOUT_NOBODY, "Give a new table a user_id or scope_id, or list it."
    assert [name for name in owned if f"`{name}`" not in page] == []


async def test_the_export_has_and_the_deletion_removes_every_trace_of_a_user(live, database_url):
    before = await contents(database_url)
    users = {row["user_id"] for row in before["priors"]}
    names = {row["user_id"]: row["name"] for row in before["fan_names"]}

    def holding(tables, user):
        return rows_holding(tables, user, names[user])

    assert set().union(*(holding(before, user) for user in users)) == {"outbox"} | {
        name for name, table in whole_schema().tables.items() if "user_id" in table.c and before[name]
    }
    for user_id in users:
        before = await contents(database_url)
        async with live.write() as connection:
            exported = holding(
                {name: await user_rows(connection, name, user_id, 0, 1000) for name in sections_of_export()}, user_id
            )
            await forget_user(connection, user_id)
        stored, after = holding(before, user_id), await contents(database_url)
        assert exported.pop("unsent_posts") >= stored.pop("outbox")
        assert (exported, holding(after, user_id)) == (stored, {})
        for other in users - {user_id}:
            assert holding(after, other) == holding(before, other)
    assert "a former member takes" in decode_card(after["outbox"][-1]["card"]).text


async def test_forgetting_a_server_leaves_only_what_its_members_own(live, database_url):
    before = await contents(database_url)
    async with live.write() as connection:
        await forget_scope(connection, 1)
    assert await contents(database_url) == before
    async with live.write() as connection:
        await forget_scope(connection, before["servers"][0]["scope_id"])
    after = await contents(database_url)
    assert {name for name, rows in after.items() if DISCORD_ID.search(repr(rows))} == {"priors", "prospect_odds"}
    assert after["priors"] == [prior for prior in before["priors"] if prior["player_id"] > 0]


async def test_only_old_unanswered_entries_are_pruned(live, database_url):
    held = next(entry for entry in (await contents(database_url))["entries"] if not entry["counted"])
    for before, left in ((held["entered_at"], [True, False]), (SAVED_AT.timestamp(), [True])):
        async with live.write() as connection:
            await prune_held_entries(connection, before)
        assert [entry["counted"] for entry in (await contents(database_url))["entries"]] == left


@pytest.mark.parametrize("name", ["Judge", "house"])
async def test_a_display_name_is_struck_only_from_its_own_server_s_words(database, name):
    chart = Chart("", (Curves("", Style.COUNT, (Curve("", Ink.HOUSE, (1,), (1,)),)),))
    card = Card("Homer", f"Best prior: {name}", chart=chart, buttons=((Button("Why?", f"why:{name}"),),))
    async with database.write() as connection:
        await save_name(connection, 1, 7, name)
        posts = [Post("play:1", scope, scope, card, "Homer", "game:1") for scope in (1, 2)]
        await Outbox(database, SetClock(OPENING_DAY)).enqueue(connection, posts)
        assert [row["channel_id"] for row in await user_rows(connection, "unsent_posts", 7, 0, 10)] == [1]
        await forget_user(connection, 7)
        after = [decode_card(post.card) for post in await waiting_posts(connection)]
    assert after == [replace(card, text="Best prior: a former member"), card]
