from datetime import date

import pytest

from core.errors import Refusal
from core.people import Player
from core.reading.names import NameIndex

PLAYERS = [
    Player(number, name, position, team=team, birth_date=date(1990 + number, 1, 1), last_season=last, prominence=pa)
    for number, (name, position, team, last, pa) in enumerate(
        [
            ("Ronald Acuña Jr.", "RF", "ATL", 2023, 1500),
            ("Will Smith", "C", "LAD", 2023, 1400),
            ("Will Smith", "P", "TEX", 2023, 700),
            ("Vladimir Guerrero Jr.", "1B", "TOR", 2023, 2000),
            ("Vladimir Guerrero", "RF", "BAL", 2011, 0),
            ("J.D. Martinez", "DH", "LAD", 2023, 1300),
            ("Elly De La Cruz", "SS", "CIN", 2023, 400),
            ("Travis d'Arnaud", "C", "ATL", 2023, 600),
            ("Dustin Pedroia", "2B", "BOS", 2019, 0),
            ("Junior Caminero", "3B", "TB", 2023, 30),
            ("Luis García Jr.", "2B", "WSH", 2023, 900),
            ("Luis Garcia", "P", "HOU", 2023, 950),
            ("Hyeseong Kim", "2B", "LAD", 2023, 100),
            ("Pete Crow-Armstrong", "CF", "CHC", 2023, 100),
            ("Tyler Ladendorf", "2B", "OAK", 2023, 100),
            ("Jung Hoo Lee", "CF", "SF", 2023, 100),
        ]
    )
]


@pytest.fixture(scope="module")
def index():
    return NameIndex(PLAYERS)


@pytest.mark.parametrize(
    ("number", "texts"),
    [
        (0, "ronald acuna|ACUÑA|Acuna Jr., Ronald|Acuna, Ronald Jr|Ronald Acuna, Jr.|0"),
        (1, "Will Smith (C, LAD, b. 1991)|will smith lad|Will Smith (C)|Will Smith Dodgers|Will Smith, LAD"),
        (1, "Dodgers Will Smith|Will Smith - catcher|Will Smith of the Los Angeles Dodgers|smith dodgers"),
        (2, "Will Smith Rangers|Will Smith the pitcher|Will Smith LHP TEX"),
        (12, "Kim Hye-seong|Hye-Seong Kim|Kim Hye Seong|Hye-seong"),
        (13, "PCA|Crow Armstrong"),
        (15, "Lee Jung-hoo|Lee Junghoo"),
        (3, "Vladimir Guerrero|guerrero jr|Vladdy|Vlad"),
        (4, "Vladimir Guerrero Sr."),
        (5, "JD Martinez|j. d. martinez"),
        (6, "delacruz|de la cruz|Elly"),
        (7, "darnaud|Travis d’Arnaud"),
        (8, "Pedroia"),
        (9, "Junior Caminero|Caminero, Junior|junior"),
        (10, "luis garcia jr"),
    ],
)
def test_resolves(index, number, texts):
    for text in texts.split("|"):
        assert index.resolve(text).id == number, text


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("acu", 0),
        ("r acu", 0),
        ("acunia", 0),
        ("vlad", 3),
        ("pedoria", 8),
        ("dustn pedroya", 8),
        ("bedroia", 8),
        ("smith", 1),
        ("laser pedroia", 8),
        ("", 3),
        ("juni", 9),
        ("Will Smith LAD", 1),
        ("Will Smith Ran", 2),
        ("Kim Hye-se", 12),
        ("PCA", 13),
        ("Dustin Pedroia Oakland", 8),
        ("Vladdy", 3),
    ],
)
def test_suggests_the_likeliest_first(index, text, number):
    assert index.search(text, 3)[0].id == number


def test_namesakes_are_listed_and_never_guessed(index):
    with pytest.raises(Refusal, match=r"Will Smith \(C, LAD.*Will Smith \(P, TEX"):
        index.resolve("will smith")
    with pytest.raises(Refusal, match="could be"):
        index.resolve("Luis Garcia")


@pytest.mark.parametrize("text", ["Dustin Pedroya", "Justin Pedroia", "pedro", "Dustin Pedroia (NYY)"])
def test_a_near_miss_is_offered_but_not_taken(index, text):
    with pytest.raises(Refusal, match="Did you mean `Dustin Pedroia"):
        index.resolve(text)


def test_a_servers_own_players_stand_beside_the_rest(index):
    names = ["이정후", "@everyone **$x^{$**", "🔥", "Elly", "Dustin Pedroia"]
    own = NameIndex(Player(-number, name) for number, name in enumerate(names, 1))
    assert [index.resolve(name, own).id for name in names[:4]] == [-1, -2, -3, -4]
    assert own.search("이정")[0].id == -1
    assert index.resolve("Dustin Pedroia (this server)", own).id == -5
    with pytest.raises(Refusal, match="this server"):
        index.resolve("Dustin Pedroia", own)


def test_a_nickname_never_beats_a_name():
    index = NameIndex([Player(1, "Aaron Judge", nickname="All Rise"), Player(2, "Al Ito", nickname="Judge")])
    assert index.resolve("all rise").id == index.resolve("judge").id == index.search("All Rise")[0].id == 1


def test_an_empty_index_finds_nobody():
    assert NameIndex([]).search("trout") == []
    with pytest.raises(Refusal, match="/player add"):
        NameIndex([]).resolve("trout")
