import copy
import logging
from collections import Counter
from datetime import date
from itertools import pairwise

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.mlb.errors import FeedError, NotFound
from bot.mlb.feed import Feed, parse
from bot.mlb.plays import OUTCOME_OF_EVENT
from bot.mlb.shapes import GameStatus, fields_of
from core.game_lines import credited
from core.games import GameKind, GameState
from core.outcomes import Line, Outcome, Role
from tests.fakes.mlb.answers import keep_fields
from tests.fakes.mlb.games import FakePlay, invented_game
from tests.fakes.mlb.league import League
from tests.fakes.mlb.server import recorded_bytes, recording

SHARED = {"ab": "atBats", "hits": "hits", "hr": "homeRuns", "walks": "baseOnBalls", "so": "strikeOuts", "runs": "runs"}
DECISIONS = ("wins", "losses", "saves", "holds")
BOX_SCORE = {
    Role.HITTER: SHARED | {"pa": "plateAppearances", "rbi": "rbi", "sb": "stolenBases", "cs": "caughtStealing"},
    Role.PITCHER: SHARED
    | {"pa": "battersFaced", "outs_recorded": "outs", "earned_runs": "earnedRuns"}
    | {name: name for name in DECISIONS},
}
DAY = date(2015, 4, 6)


def feed_of(game):
    return game.feed(game.end, League(None))


def read(feed):
    return parse(msgspec.json.encode(feed))


def recorded(shared_data, name):
    return parse(recorded_bytes(shared_data, f"feed_live/{name}"))


def change(kind, balls, strikes, **who):
    return {"details": {"eventType": kind}, "count": {"balls": balls, "strikes": strikes}, **who}


def test_the_plays_of_every_recorded_feed_add_up_to_its_box_score_with_or_without_fields(shared_data):
    files = sorted((shared_data / "statsapi" / "feed_live").iterdir())
    assert len(files) >= 37
    for file in files:
        body = recorded_bytes(shared_data, f"feed_live/{file.name.partition('.')[0]}")
        snapshot = parse(body)
        assert snapshot == parse(keep_fields(body, fields_of(Feed))), file.name
        assert snapshot.agrees, file.name
        boxed = {}
        for side in msgspec.json.decode(body)["liveData"]["boxscore"]["teams"].values():
            for entry in side["players"].values():
                for role, group in ((Role.HITTER, "batting"), (Role.PITCHER, "pitching")):
                    stat = entry["stats"][group]
                    columns = {name: stat.get(column, 0) for name, column in BOX_SCORE[role].items()}
                    boxed |= {(entry["person"]["id"], role, name): n for name, n in columns.items() if n}
        assert counts(snapshot.lines, lambda line: line.line) == boxed, file.name
        # The plays alone give all but the decisions.
        from_plays = counts(snapshot.lines, lambda line: credited([c for c in line.credits if not c.box_score]))
        assert from_plays == {key: n for key, n in boxed.items() if key[2] not in DECISIONS}, file.name
        game = snapshot.game
        for name, player_id in zip(DECISIONS, (game.winner_id, game.loser_id, game.saver_id), strict=False):
            assert [key[0] for key in boxed if key[2] == name] == [player_id] * bool(player_id)


def counts(lines, line_of):
    every = ((line, name) for line in lines for name in BOX_SCORE[line.role])
    return {(line.player_id, line.role, name): n for line, name in every if (n := getattr(line_of(line), name))}


@pytest.mark.parametrize("name", ["823563_F", "631182_F", "718322_F", "715730_I", "631242_I_201826"])
def test_each_play_starts_where_the_last_ended_and_leaves_the_runners_where_mlb_does(shared_data, name):
    feed = recording(shared_data, f"feed_live/{name}")
    snapshot, entries = read(feed), feed["liveData"]["plays"]["allPlays"]
    for last, play in pairwise(snapshot.plays):
        assert last.key < play.key
        assert (play.before.outs, play.before.bases) == (last.outs, last.after.bases) or (
            (last.outs, play.before.outs, play.before.bases) == (3, 0, 0b010 * (play.inning > 9))
        )
        assert play.away_score + play.home_score - last.away_score - last.home_score == len(play.scored)
        if play.outcome is not None and play.outs < 3:
            posts = (entries[play.index]["matchup"].get(f"postOn{base}", {}) for base in ("First", "Second", "Third"))
            assert play.runners == tuple(post.get("id", 0) for post in posts)
    now = snapshot.game.situation
    assert (now and (now.inning, now.top, now.outs, now.bases)) == {
        "715730_I": (5, False, 2, 0b111),
        "631242_I_201826": (1, False, 0, 0),
    }.get(name)


def test_a_line_at_a_play_has_only_what_had_happened(shared_data):
    snapshot = recorded(shared_data, "823563_F")
    walk_off, lines = snapshot.plays[-1], {line.player_id: line for line in snapshot.lines}
    assert (walk_off.before.home_score, walk_off.home_score, walk_off.rbi, walk_off.scored) == (10, 11, 0, (676609,))
    assert (snapshot.plays[-2].key, snapshot.plays[-2].event) == ((88, 0), "defensive_indiff")
    romano = lines[snapshot.game.loser_id]
    before, after = romano.before(walk_off).line, romano.through(walk_off).line
    assert (before.runs, before.losses, after.runs, after.losses) == (2, 0, 3, 1)
    assert romano.as_of(snapshot.plays[0].ended_at.timestamp()) is None
    judge = lines[592450]
    assert (judge.slot, snapshot.game.home_lineup[1], snapshot.game.home_starter_id) == (2, 592450, 701542)
    assert all(350 < play.distance < 500 for play in snapshot.plays if play.outcome is Outcome.HOME_RUN)
    assert 90 < romano.fastballs[1] < 100
    assert romano.pitch_speed < romano.fastballs[1]


def test_a_steal_is_a_play_while_the_batter_is_still_up(shared_data):
    feed = recording(shared_data, "feed_live/823563_F")
    steal = next(play for play in read(feed).plays if play.stole)
    del feed["liveData"]["plays"]["allPlays"][steal.index + 1 :]
    feed["gameData"]["status"]["codedGameState"], still_up = "I", feed["liveData"]["plays"]["allPlays"][-1]
    still_up["about"]["isComplete"] = False
    snapshot = read(feed)
    assert (snapshot.plays[-1], snapshot.game.situation, snapshot.game.batter_id) == (
        steal,
        steal.after,
        steal.batter_id,
    )
    assert sum(line.line.sb for line in snapshot.lines) == len(steal.stole)


def test_a_feed_that_does_not_say_how_its_plays_ended_is_refused():
    feed = feed_of(invented_game(1, DAY, ["single", "walk"]))
    first, second = feed["liveData"]["plays"]["allPlays"]
    del first["result"]["eventType"]
    assert read(feed).unreadable == 1
    del second["result"]["eventType"]
    with pytest.raises(FeedError, match="how its plays ended"):
        read(feed)


def test_every_code_that_mlb_calls_a_plate_appearance_is_one(shared_data):
    types = recording(shared_data, "meta/eventTypes")
    flagged = {event["code"] for event in types if event["plateAppearance"]}
    assert flagged ^ OUTCOME_OF_EVENT.keys() == {"os_ruling_pending_primary", "grounded_into_triple_play"}
    hits = {code for code, outcome in OUTCOME_OF_EVENT.items() if Line.of([outcome]).hits}
    assert hits == {event["code"] for event in types if event["hit"]}


def test_the_coded_state_decides_and_not_the_abstract_one(shared_data):
    states = {
        row["statusCode"]: GameStatus(row["codedGameState"]).state
        for row in recording(shared_data, "meta/gameStatus_2019")
    }
    assert [states[code] for code in ("PW", "IR", "TR", "UR", "O", "FR", "FT", "DR", "CR", "X")] == [
        *("scheduled", "live", "suspended", "suspended", "final", "final", "final", "postponed", "cancelled", "unknown")
    ]


@pytest.mark.parametrize(("name", "skipped"), [("718322_F", {32, 50}), ("746215_F", {25}), ("813022_F", {5})])
def test_a_runners_third_out_is_no_plate_appearance(shared_data, name, skipped):
    indexes = {play.index for play in recorded(shared_data, name).plays if play.outcome is not None}
    assert set(range(max(indexes))) - indexes == skipped


def test_recorded_oddities(shared_data):
    shortened = recorded(shared_data, "630851_FR")
    assert (shortened.game.state, shortened.game.detail) == (GameState.FINAL, "Completed Early: Rain")
    assert shortened.plays[-1].index == 43
    postponed, made_up = recorded(shared_data, "631339_DO"), recorded(shared_data, "631339_F")
    assert (postponed.game.state, postponed.game.postponed_from) == (GameState.POSTPONED, date(2020, 7, 27))
    assert made_up.game.day == date(2020, 8, 5)
    assert made_up.lines[0].started_at > made_up.game.starts_at.timestamp() + 12 * 3600  # The listed time is a filler.
    assert recorded(shared_data, "631182_F").game.day == date(2020, 7, 24)  # 02:10 UTC, and no official date.
    assert recorded(shared_data, "813022_F").game.kind is GameKind.POSTSEASON
    assert recorded(shared_data, "745444_F").game.counts  # Seoul, before spring training ended.
    assert recorded(shared_data, "823035_F").game.number == 2
    assert max(Counter(line.player_id for line in recorded(shared_data, "823035_F").lines).values()) == 2
    double = recorded(shared_data, "823563_F").plays[3]
    assert (double.outcome, double.speed, double.angle, double.inning, double.top) == (
        Outcome.DOUBLE,
        106.2,
        12,
        1,
        False,
    )


@pytest.mark.parametrize(
    ("strikes", "position", "event", "charged"),
    [(2, "PH", "strikeout", 7), (1, "PH", "strikeout", 8), (2, "PH", "single", 8), (2, "PR", "strikeout", 8)],
)
def test_a_batter_who_leaves_with_two_strikes_keeps_the_strikeout(strikes, position, event, charged):
    game = invented_game(1, DAY, [event])
    swap = change("offensive_substitution", 1, strikes, replacedPlayer={"id": 7}, position={"abbreviation": position})
    game.rescore(0, batter=8, events=[swap])
    assert read(feed_of(game)).plays[0].batter_id == charged


@pytest.mark.parametrize(
    ("count", "event", "charged"),
    [((2, 0), "walk", 7), ((3, 2), "walk", 7), ((2, 2), "walk", 8), ((0, 0), "walk", 8), ((3, 0), "single", 8)],
)
def test_a_pitcher_who_leaves_behind_in_the_count_keeps_the_walk(count, event, charged):
    game = invented_game(1, DAY, [])
    game.plays += [
        FakePlay(1, 7, "single"),
        FakePlay(2, 8, event, events=[change("pitching_substitution", *count, player={"id": 8})]),
    ]
    assert read(feed_of(game)).plays[1].pitcher_id == charged


def test_a_player_on_both_sides_of_a_resumed_game_has_one_line():
    game = invented_game(1, DAY, [])
    game.plays += [FakePlay(5, 7, "single"), FakePlay(5, 8, "double", top=False)]
    snapshot = read(feed_of(game))
    assert [(line.line.hits, line.line.games) for line in snapshot.lines if line.player_id == 5] == [(2, 1)]
    assert snapshot.agrees
    [both] = (line for line in snapshot.lines if line.player_id == 5)
    assert [(part.team_id, part.line.single, part.line.double) for part in both.by_club()] == [(111, 1, 0), (147, 0, 1)]


def test_an_unknown_code_is_logged_and_the_box_score_wins(caplog):
    caplog.set_level(logging.INFO)
    game = invented_game(1, DAY, ["walk", "caught_stealing_2b"])
    game.rescore(0, event="robot_walk", boxed_as="walk")
    snapshot = read(feed_of(game))
    assert ([play.outcome for play in snapshot.plays], snapshot.agrees, snapshot.lines[0].line.bb) == ([None], False, 1)
    assert ("robot_walk" in caplog.text, "caught_stealing" in caplog.text) == (True, False)


def test_an_unknown_game_is_not_found():
    with pytest.raises(NotFound):
        read({"gamePk": 0, "gameData": {"status": {"codedGameState": "X"}}})


@pytest.mark.parametrize(
    "body",
    [b"", b"<html>", b"[]", b"null", b'{"gamePk": 1}', b'{"gamePk": 1, "game', b"\xff", b'{"a":' * 10**5],
    ids=range(8),
)
def test_what_is_not_a_feed_is_refused(body):
    with pytest.raises(FeedError):
        parse(body)


def places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from places(inner)


SMALL_FEED = msgspec.to_builtins(feed_of(invented_game(1, DAY, ["single", "strikeout"])))
JUNK = [None, -1, 2**70, 1e308, "", "x", [], {}, True, "0001-01-01T00:00:00+23:00", "9999-12-31", "2015-04-06T00:00:00"]


@given(st.randoms(use_true_random=True))
def test_a_garbled_feed_is_read_or_refused(random):
    for _ in range(15):
        feed = copy.deepcopy(SMALL_FEED)
        holder, key = random.choice([place for place in places(feed) if not isinstance(place[0], tuple)])
        holder[key] = random.choice(JUNK)
        try:
            snapshot = read(feed)
        except FeedError:
            continue
        assert all(0 <= count < 2**31 for line in snapshot.lines for count in (line.player_id, *line.line))
