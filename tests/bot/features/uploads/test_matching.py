import csv
import gzip

import pytest

from bot.features.uploads.matching import Matcher, club_in
from bot.features.uploads.upload import read_upload
from core.people import Player
from core.reading.names import NameIndex

PLAYERS = [
    Player(1, "Will Smith", "C", team="LAD", last_season=2023),
    Player(2, "Will Smith", "P", team="TEX", last_season=2023),
    Player(3, "Max Muncy", "3B", team="LAD", last_season=2023),
    Player(4, "Max Muncy", "SS", team="ATH", last_season=2023),
    Player(5, "José Ramírez", "3B", team="CLE", last_season=2023),
    Player(6, "Nick Castellanos", "RF", team="PHI", last_season=2023),
    Player(7, "Eddie Murray", "1B", last_season=1997),
]


def match(text, own=()):
    matcher = Matcher({player.id: player for player in PLAYERS}, NameIndex(PLAYERS), own, 2023)
    matched, skipped = matcher.match(read_upload(text.encode()).rows)
    return [(row.place, player.id) for row, player in matched], [skip.reason for skip in skipped]


@pytest.mark.parametrize(
    ("who", "player_id"),
    [
        ("Will Smith,,", 1),
        ("Max Muncy,Dodgers,", 3),
        ("Max Muncy,OAK,", 4),
        ("Max Muncy,LAD,4", 4),
        ("JOSE RAMIREZ,NYY,", 5),
        ("Nicholas Castellanos,Philadelphia Phillies,", 6),
        (",,6", 6),
    ],
)
def test_matches(who, player_id):
    assert match(f"Name,Team,MLBAMID,PA,HR\n{who},600,20") == ([("row 2", player_id)], [])


@pytest.mark.parametrize(
    ("who", "cause"),
    [
        ("Max Muncy,FA,", "could be"),
        ("Nicholas Castellanos,DET,", "no current player"),
        ("Ramirez,CLE,", "no current player"),
        ("Eddie Murray,,", "no current player"),
        ("Jose Ramirez,CLE,999", "no player that I know has this MLB id"),
        ("Jose Ramirez,CLE,6", "belongs to Nick Castellanos"),
        ("Will Smith,,2", "is a pitcher"),
    ],
)
def test_never_guesses(who, cause):
    matched, (reason,) = match(f"Name,Team,MLBAMID,PA,HR\n{who},600,20")
    assert not matched
    assert cause in reason


def test_rows_that_claim_one_player():
    def rows(*teams_and_homers):
        return match("Name,Team,HR\n" + "".join(f"Jose Ramirez,{rest}\n" for rest in teams_and_homers))

    assert rows("CLE,30", "CLE,30") == ([("row 2", 5)], [])
    assert rows("NYY,2", "CLE,30") == ([("row 3", 5)], ["a namesake of the player in row 3"])
    assert rows("CLE,2", "CLE,30") == ([], ["he has several rows, and they disagree"] * 2)


def test_a_fan_may_use_surnames_and_own_players():
    text = "player,team,stat,belief\nRamirez,,HR,30\nRamirez,,AVG,.280\nWill Smith,own player,HR,3\n"
    assert match(text, [Player(-1, "Will Smith")]) == ([("row 2", 5), ("row 3", 5), ("row 4", -1)], [])
    assert len(match(text)[0]) == 2


def test_clubs():
    assert len({club_in(name) for name in ("CWS", "chw", "CHA", "White Sox", "Chicago White Sox", "ＣＷＳ.")}) == 1
    assert club_in("Red Sox") != club_in("White Sox")
    assert {club_in(name) for name in ("FA", "", "- - -", "Chicago")} == {None}


def read_csv(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("name", "season", "table"),
    [
        ("fangraphs_old_ros_hitters_2019.csv", 2019, "batting"),
        ("fangraphs_old_zips_pitchers_2021.csv", 2021, "pitching"),
        ("fangraphs_old_zips_hitters_2022.csv", 2022, "batting"),
    ],
)
def test_names_and_teams_agree_with_the_ids_that_the_reader_ignores(shared_data, name, season, table):
    stints = sorted(read_csv(shared_data / "history" / f"{table}_seasons.csv.gz"), key=lambda row: row["yearID"])
    latest = {row["mlbam_id"]: row for row in stints if int(row["yearID"]) <= season}
    people = read_csv(shared_data / "history" / "people.csv.gz")
    players = {
        int(person["mlbam_id"]): Player(
            int(person["mlbam_id"]),
            f"{person['first']} {person['last']} {person['suffix']}",
            person["primary_position"],
            team=stint["teamID"],
            last_season=int(stint["yearID"]),
        )
        for person in people
        if (stint := latest.get(person["mlbam_id"]))
    }
    ids = {person["fangraphs_id"]: int(person["mlbam_id"]) for person in people}
    path = shared_data / "exports" / name
    truth = {f"row {number}": ids.get(row["playerid"]) for number, row in enumerate(read_csv(path), 2)}

    matched, _ = Matcher(players, NameIndex(players.values()), (), season).match(read_upload(path.read_bytes()).rows)
    checked = [(truth[row.place], player.id) for row, player in matched if truth[row.place]]
    findable = sum(player_id in players for player_id in truth.values())
    assert [pair for pair in checked if pair[0] != pair[1]] == []
    assert len(checked) > 0.95 * findable
