"""The client against real recordings, served through the `fields` filter."""

import asyncio
import re
from datetime import UTC, date, datetime

import pytest

from bot.clock import SetClock
from bot.mlb.client import MlbClient
from bot.mlb.errors import FeedError, HostRefused, NotFound
from bot.mlb.host import PER_SECOND
from bot.mlb.probes import probes
from bot.mlb.savant import parse_leaderboard
from core.games import GameKind, GameState
from core.outcomes import Line, Role
from core.people import Level, RosterStatus, Season
from core.published import Publisher
from tests.fakes.mlb.answers import ROUTES
from tests.fakes.mlb.games import invented_game
from tests.fakes.mlb.server import FAULTS, FakeMlb, recording

DAY = date(2015, 4, 6)


@pytest.fixture
async def mlb():
    async with FakeMlb(SetClock(datetime(2015, 7, 1, tzinfo=UTC))) as mlb:
        yield mlb


@pytest.fixture
async def client(mlb):
    client = MlbClient(mlb.url, mlb.savant_url, mlb.clock)
    yield client
    await client.close()


@pytest.fixture
def serve(mlb, shared_data):
    def serve(path, name):
        mlb.serve(path, answer := recording(shared_data, name))
        return answer

    return serve


@pytest.fixture
def schedule(client, serve):
    async def schedule(name):
        serve("/v1/schedule", f"schedule/{name}")
        return {game.id: game for game in await client.schedule(DAY, DAY)}

    return schedule


async def test_seasons_teams_and_people(client, serve):
    serve("/v1/seasons/2024", "seasons/2024")
    assert await client.season(2024) == Season(2024, date(2024, 3, 20), date(2024, 9, 30))
    assert await client.season(2050) is None
    serve("/v1/teams", "teams/recorded_2026")
    teams = {team.id: team for team in await client.teams(2026)}
    assert (len(teams), teams[111].club, teams[133].abbreviation) == (30, "Red Sox", "ATH")
    serve("/v1/sports/1/players", "sports_players/2026")
    ohtani = (await client.players(2026))[0]
    assert (ohtani.roles, ohtani.team_id, ohtani.birth_date) == ((Role.HITTER, Role.PITCHER), 119, date(1994, 7, 5))
    serve("/v1/people", "people/665742")
    assert [player.name for player in await client.people([665742])] == ["Juan Soto"]


async def test_a_roster_gives_statuses_and_leaves_out_who_went_elsewhere(client, serve):
    listed = serve("/v1/teams/134/roster/40Man", "roster/40man_2025_hydrate_person")["roster"]
    statuses = {player.id: player.status for player in await client.roster(134, 2025)}
    assert {entry["status"]["code"]: statuses.get(entry["person"]["id"]) for entry in listed} == {
        "A": RosterStatus.ACTIVE,
        "D60": RosterStatus.LONG_INJURY,
        "RL": RosterStatus.INACTIVE,
        "RM": RosterStatus.MINORS,
        "MIN": RosterStatus.MINORS,
        "TR": None,
        "CL": None,
    }


async def test_every_recorded_schedule_gives_each_of_its_games_once(client, serve, shared_data):
    for file in (shared_data / "statsapi" / "schedule").iterdir():
        answer = serve("/v1/schedule", f"schedule/{file.name.partition('.')[0]}")
        listed = {game["gamePk"] for day in answer["dates"] for game in day["games"]}
        assert sorted(game.id for game in await client.schedule(DAY, DAY)) == sorted(listed), file.name


async def test_postponed_made_up_resumed_and_other_games(schedule):
    made_up = (await schedule("2025_team134_season"))[777464]
    assert (made_up.state, made_up.day, made_up.number) == (GameState.FINAL, date(2025, 6, 19), 2)
    assert made_up.postponed_from == date(2025, 6, 18)
    postponed = (await schedule("2022-04-07_postponed"))[661333]
    assert (postponed.state, postponed.day) == (GameState.POSTPONED, date(2022, 4, 7))
    assert (await schedule("2024-08-28_resumed"))[746755].day == date(2024, 8, 27)
    assert {game.kind for game in (await schedule("2023_postseason_placeholders")).values()} == {GameKind.POSTSEASON}
    for name in ("2026-03-14_spring_and_wbc", "2021-07-13_all_star_final"):
        assert {game.counts for game in (await schedule(name)).values()} == {False}


async def test_a_bad_row_of_the_schedule_costs_only_itself(client, serve):
    games = serve("/v1/schedule", "schedule/2024-08-28_resumed")["dates"][0]["games"]
    games[3]["gameDate"] = "soon"
    assert len(await client.schedule(DAY, DAY)) == len(games) - 1


async def test_a_traded_players_career_has_his_clubs_and_not_their_total(client, serve):
    serve("/v1/people", "person_stats/665742_2022_traded_all_types")
    lines = await client.careers([665742], minors=False)
    assert [(line.team_id, line.line.hr) for line in lines if line.season == 2022] == [(120, 21), (135, 4)]
    assert {line.role for line in lines} == {Role.HITTER}


@pytest.mark.parametrize("name", ["502671_2025_hitting", "660271_2025_hitting", "660271_2025_pitching"])
async def test_a_game_log_adds_up_to_the_season(client, serve, name):
    person = serve("/v1/people", f"person_stats/{name}_gamelog")["people"][0]
    season = next(block for block in person["stats"] if block["type"]["displayName"] == "season")["splits"][0]["stat"]
    total = Line.total(line.line for line in await client.game_logs([person["id"]], 2025))
    assert total.pa == season.get("plateAppearances", season.get("battersFaced"))
    assert (total.hr, total.ci, total.outs_recorded) == (
        season["homeRuns"],
        season["catchersInterference"],
        season.get("outs", 0),
    )
    assert total.ground_outs == season["groundOuts"]


async def test_bulk_lines_take_a_traded_players_total_and_no_row_of_sport_zero(client, serve):
    block = serve("/v1/stats", "stats/season_hitting_qualified")["stats"][0]
    block["splits"].append(block["splits"][1] | {"sport": {"id": 0}, "team": {"id": 1}})
    block["totalSplits"] = 51
    lines = {line.player_id: line for line in await client.season_lines(2021, Role.HITTER)}
    assert (lines[607208].team_id, lines[607208].line.pa) == (None, 646)
    assert {id_: line.line.pa for id_, line in lines.items()} == {
        row["player"]["id"]: row["stat"]["plateAppearances"] for row in block["splits"]
    }


async def test_totals_count_innings_by_outs(client, serve):
    serve("/v1/stats", "stats/byDateRange_pitching")["stats"][0]["totalSplits"] = 50
    fried = (await client.totals(Season(2025, date(2025, 3, 18), date(2025, 9, 28)), Role.PITCHER, date(2025, 5, 20)))[
        0
    ]
    assert (fried.is_total, fried.line.outs_recorded, fried.line.pa, fried.line.starts) == (True, 188, 251, 10)


async def test_everyone_comes_even_if_mlb_pages_its_answer(client, mlb):
    mlb.add(invented_game(1, DAY, ["single"] * 9))
    mlb.league.most_rows = 2
    assert len(await client.season_lines(2015, Role.HITTER)) == 9


async def test_savants_leaderboards_are_joined(client, mlb, shared_data):
    mlb.use_history(shared_data)
    mlb.clock.set(datetime(2016, 1, 1, tzinfo=UTC))
    assert (await client.pitch_measures(2015, Role.PITCHER))[0].measures["p_ball"] > 0
    hunter = next(row for row in await client.statcast(2015) if row.player_id == 116338)
    assert (hunter.measures["barrels"], "est_woba" in hunter.measures) == (21, True)


def test_savants_real_export_is_read_and_a_broken_one_refused(shared_data):
    export = (shared_data / "statsapi" / "savant_exit_velocity_2023.csv").read_bytes()
    assert parse_leaderboard(export)[680757]["avg_hit_speed"] == 86
    for broken in (b"<html>Try later</html>", b"", export[:1000], b"\xff\xfe", export.replace(b"player_id", b"id")):
        with pytest.raises(FeedError):
            parse_leaderboard(broken)


async def test_minor_leaguers_are_found_with_their_lines(client, mlb, shared_data):
    mlb.use_history(shared_data)
    (seager,) = await client.search("Corey Seager")
    lines = await client.careers([seager.id], minors=True)
    assert (2014, Level.DOUBLE_A) in {(line.season, line.level) for line in lines}
    assert await client.careers([seager.id], minors=False) == []


async def test_a_box_score_that_fields_would_empty_is_fetched_whole(client, mlb):
    mlb.add(invented_game(1, DAY, ["single"]))
    filtered = await client.game(1)
    mlb.keeps_map_keys = False
    assert await client.game(1) == filtered
    assert ["fields" in request.query for request in mlb.requests] == [True, True, False]


async def test_an_unknown_game_is_not_found(client):
    with pytest.raises(NotFound):
        await client.game(404)


@pytest.mark.parametrize("fault", FAULTS)
async def test_each_fault_is_one_plain_line(client, mlb, fault):
    mlb.fail(fault)
    client.timeout = 0.05 if fault == "hang" else 60
    with pytest.raises(FeedError) as caught:
        await client.teams(2015)
    words = {406: "refuses", 429: "slow down", "hang": "did not answer", "oversized": "more than 16 MB"}
    words |= {"html": "not JSON", "cut": "cut off", "reset": "could not be reached", "empty": "expected form"}
    assert words.get(fault, f"HTTP {fault}") in str(caught.value)
    assert isinstance(caught.value, HostRefused) == (fault == 406)


async def test_retry_after_is_obeyed_and_savant_is_another_service(client, mlb):
    mlb.fail(429, times=1)
    for seconds in (0, 119):
        mlb.clock.advance(seconds)
        with pytest.raises(FeedError, match="slow down"):
            await client.teams(2015)
    assert len(mlb.requests) == 1
    assert await client.statcast(2015) == []
    mlb.clock.advance(1)
    assert await client.teams(2015)


async def test_one_failing_request_is_no_outage_but_several_are(client, mlb):
    mlb.fail(500, "/feed/live")
    await asyncio.gather(*(client.game(1) for _ in range(5)), return_exceptions=True)
    assert await client.teams(2015)
    await asyncio.gather(*(client.game(pk) for pk in range(3)), return_exceptions=True)
    with pytest.raises(FeedError, match="HTTP 500"):
        await client.teams(2015)
    mlb.clock.advance(10)
    assert await client.teams(2015)


@pytest.mark.parametrize("status", [403, 406, 500])
async def test_trouble_with_searches_or_the_daily_data_leaves_live_games_alone(client, mlb, status):
    mlb.add(invented_game(1, DAY, ["single"]))
    mlb.fail(status, "/v1/")
    for count in range(5):
        await asyncio.gather(client.search(f"name {count}"), client.teams(2000 + count), return_exceptions=True)
    assert len(mlb.asked("/search")) == 3 * (1 if status == 500 else 2)
    assert (await client.game(1, live=True)).plays


async def test_one_refusal_is_not_believed(client, mlb):
    mlb.fail(406, times=1)
    assert await client.teams(2015)


async def test_no_second_has_more_than_25_requests_and_live_games_do_not_queue_behind_the_rest(mlb):
    mlb.add(invented_game(1, DAY, ["single"]))
    client = MlbClient(mlb.url, mlb.savant_url)
    others = [asyncio.create_task(ask) for _ in range(30) for ask in (client.teams(2015), client.search("name"))]
    await asyncio.gather(*(client.game(1, live=True) for _ in range(15)))
    assert not all(task.done() for task in others)
    for task in others:
        task.cancel()
    await asyncio.wait(others)
    await client.close()
    times = [request.began_at for request in mlb.requests]
    assert sum(time < times[0] + 0.5 for time in times) <= sum(PER_SECOND.values()) < min(25, len(times))


async def test_preseason_lines_are_read_and_last_seasons_ignored(client, serve):
    serve("/v1/stats", "projections/660271_projected_2024")
    [hitter] = await client.published(Publisher.STEAMER, 2024, Role.HITTER)
    assert (hitter.player_id, hitter.pa, hitter.hr, hitter.rbi, hitter.sb) == (660271, 676, 40, 106, 20)
    assert await client.published(Publisher.STEAMER, 2025, Role.HITTER) == []
    serve("/v1/stats", "projections/660271_zips_pitching_2026")
    [pitcher] = await client.published(Publisher.ZIPS, 2026, Role.PITCHER)
    assert (pitcher.outs, pitcher.starts, pitcher.so, pitcher.era, pitcher.line.earned_runs) == (242, 16, 98, 3.57, 32)
    assert (hitter.war, pitcher.war) == pytest.approx((4.26, 1.42), abs=0.005)


async def test_the_schedule_names_starters_and_says_how_games_stand(schedule):
    games = (await schedule("2026-04-20_hydrated")).values()
    assert all(game.home_starter_id and game.away_starter_id for game in games)
    assert (await schedule("2024-08-28_resumed"))[746755].resumed_on == date(2024, 8, 28)


async def test_a_probe_covers_each_kind_of_request_and_names_the_one_that_fails(client, mlb, shared_data):
    async def failing():
        failed = []
        for probe in probes(client, date(2017, 2, 1)):
            try:
                await probe.run()
            except FeedError:
                failed.append(probe.name)
        return failed

    mlb.play_season(shared_data, 2016, teams={111})
    mlb.clock.set(datetime(2017, 2, 1, tzinfo=UTC))
    client.push_url = mlb.push_url
    mlb.fail(403, "/push/")
    mlb.fail("html", "projected_Zips&group=pitching")
    assert await failing() == ["push socket", "ZiPS pitchers"]
    assert all(any(re.fullmatch(route, request.path) for request in mlb.requests) for route in ROUTES)
