import gzip
import json
from collections import Counter

import pytest
from typer.testing import CliRunner

from bot.cli.main import build_cli
from core.errors import Refusal

COLUMNS = {"h": "hits", "hr": "homeRuns", "bb": "baseOnBalls", "so": "strikeOuts", "r": "runs"}
OWN_COLUMNS = {
    "batters": {"rbi": "rbi", "sb": "stolenBases"},
    "pitchers": {"outs": "outs", "er": "earnedRuns", "w": "wins", "l": "losses", "sv": "saves"},
}
SIDES = {"batters": ("batting", "plateAppearances"), "pitchers": ("pitching", "battersFaced")}


@pytest.fixture
def feeds(shared_data):
    return shared_data / "statsapi" / "feed_live"


def replay(*arguments):
    return CliRunner().invoke(build_cli(), ["replay", *map(str, arguments)], catch_exceptions=False).stdout


def replayed(*paths):
    return json.loads(replay(*paths, "--json"))


def box_score(path, side):
    """Read the box score apart from the bot's own parser."""
    group, turns = SIDES[side]
    found = Counter()
    for team in json.loads(gzip.decompress(path.read_bytes()))["liveData"]["boxscore"]["teams"].values():
        for player in team["players"].values():
            stats = player.get("stats", {}).get(group, {})
            parts = ("atBats", "baseOnBalls", "hitByPitch", "sacFlies", "sacBunts", "catchersInterference")
            line = {"pa": stats.get(turns, sum(stats.get(name, 0) for name in parts))}
            line |= {ours: stats.get(name, 0) for ours, name in (COLUMNS | OWN_COLUMNS[side]).items()}
            found.update({(str(player["person"]["id"]), name): count for name, count in line.items()})
    return found


def test_every_recorded_feed_gives_its_box_score(feeds):
    waiting = sorted(feeds.iterdir())
    assert len(waiting) > 30
    while waiting:
        # Each run takes one feed of every game that has any left.
        paths = list({path.name.split("_")[0]: path for path in waiting}.values())
        waiting = [path for path in waiting if path not in paths]
        output = replayed(*paths, "--mode", "postgame")
        for side in SIDES:
            lines = {(id_, name): n for id_, line in output[side].items() for name, n in line.items() if name != "name"}
            assert +Counter(lines) == sum((box_score(path, side) for path in paths), Counter())
        endings = {"F": "recap", "O": "recap", "D": "postponed"}
        states = (path.name.split("_")[:2] for path in paths)
        expected = [[endings[state[0]], game] for game, state in states if state[0] in endings]
        assert sorted(post["key"].split(":")[:2] for post in output["posts"]) == sorted(expected)


def test_repeats_and_order_change_nothing(feeds):
    snapshots = [feeds / "631242_P.json.gz", *sorted(feeds.glob("631242_I*")), feeds / "631242_O.json.gz"]
    in_order = replayed(*snapshots)
    assert replayed(*reversed(snapshots), *snapshots) == in_order
    assert [post["kind"] for post in in_order["posts"]][-2:] == ["play", "recap"]


def test_a_walk_off_wild_pitch_is_the_last_play_and_the_story(feeds):
    *_, tying, last, recap = replayed(feeds / "823563_F.json.gz")["posts"]
    assert (tying["key"].rpartition(":")[2], last["key"].rpartition(":")[2]) == ("85", "88")
    assert "tie it on Trent Grisham's 2-run homer" in tying["title"]
    assert "102 mph off the bat, 391 feet" in tying["text"]
    assert "walk-off wild pitch" in last["title"]
    assert "walk-off wild pitch" in recap["text"].splitlines()[0]
    assert "career" not in recap["text"]


@pytest.mark.parametrize("broken", [slice(None), slice(40, 41)])
def test_a_feed_with_plays_that_lack_their_result_is_refused(feeds, tmp_path, broken):
    feed = json.loads(gzip.decompress((feeds / "823563_F.json.gz").read_bytes()))
    for play in feed["liveData"]["plays"]["allPlays"][broken]:
        del play["result"]["eventType"]
    (tmp_path / "game.json").write_text(json.dumps(feed))
    with pytest.raises(Refusal, match=r"game\.json is"):
        replay(tmp_path / "game.json")


def test_a_plain_file_prints_the_posts_and_the_lines(feeds, tmp_path):
    saved = tmp_path / "game.json"
    # As PowerShell saves it.
    saved.write_text(gzip.decompress((feeds / "813022_F.json.gz").read_bytes()).decode(), encoding="utf-16")
    printed = replay(saved, "--mode", "postgame")
    assert "Postseason · Final:" in printed
    assert "Pitchers" in printed
    assert "Posts: 1." in printed


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", b""),
        ("a.json", b"[1]"),
        ("a.json", b"\xff\xfe{"),
        ("a.gz", b"{}"),
        ("a.gz", gzip.compress(b"{}", mtime=0)[:-5]),
    ],
)
def test_anything_else_is_refused_by_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Refusal, match=rf"{name} is not a game's feed"):
        replay(tmp_path / name)
